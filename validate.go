package crdloom

import (
	"context"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/pipeline"
)

// ValidateOptions are the manifests and the flags of gen validate.
type ValidateOptions = config.Validate

// Validate reports what an API server would refuse in manifests. options.Inputs are the CRDs.
func Validate(ctx context.Context, options Options, validate ValidateOptions) (*Report, error) {
	return report(ctx, func(diags *diag.List) pipeline.Report { return pipeline.Validate(ctx, options, validate, diags) })
}
