package crdloom

import (
	"context"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/pipeline"
)

// Report is the answer of a command that writes no folder.
type Report struct {
	// Content is what the command prints.
	Content []byte
	// Failed says that Diff found a breaking change, Verify a difference, or Validate a fault,
	// or that Convert has left some manifests out of Content.
	Failed      bool
	Diagnostics []Diagnostic
}

// Verify turns the Go in the output folder, or else fresh Go, back into CRDs, and reports each difference.
func Verify(ctx context.Context, options Options, verify VerifyOptions) (*Report, error) {
	return report(ctx, func(diags *diag.List) pipeline.Report { return pipeline.Verify(ctx, options, verify, diags) })
}

// Diff says what a change of schemas means for Go callers and for stored objects.
func Diff(ctx context.Context, options Options, diff DiffOptions) (*Report, error) {
	return report(ctx, func(diags *diag.List) pipeline.Report { return pipeline.Diff(ctx, options, diff, diags) })
}

func report(ctx context.Context, work func(*diag.List) pipeline.Report) (*Report, error) {
	made, diagnostics, err := runStages(ctx, work)
	if err != nil {
		return nil, err
	}
	return &Report{Content: made.Content, Failed: made.Failed, Diagnostics: diagnostics}, nil
}
