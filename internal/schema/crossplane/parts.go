package crossplane

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
)

// Part is what a property of a managed resource is to Crossplane.
type Part uint8

// A ReferencePart and a SecretPart may be lists. Anything else is a ValuePart.
const (
	ValuePart Part = iota
	ReferencePart
	SelectorPart
	SecretPart
)

// SecretSuffix ends the key of a secret reference.
const SecretSuffix = "SecretRef"

// PartOf classifies a property, or an item of one.
func PartOf(node *schema.Node) Part {
	if node.Role == schema.Item {
		node = node.Parent
	}
	held := node
	if node.Type == schema.List {
		held = node.Elem
	}
	switch {
	case node.Role != schema.Property || held.Type != schema.Struct || held.Nullable:
		return ValuePart
	case node == held && selectorShape(held):
		return SelectorPart
	// An old reference has no policy, and differs from a block with a name only by the selector beside it.
	case referenceShape(held) && (held.Property("policy") != nil || selectorBeside(node) != nil):
		return ReferencePart
	case strings.HasSuffix(node.Key, SecretSuffix) && secretShape(held):
		return SecretPart
	default:
		return ValuePart
	}
}

// SecretReferences returns the secret references below spec.forProvider and
// spec.initProvider.
func SecretReferences(kind *schema.Kind) []*schema.Node {
	var secrets []*schema.Node
	eachParameter(kind, func(node *schema.Node) {
		if PartOf(node) == SecretPart {
			secrets = append(secrets, node)
		}
	})
	return secrets
}

var sectionKeys = [3][2]string{{"spec", "forProvider"}, {"spec", "initProvider"}, {"status", "atProvider"}}

// Sections returns spec.forProvider, spec.initProvider and status.atProvider.
// One that is missing, or is no struct, is nil.
func Sections(kind *schema.Kind) (sections [3]*schema.Node) {
	for i, keys := range sectionKeys {
		if section := kind.Schema.Find(keys[:]...); section != nil && section.Type == schema.Struct {
			sections[i] = section
		}
	}
	return sections
}

// Variants end the names of upjet's types in each of the Sections.
var Variants = [3]string{"Parameters", "InitParameters", "Observation"}

// VariantAt returns the variant of a node that is one of the Sections, and else "".
func VariantAt(node *schema.Node) string {
	holder := node.Parent
	if node.Role != schema.Property || holder.Role != schema.Property || holder.Parent.Role != schema.Root {
		return ""
	}
	if i := slices.Index(sectionKeys[:], [2]string{holder.Key, node.Key}); i >= 0 {
		return Variants[i]
	}
	return ""
}

// VariantOf returns the variant of the section that a node is in, or "".
func VariantOf(node *schema.Node) string {
	for ; node != nil; node = node.Parent {
		if variant := VariantAt(node); variant != "" {
			return variant
		}
	}
	return ""
}

// IsProviderData reports whether a node is one of the Sections, or is below one
// and not inside a reference, a selector or a secret reference.
func IsProviderData(node *schema.Node) bool {
	for ; VariantAt(node) == ""; node = node.Parent {
		if node.Parent == nil || node.Role == schema.Property && PartOf(node.Parent) != ValuePart {
			return false
		}
	}
	return node.Type == schema.Struct
}

// FieldPath names a node by its keys below its section, so that one path stands
// for it in all three, and in versions that turn a list into an object.
func FieldPath(node *schema.Node) string {
	path := ""
	for _, key := range node.Keys()[2:] {
		path = schema.JoinPath(path, key)
	}
	return path
}

// eachParameter visits the properties below spec.forProvider and spec.initProvider.
func eachParameter(kind *schema.Kind, visit func(*schema.Node)) {
	if !kind.IsManaged() {
		return
	}
	sections := Sections(kind)
	for _, section := range sections[:2] {
		if section == nil {
			continue
		}
		section.Walk(func(node *schema.Node) bool {
			if node.Role == schema.Property && node != section {
				visit(node)
			}
			return !node.IsObjectHeader()
		})
	}
}

// injectedKeyDescription is upjet's for a list key that Terraform does not have.
const injectedKeyDescription = "This is an injected field"

// IsInjectedKey reports whether upjet added the property as the key of a list.
func IsInjectedKey(node *schema.Node) bool {
	if node.Type != schema.String {
		return false
	}
	if strings.HasPrefix(node.Description, injectedKeyDescription) {
		return true
	}
	// A provider can replace the description.
	item := node.Parent
	return node.Key == "index" && node.Default != nil && item.Role == schema.Item && slices.Contains(item.Parent.ListMapKeys, node.Key)
}
