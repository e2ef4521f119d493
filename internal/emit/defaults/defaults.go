// Package defaults emits Default. A package's Go view goes in. One file comes out, with
// that method for each kind, and a function for each struct that leads to a default.
package defaults

import (
	"path"
	"slices"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// fileName is not defaults.go, which users' own files are often called.
const fileName = "schemadefaults.go"

// Package returns the file that has the Default methods of a package.
func Package(pkg *goapi.Package) emit.File {
	outlines, needsJSON := map[*goapi.Kind]*outline{}, map[*goapi.Kind]bool{}
	for _, kind := range pkg.Kinds {
		outlines[kind] = outlineOf(kind.Schema.Schema)
		needsJSON[kind] = slices.ContainsFunc(kind.Unheld, lacksFieldForDefault)
	}
	// Only the attempt shows which kinds plain Go cannot default. It leaves imports
	// and functions behind, so the file is then started again.
	for {
		w, isComplete := newWriter(pkg), true
		for _, kind := range pkg.Kinds {
			if !w.defaultMethod(kind, outlines[kind], needsJSON[kind]) {
				needsJSON[kind], isComplete = true, false
			}
		}
		if isComplete {
			w.structFunctions()
			w.schemaConstants(outlines)
			return emit.File{Path: path.Join(pkg.Dir, fileName), Content: w.file.Bytes()}
		}
	}
}

func lacksFieldForDefault(unheld goapi.Unheld) bool { return outlineOf(unheld.Property) != nil }

// defaultMethod reports false if some default cannot be set in plain Go.
func (w *writer) defaultMethod(kind *goapi.Kind, o *outline, needsJSON bool) bool {
	if kind.HasField("Default") {
		return true
	}
	doc, body := "Default fills in the schema's defaults, as an API server would.", printer.Lines(nil)
	w.isIncomplete = false
	switch {
	case o == nil || o.inside == "":
		doc = "Default does nothing, since the schema has no defaults."
	case needsJSON:
		body = printer.Lines{"// Some defaults have no Go field, or none that would write them as the schema does.", w.throughJSON(kind)}
	case kind.Root.Remembers:
		body = printer.Block("if in."+goapi.MemoryField+` != ""`, printer.Lines{"// The fields do not show all that was read.", w.throughJSON(kind), "return"})
		fallthrough
	default:
		body = append(body, w.fields(kind.Root, o)...)
	}
	w.file.Function([]string{doc}, "(in *"+kind.Root.Name+") Default()", body)
	return !w.isIncomplete
}

func (w *writer) throughJSON(kind *goapi.Kind) string {
	w.viaJSON = append(w.viaJSON, kind)
	return w.file.Qualifier(w.pkg.PathOf(goapi.CodecFolder)) + ".Default(in, " + schemaName(kind) + ")"
}

// The names of this file have an underscore, so that none is taken in a user's own files.
func schemaName(kind *goapi.Kind) string { return "schemaDefaults_" + kind.Root.Name }

func (w *writer) structFunctions() {
	for _, function := range w.functions {
		w.file.Function(nil, function.name+"(in *"+function.typeName+")", function.body)
	}
}

func (w *writer) schemaConstants(outlines map[*goapi.Kind]*outline) {
	for _, kind := range w.viaJSON {
		doc := schemaName(kind) + " has the parts of the schema that lead to a default."
		w.file.Text([]string{doc}, schemaName(kind), "{"+outlines[kind].inside+"}")
	}
}
