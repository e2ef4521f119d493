package pipeline

import (
	"context"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/source"
)

// DocsOptions are the settings of gen docs.
type DocsOptions struct {
	// Format is "html" or "markdown".
	Format string
	// Examples hold the user's own manifests.
	Examples []source.File
	// Types and Provider say how fields are spelled in Go and in Terraform.
	Types    TypesOptions
	Provider string
}

// Docs returns the files of gen docs.
func (j *Job) Docs(_ context.Context, _ DocsOptions) []emit.File {
	j.Diags.Errorf(diag.Position{}, "gen docs is not built yet")
	return nil
}
