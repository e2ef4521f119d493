// Package viewtest makes Go views from models. Only tests import it.
package viewtest

import (
	"cmp"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crdtest"
	"github.com/crdloom/crdloom/internal/view"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// Groups returns the Go view that a first run of gen types has.
func Groups(tb testing.TB, api *schema.API, options config.Types) []*goapi.Group {
	tb.Helper()
	var diags diag.List
	options.Module = cmp.Or(options.Module, "example.com/api")
	groups := view.NewPlan(api, new(config.Config), config.WithDefaults(options, &diags), &diags).Groups(namesfile.New(), &diags, &diags)
	if diags.HasErrors() {
		tb.Fatal(diags.Sorted())
	}
	return groups
}

// Widget returns the model of a Widget, given the properties of its spec in YAML's flow style.
func Widget(tb testing.TB, properties string) *schema.API {
	tb.Helper()
	return crdtest.API(tb, crdtest.CRD{Root: "properties: {spec: {type: object, properties: {" + properties + "}}}"})
}

// Group returns the view of a model's first group, under path names and without markers.
func Group(tb testing.TB, api *schema.API) *goapi.Group {
	tb.Helper()
	return Groups(tb, api, config.Types{Naming: goapi.PathNaming, Markers: new(false)})[0]
}

// Package returns the one package of a Widget, as Group does.
func Package(tb testing.TB, properties string) *goapi.Package {
	tb.Helper()
	return Group(tb, Widget(tb, properties)).Packages[0]
}
