package convert

import (
	"fmt"
	"slices"

	"github.com/crdloom/crdloom/internal/emit/literal"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// NeedsTypes reports whether Go needs the generated types, which built-in kinds do not.
func (b *Batch) NeedsTypes() bool {
	return slices.ContainsFunc(b.manifests, func(m *checked) bool { return m.kind.GoPackage == "" })
}

// Go returns a file of the named package, with a function for each manifest.
func (b *Batch) Go(groups []*goapi.Group, pkg string) []byte {
	file, speller, taken, viewOf := literal.NewFile(pkg), naming.NewSpeller(), identifiers{}, literal.Views(groups)
	for _, m := range b.manifests {
		object := literal.Object{Value: m.object, Comments: m.comments}
		object.Package, object.Kind = viewOf(m.kind)
		if object.Kind == nil {
			b.leave(m.placeOf("kind"), "%s has no type %s in Kubernetes %s, whose types this crdloom knows", m.kind.GoPackage, m.kind.Name, skew.Newest)
			continue
		}
		if !b.fits(m, object.Misfits()) {
			continue
		}
		name := taken.take(m, "", func(words string) string {
			if words == "" {
				return "New" + object.Kind.Base
			}
			return "New" + object.Kind.Base + speller.Segment(words)
		})
		file.Add(name, fmt.Sprintf("%s returns the %s %+q.", name, m.kind.Name, m.name), object)
	}
	return []byte(file.Source())
}

// fits reports a manifest's misfits, and returns whether it can be converted despite them.
func (b *Batch) fits(m *checked, misfits []literal.Misfit) bool {
	if i := slices.IndexFunc(misfits, func(misfit literal.Misfit) bool { return misfit.IsLacking }); i >= 0 {
		release := ""
		if m.kind.GoPackage != "" {
			release = fmt.Sprintf(" in Kubernetes %s, whose types this crdloom knows", skew.Newest)
		}
		b.leave(m.placeOf(misfits[i].Path), "%s has no field for %s%s", misfits[i].TypeName, misfits[i].Path, release)
		return false
	}
	for _, misfit := range misfits {
		if at := m.placeOf(misfit.Path); misfit.RoundedTo != "" {
			b.diags.Warnf(at, "%s is rounded to %s by its Go type, %s", misfit.Path, misfit.RoundedTo, misfit.TypeName)
		} else {
			b.diags.Errorf(at, "%s has the Go type %s, which cannot hold this value", misfit.Path, misfit.TypeName)
		}
	}
	return true
}
