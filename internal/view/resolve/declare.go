package resolve

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// declarer completes the declarations of the entries that are in use.
//
// A group's type is declared in the newest version that uses it, and is an alias
// in the older ones. Imports then lead only to newer versions, as conversion's do.
type declarer struct {
	*Resolver
	packages map[string]*goapi.Package
	// firstUser has each entry in use, with the first kind that leads to it, which is of the newest version.
	firstUser map[*Entry]*goapi.Kind
	// order has the entries in use, parents before children.
	order []*Entry
	// below has the entries that each one's declaration names, in its order.
	below map[*Entry][]*Entry
	// nodes are the schemas of the named scalars, lists and maps, which have no places.
	nodes map[*Entry][]*schema.Node
	// isPartOfAnother has each type B that another type embeds, or is declared as: "type A B".
	isPartOfAnother, isFilled map[*Entry]bool
}

func (r *Resolver) declare() {
	d := &declarer{
		Resolver: r, packages: r.packagesByKey(), firstUser: map[*Entry]*goapi.Kind{}, nodes: map[*Entry][]*schema.Node{},
		isPartOfAnother: map[*Entry]bool{}, isFilled: map[*Entry]bool{}, below: map[*Entry][]*Entry{},
	}
	for _, root := range r.Roots {
		d.use(root.Entry, root.Kind)
		for _, e := range r.extras[root.Kind] {
			d.use(e, root.Kind)
		}
	}
	for _, e := range r.Entries {
		if e.IsAuthors {
			d.use(e, nil)
		}
	}
	for _, e := range d.order {
		e.Package, e.HasNoCodec = d.home(e), e.EncodesByEmbedding()
	}
	d.findEmbedded()
	for _, e := range d.order {
		d.fill(e)
	}
	for _, pkg := range r.authors {
		for _, constant := range pkg.Constants {
			constant.Type = d.writtenIn(pkg, constant.Type)
		}
	}
	d.arrange()
}

// use notes that a kind leads to an entry. kind is nil for the authors' types, which are declared even if no kind does.
func (d *declarer) use(e *Entry, kind *goapi.Kind) {
	if _, isKnown := d.firstUser[e]; isKnown {
		return
	}
	d.firstUser[e], d.order = kind, append(d.order, e)
	useBelow := func(decl *goapi.Decl) {
		d.below[e] = append(d.below[e], d.entryOf[decl])
		d.use(d.entryOf[decl], kind)
	}
	visit := func(t *goapi.Type, slots []*Slot) {
		for depth := 0; t != nil; t = t.Elem {
			if t.Key != nil && t.Key.Decl != nil {
				useBelow(t.Key.Decl)
			}
			if t.Decl != nil {
				useBelow(t.Decl)
				d.noteNodes(d.entryOf[t.Decl], slots, depth)
			} else if t.Form != goapi.Pointer {
				depth++
			}
		}
	}
	visit(e.Target, nil)
	for _, field := range e.KnownFields {
		if field.IsInline() {
			visit(field.Type, nil)
		} else if field.Type != nil && (field.Type.Key != nil || field.Type.Innermost().Decl != nil || e.IsAuthors) && e.Members[field.Key].isDeclared() {
			visit(field.Type, e.Members[field.Key].Slots)
		}
	}
}

// noteNodes records the schemas that a named scalar, list or map stands for. They lie depth lists or maps below the slots.
func (d *declarer) noteNodes(e *Entry, slots []*Slot, depth int) {
	for _, slot := range slots {
		node := slot.Node
		for i := 0; i < depth && node != nil; i++ {
			node = node.Elem
		}
		if node != nil && (slot.Child == nil || slot.Child.Entry != e) {
			d.nodes[e] = append(d.nodes[e], node)
		}
	}
}

// findEmbedded finds the authors' types that are a part of another. A struct that is
// embedded must not have JSON methods, which Go would promote.
func (d *declarer) findEmbedded() {
	for _, e := range d.order {
		if e.Target != nil && e.Target.Decl != nil && e.Form != goapi.Alias {
			d.isPartOfAnother[d.entryOf[e.Target.Decl]] = true
		}
		for _, embedded := range d.withEmbedded(e)[1:] {
			d.isPartOfAnother[embedded] = true
		}
		for _, field := range e.KnownFields {
			if field.Embedded && field.Type != nil && field.Type.Innermost().Decl != nil {
				field.Type.Innermost().Decl.HasNoCodec = true
			}
		}
	}
}

// home returns the package that declares a type.
func (d *declarer) home(e *Entry) *goapi.Package {
	switch kind := d.firstUser[e]; {
	case e.IsAuthors:
		return e.Package
	case kind == nil:
		return d.packages[slices.Max(slices.Collect(maps.Keys(e.Packages)))]
	default:
		return d.packages[kind.Schema.APIVersion()]
	}
}

// writtenIn returns a type as a package writes it. It may be nil.
func (d *declarer) writtenIn(pkg *goapi.Package, t *goapi.Type) *goapi.Type {
	return t.SeenFrom(pkg).Mapped(func(named *goapi.Type) *goapi.Type {
		if named.Form == goapi.Imported {
			return d.withCopyMethod(named)
		}
		return named
	})
}

// fill completes a declaration, after those that it names.
func (d *declarer) fill(e *Entry) {
	if _, isUsed := d.firstUser[e]; d.isFilled[e] || !isUsed {
		return
	}
	d.isFilled[e] = true
	for _, below := range d.referenced(e) {
		d.fill(below)
	}
	e.Uses, e.Fields, e.Markers, e.Codec, e.Open = nil, nil, nil, goapi.Codec{}, false
	for _, p := range e.Places {
		e.Uses = append(e.Uses, p.Node)
	}
	e.Uses = append(e.Uses, d.nodes[e]...)
	// controller-gen hands a type's markers on to any type that is made of it.
	e.UsesAgree = !d.isPartOfAnother[e] && haveSameKeywords(e.Uses)
	e.Target, e.Constants = d.writtenIn(e.Package, e.Target), e.declaredConstants(len(d.nodes[e]) > 0)
	switch holder := d.underlying(e); {
	case e.Form == goapi.Alias:
	case holder.Target == nil:
		e.Form, e.Open, e.UnknownType = goapi.Struct, e.IsOpen() && e == holder || holder.Open, goapi.MapOf(d.AnyValue)
		e.Fields, e.Unencoded = d.fields(e, holder), d.unencoded(holder, e.Package)
	case e.Target.Is(goapi.String):
		e.Form = goapi.Enum
	default:
		e.Form = goapi.Defined
	}
	if e.HasNoCodec {
		d.dropCodec(e)
	}
	e.Node = mergedNode(e.Decl)
	e.Finish()
}

func haveSameKeywords(nodes []*schema.Node) bool {
	if len(nodes) < 2 {
		return len(nodes) == 1
	}
	first, text := goapi.AppendOwnKeywords(nil, nodes[0]), []byte(nil)
	return !slices.ContainsFunc(nodes[1:], func(node *schema.Node) bool {
		text = goapi.AppendOwnKeywords(text[:0], node)
		return !bytes.Equal(first, text)
	})
}

// mergedNode returns the first use of a declaration, with the properties of all uses.
func mergedNode(decl *goapi.Decl) *schema.Node {
	if len(decl.Uses) == 0 {
		return &schema.Node{Role: schema.Branch, Parent: new(schema.Node), Type: schema.Struct, Constraints: new(schema.Constraints)}
	}
	first := decl.Uses[0]
	var others []*schema.Node
	for _, field := range decl.Fields {
		if field.Node != nil && field.Node.Parent != first && first.Property(field.Key) == nil {
			others = append(others, field.Node)
		}
	}
	if len(others) == 0 {
		return first
	}
	all := *first
	all.Properties = slices.SortedFunc(slices.Values(append(others, first.Properties...)), func(a, b *schema.Node) int { return cmp.Compare(a.Key, b.Key) })
	return &all
}

// declaredConstants leaves out the values that no schema has any longer.
func (e *Entry) declaredConstants(allowsAny bool) []*goapi.Constant {
	if e.IsAuthors || allowsAny || len(e.KnownConstants) == 0 {
		return e.KnownConstants
	}
	allowed := map[string]bool{}
	for _, p := range e.Places {
		for _, value := range p.Values {
			allowed[value] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(e.KnownConstants), func(constant *goapi.Constant) bool { return !allowed[constant.Value] })
}
