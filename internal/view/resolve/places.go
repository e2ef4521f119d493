package resolve

import (
	"cmp"
	"slices"

	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// listPlaces returns all places of a group, newest version first and children before parents.
func (r *Resolver) listPlaces(group *goapi.Group) (all []*Place) {
	var kinds []*goapi.Kind
	for _, pkg := range slices.Backward(group.Packages) {
		kinds = append(kinds, pkg.Kinds...)
	}
	var visit func(p *Place)
	visit = func(p *Place) {
		r.placeCount++
		p.order = r.placeCount
		for _, slot := range p.Slots {
			if slot.Child != nil {
				visit(slot.Child)
				p.Height = max(p.Height, slot.Child.Height+1)
			} else if leaf := slot.Type.Innermost(); leaf.Form == goapi.Imported && !leaf.IsCollection {
				r.imported[leaf.ImportPath+"."+leaf.Name] = leaf
			}
		}
		all = append(all, p)
	}
	for _, root := range parallel.Map(kinds, r.rootOf) {
		r.Roots = append(r.Roots, root)
		visit(root)
	}
	return all
}

// builder lists the places of one kind.
type builder struct {
	*Options
	kind *goapi.Kind
	// isManaged and hasForProvider cache what the kind's schema says.
	isManaged, hasForProvider bool
	// blocks has the places of a managed resource's blocks that are listed so far.
	blocks map[*schema.Node]*Place
	// spellings has what the facts file records of the kind's Go, under upjet's naming.
	spellings map[*schema.Node]crossplane.Spelling
}

func (r *Resolver) rootOf(kind *goapi.Kind) *Place {
	b := &builder{Options: &r.Options, kind: kind, blocks: map[*schema.Node]*Place{}}
	b.isManaged, b.hasForProvider = kind.Schema.IsManaged(), kind.Schema.HasForProvider()
	if b.Facts != nil {
		facts := b.Facts(kind.Schema)
		if b.UpjetSpeller != nil {
			b.spellings = facts.Spellings
		}
		if b.isManaged {
			kind.Facts = facts
		}
		// The authors' kinds have the runtime's types where the authors put them, and nowhere else.
		if known := r.choicesOf(kind.Schema.Group).Kinds[kind.Schema.Version+"/"+kind.Schema.Name]; b.isManaged && (known == nil || !known.IsAuthors) {
			kind.Envelope = b.chooseEnvelope()
		}
	}
	return b.structPlace(nil, kind.Schema.Schema)
}

// typeOf returns the type of a slot's node, or of an item or a value in it. It
// gives the slot its Child, if that is a struct or an enum.
func (b *builder) typeOf(slot *Slot, node *schema.Node) *goapi.Type {
	if overridden := b.Overrides[node].Type; overridden != nil {
		slot.isForced = true
		return overridden
	}
	if recorded := b.recordedLeaf(slot, node); recorded != nil {
		slot.isForced = true
		return recorded
	}
	switch node.Type {
	case schema.Boolean:
		return goapi.Bool
	case schema.Integer:
		if node.IsInt32() {
			return goapi.Int32
		}
		return goapi.Int64
	case schema.Number:
		return goapi.Float64
	case schema.String:
		return b.stringType(slot, node)
	case schema.IntOrString:
		if node.IsQuantity() {
			return goapi.Quantity
		}
		return goapi.IntOrString
	case schema.List:
		return goapi.SliceOf(b.elemType(slot, node.Elem))
	case schema.Map:
		elem := b.elemType(slot, node.Elem)
		if b.isResourceList(slot, node, elem) {
			return goapi.ResourceList
		}
		return goapi.MapOf(elem)
	case schema.Struct:
		return b.structType(slot, node)
	case schema.FreeForm:
		return goapi.RawExtension
	default:
		return goapi.JSON
	}
}

func (b *builder) elemType(slot *Slot, node *schema.Node) *goapi.Type {
	elem := b.typeOf(slot, node)
	if (node.Nullable || b.isUpjet(node) && holdsByPointer(node)) && !elem.Is(goapi.JSON) {
		return elem.Nilable()
	}
	return elem
}

func (b *builder) stringType(slot *Slot, node *schema.Node) *goapi.Type {
	switch values := node.StringEnum(); {
	case b.isUpjet(node):
		return goapi.String
	case len(values) > 0:
		slot.Child = &Place{Node: node, Kind: b.kind, Form: goapi.Enum, Values: values, Holder: slot, IsManaged: b.isManaged, RecordedName: b.recordedName(node)}
		return anyEnum
	case node.Format == "date-time":
		return goapi.Time
	case node.Format == "byte":
		return goapi.Bytes
	case b.isDuration(node):
		return goapi.Duration
	default:
		return goapi.String
	}
}

func (b *builder) structType(slot *Slot, node *schema.Node) *goapi.Type {
	if b.isBlock(node) {
		slot.Child = b.blockPlace(slot, node)
		return anyStruct
	}
	isReplaceable := !b.isSection(node) && !b.isOverriddenWithin(node) && b.spellingOf(node).TypeName == ""
	if imported := b.runtimeType(node); isReplaceable && imported != nil {
		slot.isForced = true
		return imported
	}
	slot.Child = b.structPlace(slot, node)
	slot.Child.IsReplaceable = isReplaceable
	if isReplaceable && b.hasForProvider {
		slot.Child.Common = crossplane.CommonOf(node)
	}
	return anyStruct
}

// isOverriddenWithin reports whether the config needs the node to have a type of its own.
func (o *Options) isOverriddenWithin(node *schema.Node) bool {
	if len(o.Overrides) == 0 {
		return false
	}
	found := o.Overrides[node].TypeName != ""
	node.Walk(func(below *schema.Node) bool {
		if _, overridden := o.Overrides[below]; overridden && below != node {
			found = true
		}
		return !found
	})
	return found
}

func (b *builder) structPlace(holder *Slot, node *schema.Node) *Place {
	embedded := cmp.Or(b.kind.Envelope.At(node), b.recordedEmbedded(node))
	p := &Place{
		Node: node, Kind: b.kind, Holder: holder, IsManaged: b.isManaged, RecordedName: b.recordedName(node), Spellings: b.spellings,
		Header: append(headerFields(node), b.embeddedFields(embedded)...), Slots: make([]*Slot, 0, len(node.Properties)),
	}
	// There are many slots, and one allocation for all of a struct's saves time.
	slots := make([]Slot, len(node.Properties))
	for i, property := range node.Properties {
		if !property.IsObjectHeader() && !embedded.Has(property.Key) {
			slots[i] = Slot{Node: property, Owner: p}
			b.hold(&slots[i])
			p.Slots = append(p.Slots, &slots[i])
		}
	}
	b.tagForTerraform(p)
	return p
}

// headerFields returns the fields for apiVersion, kind and metadata. An embedded resource gets a
// named field Metadata, since controller-gen takes any struct that embeds ObjectMeta for a kind.
func headerFields(node *schema.Node) []*goapi.Field {
	switch {
	case node.Role == schema.Root:
		return kindHeader()
	case !node.EmbeddedResource:
		return nil
	}
	metadata := &goapi.Field{Name: "Metadata", Key: "metadata", Node: node.Property("metadata"), Type: goapi.ObjectMeta}
	if !slices.Contains(node.RequiredKeys, "metadata") {
		metadata.Type, metadata.Presence = goapi.ObjectMeta.Nilable(), goapi.OmitEmpty
	}
	return []*goapi.Field{kindHeader()[0], metadata}
}

func kindHeader() []*goapi.Field {
	return []*goapi.Field{
		{Name: "TypeMeta", Type: goapi.TypeMeta, Embedded: true},
		{Name: "ObjectMeta", Key: "metadata", Type: goapi.ObjectMeta, Embedded: true, Presence: goapi.OmitEmpty},
	}
}
