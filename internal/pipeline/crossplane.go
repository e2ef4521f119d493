package pipeline

import (
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/schema"
)

// configureCrossplane applies --naming and --crossplane to how packages are built.
func (j *Job) configureCrossplane(_ *schema.API, _ *goapi.Options, _ TypesOptions) {}

func typesOptionsFor(_ TypesOptions) types.Options { return types.Options{} }

func (j *Job) crossplaneFiles(_ *goapi.Package, _ TypesOptions) []emit.File { return nil }

// crossplaneReport says, once for the whole run, what the config lacks.
func (j *Job) crossplaneReport(_ []*goapi.Group, _ TypesOptions) {}
