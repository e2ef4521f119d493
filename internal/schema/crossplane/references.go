package crossplane

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
)

// Reference is a field that Crossplane can fill from another resource.
type Reference struct {
	// Field is what is filled: a scalar, or a list of them.
	Field *schema.Node
	// Ref names the target, or is a list that names several. Selector picks it
	// by its labels. One of the two may be nil.
	Ref, Selector *schema.Node
	// Target is zero where the descriptions do not name it.
	Target Target
	// groups are those that the description may mean, the likeliest first.
	groups []string
}

// Target is the kind that a reference points to.
type Target struct {
	Group, Kind string
}

// String returns Kind.group.
func (t Target) String() string { return t.Kind + "." + t.Group }

// Versions returns the target's versions among known, with preferred first and
// then the newest. It is empty if the target's CRD is not among them.
func (t Target) Versions(known []schema.Names, preferred string) []string {
	var versions []string
	for _, kind := range known {
		if kind.Name == t.Kind && kind.Group == t.Group {
			versions = append(versions, kind.Version)
		}
	}
	slices.SortFunc(versions, func(a, b string) int { return schema.CompareVersions(b, a) })
	if i := slices.Index(versions, preferred); i > 0 {
		versions = slices.Insert(slices.Delete(versions, i, i+1), 0, preferred)
	}
	return versions
}

// References returns the references below spec.forProvider, then those below
// spec.initProvider. A kind that is not managed has none.
func References(kind *schema.Kind) []Reference {
	var references []Reference
	eachParameter(kind, func(node *schema.Node) {
		field, targetKind, shortGroup := filledBy(node)
		if field == nil {
			return
		}
		i := slices.IndexFunc(references, func(r Reference) bool { return r.Field == field })
		if i < 0 {
			i, references = len(references), append(references, Reference{Field: field})
		}
		reference := &references[i]
		if node.Property("matchLabels") != nil || PartOf(node) == SelectorPart {
			reference.Selector = node
		} else {
			reference.Ref = node
		}
		if targetKind != "" {
			reference.groups = groupsCalled(shortGroup, kind)
			reference.Target = Target{reference.groups[0], targetKind}
		}
	})
	return references
}

// Strays returns the references and selectors for which no field to fill was found.
func Strays(kind *schema.Kind) []*schema.Node {
	var strays []*schema.Node
	eachParameter(kind, func(node *schema.Node) {
		if PartOf(node) != ReferencePart {
			return
		}
		if field, _, _ := filledBy(node); field == nil {
			strays = append(strays, node)
		}
	})
	return strays
}

var upjetDescription = regexp.MustCompile(
	`^(?:References?\s+to|Selector\s+for)\s+(?:a\s+list\s+of\s+|an?\s+)?(\w+)(?:\s+in\s+([\w-]+))?\s+to\s+populate\s+(\w+)`)

// filledBy returns the field that a reference or selector fills, or nil, and what
// its description says of the target.
func filledBy(node *schema.Node) (filled *schema.Node, targetKind, shortGroup string) {
	if node.Innermost().Type != schema.Struct {
		return nil, "", ""
	}
	var keys []string
	if strings.HasPrefix(node.Description, "Reference") || strings.HasPrefix(node.Description, "Selector") {
		if match := upjetDescription.FindStringSubmatch(node.Description); match != nil {
			targetKind, shortGroup, keys = match[1], match[2], []string{match[3]}
		}
	}
	if part := PartOf(node); part == ReferencePart || part == SelectorPart {
		keys = append(keys, stem(node.Key), stem(node.Key)+"s")
	}
	for _, key := range keys {
		if field := node.Parent.Property(key); field != nil && isFillable(field) {
			return field, targetKind, shortGroup
		}
	}
	// Providers that were written by hand have subnetIDRefs beside subnetIds.
	for _, key := range keys {
		for _, field := range node.Parent.Properties {
			if strings.EqualFold(field.Key, key) && isFillable(field) {
				return field, targetKind, shortGroup
			}
		}
	}
	return nil, "", ""
}

func isFillable(field *schema.Node) bool {
	if field.Type == schema.List {
		field = field.Elem
	}
	return field.Type == schema.String || field.Type == schema.Number || field.Type == schema.Integer
}

// groupsCalled returns the groups that a short name may stand for in a kind's
// descriptions, the likeliest first. upjet puts it before the provider's root
// group: in gcp.upbound.io and in container.gcp.upbound.io alike, compute is
// compute.gcp.upbound.io, and gcp is the root group itself.
func groupsCalled(short string, kind *schema.Kind) []string {
	first, parent, _ := strings.Cut(kind.Group, ".")
	switch {
	case short == "" || short == first:
		return []string{kind.Group}
	case strings.HasPrefix(parent, short+".") && strings.Count(parent, ".") > 1:
		return []string{parent, short + "." + parent, short + "." + kind.Group}
	case isInRootGroup(kind):
		return []string{short + "." + kind.Group, short + "." + parent}
	default:
		return []string{short + "." + parent, short + "." + kind.Group}
	}
}

// isInRootGroup reports whether a kind is in a group such as gcp.upbound.io. It looks
// for the provider's short name, which upjet makes a category of every kind. Failing
// that, it takes a group with one label before its domain for a root group.
func isInRootGroup(kind *schema.Kind) bool {
	// The m marks a provider's namespaced groups.
	labels := slices.DeleteFunc(strings.Split(kind.Group, "."), func(label string) bool { return label == "m" })
	isShortName := func(label string) bool { return label != "crossplane" && slices.Contains(kind.Categories, label) }
	if len(labels) > 1 && isShortName(labels[1]) {
		return false
	}
	return len(labels) <= 3 || isShortName(labels[0])
}

func stem(key string) string {
	for _, suffix := range []string{"Refs", "Ref", "Selector"} {
		if before, found := strings.CutSuffix(key, suffix); found {
			return before
		}
	}
	return key
}

func selectorBeside(ref *schema.Node) *schema.Node {
	for _, key := range []string{stem(ref.Key) + "Selector", stem(ref.Key) + "sSelector"} {
		if selector := ref.Parent.Property(key); selector != nil && stem(ref.Key) != ref.Key && selectorShape(selector) {
			return selector
		}
	}
	return nil
}
