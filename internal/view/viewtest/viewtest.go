// Package viewtest makes Go views from short CRDs. Only tests import it.
package viewtest

import (
	"testing"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema/crdtest"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Options are those of path names.
func Options() goapi.Options {
	return goapi.Options{ImportPath: "example.com/api", Speller: naming.NewSpeller()}
}

// Group returns the view of a Widget, given the properties of its spec in YAML's flow style.
func Group(tb testing.TB, options goapi.Options, properties string) *goapi.Group {
	tb.Helper()
	group := crdtest.API(tb, crdtest.CRD{Root: "properties: {spec: {type: object, properties: {" + properties + "}}}"}).Groups[0]
	var diags diag.List
	pkg := goapi.Build(group.Versions[0], options, &diags)
	if diags.HasErrors() {
		tb.Fatal(diags.Sorted())
	}
	return &goapi.Group{Schema: group, Packages: []*goapi.Package{pkg}}
}

// Package is Group's one package, under path names.
func Package(tb testing.TB, properties string) *goapi.Package {
	tb.Helper()
	return Group(tb, Options(), properties).Packages[0]
}
