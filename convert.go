package crdloom

import (
	"context"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/pipeline"
)

// ConvertOptions are the flags of gen convert.
type ConvertOptions = config.Convert

// Convert turns manifests into Go for the generated types, or into HCL for the
// generated provider. The code is the report's Content. options.Inputs are the CRDs.
// Each manifest that is not converted gets a warning, and the report is then Failed.
func Convert(ctx context.Context, options Options, convert ConvertOptions) (*Report, error) {
	return report(ctx, func(diags *diag.List) pipeline.Report { return pipeline.Convert(ctx, options, convert, diags) })
}
