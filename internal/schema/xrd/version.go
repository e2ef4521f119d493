package xrd

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// version derives one entry of a CRD's versions. Like all faults of a version,
// its problems count only if the version is selected.
type version struct {
	file     string
	problems []diag.Diagnostic
}

func (v *version) report(severity diag.Severity, at *yaml.Node, format string, args ...any) {
	v.problems = append(v.problems, diag.Diagnostic{Severity: severity, Position: yamltree.Position(v.file, at), Message: fmt.Sprintf(format, args...)})
}

// mappingAt returns an empty mapping for one that is missing, or of the wrong sort.
func (v *version) mappingAt(parent *yaml.Node, key string) *yaml.Node {
	node := yamltree.Get(parent, key)
	switch {
	case node == nil:
		return yamltree.Mapping(parent)
	case node.Kind != yaml.MappingNode:
		v.report(diag.Error, node, "%s is %s; it must be a mapping", key, yamltree.Describe(node))
		return yamltree.Mapping(node)
	default:
		return node
	}
}

func (v *version) derive(entry, machinery *yaml.Node) *yaml.Node {
	derived := yamltree.Only(entry, "name", "served", "deprecated", "deprecationWarning")
	if referenceable := yamltree.Get(entry, "referenceable"); referenceable != nil {
		if referenceable.Tag == yamltree.Bool {
			derived = yamltree.With(derived, "storage", referenceable)
		} else {
			v.report(diag.Error, referenceable, "referenceable is %s; it must be true or false", yamltree.Describe(referenceable))
		}
	}
	derived = yamltree.With(derived, "subresources", yamltree.With(yamltree.Only(v.mappingAt(entry, "subresources"), "scale"), "status", yamltree.Mapping(entry)))

	columns := yamltree.Get(machinery, "columns")
	if own := yamltree.Get(entry, "additionalPrinterColumns"); own != nil {
		joined := *own
		joined.Content = slices.Concat(own.Content, columns.Content)
		columns = &joined
	}
	derived = yamltree.With(derived, "additionalPrinterColumns", columns)

	if yamltree.Get(entry, "schema", "openAPIV3Schema") == nil {
		v.report(diag.Error, entry, "the version has no schema.openAPIV3Schema, which Crossplane refuses; add one")
	}
	own := v.mappingAt(v.mappingAt(entry, "schema"), "openAPIV3Schema")
	return yamltree.With(derived, "schema", yamltree.With(yamltree.Mapping(entry), "openAPIV3Schema", v.root(own, machinery)))
}

// The keywords that Crossplane takes from the root, status and spec of an XRD's schema.
var (
	rootKeywords   = []string{"description", "x-kubernetes-validations"}
	statusKeywords = append([]string{"required", "oneOf"}, rootKeywords...)
	specKeywords   = append([]string{"x-kubernetes-preserve-unknown-fields"}, statusKeywords...)
)

func (v *version) root(own, machinery *yaml.Node) *yaml.Node {
	declared, properties := v.mappingAt(own, "properties"), yamltree.Get(machinery, "root", "properties")
	for key := range yamltree.Pairs(declared) {
		if key.Value != "spec" && key.Value != "status" && yamltree.Get(properties, key.Value) == nil {
			v.report(diag.Warning, key, "Crossplane keeps only spec and status of an XRD's schema; leaving out %q", key.Value)
		}
	}
	limit := yamltree.Get(declared, "metadata", "properties", "name", "maxLength")
	if limit != nil {
		if length, isWhole := yamltree.Value(limit).(int64); isWhole && length < longestName {
			properties = yamltree.WithNested(properties, limit, "metadata", "properties", "name", "maxLength")
		}
	}
	sections := yamltree.Only(declared, "spec", "status")
	sections = yamltree.With(sections, "spec", v.section("spec", v.mappingAt(declared, "spec"), specKeywords, machinery))
	sections = yamltree.With(sections, "status", v.section("status", v.mappingAt(declared, "status"), statusKeywords, machinery))
	root := yamltree.Merged(v.taken("the root", own, rootKeywords, "required"), yamltree.Get(machinery, "root"))
	return yamltree.With(root, "properties", yamltree.Merged(properties, sections))
}

// longestName is that of a label's value, which is where Crossplane puts a name.
const longestName = 63

func (v *version) section(name string, own *yaml.Node, keywords []string, machinery *yaml.Node) *yaml.Node {
	declared, added := v.mappingAt(own, "properties"), yamltree.Get(machinery, name)
	for key := range yamltree.Pairs(declared) {
		if yamltree.Get(added, key.Value) != nil {
			v.report(diag.Warning, key, "Crossplane replaces %s.%s with a field of its own; rename or remove it", name, key.Value)
		}
	}
	return yamltree.With(yamltree.With(v.taken(name, own, keywords), "type", yamltree.TextAt(own, "object")), "properties", yamltree.Merged(declared, added))
}

// taken returns the keywords that Crossplane takes, and warns of those that it
// drops, apart from the ones that it sets itself.
func (v *version) taken(place string, own *yaml.Node, keywords []string, replaced ...string) *yaml.Node {
	for key := range yamltree.Pairs(own) {
		if !slices.Contains(slices.Concat(keywords, replaced, []string{"type", "properties", "title"}), key.Value) {
			v.report(diag.Warning, key, "Crossplane ignores %s on %s of an XRD's schema; leaving it out", key.Value, place)
		}
	}
	return yamltree.Only(own, keywords...)
}
