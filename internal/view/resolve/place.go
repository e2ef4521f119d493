package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Place is one node of a schema that needs a struct or an enum.
type Place struct {
	Node *schema.Node
	Kind *goapi.Kind
	// Form is Struct or Enum. Values are an Enum's.
	Form   goapi.DeclForm
	Values []string
	// Holder is nil for a kind's own struct.
	Holder *Slot
	// Header has the fields that Kubernetes or Crossplane declare, and Slots the others, in the order of their keys.
	Header []*goapi.Field
	Slots  []*Slot
	// IsReplaceable says that a shared or an imported type may stand for it.
	IsReplaceable bool
	// IsManaged says that its kind is a managed resource. Common is set if the place is one of
	// Crossplane's standard objects, such as a reference.
	IsManaged bool
	Common    *crossplane.Common
	// RecordedName is the name that a provider's facts give its type, if any.
	RecordedName string
	// Spellings has what those facts record of the kind's fields, under upjet's naming.
	Spellings map[*schema.Node]crossplane.Spelling
	// Twin is the place in forProvider whose type upjet also uses for this one, or nil.
	Twin *Place
	// Height is the length of the longest chain of places below it, so 0 for a leaf.
	Height int
	// order is its position among all places, parents first. indexInClass is that in Class.Places.
	order, indexInClass int

	// likeness is the type of Kubernetes that it looks like, or nil. It is known once isCompared.
	likeness   *goapi.Type
	isCompared bool

	Class *Class
	// Entry is its type, or nil if an imported type holds it. Alias, if set, declares the place's own name for that type.
	Entry, Alias *Entry
}

// Slot is one property of a place, as it would be held if no other place shared the struct.
type Slot struct {
	Node  *schema.Node
	Owner *Place
	// Child is the struct or enum that the slot holds, through any lists and maps. If there is
	// one, Type ends in anyStruct or anyEnum.
	Type  *goapi.Type
	Child *Place
	// Member is the field for its key, or nil.
	Member *Member
	// leftOutOf is a field that has its key, and keeps a type which does not fit it.
	leftOutOf *goapi.Field
	// hasOutgrown says that its field keeps a type of Kubernetes which holds only some of its values.
	hasOutgrown bool
	// These are as in goapi.Field.
	ExtraTags                      string
	Presence                       goapi.Presence
	Flag                           goapi.Flag
	keepsEmpty, omittedWithoutName bool
	// hasValidZero says that an optional spec is always written, since a server takes its zero value.
	hasValidZero bool
	// isForced says that the config, a provider's facts or a Crossplane runtime decide its type.
	isForced bool
}

// anyStruct and anyEnum stand for a type of the graph that is still to be chosen.
var (
	anyStruct = goapi.TypeOf(&goapi.Decl{Name: "a struct"})
	anyEnum   = goapi.TypeOf(&goapi.Decl{Name: "an enum", Form: goapi.Enum, Target: goapi.String})
)

// Class is a set of places that should share one type.
type Class struct {
	Places []*Place
	// Key is set for a class whose type belongs to no single place.
	Key string
	// Number tells it from the other classes of its group.
	Number int
	// MixesConstraints says that its places have the same Go, but may have other constraints or defaults.
	MixesConstraints bool
	// entries are the types that its places have so far.
	entries []*Entry

	borrowed      *goapi.Type
	triedToBorrow bool
}

func (c *Class) numberPlaces() {
	for i, p := range c.Places {
		p.indexInClass = i
	}
}

// IsOneClass reports whether all places have the same class.
func IsOneClass(places []*Place) bool {
	return !slices.ContainsFunc(places, func(p *Place) bool { return p.Class != places[0].Class })
}

// KeyFor returns the Decl.For of a type that is made for some places.
func KeyFor(places []*Place) string {
	if places[0].Class.Key != "" && IsOneClass(places) {
		return places[0].Class.Key
	}
	return places[0].Key()
}

// Parent returns the place whose struct holds this one.
func (p *Place) Parent() *Place { return p.Holder.Owner }

// slot returns the slot with a key, or nil.
func (p *Place) slot(key string) *Slot {
	if i, found := slices.BinarySearchFunc(p.Slots, key, func(slot *Slot, key string) int { return strings.Compare(slot.Node.Key, key) }); found {
		return p.Slots[i]
	}
	return nil
}

// PackageKey is the Key of the place's package.
func (p *Place) PackageKey() string { return p.Kind.Schema.APIVersion() }

// Key says where the place is, as the names file does: "v1/Widget spec.ports".
func (p *Place) Key() string { return KeyOf(p.Kind, p.Node.Keys()) }

// KeyOf returns the Key of a path in a kind. Lists and maps on the way do not count.
func KeyOf(kind *goapi.Kind, keys []string) string {
	path := ""
	for _, key := range keys {
		path = schema.JoinPath(path, key)
	}
	return strings.TrimSuffix(kind.Schema.Version+"/"+kind.Schema.Name+" "+path, " ")
}

// String says where the place is, as messages and comments do.
func (p *Place) String() string {
	return strings.TrimSpace(p.Kind.Schema.Version + " " + p.Kind.Schema.Name + " " + p.Node.Path())
}

// HeaderShape is equal for two places whose headers are alike.
func (p *Place) HeaderShape() string {
	shape := ""
	for _, field := range p.Header {
		shape += field.Name + field.Type.String() + strings.Join(slices.Sorted(maps.Keys(field.KeptLists)), " ")
	}
	return shape
}

// Named returns the entry that has the place's name: its Alias, or else its type.
func (p *Place) Named() *Entry {
	if p.Alias != nil {
		return p.Alias
	}
	return p.Entry
}

func (p *Place) isOpen() bool { return p.Form == goapi.Struct && p.Node.Open }
