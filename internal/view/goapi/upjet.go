package goapi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// isUpjet reports whether upjet's rules decide a node's name and type.
func (b *builder) isUpjet(node *schema.Node) bool {
	return b.Upjet != nil && b.kind.Facts != nil && crossplane.IsProviderData(node)
}

// holdsByPointer reports whether upjet points to a list's item or a map's value.
func holdsByPointer(elem *schema.Node) bool {
	if !slices.Contains([]schema.Type{schema.Boolean, schema.Integer, schema.Number, schema.String}, elem.Type) {
		return false
	}
	// A map of pointers is marked granular. A map inside a list or map cannot have that marker, and mostly holds pointers.
	return elem.Role == schema.Item || elem.Parent.MapType == "granular" || elem.Parent.Role != schema.Property
}

// isAlwaysNilable reports whether a field is a pointer, list or map even when
// it is required, as upjet's fields and Crossplane's references are.
func (b *builder) isAlwaysNilable(field *Field) bool {
	node := field.Node
	if b.kind.Facts == nil || node.Nullable {
		return false
	}
	if part := crossplane.PartOf(node); b.kind.Envelope != nil && (part == crossplane.ReferencePart || part == crossplane.SelectorPart) {
		return true
	}
	return b.isUpjet(node)
}

// isSecretByValue reports whether upjet holds a secret reference by value, which
// it does if Terraform requires the secret. Often the CRD requires it only in initProvider.
func (b *builder) isSecretByValue(field *Field) bool {
	node := field.Node
	if b.kind.Envelope == nil || field.Type.Form != Imported || node.Default != nil || !b.isUpjet(node) ||
		crossplane.PartOf(node) != crossplane.SecretPart {
		return false
	}
	twin := b.counterpart(node, "initProvider")
	return node.Required || twin != nil && twin.Required
}

// counterpart returns the property at a property's place in another section of the spec.
func (b *builder) counterpart(node *schema.Node, section string) *schema.Node {
	other := b.kind.Schema.Schema.Find("spec", section)
	for _, key := range node.Keys()[2:] {
		if other == nil {
			return nil
		}
		other = other.Innermost().Find(key)
	}
	return other
}

// isBlock reports whether a struct has Terraform's tags, so that no shared or
// imported type can stand for it.
func (b *builder) isBlock(node *schema.Node) bool {
	return (b.isUpjet(node) || b.kind.IsTerraformed() && crossplane.IsProviderData(node)) && crossplane.PartOf(node) == crossplane.ValuePart
}

// IsTerraformed reports whether the kind gets upjet's Terraformed methods.
func (k *Kind) IsTerraformed() bool { return k.Envelope != nil && k.Facts.TerraformType != "" }

func (b *builder) blockType(node *schema.Node) *Type {
	if parameters := b.parametersObservedAs(node); parameters != nil {
		return TypeOf(parameters)
	}
	decl := b.declare(Struct, node)
	b.blocks[node] = decl
	b.fillStruct(decl)
	return TypeOf(decl)
}

// parametersObservedAs returns the Parameters type that upjet puts in an
// Observation, for a block that has no fields or only secret ones.
func (b *builder) parametersObservedAs(node *schema.Node) *Decl {
	if b.Upjet == nil || crossplane.VariantOf(node) != "Observation" || crossplane.VariantAt(node) != "" {
		return nil
	}
	if node.Open || node.EmbeddedResource {
		return nil
	}
	property := b.counterpart(node, "forProvider")
	if property == nil {
		return nil
	}
	decl := b.blocks[property.Innermost()]
	if decl == nil || decl.Open || decl.Node.EmbeddedResource || !slices.EqualFunc(decl.Node.Properties, node.Properties, isSameSecret) {
		return nil
	}
	if node.Role != decl.Node.Role || b.isOverriddenWithin(node) {
		return nil
	}
	return decl
}

func isSameSecret(a, b *schema.Node) bool {
	return a.Key == b.Key && a.Type == b.Type && a.Required == b.Required && a.Nullable == b.Nullable &&
		crossplane.PartOf(a) == crossplane.SecretPart && crossplane.PartOf(b) == crossplane.SecretPart &&
		slices.Equal(a.Innermost().RequiredKeys, b.Innermost().RequiredKeys)
}

func upjetFieldName(speller *naming.UpjetSpeller, facts *crossplane.Facts, node *schema.Node) string {
	name := facts.Attributes[node].Name
	// A Terraform name changes the Go name only if it has the key's letters, in other words: k8s_beta for k8SBeta.
	if key := crossplane.ValueKey(node); strings.EqualFold(strings.ReplaceAll(name, "_", ""), key) {
		return speller.Field(name) + strings.TrimPrefix(node.Key, key)
	}
	return speller.Field(node.Key)
}

// tagForTerraform gives fields the tags under which Terraform knows them.
func (b *builder) tagForTerraform(node *schema.Node, fields []*Field) {
	// A recorded kind with no Terraform type is one that the provider's authors wrote by hand.
	facts := b.kind.Facts
	if !b.isBlock(node) || facts.IsRecorded && facts.TerraformType == "" {
		return
	}
	taken := map[string]bool{"": true}
	for _, field := range fields {
		name := facts.TerraformName(field.Node)
		switch {
		case crossplane.PartOf(field.Node) != crossplane.ValuePart || crossplane.IsInjectedKey(field.Node) || facts.Attributes[field.Node].IsMissing:
			name = "-"
		case taken[name]:
			if b.kind.IsTerraformed() {
				b.diags.Errorf(field.Node.Pos, "%s has no Terraform name of its own; give it one under terraformNames in the config", field.Node.Path())
			}
			name = "-"
		default:
			taken[name] = true
			if field.Type.CanBeNil() && !facts.Attributes[field.Node].WrittenAsNull {
				name += ",omitempty"
			}
		}
		field.ExtraTags = "tf:" + strconv.Quote(name)
	}
}
