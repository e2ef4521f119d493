package pipeline

import (
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/crossplane"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/provider"
	"github.com/crdloom/crdloom/internal/schema"
)

// runtimeFor returns nil under --crossplane none.
func runtimeFor(options TypesOptions) *goapi.Runtime {
	return map[string]*goapi.Runtime{"v1": goapi.CrossplaneV1, "v2": goapi.CrossplaneV2}[options.Crossplane]
}

// configureCrossplane applies --naming and --crossplane to how packages are built.
func (j *Job) configureCrossplane(api *schema.API, built *goapi.Options, options TypesOptions) {
	if options.Naming == "upjet" {
		built.Upjet = naming.NewUpjetSpeller(config.Values(j.Config.Initialisms)...)
	}
	if built.Runtime = runtimeFor(options); built.Runtime != nil || built.Upjet != nil {
		built.Facts = provider.Load(j.Config, api, j.Diags).Facts
	}
}

func typesOptionsFor(options TypesOptions) types.Options {
	if runtimeFor(options) == nil {
		return types.Options{}
	}
	return types.Options{SchemeBuilder: crossplane.SchemeBuilder()}
}

func (j *Job) crossplaneFiles(pkg *goapi.Package, options TypesOptions) []emit.File {
	if runtime := runtimeFor(options); runtime != nil {
		return crossplane.Package(pkg, runtime, j.Diags)
	}
	return nil
}

// crossplaneNotes say what the config lacks for a group.
func crossplaneNotes(group *goapi.Group) []diag.Diagnostic {
	var notes diag.List
	crossplane.Report(group, &notes)
	return notes.Sorted()
}
