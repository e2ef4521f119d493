package view

import (
	"fmt"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// WarnOfUnheld names each property that its Go type does not hold, and the edit of the names file that changes that.
// onDisk returns that file as the user will find it. A run that adds lines moves those that were read.
func WarnOfUnheld(groups []*goapi.Group, names *namesfile.File, onDisk func() *namesfile.File, diags *diag.List) {
	type warning struct {
		reason string
		remedy goapi.Remedy
	}
	places := map[warning][]string{}
	for _, pkg := range goapi.Packages(groups) {
		for _, kind := range pkg.Kinds {
			for _, unheld := range kind.Unheld {
				w := warning{unheld.Reason, unheld.Remedy}
				places[w] = append(places[w], kind.Schema.Version+" "+kind.Schema.Name+" "+unheld.Property.Path())
			}
		}
	}
	if len(places) == 0 {
		return
	}
	// Encoding gives new entries their ids.
	names.Encode()
	stored := onDisk()
	for w, all := range places {
		subject := all[0]
		if len(all) > 1 {
			subject += ", like " + resolve.Enumerate(all[1:]) + ","
		}
		at := lineOf(w.remedy, names.Settings.Naming, stored)
		diags.Warnf(at, "%s %s; what was read there is written back. To get a Go field that holds it, %s", subject, w.reason, editOf(w.remedy))
	}
}

func editOf(remedy goapi.Remedy) string {
	switch decl, field := remedy.Decl, remedy.Field; {
	case field == nil:
		return fmt.Sprintf("delete the line \"is\" of the entry %s, which gives %s.%s fields of its own", decl.ID, decl.Package.Name, decl.Name)
	case field.IsInline():
		return fmt.Sprintf("delete the word %q from this line of the entry %s, which gives %s a field of its own for that key", remedy.InlineKey, decl.ID, decl.Name)
	default:
		return fmt.Sprintf("delete the line %q of the entry %s, which changes the type of %s.%s", field.Key, decl.ID, decl.Name, field.Name)
	}
}

// lineOf returns the line of a remedy's field, or else that of its entry's name, if the file has that.
func lineOf(remedy goapi.Remedy, naming string, stored *namesfile.File) diag.Position {
	var types []*goapi.Decl
	if remedy.Decl.IsAuthors {
		types = stored.Packages[remedy.Decl.Package.Key].AuthorsTypes
	} else {
		types = stored.Group(naming, remedy.Group).Types
	}
	i := slices.IndexFunc(types, func(decl *goapi.Decl) bool { return decl.ID == remedy.Decl.ID })
	if i < 0 {
		return diag.Position{}
	}
	decl := types[i]
	for _, field := range decl.KnownFields {
		if remedy.Field != nil && field.Key == remedy.Field.Key && slices.Equal(field.InlineKeys, remedy.Field.InlineKeys) {
			return field.Pos
		}
	}
	return decl.Pos
}
