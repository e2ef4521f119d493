package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	stored := linesOf(onDisk(), names.Settings.Naming)
	for w, all := range places {
		subject := all[0]
		if len(all) > 1 {
			subject += ", like " + resolve.Enumerate(all[1:]) + ","
		}
		diags.Warnf(stored.of(w.remedy), "%s %s; what was read there is written back. To get a Go field that holds it, %s", subject, w.reason, editOf(w.remedy))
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

// lines has the position of each entry of a names file, and of each field.
type lines map[line]diag.Position

// line stands for an entry's name, or for one of its fields. An entry is in a group, or in a package of the authors'.
type line struct {
	group, packageKey, id string
	isField               bool
	key, inlineKeys       string
}

func (l line) ofField(field *goapi.Field) line {
	l.isField, l.key, l.inlineKeys = true, field.Key, strings.Join(field.InlineKeys, " ")
	return l
}

func linesOf(stored *namesfile.File, naming string) lines {
	all := lines{}
	add := func(entry line, types []*goapi.Decl) {
		for _, decl := range types {
			entry.id = decl.ID
			all[entry] = decl.Pos
			for _, field := range slices.Backward(decl.KnownFields) {
				all[entry.ofField(field)] = field.Pos
			}
		}
	}
	for name, group := range stored.Groups[naming] {
		add(line{group: name}, group.Types)
	}
	for key, pkg := range stored.Packages {
		add(line{packageKey: key}, pkg.AuthorsTypes)
	}
	return all
}

// of returns the line of a remedy's field, or else that of its entry's name, if the file has that.
func (all lines) of(remedy goapi.Remedy) diag.Position {
	entry := line{group: remedy.Group, id: remedy.Decl.ID}
	if remedy.Decl.IsAuthors {
		entry = line{packageKey: remedy.Decl.Package.Key, id: remedy.Decl.ID}
	}
	if remedy.Field == nil {
		return all[entry]
	}
	return cmp.Or(all[entry.ofField(remedy.Field)], all[entry])
}
