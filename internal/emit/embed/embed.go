// Package embed emits what --embed-crds adds. Whole CRDs go in; a package that
// holds them comes out.
//
// They are Go source, not YAML files, so that a run whose inputs include the
// output folder never reads last time's CRDs.
package embed

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema/definition"
	"github.com/crdloom/crdloom/templates"
)

// Folder holds the package, below the target's folder. It is also its name.
const Folder = "crds"

// In these holes go the CRD's name, in quotes, and its JSON, in backquotes.
var registration = printer.Declaration(
	jen.Func().Id("init").Params().Block(jen.Id("definitions").Index(printer.Hole(0)).Op("=").Add(printer.Hole(1))),
)

// A Go string in backquotes can hold neither of these. JSON has them only inside its own strings.
var unquotable = strings.NewReplacer("`", `\u0060`, "\ufeff", `\ufeff`)

// Package returns the package's files: one for each CRD, and one with All.
func Package(crds []*definition.CRD, diags *diag.List) []emit.File {
	files := parallel.Map(crds, func(crd *definition.CRD) emit.File {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetIndent("", " ")
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(crd); err != nil {
			diags.Errorf(diag.Position{}, "--embed-crds cannot write %s as JSON: %v", crd.Metadata.Name, err)
		}
		f := printer.NewFile(Folder)
		f.Stamp(registration, `"`+crd.Metadata.Name+`"`, "`"+unquotable.Replace(strings.TrimSpace(text.String()))+"`")
		return emit.File{Path: path.Join(Folder, fileName(crd.Metadata.Name)), Content: f.Bytes()}
	})
	return append(files, printer.CopyPackage(templates.CRDs, "crds", Folder, "crds.go")...)
}

// fileName adds the prefix crd-, since Windows refuses a name such as aux.example.com.go.
func fileName(crd string) string {
	const longest = 200
	if len(crd) > longest || crd != strings.ToLower(crd) {
		crd = strings.ToLower(crd[:min(len(crd), longest)]) + "-" + naming.Digest(crd)
	}
	return "crd-" + crd + ".go"
}
