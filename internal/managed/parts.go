// Package managed reads what Crossplane's conventions put in a schema. A
// managed resource's nodes go in; its references, with their targets, and its
// secret references come out. It knows no output language.
package managed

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
	case node.Role != schema.Property || held.Type != schema.Struct:
		return ValuePart
	case node == held && selectorShape(held):
		return SelectorPart
	// Before policies, only the selector beside it told a reference from a block with a name.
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

// Sections returns spec.forProvider, spec.initProvider and status.atProvider.
// One that is missing, or is no struct, is nil.
func Sections(kind *schema.Kind) [3]*schema.Node {
	sections := [3]*schema.Node{
		kind.Schema.Find("spec", "forProvider"), kind.Schema.Find("spec", "initProvider"), kind.Schema.Find("status", "atProvider"),
	}
	for i, section := range sections {
		if section != nil && section.Type != schema.Struct {
			sections[i] = nil
		}
	}
	return sections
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
