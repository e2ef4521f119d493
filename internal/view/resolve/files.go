package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// declaration is a type as one package has it. An older version has it as an alias.
type declaration struct {
	entry *Entry
	pkg   *goapi.Package
}

// arrange puts each declaration in its package: with its kind, if it belongs to one.
//
// A spec or a status belongs to the kind that it is named after, whoever else has it, and the types below it
// go with it. Any other type belongs to a kind that alone uses it, or shares it only with its own variants.
func (d *declarer) arrange() {
	isPlaced, sectionOwners := map[declaration]bool{}, d.sectionOwners()
	kindsOf := map[declaration][]*goapi.Kind{}
	reached := make([][]*Entry, len(d.Roots))
	for i, root := range d.Roots {
		kind, e, pkg := root.Kind, root.Entry, d.packages[root.PackageKey()]
		kind.Root, kind.List, kind.Base = e.Decl, e.List, strings.TrimSuffix(e.Name, naming.ReservedSuffix)
		e.List.Package, isPlaced[declaration{e, e.Package}] = e.Package, true
		reached[i] = d.reachedBy(root, sectionOwners)
		for _, e := range reached[i] {
			kindsOf[declaration{e, pkg}] = append(kindsOf[declaration{e, pkg}], kind)
		}
	}
	owners := make(map[declaration]*goapi.Kind, len(kindsOf))
	for declared, kinds := range kindsOf {
		owners[declared] = d.ownerAmong(kinds)
	}
	place := func(e *Entry, pkg *goapi.Package, file *[]*goapi.Decl) {
		switch {
		case isPlaced[declaration{e, pkg}]:
		case pkg == e.Package:
			*file = append(*file, e.Decl)
		case !e.IsAuthors:
			*file = append(*file, aliasIn(pkg, e.Decl))
		}
		isPlaced[declaration{e, pkg}] = true
	}
	for i, root := range d.Roots {
		pkg := d.packages[root.PackageKey()]
		for _, e := range reached[i] {
			switch owner := owners[declaration{e, pkg}]; {
			case owner == nil || e.IsPackageWide:
				place(e, pkg, &pkg.Shared)
			case owner == root.Kind:
				place(e, pkg, &owner.Nested)
			}
		}
	}
	for _, e := range d.order {
		place(e, e.Package, &e.Package.Shared)
	}
	for _, pkg := range d.packages {
		slices.SortFunc(pkg.Shared, func(a, b *goapi.Decl) int { return cmp.Compare(a.Name, b.Name) })
		indexAliases(pkg)
	}
}

func indexAliases(pkg *goapi.Package) {
	pkg.Aliases = map[*goapi.Decl]*goapi.Decl{}
	for decl := range pkg.Decls() {
		if decl.Form == goapi.Alias && decl.Target.Decl != nil && decl.Target.Decl.Name == decl.Name {
			pkg.Aliases[decl.Target.Decl] = decl
		}
	}
}

// ownerAmong returns the kind whose name all the others end with, as ClusterIssuer does with Issuer, or nil.
func (d *declarer) ownerAmong(users []*goapi.Kind) *goapi.Kind {
	if d.NamesEveryPlace {
		return users[0]
	}
	base := slices.MinFunc(users, func(a, b *goapi.Kind) int { return len(a.Schema.Name) - len(b.Schema.Name) })
	if slices.ContainsFunc(users, func(kind *goapi.Kind) bool { return !strings.HasSuffix(kind.Schema.Name, base.Schema.Name) }) {
		return nil
	}
	return base
}

// reachedBy lists the types that a kind leads to, parents before children. It stops at another kind's spec or status.
func (d *declarer) reachedBy(root *Place, sectionOwners map[declaration]*goapi.Kind) (entries []*Entry) {
	pkg, isSeen := d.packages[root.PackageKey()], map[*Entry]bool{}
	var visit func(*Entry)
	visit = func(e *Entry) {
		if isSeen[e] {
			return
		}
		isSeen[e] = true
		if owner := sectionOwners[declaration{e, pkg}]; owner != nil && owner != root.Kind && !d.NamesEveryPlace {
			return
		}
		entries = append(entries, e)
		for _, below := range d.below[e] {
			visit(below)
		}
	}
	visit(root.Entry)
	for _, e := range d.extras[root.Kind] {
		visit(e)
	}
	return entries
}

// sectionOwners returns the kind that owns each spec and status. Where kinds
// share one, that is the kind which the type is named after, or else the first.
func (d *declarer) sectionOwners() map[declaration]*goapi.Kind {
	owners := map[declaration]*goapi.Kind{}
	for _, root := range d.Roots {
		for _, section := range childrenOf(root.Slots) {
			key := section.Node.Key
			if key != "spec" && key != "status" || section.Entry == nil {
				continue
			}
			declared := declaration{section.Entry, d.packages[root.PackageKey()]}
			if owners[declared] == nil || section.Entry.Name == root.Entry.Name+naming.Capitalize(key) {
				owners[declared] = root.Kind
			}
		}
	}
	return owners
}

// aliasIn returns the name that an older version has for a type of a newer one.
func aliasIn(pkg *goapi.Package, decl *goapi.Decl) *goapi.Decl {
	return &goapi.Decl{
		Form: goapi.Alias, Name: decl.Name, Package: pkg, Node: decl.Node, Target: goapi.TypeOf(decl).SeenFrom(pkg), Constants: decl.Constants,
		Doc: decl.Name + " is the same type as in " + decl.Package.Name + ".",
	}
}
