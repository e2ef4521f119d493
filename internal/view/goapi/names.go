package goapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// nameFields names the fields of one struct.
func (b *builder) nameFields(node *schema.Node, fields []*Field, embedded *crossplane.Embedded) {
	reserved := naming.ReservedInStruct
	if node.Role == schema.Root {
		reserved = naming.ReservedInKind
	} else if node.EmbeddedResource {
		reserved = naming.ReservedInEmbeddedResource
	}
	if embedded != nil {
		reserved = append([]string{embedded.Name}, reserved...)
	}
	isUpjet := b.isUpjet(node)
	// Only an open struct has UnknownField. By default the name is kept free in any
	// struct, so that none of its fields is renamed if it becomes open.
	inUse := reserved
	if !node.Open {
		inUse = slices.DeleteFunc(slices.Clone(reserved), func(name string) bool { return name == UnknownField })
	}
	if isUpjet {
		reserved = inUse
	}
	scope := make(naming.Scope, len(fields))
	claims := make([]naming.Claim, 0, len(fields))
	for _, field := range fields {
		if override := b.Overrides[field.Node]; override.FieldName != "" {
			scope.Reserve(inUse...)
			field.Name = pin(scope, override.FieldName, override, b.diags)
			continue
		}
		plain := b.spellings[field.Node].Name
		switch {
		case plain != "":
		case isUpjet:
			plain = upjetFieldName(b.Upjet, b.kind.Facts, field.Node)
		default:
			plain = b.Speller.Field(field.Key)
		}
		field.Name = naming.Unreserved(plain, reserved)
		claims = append(claims, naming.Claim{Name: &field.Name, Fallbacks: func() ([]string, string) {
			return []string{plain + "_" + naming.Escape(field.Key)}, field.Key
		}})
	}
	scope.NoneKeeps(claims)
}

// pin takes a name that the config file chose.
func pin(scope naming.Scope, name string, override Override, diags *diag.List) string {
	if scope[name] {
		diags.Errorf(override.Pos, "the name %s is reserved, or already in use there; choose another", name)
	}
	scope.Reserve(name)
	return name
}

// namer names what shares a package's scope, in order of precedence: reserved
// names, the config's choices, kinds, lists, other types, constants.
type namer struct {
	Options
	pkg   *Package
	scope naming.Scope
	diags *diag.List
}

func nameDeclarations(pkg *Package, options Options, diags *diag.List) {
	n := &namer{Options: options, pkg: pkg, scope: naming.Scope{}, diags: diags}
	reserved := slices.Concat(naming.ReservedInPackage, crossplane.CommonNames())
	// A provider has no function Resource, and may have a kind of that name.
	if kind := pkg.Kind(resourceFunc); kind != nil && options.Upjet != nil && kind.Facts != nil && kind.Facts.IsRecorded {
		reserved = slices.DeleteFunc(reserved, func(name string) bool { return name == resourceFunc })
	}
	n.scope.Reserve(reserved...)
	n.pinnedTypes()
	n.kinds(reserved)
	n.recordedTypes()
	if options.Upjet != nil {
		n.upjetBlocks()
	}
	n.nestedTypes()
	n.constants()
}

const resourceFunc = "Resource"

// HasResourceFunc reports whether the package has the function Resource, whose name a type of the authors' may take.
func (p *Package) HasResourceFunc() bool {
	for decl := range p.Decls() {
		if decl.Name == resourceFunc {
			return false
		}
	}
	return true
}

// recordedTypes takes the names that the facts file gives the types of hand-written kinds.
func (n *namer) recordedTypes() {
	for _, decl := range n.pkg.Shared {
		if !slices.Contains(crossplane.CommonNames(), decl.Name) {
			pin(n.scope, decl.Name, Override{Pos: decl.Node.Pos}, n.diags)
		}
	}
}

func (n *namer) pinnedTypes() {
	if len(n.Overrides) == 0 {
		return
	}
	for decl := range n.pkg.Decls() {
		override := n.Overrides[decl.Node]
		if override.TypeName != "" {
			decl.Name = pin(n.scope, override.TypeName, override, n.diags)
		}
		for _, constant := range decl.Constants {
			if name := override.Constants[constant.Value]; name != "" {
				constant.Name = pin(n.scope, name, override, n.diags)
			}
		}
	}
}

func (n *namer) kinds(reserved []string) {
	var asWritten, respelled, lists []naming.Claim
	var names []string
	for _, kind := range n.pkg.Kinds {
		names = append(names, kind.Schema.Name)
		if kind.Root.Name != "" {
			continue
		}
		plain := naming.Kind(kind.Schema.Name)
		kind.Root.Name = naming.Unreserved(plain, reserved)
		claim := naming.Claim{Name: &kind.Root.Name, Fallbacks: func() ([]string, string) {
			return []string{plain + "_" + naming.Escape(kind.Schema.Name)}, kind.Schema.Name
		}}
		if plain == kind.Schema.Name {
			asWritten = append(asWritten, claim)
		} else {
			respelled = append(respelled, claim)
		}
	}
	n.scope.FirstKeeps(append(asWritten, respelled...))

	for i, stem := range naming.FileStems(names) {
		kind := n.pkg.Kinds[i]
		kind.FileStem = stem
		kind.Base = strings.TrimSuffix(kind.Root.Name, naming.ReservedSuffix)
		for _, suffix := range naming.ReservedAfterKind {
			n.scope.Reserve(kind.Base + suffix)
		}
		if kind.Envelope != nil && len(kind.Facts.Extractors()) > 0 {
			n.scope.Reserve(kind.ExtractorsName())
		}
		kind.List.Name = kind.Base + "List"
		lists = append(lists, naming.Claim{Name: &kind.List.Name, Fallbacks: func() ([]string, string) {
			return []string{kind.Base + "_List"}, kind.Schema.Name
		}})
	}
	n.scope.FirstKeeps(lists)
}

// typeClaim is a nested type's claim, with what decides its precedence.
type typeClaim struct {
	naming.Claim
	kind string
	keys []string
}

func (n *namer) nestedTypes() {
	ranked := parallel.FlatMap(n.pkg.Kinds, func(kind *Kind) (claims []typeClaim) {
		for _, decl := range kind.Nested {
			if decl.Name == "" {
				claims = append(claims, n.claimFor(kind, decl))
			}
		}
		return claims
	})
	slices.SortFunc(ranked, func(a, b typeClaim) int {
		if order := cmp.Or(cmp.Compare(len(a.keys), len(b.keys)), cmp.Compare(a.kind, b.kind)); order != 0 {
			return order
		}
		return slices.Compare(a.keys, b.keys)
	})
	claims := make([]naming.Claim, len(ranked))
	for i, claim := range ranked {
		claims[i] = claim.Claim
	}
	n.scope.FirstKeeps(claims)
}

// claimFor spells a type's name from its kind and path alone.
func (n *namer) claimFor(kind *Kind, decl *Decl) typeClaim {
	keys := decl.Node.Keys()
	segments, suffix := keys, ""
	if kind.Schema.HasForProvider() {
		suffix = crossplane.VariantOf(decl.Node)
	}
	if suffix != "" {
		segments = keys[2:]
	} else if len(keys) > 1 && keys[0] == "spec" {
		segments = keys[1:]
	}
	decl.Name = kind.Base + joinMapped(segments, n.Speller.Segment, "") + suffix

	return typeClaim{kind: kind.Schema.Name, keys: keys, Claim: naming.Claim{Name: &decl.Name, Fallbacks: func() ([]string, string) {
		spelled := kind.Base + "_" + joinMapped(keys, n.Speller.Segment, "_")
		if suffix != "" {
			spelled += "_" + suffix
		}
		return []string{spelled, kind.Base + "_" + joinMapped(keys, naming.Escape, "_")}, kind.Schema.Name + " " + decl.Node.Path()
	}}}
}

func joinMapped(keys []string, spell func(string) string, separator string) string {
	spelled := make([]string, len(keys))
	for i, key := range keys {
		spelled[i] = spell(key)
	}
	return strings.Join(spelled, separator)
}

func (n *namer) constants() {
	var claims []naming.Claim
	for decl := range n.pkg.Decls() {
		for _, constant := range decl.Constants {
			if constant.Name != "" {
				continue
			}
			constant.Name = decl.Name + n.Speller.Segment(constant.Value)
			claims = append(claims, naming.Claim{Name: &constant.Name, Fallbacks: func() ([]string, string) {
				return []string{decl.Name + "_" + naming.Escape(constant.Value)}, decl.Name + " " + constant.Value
			}})
		}
	}
	n.scope.NoneKeeps(claims)
}
