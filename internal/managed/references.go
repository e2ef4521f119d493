package managed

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

// References returns those below spec.forProvider, then those below
// spec.initProvider. A kind that is not managed has none.
func References(kind *schema.Kind) []Reference {
	var references []Reference
	eachParameter(kind, func(node *schema.Node) {
		field, target := filledBy(node, kind.Group)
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
		if target.Kind != "" {
			reference.Target = target
		}
	})
	return references
}

// Strays returns the references beside which no field can be told to be theirs.
func Strays(kind *schema.Kind) []*schema.Node {
	var strays []*schema.Node
	eachParameter(kind, func(node *schema.Node) {
		if PartOf(node) != ReferencePart {
			return
		}
		if field, _ := filledBy(node, kind.Group); field == nil {
			strays = append(strays, node)
		}
	})
	return strays
}

var upjetDescription = regexp.MustCompile(
	`^(?:References?\s+to|Selector\s+for)\s+(?:a\s+list\s+of\s+|an?\s+)?(\w+)(?:\s+in\s+([\w-]+))?\s+to\s+populate\s+(\w+)`)

// filledBy returns the field that a reference or selector fills, or nil.
func filledBy(node *schema.Node, group string) (*schema.Node, Target) {
	if node.Innermost().Type != schema.Struct {
		return nil, Target{}
	}
	var target Target
	var keys []string
	if strings.HasPrefix(node.Description, "Reference") || strings.HasPrefix(node.Description, "Selector") {
		if match := upjetDescription.FindStringSubmatch(node.Description); match != nil {
			target, keys = Target{Kind: match[1], Group: siblingGroup(group, match[2])}, []string{match[3]}
		}
	}
	if part := PartOf(node); part == ReferencePart || part == SelectorPart {
		keys = append(keys, stem(node.Key), stem(node.Key)+"s")
	}
	for _, key := range keys {
		if field := node.Parent.Property(key); field != nil && isFillable(field) {
			return field, target
		}
	}
	// Providers that were written by hand have subnetIDRefs beside subnetIds.
	for _, key := range keys {
		for _, field := range node.Parent.Properties {
			if strings.EqualFold(field.Key, key) && isFillable(field) {
				return field, target
			}
		}
	}
	return nil, Target{}
}

func isFillable(field *schema.Node) bool {
	if field.Type == schema.List {
		field = field.Elem
	}
	return field.Type == schema.String || field.Type == schema.Number || field.Type == schema.Integer
}

// siblingGroup expands a short name: beside container.gcp.upbound.io, compute is
// compute.gcp.upbound.io, and gcp is the provider's own gcp.upbound.io.
func siblingGroup(group, short string) string {
	first, domain, _ := strings.Cut(group, ".")
	switch {
	case short == "" || short == first:
		return group
	case strings.HasPrefix(domain, short+".") && strings.Count(domain, ".") > 1:
		return domain
	default:
		return short + "." + domain
	}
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
