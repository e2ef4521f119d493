// Package resolve fits the graph of Go declarations to the schemas. The graph as
// it was stored and the model go in. The graph comes out with a named type for every
// place, and arranged in packages. What it does not say yet, a Policy decides.
//
// The steps, each in a file of its own:
//
//	places   list each struct and enum that a schema has, and how it holds its properties
//	recall   give places the types that the graph has for them, where those still fit
//	choose   give the other places a type: a known one, Kubernetes', or a new one
//	names    keep the names that the config and the graph give; the policy adds the others
//	declare  complete the declarations, and put each in its package; files says in which file
//	unheld   list what the types that were kept do not hold; growth says when they are kept
package resolve

import (
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/reuse"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// Policy is a naming. It fills in what the graph does not say yet, for one Resolver.
type Policy interface {
	// Classify gives each place its Class. places are those of one API group, children before parents.
	Classify(places []*Place)
	// Revive returns an unused type of the graph for a kind, or for the places of one field,
	// or nil. isUsable says whether their package could declare a type.
	Revive(places []*Place, isUsable func(*Entry) bool) *Entry
	// Name names every type, list, field and constant that has no name.
	Name()
	// Finish is called once the types are declared. It gives them their comments.
	Finish()
}

// Style is a naming, with the rules by which its Go differs from another's.
type Style struct {
	// Naming is its key in the graph.
	Naming    string
	NewPolicy func(*Resolver) Policy
	// AnyValue is the type that holds a JSON value of any sort.
	AnyValue *goapi.Type
	// PlainFlagNames is as Field.PlainFlagName.
	PlainFlagNames bool
	// RefinesReuse makes ReuseK8s decide for each field, by the Refined rules of reuse.Matcher. It also brings
	// corev1.ResourceList, metav1.Duration, and metav1.Condition for conditions that require less.
	RefinesReuse bool
	// NamesEveryPlace says that a type is named after one place, and is declared in the file
	// of that place's kind. The other places that share it get an Alias.
	NamesEveryPlace bool
	// UpjetSpeller, if set, gives managed resources upjet's types and tags.
	UpjetSpeller *naming.UpjetSpeller
}

// Options say how schemas become Go.
type Options struct {
	Style
	// ImportPath is that of the target's folder.
	ImportPath string
	// GroupFolders replace the folders of some groups.
	GroupFolders map[string]string
	Overrides    map[*schema.Node]Override

	// Release is that of the user's Kubernetes libraries.
	Release skew.Release
	// ReuseChanged says that ReuseK8s is not as it was when the graph was stored.
	ReuseK8s, ReuseChanged bool
	// FolderKeepsReuse is as in namesfile.File.
	FolderKeepsReuse bool
	// KeepUnknown says that kinds remember, and write back, what their fields do not hold.
	KeepUnknown bool
	// Runtime, if set, is the Crossplane whose types managed resources use.
	Runtime *crossplane.Runtime
	// Facts must be set if UpjetSpeller or Runtime is. It is called from many goroutines.
	Facts func(*schema.Kind) *crossplane.Facts

	// Diags gets what is wrong. Changes gets the warnings about this run's changes
	// to the graph, which the next run does not repeat.
	Diags, Changes *diag.List
}

// Override is what the config file says of one node. A kind's own name is the
// TypeName of its root.
type Override struct {
	Pos       diag.Position
	FieldName string
	TypeName  string
	Type      *goapi.Type
	// Constants names enum constants by value.
	Constants map[string]string
}

// Groups resolves every group, and changes the graph in place. The result is of
// no use if Diags has errors.
func Groups(api *schema.API, graph *goapi.Graph, options Options) []*goapi.Group {
	followMovedTypes(graph, options.Runtime)
	var authors map[string]*goapi.Package
	if options.Naming == goapi.ShortNaming {
		authors = graph.Packages
	}
	groups := make([]*goapi.Group, len(api.Groups))
	for i, group := range api.Groups {
		graph.Group(options.Naming, group.Name)
		groups[i] = newGroup(group, authors, options)
	}
	// Only the authors' types can reach from one group into another.
	batches := [][]*goapi.Group{groups}
	if len(authors) == 0 {
		batches = slices.Collect(slices.Chunk(groups, 1))
	}
	parallel.Each(batches, func(batch []*goapi.Group) {
		r := &Resolver{
			Options: options, Groups: batch, graph: graph, authors: authors,
			matcher:  reuse.Matcher{Release: options.Release, Refined: options.RefinesReuse},
			retyped:  map[*goapi.Field]retyping{},
			imported: map[string]*goapi.Type{},
		}
		r.policy = options.NewPolicy(r)
		r.run()
	})
	for _, pkg := range goapi.AllPackages(groups) {
		pkg.SharedFilePrefix = sharedFilePrefix(pkg, options.Style)
	}
	return groups
}

// Resolver works on the groups whose types can refer to each other, which is mostly one.
type Resolver struct {
	Options
	Groups []*goapi.Group
	// Roots are the places of all kinds, newest version first.
	Roots   []*Place
	Entries []*Entry
	Scopes  Scopes

	graph   *goapi.Graph
	authors map[string]*goapi.Package
	policy  Policy
	matcher reuse.Matcher
	entryOf map[*goapi.Decl]*Entry
	// firstPlaces has the first of a class's places that has a type.
	firstPlaces map[classEntry]*Place
	// placeCount is the number of places listed so far.
	placeCount int
	// imported has the other packages' types that the schemas call for, by import path and name.
	imported map[string]*goapi.Type
	// retyped has the fields whose known type no longer holds their schema.
	retyped map[*goapi.Field]retyping
	// undecided are the fields that have no type yet.
	undecided []*Member
	// answers caches wouldHoldAfresh.
	answers map[question]bool
	// extras are declared with a kind, though none of its fields leads to them.
	extras map[*goapi.Kind][]*Entry
}

type classEntry struct {
	class *Class
	entry *Entry
}

func (r *Resolver) run() {
	for _, group := range r.Groups {
		places := r.listPlaces(group)
		r.policy.Classify(places)
		for _, p := range places {
			if p == p.Class.Places[0] {
				p.Class.numberPlaces()
			}
		}
	}
	r.recall()
	r.choose()
	r.policy.Name()
	if r.Diags.HasErrors() {
		return
	}
	r.reportRetypings()
	r.declare()
	r.listUnheld()
	r.policy.Finish()
}

// choicesOf returns the part of the graph that has an API group's types.
func (r *Resolver) choicesOf(group string) *goapi.Choices { return r.graph.Groups[r.Naming][group] }

// groupNames lists the graph's groups that this resolver works on.
func (r *Resolver) groupNames() []string {
	if len(r.authors) > 0 {
		return slices.Sorted(maps.Keys(r.graph.Groups[r.Naming]))
	}
	return []string{r.Groups[0].Schema.Name}
}
