package goapi

import "iter"

// Graph has every type that has been chosen, whether or not today's schemas
// still use it. It describes types and not paths: a kind names its type, and each
// field names the type that it holds.
type Graph struct {
	// Groups is keyed by naming, then by API group. Each naming has its own choices, so trying another one loses none.
	Groups map[string]map[string]*Choices
	// Packages, by Key, are those that gen migrate learned from the authors' Go. Only the naming short uses them.
	Packages map[string]*Package
	// Imported says how to copy the types of other modules that have no DeepCopyInto
	// method of a struct. Its keys are an import path, a dot and a name.
	Imported map[string]CopyMethod
}

// Choices are the types of one API group.
type Choices struct {
	// Kinds are by version and kind, as in v1/Widget.
	Kinds map[string]*Decl
	Types []*Decl
}

// The namings.
const (
	ShortNaming = "short"
	PathNaming  = "path"
	UpjetNaming = "upjet"
)

// CopyMethod is the way in which an imported type is copied.
type CopyMethod string

// An assignment copies a Plain type, such as corev1.PullPolicy. A Collection is a
// map or slice type with a DeepCopy method, such as corev1.ResourceList. A PlainList
// is a slice of plain data without one, such as json.RawMessage.
const (
	Plain      CopyMethod = "plain"
	Collection CopyMethod = "collection"
	PlainList  CopyMethod = "list"
)

// NewGraph returns a graph in which nothing has been chosen.
func NewGraph() *Graph {
	return &Graph{
		Groups:   map[string]map[string]*Choices{ShortNaming: {}, PathNaming: {}, UpjetNaming: {}},
		Packages: map[string]*Package{},
		Imported: map[string]CopyMethod{},
	}
}

// Group returns the choices of an API group, and adds them if they are missing.
func (g *Graph) Group(naming, name string) *Choices {
	if g.Groups[naming][name] == nil {
		g.Groups[naming][name] = &Choices{Kinds: map[string]*Decl{}}
	}
	return g.Groups[naming][name]
}

// Types yields all types, in no fixed order.
func (g *Graph) Types() iter.Seq[*Decl] {
	return func(yield func(*Decl) bool) {
		var sections [][]*Decl
		for _, groups := range g.Groups {
			for _, choices := range groups {
				sections = append(sections, choices.Types)
			}
		}
		for _, pkg := range g.Packages {
			sections = append(sections, pkg.AuthorsTypes)
		}
		for _, types := range sections {
			for _, decl := range types {
				if !yield(decl) {
					return
				}
			}
		}
	}
}

// MapTypes applies change to every type expression in the graph. change must accept a nil type.
func (g *Graph) MapTypes(change func(*Type) *Type) {
	for decl := range g.Types() {
		decl.Target = change(decl.Target)
		for _, fields := range [][]*Field{decl.KnownFields, decl.Unencoded} {
			for _, field := range fields {
				field.Type = change(field.Type)
			}
		}
	}
	for _, pkg := range g.Packages {
		for _, constant := range pkg.Constants {
			constant.Type = change(constant.Type)
		}
	}
}

// ExpandAliases makes every declaration name what an alias stands for, since
// controller-gen loses markers on an alias. The aliases themselves stay.
func (g *Graph) ExpandAliases() {
	for decl := range g.Types() {
		for _, field := range decl.KnownFields {
			if !field.Embedded && field.Type != nil && field.Type.Innermost().Decl.isMarkedAlias() {
				field.AliasedType = field.Type
			}
		}
	}
	g.MapTypes((*Type).WithoutAliases)
}

// isMarkedAlias reports whether an alias, or one that it names, has markers of the authors'. d may be nil.
func (d *Decl) isMarkedAlias() bool {
	return d != nil && d.Form == Alias && d.Target != nil && (len(d.AuthorsMarkers) > 0 || d.Target.Innermost().Decl.isMarkedAlias())
}
