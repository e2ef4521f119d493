package learn

import (
	"cmp"
	"go/types"
	"maps"
	"path"
	"slices"

	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// pair is an entry of an earlier run, and the struct that the authors now have in its place.
type pair struct {
	entry     *goapi.Decl
	structure *types.Struct
	// node is the schema of the first place where the two were met, or nil.
	node *schema.Node
}

// follower fits the known entries to another release. They keep their names and types, and gain what is new.
type follower struct {
	*learner
	// pairs has inner types before those that hold them.
	pairs    []pair
	isPaired map[pair]bool
}

// follow must run before anything is learned, or a type that the authors have renamed would be learned a second time.
func (l *learner) follow() {
	f := &follower{learner: l, isPaired: map[pair]bool{}}
	f.followMoves()
	for _, importPath := range slices.Sorted(maps.Keys(l.versions)) {
		for _, kind := range l.versions[importPath].Kinds {
			root := knownKind(l.names, kind.Names)
			if object := l.module.Package(importPath).Types.Scope().Lookup(kind.Name); root != nil && isObject(object) {
				f.match(goapi.TypeOf(root), object.Type(), kind.Schema)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(l.names.Packages)) {
		for _, importPath := range l.names.Packages[key].Sources() {
			if pkg := l.module.Package(importPath); pkg != nil && pkg.Info != nil {
				f.matchByName(l.names.Packages[key], pkg)
			}
		}
	}
	for _, p := range f.pairs {
		f.grow(p.entry, p.structure, p.node)
	}
}

// followMoves records the new import path of a package whose kinds the authors have moved, as from api/v1 to api/shop/v1.
func (f *follower) followMoves() {
	isLearned := func(kind *schema.Kind) bool { return f.isLearned(kind.Names) }
	for _, importPath := range slices.Sorted(maps.Keys(f.versions)) {
		version := f.versions[importPath]
		home := f.names.Packages[version.Group+"/"+version.Name]
		if home != nil && len(home.Joined) == 0 && f.versions[home.From] == nil && slices.ContainsFunc(kindsOf(f.module.Package(importPath), version), isLearned) {
			home.From = importPath
		}
	}
}

// matchByName pairs the entries that came from a package with its types of the same names.
func (f *follower) matchByName(home *goapi.Package, pkg *gosource.Package) {
	f.generatedPackages[pkg] = true
	// The kinds of another source follow their own release, and not the one that these authors require.
	if f.names.Groups[goapi.ShortNaming][path.Dir(home.Key)] != nil && !f.isAuthors(pkg) {
		return
	}
	f.home(pkg)
	f.added = append(f.added, pkg)
	for _, entry := range slices.Clone(home.AuthorsTypes) {
		importPath, theirs := originOf(entry)
		if name, isType := pkg.Types.Scope().Lookup(theirs).(*types.TypeName); isType && f.isKnown[entry] && importPath == pkg.ImportPath {
			f.match(goapi.TypeOf(entry), name.Type(), nil)
			f.entries[name] = cmp.Or(f.entries[name], entry)
		}
	}
}

// match walks one of our types beside the type that the authors have in the same place.
func (f *follower) match(ours *goapi.Type, theirs types.Type, node *schema.Node) {
	if ours == nil {
		return
	}
	ours, theirs = ours.WithoutPointer(), pointee(theirs)
	if named, isNamed := theirs.(*types.Named); isNamed && ours.Decl != nil {
		f.keepName(ours.Decl, named.Obj())
	}
	switch underlying := theirs.Underlying().(type) {
	case *types.Struct:
		if entry := declaredStruct(ours); entry != nil {
			f.matchFields(pair{entry: entry, structure: underlying}, node)
		}
	case interface{ Elem() types.Type }:
		for ours.Decl != nil && ours.Decl.Target != nil {
			ours = ours.Decl.Target
		}
		if node != nil {
			node = node.Elem
		}
		// A list of itself has no end.
		if seen := (pair{entry: ours.Innermost().Decl}); seen.entry == nil || seen.entry.Target == nil || !f.isPaired[seen] {
			f.isPaired[seen] = true
			f.match(ours.Elem, underlying.Elem(), node)
		}
	}
}

// declaredStruct returns the entry that has the fields of a type, or nil if that is not one of the authors' structs.
func declaredStruct(t *goapi.Type) *goapi.Decl {
	for t = t.WithoutPointer(); t.Decl != nil && t.Decl.Target != nil; {
		t = t.Decl.Target
	}
	if t.Decl == nil || !t.Decl.IsAuthors {
		return nil
	}
	return t.Decl
}

func (f *follower) matchFields(p pair, node *schema.Node) {
	if f.isPaired[p] {
		return
	}
	f.isPaired[p] = true
	for _, field := range jsonFields(p.structure) {
		if field.key == "" {
			f.match(inlineFor(p.entry, field), field.Type(), node)
		}
	}
	for _, field := range keyedFields(p.structure) {
		f.followKey(p.entry, field, node)
		if own := fieldFor(p.entry, field.key); own != nil {
			f.match(own.Type, field.Type(), node.Find(field.key))
		}
	}
	p.node = node
	f.pairs = append(f.pairs, p)
}

// followKey gives a field the key that the authors and the CRD now have for it. With the old one, a server would drop what callers set.
func (f *follower) followKey(entry *goapi.Decl, theirs keyedField, node *schema.Node) {
	if node.Find(theirs.key) == nil || fieldFor(entry, theirs.key) != nil {
		return
	}
	for _, ours := range entry.KnownFields {
		if ours.Name == theirs.Name() && !ours.IsInline() && node.Find(ours.Key) == nil {
			f.diags.Notef(ours.Pos, "%s.%s is now written as %q, and no longer as %q", entry.Name, ours.Name, theirs.key, ours.Key)
			ours.Key, ours.IsUntagged = theirs.key, false
		}
	}
}

// keepName takes a type that no entry is named after for a renaming of the entry in its place. The
// entry keeps its name, and the authors' new one becomes an alias, so that code for either release compiles.
func (f *follower) keepName(entry *goapi.Decl, name *types.TypeName) {
	if !f.isKnown[entry] || f.entries[name] != nil || name.Pkg() == nil {
		return
	}
	importPath, theirs := originOf(entry)
	if name.Pkg().Path() != importPath {
		return
	}
	if len(entry.Package.Joined) > 0 {
		// goName must know which names the other packages have.
		f.home(f.packageDeclaring(name))
	}
	i := slices.IndexFunc(entry.Package.AuthorsTypes, func(other *goapi.Decl) bool { return other.Name == f.goName(name) })
	sameName := name.Pkg().Scope().Lookup(theirs)
	switch {
	case i >= 0 && entry.Package.AuthorsTypes[i].Form == goapi.Alias && entry.Package.AuthorsTypes[i].Target.Decl == entry:
		f.entries[name] = entry
	case i >= 0:
	case sameName == nil || types.Unalias(sameName.Type()) == name.Type():
		f.entries[name] = entry
		if name.Exported() && !f.isTakenName(entry.Package, f.goName(name)) {
			alias := &goapi.Decl{Name: f.goName(name), Package: entry.Package, IsAuthors: true, Form: goapi.Alias, Target: goapi.TypeOf(entry)}
			entry.Package.AuthorsTypes = append(entry.Package.AuthorsTypes, alias)
			f.diags.Notef(entry.Pos, "the authors call this type %s; it stays %s, and their name becomes an alias", alias.Name, entry.Name)
		}
	}
}

// fieldFor returns the field of an entry, or of a struct inlined in it, that has a key. For a key of another module's struct it has no type.
func fieldFor(entry *goapi.Decl, key string) *goapi.Field {
	isSeen := map[*goapi.Decl]bool{nil: true}
	for queue := []*goapi.Decl{entry}; len(queue) > 0; queue = queue[1:] {
		if isSeen[queue[0]] {
			continue
		}
		isSeen[queue[0]] = true
		for _, field := range queue[0].KnownFields {
			switch {
			case slices.Contains(field.InlineKeys, key):
				return new(goapi.Field)
			case field.IsInline():
				queue = append(queue, declaredStruct(field.Type))
			case field.Key == key:
				return field
			}
		}
	}
	return nil
}

// inlineFor returns the type inlined in an entry that has the name, or one of the keys, of a struct that the authors inline.
func inlineFor(entry *goapi.Decl, theirs jsonField) *goapi.Type {
	for _, field := range entry.KnownFields {
		if !field.IsInline() {
			continue
		}
		inner := declaredStruct(field.Type)
		hasKey := func(keyed keyedField) bool {
			return slices.Contains(field.InlineKeys, keyed.key) || inner != nil && fieldFor(inner, keyed.key) != nil
		}
		if inlineName(field) == theirs.Name() || slices.ContainsFunc(keyedFields(theirs.Type()), hasKey) {
			return field.Type
		}
	}
	return nil
}

func inlineName(field *goapi.Field) string {
	if t := field.Type.WithoutPointer(); t.Decl == nil {
		return t.Name
	}
	return field.Type.WithoutPointer().Decl.Name
}

// grow adds the fields that an entry lacks, each after the one that it follows in the authors' struct.
func (f *follower) grow(entry *goapi.Decl, structure *types.Struct, node *schema.Node) {
	next := 0
	for _, field := range jsonFields(structure) {
		at := site{field.Pos(), entry.Package, entry.Name + field.Name()}
		if i := slices.IndexFunc(entry.KnownFields, func(own *goapi.Field) bool {
			return own.Key == field.key && (field.key != "" || own.Type == inlineFor(entry, field))
		}); i >= 0 {
			followTag(entry.KnownFields[i], field)
			next = i + 1
			continue
		}
		var added *goapi.Field
		isOurs := func(keyed keyedField) bool { return fieldFor(entry, keyed.key) != nil }
		switch isHeader := field.Name() == "TypeMeta" || field.Name() == "ObjectMeta"; {
		case entry.List != nil && isHeader, field.key != "" && fieldFor(entry, field.key) != nil:
		case field.key != "":
			added = f.keyedField(field, node.Find(field.key), at)
			added.Name = naming.Untaken(added.Name, func(name string) bool { return hasFieldNamed(entry, name) })
		case field.Exported() && !hasFieldNamed(entry, field.Name()) && !slices.ContainsFunc(keyedFields(field.Type()), isOurs):
			added = f.inlineField(field, node, at)
		default:
			// The authors have moved fields into a struct of their own. Ours stay where callers name them.
			f.grow(entry, structOf(field.Type()), node)
		}
		if added != nil {
			entry.KnownFields = slices.Insert(entry.KnownFields, next, added)
			next++
		}
	}
}

// followTag takes the authors' new tag for a pointer, where it only decides between null and no key. On any other type it could drop a value.
func followTag(ours *goapi.Field, theirs jsonField) {
	if _, isPointer := theirs.Type().(*types.Pointer); isPointer && ours.HasAuthorsTag && ours.Type != nil && ours.Type.Form == goapi.Pointer {
		ours.Presence = theirs.presence()
	}
}

func hasFieldNamed(entry *goapi.Decl, name string) bool {
	return slices.ContainsFunc(slices.Concat(entry.KnownFields, entry.Unencoded), func(field *goapi.Field) bool {
		return field.Name == name || field.IsInline() && inlineName(field) == name
	})
}

// isTakenName reports whether an earlier run has given a name to something in a package. That may
// be a type that came from the CRDs, or one that has kept the name since the authors renamed it.
func (l *learner) isTakenName(home *goapi.Package, name string) bool {
	isNamed := func(constant *goapi.Constant) bool { return constant.Name == name }
	hasName := func(entry *goapi.Decl) bool {
		return entry.Name == name || entry.List != nil && entry.List.Name == name || slices.ContainsFunc(entry.KnownConstants, isNamed)
	}
	if version := l.versions[home.From]; version != nil && slices.ContainsFunc(l.names.Group(goapi.ShortNaming, version.Group).Types, hasName) {
		return true
	}
	return slices.ContainsFunc(home.Constants, isNamed) || slices.ContainsFunc(home.AuthorsTypes, hasName)
}

// isUnknown reports whether a type, or that of its items, is declared by no package that could be read.
func isUnknown(t types.Type) bool {
	if holder, isHolder := types.Unalias(t).(interface{ Elem() types.Type }); isHolder {
		return isUnknown(holder.Elem())
	}
	return types.Unalias(t) == types.Typ[types.Invalid]
}
