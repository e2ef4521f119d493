package pipeline

import (
	"context"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/emit"
	emitcrossplane "github.com/crdloom/crdloom/internal/emit/crossplane"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// runtimeFor returns nil under --crossplane none.
func runtimeFor(options config.Types) *crossplane.Runtime {
	return crossplane.RuntimeNamed(options.Crossplane)
}

// configureCrossplane applies --naming and --crossplane to how packages are built.
func (j *Job) configureCrossplane(api *schema.API, built *goapi.Options, options config.Types) {
	if built.Runtime = runtimeFor(options); built.Runtime == nil && options.Naming != "upjet" {
		return
	}
	provider := crossplane.Load(j.Config, api, j.Diags)
	if built.Facts = provider.Facts; options.Naming == "upjet" {
		built.Upjet = provider.Speller(config.Values(j.Config.Initialisms)...)
	}
}

// schemeBuilderFor returns nil under --crossplane none.
func schemeBuilderFor(options config.Types) jen.Code {
	if runtimeFor(options) == nil {
		return nil
	}
	return emitcrossplane.SchemeBuilder()
}

func crossplaneFiles(r *goRun, pkg *goapi.Package) []emit.File {
	if runtime := runtimeFor(r.options); runtime != nil {
		return emitcrossplane.Package(pkg, runtime, r.options.Validation, r.Diags)
	}
	return nil
}

// reportCrossplane says which facts and hooks the packages lack, and makes no file.
func reportCrossplane(_ context.Context, r *goRun, groups []*goapi.Group) []emit.File {
	emitcrossplane.Report(packagesOf(groups), r.Diags)
	return nil
}
