package upjet

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/pathnames"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// Facts returns the facts file for the selected kinds of api. It keeps what the earlier file says of other targets' kinds.
func (p *Provider) Facts(api *schema.API, earlier *config.ProviderFacts, diags *diag.List) []byte {
	p.diags = diags
	var versions []*schema.Version
	for _, group := range api.Groups {
		versions = append(versions, group.Versions...)
	}
	kinds := parallel.FlatMap(versions, p.readKinds)
	separateNamesakes(kinds)
	facts := withKinds(withoutKindsOf(earlier, api), kinds)
	facts.Acronyms = withAcronyms(acronyms(kinds), facts.Acronyms)
	readers := map[*schema.Kind]*kindReader{}
	for _, k := range kinds {
		readers[k.kind] = k
	}
	if len(kinds) == 0 {
		diags.Warnf(diag.Position{}, "the provider's source has none of the selected kinds, so there are no facts to record")
	}

	// Names and types are recorded only where they differ from what the other facts would generate.
	known := crossplane.Recorded(facts, api, diags)
	groups := resolve.Groups(api, goapi.NewGraph(), resolve.Options{
		Style: pathnames.Style(nil, known.Speller()), Runtime: crossplane.RuntimeNamed(p.Runtime), Facts: known.Facts, Diags: diags, Changes: diags,
	})
	if diags.HasErrors() {
		return nil
	}
	parallel.Each(goapi.Packages(groups), func(pkg *goapi.Package) {
		for _, ours := range pkg.Kinds {
			if k := readers[ours.Schema]; k != nil {
				k.compareSpelling(ours)
			}
		}
	})
	return encode(withKinds(facts, kinds), diags)
}

// withKinds returns a copy of facts, with those of some kinds replaced.
func withKinds(facts *config.ProviderFacts, kinds []*kindReader) *config.ProviderFacts {
	all := &config.ProviderFacts{Version: config.FactsVersion, Acronyms: facts.Acronyms, Kinds: map[string]config.KindFacts{}}
	maps.Copy(all.Kinds, facts.Kinds)
	for _, k := range kinds {
		all.Kinds[k.kind.String()] = k.facts
	}
	return all
}

// withoutKindsOf returns what facts say of the kinds that api does not select.
func withoutKindsOf(facts *config.ProviderFacts, api *schema.API) *config.ProviderFacts {
	others := withKinds(facts, nil)
	for kind := range api.Kinds() {
		delete(others.Kinds, kind.String())
	}
	if len(others.Kinds) == 0 {
		others.Acronyms = nil
	}
	return others
}

// withAcronyms adds to own the other words. Of a word that both have, own's spelling stays.
func withAcronyms(own, others []string) []string {
	for _, word := range others {
		if !slices.ContainsFunc(own, func(known string) bool { return strings.EqualFold(known, word) }) {
			own = append(own, word)
		}
	}
	slices.Sort(own)
	return own
}

func (p *Provider) readKinds(version *schema.Version) []*kindReader {
	var kinds []*kindReader
	for _, kind := range version.Kinds {
		pkg := p.packageOf(kind.Group, kind.Version, kind.Name)
		if pkg == nil && !kind.IsManaged() {
			continue
		}
		if pkg == nil {
			p.diags.Warnf(kind.Pos, "the provider's source has no %s, so it gets no facts; give the CRDs of the same release, or leave it out with --exclude", kind.Names)
			continue
		}
		k := &kindReader{Provider: p, kind: kind, source: p.source(pkg.Dir)}
		k.read()
		kinds = append(kinds, k)
	}
	return kinds
}

const heading = "What a Crossplane provider's Go source says, and its CRDs do not. gen migrate wrote this file,\n" +
	"and replaces it when it runs again. Commit it, and put your own changes in " + config.FileName + "."

func encode(facts *config.ProviderFacts, diags *diag.List) []byte {
	var root yaml.Node
	var content bytes.Buffer
	err := root.Encode(facts)
	if err == nil {
		root.HeadComment = heading
		compact(&root, 0)
		encoder := yaml.NewEncoder(&content)
		encoder.SetIndent(2)
		err = encoder.Encode(&root)
	}
	if err != nil {
		diags.Errorf(diag.Position{}, "writing the provider's facts: %v", err)
	}
	return content.Bytes()
}

// entryDepth is how deep the entry of a field or of an unused type is in the facts file.
// Above it are the root, the kinds, one kind, and a key of that kind.
const entryDepth = 4

// compact drops the keys that state nothing, and puts each field on one line.
func compact(node *yaml.Node, depth int) {
	if isList := node.Kind == yaml.SequenceNode; isList && depth == entryDepth && len(node.Content) > 0 {
		for _, field := range node.Content {
			field.Style = yaml.FlowStyle
		}
	} else if isList || node.Kind == yaml.MappingNode && depth == entryDepth {
		node.Style = yaml.FlowStyle
	}
	if node.Kind != yaml.MappingNode {
		return
	}
	var kept []*yaml.Node
	for entry := range slices.Chunk(node.Content, 2) {
		compact(entry[1], depth+1)
		// An unused type is there even if it has no fields.
		if value := entry[1]; depth+1 == entryDepth || len(value.Content) > 0 || !slices.Contains([]string{"", "false", "0"}, value.Value) {
			kept = append(kept, entry...)
		}
	}
	node.Content = kept
}
