package pipeline

import (
	"context"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/source"
)

// VerifyOptions are the settings of gen verify.
type VerifyOptions struct {
	Types TypesOptions
	// Objects hold the user's own manifests.
	Objects []source.File
}

// Verify turns the generated Go back into CRDs, and reports whether anything
// that markers can express differs.
func (j *Job) Verify(_ context.Context, _ VerifyOptions) (report []byte, differs bool) {
	j.Diags.Errorf(diag.Position{}, "gen verify is not built yet")
	return nil, false
}
