// Package short chooses the Go of --naming short. Packages with a declaration
// for every path and a names file go in. The packages come out with one
// declaration for each shape, and the file with every choice that was new.
//
// The steps, each in a file of its own:
//
//	sites      list each struct and enum that a schema has
//	classes    group the sites that are to have one type
//	recall     give sites the types that the file remembers, where those still fit
//	choose     give the other sites a type: a remembered one, Kubernetes', or a new one
//	typenames  name the new types; membernames names fields and constants
//	declare    turn the types into the Go view
package short

import (
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// Options say how types are chosen.
type Options struct {
	// Built are the options that the packages were built with. LeavesChoices must be set.
	Built goapi.Options
	// Holds returns nil if a type of Kubernetes holds every value of a node, and else why not.
	Holds func(*goapi.Type, *schema.Node) error
	// Lookup returns the type of Kubernetes that is written so, as corev1.Container is, or nil.
	Lookup func(name string) *goapi.Type
}

// Apply changes the groups and the file in place.
func Apply(groups []*goapi.Group, file *namesfile.File, options Options, diags *diag.List) {
	reuses := options.Built.Reuse != nil
	reuseChanged := len(file.Groups) > 0 && file.ReuseK8s != reuses
	file.ReuseK8s = reuses
	for _, group := range groups {
		file.Group(group.Schema.Name)
	}
	// Only the authors' types can reach from one group into another.
	units := [][]*goapi.Group{groups}
	if len(file.Packages) == 0 {
		units = slices.Collect(slices.Chunk(groups, 1))
	}
	parallel.Each(units, func(groups []*goapi.Group) {
		c := &chooser{
			Options: options, file: file, groups: groups, diags: diags, reuseChanged: reuseChanged,
			speller: options.Built.Speller, forgotten: map[*namesfile.Field]retyping{}, imported: map[string]*goapi.Type{},
		}
		c.run()
	})
}

// chooser makes the choices for some groups.
type chooser struct {
	Options
	file    *namesfile.File
	groups  []*goapi.Group
	diags   *diag.List
	speller *naming.Speller
	// reuseChanged says that --reuse-k8s is not as it was when the file was written.
	reuseChanged bool

	roots []*site
	// sites counts those listed so far.
	sites int
	// imported has the other packages' types that the schemas call for, by import path and name.
	imported map[string]*goapi.Type
	// forgotten has the fields whose remembered type no longer holds their schema.
	forgotten map[*namesfile.Field]retyping

	entries []*entry
	entryOf map[*namesfile.Type]*entry
	// undecided are the fields that have no type yet.
	undecided []*member
	scopes    scopes
}

func (c *chooser) run() {
	for _, group := range c.groups {
		c.classify(c.listSites(group))
	}
	c.recall()
	c.choose()
	if c.nameTypes(); c.diags.HasErrors() {
		return
	}
	for _, e := range c.entries {
		c.nameFields(e)
		c.nameConstants(e)
	}
	c.reportRetypings()
	c.declare()
}

// entry is one type of the file, with the sites that have it.
type entry struct {
	*namesfile.Type
	// group is empty for a type of the authors' packages.
	group string
	sites []*site
	// reach counts the sites that have the struct's fields: its own, and those of
	// structs that embed it or are declared as it.
	reach   int
	members map[string]*member
	// places are the packages in which its name stands, each by its key in the file.
	places map[string]bool
	isNew  bool

	decl *goapi.Decl
}

// member is one field of an entry, with the properties that it holds.
type member struct {
	*namesfile.Field
	owner *entry
	slots []*slot
	// isNew says that this run has chosen its type.
	isNew bool
	// flagsAbsence says that it is held by value, though some places can lack it.
	flagsAbsence bool
}

func (c *chooser) addEntry(t *namesfile.Type, group string) *entry {
	e := &entry{Type: t, group: group, members: make(map[string]*member, len(t.Fields)), places: map[string]bool{}}
	for _, field := range t.Fields {
		if !field.Inline {
			e.members[field.Key] = &member{Field: field, owner: e}
		}
	}
	c.entries, c.entryOf[t] = append(c.entries, e), e
	return e
}

// loadEntries starts from what the file has now.
func (c *chooser) loadEntries() {
	c.entries, c.entryOf, c.undecided = nil, map[*namesfile.Type]*entry{}, nil
	for _, key := range slices.Sorted(maps.Keys(c.file.Packages)) {
		for _, t := range c.file.Packages[key].Types {
			c.addEntry(t, "")
		}
	}
	for _, name := range c.groupNames() {
		for _, t := range c.file.Groups[name].Types {
			c.addEntry(t, name)
		}
	}
}

// groupNames lists the file's groups that this chooser works on.
func (c *chooser) groupNames() []string {
	if len(c.file.Packages) > 0 {
		return slices.Sorted(maps.Keys(c.file.Groups))
	}
	return []string{c.groups[0].Schema.Name}
}

// underlying follows a type that is declared as another of the file's to that one.
func (c *chooser) underlying(e *entry) *entry {
	for e.Is != nil && e.Is.Own != nil {
		e = c.entryOf[e.Is.Own]
	}
	return e
}

// named lists the file's types that an entry names directly.
func (c *chooser) named(e *entry) (entries []*entry) {
	add := func(expr *namesfile.Expr) {
		for ; expr != nil; expr = expr.Elem {
			for _, part := range []*namesfile.Expr{expr, expr.Key} {
				if part != nil && c.entryOf[part.Own] != nil {
					entries = append(entries, c.entryOf[part.Own])
				}
			}
		}
	}
	add(e.Is)
	for _, field := range slices.Concat(e.Fields, e.Unencoded) {
		add(field.Type)
	}
	return entries
}
