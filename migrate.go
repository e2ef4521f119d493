package crdloom

import (
	"context"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/migrate"
	"github.com/crdloom/crdloom/internal/pipeline"
)

// MigrateOptions are the flags of gen migrate.
type MigrateOptions = config.Migrate

// Migration is a move from the authors' packages to generated ones, in memory.
// Its Write and Check also cover the config, the copies of CRDs and the user's Go files.
type Migration struct {
	*Result
	// Rewritten are the paths of the user's files that change.
	Rewritten []string
	// Left are the lines that a person must change, at their places after Write.
	Left []Diagnostic
	// Dropped are the modules that the user's code no longer builds on.
	Dropped []string
	// Held are the authors' modules that cannot leave. If there is one, Write changes nothing,
	// and Left has the uses that hold it. It is empty under MigrateOptions.Force.
	Held []string
	// IsVendored says that the module needs go mod vendor after Write.
	IsVendored bool
	// IsWorkspaceVendored says that its workspace needs go work vendor after Write.
	IsWorkspaceVendored bool
	// Report is what Diff says of the bump, if MigrateOptions.To is set.
	Report *Report
}

// Migrate learns the names and types of the authors' packages, generates packages
// that have the same, and changes the imports of the current folder's module to
// those. Without options.Inputs it looks for the CRDs in the authors' module.
func Migrate(ctx context.Context, options Options, flags MigrateOptions) (*Migration, error) {
	var made migrate.Migration
	result, err := generate(ctx, func(diags *diag.List) pipeline.Result {
		made = migrate.Run(ctx, options, flags, diags)
		return made.Result
	})
	if err != nil {
		return nil, err
	}
	migration := &Migration{
		Result: result, Rewritten: made.Rewritten, Left: exported(made.Left), Dropped: made.Dropped, Held: made.Held,
		IsVendored: made.IsVendored, IsWorkspaceVendored: made.IsWorkspaceVendored,
	}
	if flags.To != "" {
		migration.Report = &Report{Content: made.Report.Content, Failed: made.Report.Failed}
	}
	return migration, nil
}
