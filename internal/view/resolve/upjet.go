package resolve

import (
	"slices"
	"strconv"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// isUpjet reports whether upjet's rules decide a node's name and type.
func (b *builder) isUpjet(node *schema.Node) bool {
	return b.UpjetSpeller != nil && b.kind.Facts != nil && crossplane.IsProviderData(node)
}

// holdsByPointer reports whether upjet makes a list's item or a map's value a pointer, as in []*string.
func holdsByPointer(elem *schema.Node) bool {
	if !slices.Contains([]schema.Type{schema.Boolean, schema.Integer, schema.Number, schema.String}, elem.Type) {
		return false
	}
	// upjet marks a map of pointers as granular. A map inside a list or map cannot have that
	// marker, and mostly holds pointers.
	return elem.Role == schema.Item || elem.Parent.MapType == "granular" || elem.Parent.Role != schema.Property
}

// isAlwaysNilable reports whether a field is a pointer, list or map even when
// it is required, as upjet's fields and Crossplane's references are.
func (b *builder) isAlwaysNilable(slot *Slot) bool {
	node := slot.Node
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
func (b *builder) isSecretByValue(slot *Slot) bool {
	node := slot.Node
	if b.kind.Envelope == nil || slot.Type.Form != goapi.Imported || node.Default != nil || !b.isUpjet(node) ||
		crossplane.PartOf(node) != crossplane.SecretPart {
		return false
	}
	twin := b.counterpart(node, "initProvider")
	return node.Required || twin != nil && twin.Required
}

// counterpart returns the property with the same path in another section, such as spec.initProvider.x for spec.forProvider.x.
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

func (b *builder) blockPlace(holder *Slot, node *schema.Node) *Place {
	p := b.structPlace(holder, node)
	if parameters := b.parametersObservedAs(node); parameters != nil {
		p.mirror(parameters)
	} else {
		b.blocks[node] = p
	}
	return p
}

// mirror copies the slots of a twin that has the same keys, so that both places get exactly one type.
func (p *Place) mirror(twin *Place) {
	p.Twin, p.IsReplaceable = twin, twin.IsReplaceable
	for _, slot := range p.Slots {
		node, child, other := slot.Node, slot.Child, twin.slot(slot.Node.Key)
		if other == nil {
			continue
		}
		*slot = *other
		slot.Node, slot.Owner, slot.Child = node, p, nil
		if child != nil && other.Child != nil {
			slot.Child = child
			child.mirror(other.Child)
		}
	}
}

// parametersObservedAs finds the forProvider twin of a block in atProvider that has no fields, or only secret
// ones. For such a block upjet uses the Parameters type in the Observation too. It returns nil for any other.
func (b *builder) parametersObservedAs(node *schema.Node) *Place {
	if b.UpjetSpeller == nil || crossplane.VariantOf(node) != "Observation" || crossplane.VariantAt(node) != "" {
		return nil
	}
	if node.Open || node.EmbeddedResource {
		return nil
	}
	property := b.counterpart(node, "forProvider")
	if property == nil {
		return nil
	}
	parameters := b.blocks[property.Innermost()]
	if parameters == nil || parameters.Node.Open || parameters.Node.EmbeddedResource || !slices.EqualFunc(parameters.Node.Properties, node.Properties, isSameSecret) {
		return nil
	}
	if node.Role != parameters.Node.Role || b.isOverriddenWithin(node) {
		return nil
	}
	return parameters
}

func isSameSecret(a, b *schema.Node) bool {
	return a.Key == b.Key && a.Type == b.Type && a.Required == b.Required && a.Nullable == b.Nullable &&
		crossplane.PartOf(a) == crossplane.SecretPart && crossplane.PartOf(b) == crossplane.SecretPart &&
		slices.Equal(a.Innermost().RequiredKeys, b.Innermost().RequiredKeys)
}

// tagForTerraform gives fields the tags under which Terraform knows them.
func (b *builder) tagForTerraform(p *Place) {
	// A recorded kind with no Terraform type is one that the provider's authors wrote by hand.
	facts := b.kind.Facts
	if !b.isBlock(p.Node) || facts.IsRecorded && facts.TerraformType == "" {
		return
	}
	taken := map[string]bool{"": true}
	for _, slot := range p.Slots {
		name := facts.TerraformName(slot.Node)
		switch {
		case crossplane.PartOf(slot.Node) != crossplane.ValuePart || crossplane.IsInjectedKey(slot.Node) || facts.Attributes[slot.Node].IsMissing:
			name = "-"
		case taken[name]:
			if b.kind.IsTerraformed() {
				b.Diags.Errorf(slot.Node.Pos, "%s has no Terraform name of its own; give it one under terraformNames in the config", slot.Node.Path())
			}
			name = "-"
		default:
			taken[name] = true
			if slot.Type.CanBeNil() && !facts.Attributes[slot.Node].WrittenAsNull {
				name += ",omitempty"
			}
		}
		slot.ExtraTags = "tf:" + strconv.Quote(name)
	}
}
