package example

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// isShowable reports whether an example may have an optional field at all.
func isShowable(kind *schema.Kind, node *schema.Node) bool {
	held := node.Innermost()
	isOpaque := held.Type == schema.Any || held.Type == schema.FreeForm || held.EmbeddedResource || held.Type == schema.Struct && len(held.Properties) == 0
	return !isOpaque && node.Key != "status" && !node.IsObjectHeader() && !isDiscouraged(node) && !isCrossplanes(kind, node)
}

// discouragements are looked for in a description in lower case.
var discouragements = []string{
	"deprecated", "experimental", "output only", "output-only", "(output)", "(computed)", "read-only.", "read only.", "(read-only)", "do not use",
	"do not set", "not be set by", "internal use", "no longer", "not implemented", "not yet", "alpha field", "alpha feature", "feature gate", "feature flag",
}

func isDiscouraged(node *schema.Node) bool {
	text := strings.ToLower(node.Key + " " + node.Description)
	return slices.ContainsFunc(discouragements, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// compositeKeys are those that Crossplane adds to the spec of a composite or a claim.
var compositeKeys = strings.Fields(`crossplane claimRef compositeDeletePolicy compositionRef compositionRevisionRef compositionRevisionSelector
	compositionSelector compositionUpdatePolicy environmentConfigRefs publishConnectionDetailsTo resourceRef resourceRefs writeConnectionSecretToRef`)

// isCrossplanes reports whether a field is Crossplane's machinery, and not about the resource.
func isCrossplanes(kind *schema.Kind, node *schema.Node) bool {
	isInSpec := node.Parent == kind.Schema.Property("spec")
	switch {
	case !kind.IsManaged():
		return isInSpec && slices.Contains(compositeKeys, node.Key) && kind.CompositionSettings() != nil
	case isInSpec:
		return node.Key != "forProvider"
	default:
		part := crossplane.PartOf(node)
		return part == crossplane.ReferencePart || part == crossplane.SelectorPart || crossplane.IsInjectedKey(node)
	}
}

// exclusion is for a text in lower case.
var exclusion = regexp.MustCompile(`(only|exactly|at most)\s+one\s+of|mutually\s+exclusive|conflicts\s+with|not\s+both|not\s+be\s+\w+\s+(together|with)`)

// conflicts reports whether a description forbids a field beside one that an object has. No rule may enforce that.
func conflicts(node *schema.Node, fields map[string]any) bool {
	excludes := func(description string, keys ...string) bool {
		lower := strings.ToLower(description)
		lacks := func(key string) bool { return !strings.Contains(lower, strings.ToLower(key)) }
		return !slices.ContainsFunc(keys, lacks) && exclusion.MatchString(lower)
	}
	for key := range fields {
		other := node.Parent.Property(key)
		if other != nil && (excludes(node.Description, key) || excludes(other.Description, node.Key) || excludes(node.Parent.Description, key, node.Key)) {
			return true
		}
	}
	return false
}
