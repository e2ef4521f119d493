// Package view makes the Go view of the model. The model, the config and the names
// file go in. Packages of declarations come out, and the names file has every choice that was new.
//
// The folders below it hold the parts: goapi is the graph of declarations, namesfile
// stores it, resolve fits it to the schemas, and short and pathnames are the namings.
// tfapi is the view for Terraform.
package view

import (
	"cmp"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/markers"
	"github.com/crdloom/crdloom/internal/view/namesfile"
	"github.com/crdloom/crdloom/internal/view/pathnames"
	"github.com/crdloom/crdloom/internal/view/resolve"
	"github.com/crdloom/crdloom/internal/view/short"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// Plan is a config and a target's options, as they apply to one model.
type Plan struct {
	api     *schema.API
	options config.Types
	resolve resolve.Options
}

// NewPlan reports the entries of the config that do not fit the model. options.Naming must be set.
func NewPlan(api *schema.API, file *config.Config, options config.Types, diags *diag.List) Plan {
	// Built-in kinds have Go types already.
	api = api.WithoutBuiltIn()
	p := Plan{api: api, options: options, resolve: resolve.Options{
		ImportPath:   options.Module,
		GroupFolders: groupFolders(file, api.Known, diags),
		Overrides:    overridesOf(file, api, diags),
		Release:      skew.ReleaseOf(options),
		ReuseK8s:     options.ReuseK8s,
		KeepUnknown:  options.KeepUnknown,
		Runtime:      crossplane.RuntimeOf(options),
	}}
	initialisms := config.Values(file.Initialisms)
	var upjet *naming.UpjetSpeller
	if p.resolve.Runtime != nil || options.Naming == goapi.UpjetNaming {
		provider := crossplane.Load(file, api, diags)
		p.resolve.Facts = provider.Facts
		if options.Naming == goapi.UpjetNaming {
			upjet = provider.Speller(initialisms...)
		}
	}
	if options.Naming == goapi.ShortNaming {
		p.resolve.Style = short.Style(initialisms, short.KeepsApart{Constraints: options.MakeCRDs && options.WritesMarkers(), Defaults: options.Getters})
	} else {
		p.resolve.Style = pathnames.Style(initialisms, upjet)
	}
	return p
}

// Groups returns the Go view, or nil after an error, and adds its new choices to names.
// changes gets the warnings about those choices, which the next run does not repeat.
func (p Plan) Groups(names *namesfile.File, diags, changes *diag.List) []*goapi.Group {
	before, now := names.Settings, SettingsOf(p.options)
	names.Settings = now
	// The file's settings describe only the last naming used. After a switch, assume that every setting has changed.
	isOtherNaming := cmp.Or(before.Naming, goapi.ShortNaming) != now.Naming
	p.resolve.ReuseChanged = len(names.Groups[now.Naming]) > 0 && (isOtherNaming || before.ReuseK8s != now.ReuseK8s)
	p.resolve.FolderKeepsReuse = names.FolderKeepsReuse
	p.resolve.Diags, p.resolve.Changes = diags, changes
	if p.resolve.NamesEveryPlace && !now.ShareTypes && (isOtherNaming || before.ShareTypes) {
		for _, group := range p.api.Groups {
			unshare(names.Group(now.Naming, group.Name))
		}
	}
	groups := p.build(names.Graph)
	if now.ShareTypes {
		sharesAll := isOtherNaming || !before.ShareTypes
		shared := parallel.Map(goapi.Packages(groups), func(pkg *goapi.Package) bool { return shareShapes(pkg, sharesAll) })
		// Shapes include markers, so they are known only after a build. A second build gives the places their shared types.
		if slices.Contains(shared, true) {
			names.ExpandAliases()
			groups = p.build(names.Graph)
		}
	}
	if p.options.WritesMarkers() && p.options.MakeCRDs {
		for _, pkg := range goapi.AllPackages(groups) {
			markers.WarnOfSharedConstraints(pkg, diags)
		}
	}
	return groups
}

func (p Plan) build(graph *goapi.Graph) []*goapi.Group {
	groups := resolve.Groups(p.api, graph, p.resolve)
	if p.resolve.Diags.HasErrors() {
		return nil
	}
	packages := goapi.AllPackages(groups)
	skew.Adapt(packages, p.options)
	if p.options.MakeCRDs {
		markers.FollowSchemas(packages)
	}
	if p.options.WritesMarkers() {
		parallel.Each(packages, markers.Add)
	}
	if p.options.WritesMarkers() && p.options.MakeCRDs {
		parallel.Each(goapi.Packages(groups), markers.ExposeKinds)
	}
	return groups
}

// SettingsOf returns the options that decide names and types.
func SettingsOf(options config.Types) namesfile.Settings {
	settings := namesfile.Settings{Naming: options.Naming, ReuseK8s: options.ReuseK8s}
	// Short names share every shape already.
	settings.ShareTypes = options.ShareTypes && options.Naming != goapi.ShortNaming
	if options.HasRuntime() {
		settings.Crossplane = options.Crossplane
	}
	return settings
}
