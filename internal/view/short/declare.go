package short

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// declarer turns entries into declarations.
//
// A group's type is declared in the newest version that uses it, and is an alias
// in the older ones. Imports then lead only to newer versions, as conversion's do.
type declarer struct {
	*chooser
	packages map[string]*goapi.Package
	// users are the kinds that lead to each entry, newest version first.
	users map[*entry][]*goapi.Kind
	// order has the entries in use, parents before children.
	order []*entry
	// nodes are the schemas of the named scalars, lists and maps, which have no sites.
	nodes map[*entry][]*schema.Node
	// isPartOfAnother has the types that another embeds, or is declared as.
	isPartOfAnother map[*entry]bool
}

func (c *chooser) declare() {
	d := &declarer{chooser: c, packages: map[string]*goapi.Package{}, users: map[*entry][]*goapi.Kind{}, nodes: map[*entry][]*schema.Node{}}
	d.locatePackages()
	for _, root := range c.roots {
		d.use(root.entry, root.kind)
	}
	for _, e := range c.entries {
		if e.Package != nil {
			d.use(e, nil)
		}
	}
	for _, e := range d.order {
		e.decl = &goapi.Decl{Name: e.Name, Package: d.home(e)}
	}
	d.markEmbedding()
	d.findParts()
	filled := map[*entry]bool{}
	for _, e := range d.order {
		d.fill(e, filled)
	}
	for key, learned := range c.file.Packages {
		pkg := d.packages[key]
		pkg.Constants = constantsOf(learned.Constants)
		for i, constant := range learned.Constants {
			pkg.Constants[i].Type = d.typeOf(constant.Type, pkg)
		}
	}
	d.arrange()
}

func (d *declarer) locatePackages() {
	for _, group := range d.groups {
		for _, pkg := range group.Packages {
			d.packages[pkg.Schema.Group+"/"+pkg.Schema.Name] = pkg
		}
	}
	for _, key := range slices.Sorted(maps.Keys(d.file.Packages)) {
		if d.packages[key] == nil {
			dir := key
			if folder, found := d.Built.GroupFolders[path.Dir(key)]; found {
				dir = path.Join(folder, path.Base(key))
			}
			d.packages[key] = &goapi.Package{Name: naming.Package(path.Base(key)), Dir: dir, ImportPath: path.Join(d.Built.ImportPath, dir)}
			d.groups[0].Kindless = append(d.groups[0].Kindless, d.packages[key])
		}
	}
}

// isDeclared reports whether a field is in its struct. One that the schemas no
// longer have is only remembered, unless it is the authors'.
func (m *member) isDeclared() bool {
	return m.Type != nil && (len(m.slots) > 0 || m.owner.Package != nil)
}

// use notes that a kind leads to an entry. kind is nil for the authors' types, which need none.
func (d *declarer) use(e *entry, kind *goapi.Kind) {
	users, isKnown := d.users[e]
	if isKnown && (kind == nil || users[len(users)-1] == kind) {
		return
	}
	if d.users[e] = append(users, kind); !isKnown {
		d.order = append(d.order, e)
	}
	visit := func(expr *namesfile.Expr, slots []*slot) {
		for depth := 0; expr != nil; expr = expr.Elem {
			if expr.Key != nil && expr.Key.Own != nil {
				d.use(d.entryOf[expr.Key.Own], kind)
			}
			if below := d.entryOf[expr.Own]; below != nil {
				d.use(below, kind)
				if !isKnown {
					d.noteNodes(below, slots, depth)
				}
			} else if expr.Form != goapi.Pointer {
				depth++
			}
		}
	}
	visit(e.Is, nil)
	for _, field := range e.Fields {
		if m := e.members[field.Key]; field.Inline {
			visit(field.Type, nil)
		} else if m.isDeclared() {
			visit(field.Type, m.slots)
		}
	}
}

func (d *declarer) noteNodes(e *entry, slots []*slot, depth int) {
	for _, held := range slots {
		node := held.Node
		for i := 0; i < depth && node != nil; i++ {
			node = node.Elem
		}
		if node != nil && (held.child == nil || held.child.entry != e) {
			d.nodes[e] = append(d.nodes[e], node)
		}
	}
}

func (d *declarer) findParts() {
	d.isPartOfAnother = map[*entry]bool{}
	for _, e := range d.order {
		if e.Is != nil && !e.IsAlias {
			d.isPartOfAnother[d.entryOf[e.Is.Own]] = true
		}
		for _, embedded := range d.withEmbedded(e)[1:] {
			d.isPartOfAnother[embedded] = true
		}
	}
}

func (d *declarer) home(e *entry) *goapi.Package {
	switch kind := d.users[e][0]; {
	case e.Package != nil:
		return d.packages[e.Package.Key]
	case kind == nil:
		return d.packages[slices.Max(slices.Collect(maps.Keys(e.places)))]
	default:
		return d.packages[kind.Schema.APIVersion()]
	}
}

// typeOf returns an expression as it is written in a package.
func (d *declarer) typeOf(expr *namesfile.Expr, in *goapi.Package) *goapi.Type {
	switch {
	case expr == nil:
		return nil
	case expr.Form == goapi.Imported:
		return d.typeOfImported(expr)
	case expr.Own == nil:
		return &goapi.Type{Form: expr.Form, Name: expr.Name, Key: d.typeOf(expr.Key, in), Elem: d.typeOf(expr.Elem, in)}
	case expr.Own.IsAlias && expr.Own.Is != nil:
		return d.typeOf(expr.Own.Is, in)
	default:
		return referenceTo(d.entryOf[expr.Own].decl, in)
	}
}

func referenceTo(decl *goapi.Decl, in *goapi.Package) *goapi.Type {
	t := goapi.TypeOf(decl)
	if decl.Package != in {
		t.ImportPath = decl.Package.ImportPath
	}
	return t
}

// fill completes a declaration, after those that it names.
func (d *declarer) fill(e *entry, filled map[*entry]bool) {
	if filled[e] || e.decl == nil {
		return
	}
	filled[e] = true
	for _, below := range d.named(e) {
		d.fill(below, filled)
	}
	decl, holder := e.decl, d.underlying(e)
	for _, s := range e.sites {
		decl.Uses, decl.Open = append(decl.Uses, s.Node), decl.Open || s.Open
	}
	decl.Uses = append(decl.Uses, d.nodes[e]...)
	// controller-gen hands a type's markers on to any type that is made of it.
	decl.UsesAgree = !d.isPartOfAnother[e] && agree(decl.Uses, goapi.AppendOwnKeywords)
	decl.Target, decl.Constants = d.typeOf(e.Is, decl.Package), constantsOf(e.declaredConstants(len(d.nodes[e]) > 0))
	switch {
	case e.IsAlias && e.Is != nil:
		decl.Form = goapi.Alias
	case holder.Is == nil:
		decl.Open = decl.Open && e == holder || e != holder && holder.decl.Open
		decl.Fields, decl.Unencoded = d.fields(e, holder), d.unencoded(holder, decl.Package)
	case is(e.Is, goapi.String):
		decl.Form, decl.Target = goapi.Enum, nil
	default:
		decl.Form = goapi.Defined
	}
	if decl.HasNoCodec {
		d.dropCodec(e)
	}
	decl.Node, decl.Doc = nodeOf(decl), d.typeComment(e)
	decl.Finish()
}

func agree(nodes []*schema.Node, describe func([]byte, *schema.Node) []byte) bool {
	if len(nodes) < 2 {
		return len(nodes) == 1
	}
	first, text := describe(nil, nodes[0]), []byte(nil)
	return !slices.ContainsFunc(nodes[1:], func(node *schema.Node) bool {
		text = describe(text[:0], node)
		return !bytes.Equal(first, text)
	})
}

// nodeOf returns the first use of a declaration, with the properties of all uses.
func nodeOf(decl *goapi.Decl) *schema.Node {
	if len(decl.Uses) == 0 {
		return &schema.Node{Role: schema.Branch, Parent: new(schema.Node), Type: schema.Struct, Constraints: new(schema.Constraints)}
	}
	first := decl.Uses[0]
	var others []*schema.Node
	for _, field := range decl.Fields {
		if field.Node != nil && first.Property(field.Key) == nil {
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
func (e *entry) declaredConstants(allowsAny bool) []*namesfile.Constant {
	if e.Package != nil || allowsAny {
		return e.Constants
	}
	allowed := map[string]bool{}
	for _, s := range e.sites {
		for _, constant := range s.Constants {
			allowed[constant.Value] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(e.Constants), func(constant *namesfile.Constant) bool { return !allowed[constant.Value] })
}

func constantsOf(remembered []*namesfile.Constant) (constants []*goapi.Constant) {
	for _, constant := range remembered {
		constants = append(constants, &goapi.Constant{Name: constant.Name, Value: constant.Value, IsLiteral: !constant.IsString})
	}
	return constants
}

// arrange puts each declaration in its package: with its kind if only one uses it.
func (d *declarer) arrange() {
	isRoot := map[*entry]bool{}
	for _, root := range d.roots {
		kind, e := root.kind, root.entry
		kind.Root, kind.Base, kind.Nested, isRoot[e] = e.decl, e.Name, nil, true
		kind.List.Name, kind.List.Field("items").Type = e.List, goapi.SliceOf(goapi.TypeOf(e.decl))
		for key, tag := range e.ListTags {
			kind.List.Field(key).Presence = presenceOf(tag)
		}
		if e.ListsPointers {
			kind.List.Field("items").Type = goapi.SliceOf(goapi.TypeOf(e.decl).Nilable())
		}
	}
	for _, e := range d.order {
		home := e.decl.Package
		var own []*goapi.Kind
		for _, users := range partition(slices.DeleteFunc(d.users[e], func(kind *goapi.Kind) bool { return kind == nil }), func(kind *goapi.Kind) string { return kind.Schema.APIVersion() }) {
			if pkg := d.packages[users[0].Schema.APIVersion()]; pkg == home {
				own = users
			} else if e.Package == nil {
				pkg.Shared = append(pkg.Shared, aliasOf(e.decl, pkg))
			}
		}
		switch {
		case isRoot[e]:
		case len(own) == 1:
			own[0].Nested = append(own[0].Nested, e.decl)
		default:
			home.Shared = append(home.Shared, e.decl)
		}
	}
	for _, pkg := range d.packages {
		slices.SortFunc(pkg.Shared, func(a, b *goapi.Decl) int { return cmp.Compare(a.Name, b.Name) })
		var kinds []string
		for _, kind := range pkg.Kinds {
			kinds = append(kinds, kind.Schema.Name)
		}
		for i, stem := range naming.FileStems(kinds) {
			pkg.Kinds[i].FileStem = stem
		}
	}
}

func aliasOf(decl *goapi.Decl, in *goapi.Package) *goapi.Decl {
	return &goapi.Decl{
		Form: goapi.Alias, Name: decl.Name, Package: in, Node: decl.Node, Target: referenceTo(decl, in), Constants: decl.Constants,
		Doc: decl.Name + " is the same type as in " + decl.Package.Name + ".",
	}
}
