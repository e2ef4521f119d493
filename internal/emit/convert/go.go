package convert

import (
	"fmt"
	"strconv"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/literal"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Go returns a file of the named package, with a function for each manifest.
func Go(manifests []*Manifest, groups []*goapi.Group, pkg string, diags *diag.List) []byte {
	types := map[*schema.Kind]literal.Object{}
	for _, p := range goapi.Packages(groups) {
		for _, kind := range p.Kinds {
			types[kind.Schema] = literal.Object{Package: p, Kind: kind}
		}
	}
	file, speller, taken := literal.NewFile(pkg), naming.NewSpeller(), naming.Scope{}
	for _, m := range manifests {
		object := types[m.kind]
		object.Value, object.Comments = m.object, m.comments
		name := m.take(taken, "", func(words string) string {
			if words == "" {
				return "New" + object.Kind.Base
			}
			return "New" + object.Kind.Base + speller.Segment(words)
		})
		file.Add(name, fmt.Sprintf("%s returns the %s %+q.", name, m.kind.Name, m.name), object)
		for _, misfit := range object.Misfits() {
			diags.Errorf(m.placeOf(misfit.Path), "%s has the Go type %s, which cannot hold this value", misfit.Path, misfit.TypeName)
		}
	}
	return []byte(file.Source())
}

// take returns an identifier for a manifest that is not yet taken: its name, else
// its namespace and name, else its name and a number.
func (m *Manifest) take(taken naming.Scope, separator string, spell func(words string) string) string {
	name := spell(m.name)
	if taken[name] && m.namespace != "" {
		name = spell(m.namespace + "-" + m.name)
	}
	for n := 2; taken[name]; n++ {
		name = spell(m.name) + separator + strconv.Itoa(n)
	}
	taken.Reserve(name)
	return name
}
