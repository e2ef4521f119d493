package pipeline

import (
	"context"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
)

// TerraformOptions are the settings of gen terraform.
type TerraformOptions struct {
	// ImportPath is that of the target's folder.
	ImportPath string
	// Provider starts the name of every data source.
	Provider string
}

// Terraform returns the files of gen terraform.
func (j *Job) Terraform(_ context.Context, _ TerraformOptions) []emit.File {
	j.Diags.Errorf(diag.Position{}, "gen terraform is not built yet")
	return nil
}
