package upjet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// kindReader gathers the facts of one kind.
type kindReader struct {
	*Provider
	kind   *schema.Kind
	source *source
	facts  config.KindFacts

	// pairs are the CRD's properties that the provider has a field for, by their path below the sections.
	pairs map[string][]pair
	// blocks has the provider's structs for each block, in the order of crossplane.Variants. Some may be nil.
	blocks map[string][3]*goStruct
	// extractors has the function behind each of the facts' fields that needs a hook.
	extractors map[string]extractorSource
}

// pair is a property with the provider's field for it.
type pair struct {
	node *schema.Node
	goField
	// goPath has the Go names that lead to the field from the kind.
	goPath string
}

func (k *kindReader) read() {
	k.facts.Fields, k.pairs, k.blocks = map[string]config.FieldFacts{}, map[string][]pair{}, map[string][3]*goStruct{}
	if !k.kind.IsManaged() {
		k.facts.Embeds = k.readHandWritten(k.kind.Schema, k.source.structs[k.kind.Name], 0)
		return
	}
	for i, section := range crossplane.Sections(k.kind) {
		if section != nil {
			keys := section.Keys()
			outer, _ := k.source.structs[k.kind.Name].byKey(keys[0])
			inner, _ := k.source.structs[outer.leaf()].byKey(keys[1])
			k.pairUp(section, k.source.structs[inner.leaf()], i, outer.name+"."+inner.name)
		}
	}
	k.readTerraformed()

	skips, references := k.lateInitSkips(), k.references()
	usual := &crossplane.Facts{Sensitive: k.facts.ConnectionDetails}
	unmapped := usual.UnmappedSecrets(k.kind)
	record(k, func(f *config.FieldFacts, name string) { f.TerraformName = name }, func(p pair) (string, bool) {
		switch {
		case crossplane.PartOf(p.node) != crossplane.ValuePart && !slices.Contains(unmapped, p.node):
			return "", p.variant() != "Observation"
		case crossplane.IsInjectedKey(p.node), p.terraform == usual.TerraformName(p.node):
			return "", true
		default:
			return p.terraform, true
		}
	})
	record(k, func(f *config.FieldFacts, is bool) { f.WrittenAsNull = is }, func(p pair) (bool, bool) {
		return p.isInTerraform() && !p.terraformOmits, p.variant() != "Observation"
	})
	// Only late initialisation asks what is required, and only inside blocks.
	record(k, func(f *config.FieldFacts, is bool) { f.Required = is }, func(p pair) (bool, bool) {
		return p.isInTerraform() && !p.jsonOmits && !p.node.Required && crossplane.VariantAt(p.node.Parent) == "", p.variant() == "Parameters"
	})
	record(k, func(f *config.FieldFacts, when string) { f.SkipLateInit = when }, func(p pair) (string, bool) {
		return skips[strings.TrimPrefix(p.goPath, "Spec.ForProvider.")], p.variant() == "Parameters"
	})
	recordWith(k, k.recordReference, func(p pair) (reference, bool) {
		read, found := references[p.goPath]
		return read, found
	})
}

func (p pair) variant() string { return crossplane.VariantOf(p.node) }

func (p pair) isInTerraform() bool { return p.terraform != "" && p.terraform != config.NotInTerraform }

// pairUp walks a block of the CRD beside the provider's struct for it.
func (k *kindReader) pairUp(node *schema.Node, declared *goStruct, variant int, goPath string) {
	if declared == nil {
		return
	}
	structs := k.blocks[crossplane.FieldPath(node)]
	structs[variant] = declared
	k.blocks[crossplane.FieldPath(node)] = structs
	for _, field := range declared.fields {
		if field.name != "" && node.Property(field.key) == nil {
			k.diags.Warnf(node.Pos, "%s of %s lacks %s, which the provider's source has; give the CRDs of the same release", node.Path(), k.kind.Names, field.key)
		}
	}
	for _, property := range node.Properties {
		field, found := declared.byKey(property.Key)
		if !found {
			continue
		}
		path := crossplane.FieldPath(property)
		k.pairs[path] = append(k.pairs[path], pair{property, field, goPath + "." + field.name})
		if held := property.Innermost(); held.Type == schema.Struct && crossplane.PartOf(property) == crossplane.ValuePart {
			k.pairUp(held, k.source.structs[field.leaf()], variant, goPath+"."+field.name)
		}
	}
}

// record adds one sort of fact for every field, unless its value is zero. If forProvider,
// initProvider and atProvider agree on it, it is recorded once, under the path that they share.
func record[Fact comparable](k *kindReader, set func(*config.FieldFacts, Fact), of func(pair) (fact Fact, applies bool)) {
	recordWith(k, func(path string, fact Fact) { k.update(path, func(field *config.FieldFacts) { set(field, fact) }) }, of)
}

func recordWith[Fact comparable](k *kindReader, add func(path string, fact Fact), of func(pair) (fact Fact, applies bool)) {
	state := func(path string, fact Fact) {
		if fact != *new(Fact) {
			add(path, fact)
		}
	}
	for path, pairs := range k.pairs {
		var facts []Fact
		var nodes []*schema.Node
		for _, p := range pairs {
			if fact, applies := of(p); applies {
				facts, nodes = append(facts, fact), append(nodes, p.node)
			}
		}
		if !slices.ContainsFunc(facts, func(fact Fact) bool { return fact != facts[0] }) {
			state(path, cmp.Or(facts...))
			continue
		}
		for i, node := range nodes {
			state(node.Path(), facts[i])
		}
	}
}

func (k *kindReader) update(path string, change func(*config.FieldFacts)) {
	field := k.facts.Fields[path]
	change(&field)
	k.facts.Fields[path] = field
}
