package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/crdloom/crdloom"
)

const describedDirHelp = "The `DIR` of gen types, for its import path and its names file. Nothing is written."

func (a *app) diffCommand() *cobra.Command {
	var diff crdloom.DiffOptions
	var types crdloom.TypesOptions
	command := &cobra.Command{
		Use:   "diff [OLD NEW]",
		Short: "Say what a schema bump breaks",
		Long: `Say what the change from the INPUT OLD to the INPUT NEW means for Go callers, and for stored
objects and manifests. Exit 1 if it breaks either. In a module, also list the lines of your Go
that would stop compiling. With --objects, exit 1 only if those or your objects break.

With no inputs, compare what the inputs of crdloom.yaml hold now with what they held before: remote
ones as crdloom.lock pins them, and local ones as git has them at HEAD.` + inputsHelp,
		Example: `  gen diff old-crds/ crds/
  gen diff cluster: crds/ --include example.com
  gen diff old-crds/ crds/ --objects deploy/ --objects cluster:
  gen diff --revision origin/main
  gen diff --format markdown > bump.md`,
		Args: func(_ *cobra.Command, inputs []string) error {
			switch len(inputs) {
			case 0:
			case 2:
				diff.Old, a.options.Inputs = inputs[:1], inputs[1:]
			default:
				return fmt.Errorf("name two inputs, OLD and NEW, or none; got %d (put a glob in quotes)", len(inputs))
			}
			return nil
		},
		RunE: a.report(func(ctx context.Context) (*crdloom.Report, error) {
			diff.Types = &types
			return crdloom.Diff(ctx, a.options, diff)
		}),
	}
	addFlags(command, &diff)
	outputFlag(command, &types.Dir, describedDirHelp)
	addFlags(command, &types)
	a.readingFlags(command)
	return command
}

func (a *app) verifyCommand() *cobra.Command {
	var verify crdloom.VerifyOptions
	var types crdloom.TypesOptions
	command := &cobra.Command{
		Use:   "verify [INPUT...]",
		Short: "Prove that the generated Go turns back into the same CRDs",
		Long: `Turn the Go in DIR, or else fresh Go, back into CRDs with controller-tools, and list each difference.
Exit 1 on one that a marker could have expressed, on a file that is stale, edited or missing, or on
a manifest that changes on its way through the types.

With no INPUT, verify the types targets of crdloom.yaml.` + inputsHelp,
		Example: `  gen verify
  gen verify crds/ -o api --objects manifests/`,
		Args: func(command *cobra.Command, inputs []string) error {
			if len(inputs) == 0 {
				a.useConfigHere()
			}
			return a.needsInputs(command, inputs)
		},
		RunE: a.report(func(ctx context.Context) (*crdloom.Report, error) {
			verify.Types = &types
			return crdloom.Verify(ctx, a.options, verify)
		}),
	}
	addFlags(command, &verify)
	outputFlag(command, &types.Dir, "The `DIR` of gen types, whose files are verified. Nothing is written.")
	addFlags(command, &types)
	a.readingFlags(command)
	return command
}

// report returns the action of a command that prints a report.
func (a *app) report(work func(context.Context) (*crdloom.Report, error)) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) error {
		report, err := interruptible(command.Context(), a, work)
		a.progress.stop()
		if err != nil {
			return err
		}
		a.printDiagnostics(report.Diagnostics)
		_, err = os.Stdout.Write(report.Content)
		if err == nil && report.Failed {
			return errFound
		}
		return err
	}
}
