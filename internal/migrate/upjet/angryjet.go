package upjet

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// These are angryjet's files. Every package with a managed resource has the first.
const (
	accessorsFile = "zz_generated.managed.go"
	resolversFile = "zz_generated.resolvers.go"
)

// ReferenceFacts returns the facts file of a hand-written provider, which has only what angryjet's resolvers
// do. versions has the version of each folder. The result is nil if no kind has such a resolver.
func ReferenceFacts(versions map[string]*schema.Version, earlier *config.ProviderFacts, diags *diag.List) []byte {
	var kinds []*kindReader
	var p *Provider
	dirs := slices.Sorted(maps.Keys(versions))
	for _, dir := range foldersWith(dirs, func(name string) bool { return name == resolversFile }) {
		if versions[dir] == nil {
			continue
		}
		if p == nil {
			p = &Provider{diags: diags}
			targets := foldersWith(append(p.findModule(dir), dirs...), func(name string) bool { return name == accessorsFile })
			p.all = parallel.FlatMap(targets, func(dir string) []*Package { return p.apiPackage(dir, p.source(dir).constants) })
		}
		for _, kind := range versions[dir].Kinds {
			k := &kindReader{Provider: p, kind: kind, source: p.source(dir)}
			if k.readResolver() {
				kinds = append(kinds, k)
			}
		}
	}
	if len(kinds) == 0 {
		return nil
	}
	separateNamesakes(kinds)
	return encode(withKinds(earlier, kinds), diags)
}

// readResolver records a kind's references. It reports whether the generated resolver would do all that angryjet's does.
func (k *kindReader) readResolver() bool {
	method, found := k.method("ResolveReferences")
	if !found || filepath.Base(method.file.position(method).File) != resolversFile {
		return false
	}
	k.facts.Fields = map[string]config.FieldFacts{}
	resolvable := crossplane.References(k.kind)
	for goPath, read := range k.references() {
		node := k.nodeAt(goPath)
		if read.target == "" || !slices.ContainsFunc(resolvable, func(r crossplane.Reference) bool { return r.Field == node }) {
			return false
		}
		k.recordReference(node.Path(), read)
	}
	return len(k.facts.Fields) > 0
}

// nodeAt follows Go names from the kind, also through embedded structs. It returns nil where one is missing.
func (k *kindReader) nodeAt(goPath string) *schema.Node {
	node, holder := k.kind.Schema, k.source.structs[k.kind.Name]
	for name := range strings.SplitSeq(goPath, ".") {
		field, found := holder.find(func(field goField) bool { return field.name == name || field.name == "" && field.leaf() == name })
		if found && field.key != "" {
			node = node.Innermost().Property(field.key)
		}
		if !found || node == nil {
			return nil
		}
		holder = k.source.structs[field.leaf()]
	}
	return node
}
