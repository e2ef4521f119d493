package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/internal/diag"
)

func (a *app) migrateCommand() *cobra.Command {
	var migrate crdloom.MigrateOptions
	command := &cobra.Command{
		Use:   "migrate [INPUT...] --from PACKAGES -o DIR",
		Short: "Move a module from the authors' API packages to generated ones",
		Long: `Generate packages with the names and types of the authors' own, write crdloom.yaml, and change
this module's imports. With no INPUT, the CRDs come from the authors' module.

Only the kinds that the module uses are generated. Later, --include adds one, and --to follows
the authors to another release and reports as gen diff does. Neither needs --from or -o.

Exit 1 means a breaking bump, or that the lines listed are left for you. If they keep the
authors' module from leaving, nothing is written without --force.` + inputsHelp,
		Example: `  gen migrate --from github.com/cert-manager/cert-manager/pkg/apis/... -o api
  gen migrate go:sigs.k8s.io/gateway-api//config/crd/standard --from sigs.k8s.io/gateway-api/apis/... -o api
  gen migrate crds/ --from ../operator/api -o api --check
  gen migrate --include v1/GRPCRoute
  gen migrate --to v1.6.0`,
		Args: func(_ *cobra.Command, inputs []string) error {
			a.options.Inputs = inputs
			return nil
		},
		RunE: func(command *cobra.Command, _ []string) error { return a.migrate(command.Context(), migrate) },
	}
	addFlags(command, &migrate)
	outputFlag(command, &migrate.Types.Dir, "The `DIR` to write. Required in a first migration.")
	addFlags(command, &migrate.Types)
	a.writingFlags(command)
	for _, decided := range []string{"naming", "module", "update"} {
		must(command.Flags().MarkHidden(decided))
	}
	return command
}

func (a *app) migrate(ctx context.Context, options crdloom.MigrateOptions) error {
	migration, err := interruptible(ctx, a, func(ctx context.Context) (*crdloom.Migration, error) { return crdloom.Migrate(ctx, a.options, options) })
	if err != nil {
		return err
	}
	var changes []crdloom.Change
	if a.check {
		changes, err = migration.Check()
	} else {
		changes, err = migration.Write(ctx)
	}
	a.progress.stop()
	if err != nil {
		return err
	}
	if len(migration.Held) > 0 {
		printHolds(migration)
		return errFound
	}
	a.printDiagnostics(migration.Diagnostics)
	if migration.Report != nil {
		a.printBump(migration, changes)
	} else {
		a.printMigration(migration, changes)
	}
	if len(migration.Left) > 0 || migration.Report != nil && migration.Report.Failed || a.check && len(changes) > 0 {
		return errFound
	}
	return nil
}

// printBump leaves standard output to the report, so that it can be saved.
func (a *app) printBump(migration *crdloom.Migration, changes []crdloom.Change) {
	fmt.Print(string(migration.Report.Content))
	for _, left := range migration.Left {
		fmt.Println(left)
	}
	fmt.Fprintln(os.Stderr, summary(migration.Result, changes, a.check))
}

func printHolds(migration *crdloom.Migration) {
	fmt.Printf("%s cannot leave, because of %s:\n", strings.Join(migration.Held, " and "), diag.Counted(len(migration.Left), "use"))
	for _, hold := range migration.Left {
		fmt.Println(hold)
	}
	fmt.Println("nothing was written; end these uses and run again, or add --force, to have both the authors' types and generated ones")
}

// printMigration shows every diff of the user's own files, which is what --check is for.
func (a *app) printMigration(migration *crdloom.Migration, changes []crdloom.Change) {
	for _, change := range changes {
		if a.check || a.verbose {
			fmt.Printf("%-7s %s\n", change.Action, change.Path)
		}
		for line := range strings.Lines(change.Diff) {
			if change.Action == crdloom.Changed || a.verbose {
				fmt.Print("    ", line)
			}
		}
	}
	generated := slices.DeleteFunc(slices.Clone(changes), func(change crdloom.Change) bool { return slices.Contains(migration.Rewritten, change.Path) })
	fmt.Println(summary(migration.Result, generated, a.check))
	tense := map[bool]string{false: "changed", true: "would change"}[a.check]
	fmt.Printf("imports %s in %s\n", tense, diag.Counted(len(migration.Rewritten), "file"))
	if len(migration.Dropped) > 0 {
		fmt.Printf("%s no longer needed:\n  %s\n", diag.Counted(len(migration.Dropped), "module"), strings.Join(migration.Dropped, "\n  "))
	}
	if len(migration.Left) > 0 {
		fmt.Printf("%s left for you:\n", diag.Counted(len(migration.Left), "use"))
	}
	for _, left := range migration.Left {
		fmt.Println(left)
	}
	if next := "next: go mod tidy"; !a.check && len(changes) > 0 {
		if migration.IsVendored {
			next += " && go mod vendor"
		} else if migration.IsWorkspaceVendored {
			next += " && go work vendor"
		}
		fmt.Println(next + " && go test ./...")
	}
}
