package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/crdloom/crdloom"
)

func (a *app) typesCommand() *cobra.Command {
	var types crdloom.TypesOptions
	command := &cobra.Command{
		Use:   "types INPUT... -o DIR",
		Short: "Generate Go API packages",
		Long:  "Generate a Go package for each group and version, in DIR/<group>/<version>.\nCommit the names file that it writes. DIR remembers --naming, --names, --reuse-k8s, --share-types\nand --crossplane, so leaving one out later changes nothing." + inputsHelp,
		Example: `  gen types crds/ -o api
  gen types crds/ -o api --getters
  gen types crds/ -o api --check
  gen types cluster: -o api --include cert-manager.io --clients
  kubectl get crd -o yaml | gen types - -o api
  gen types package/crds -o apis --naming upjet --crossplane v2`,
		Args: a.needsInputs,
		RunE: a.generate(func(ctx context.Context) (*crdloom.Result, error) { return crdloom.Types(ctx, a.options, types) }),
	}
	requiredOutputFlag(command, &types.Dir)
	addFlags(command, &types)
	a.writingFlags(command)
	return command
}

func (a *app) terraformCommand() *cobra.Command {
	var terraform crdloom.TerraformOptions
	command := &cobra.Command{
		Use:     "terraform INPUT... -o DIR",
		Short:   "Generate a Terraform provider",
		Long:    "Generate a Terraform provider with a manifest data source for each kind and served version." + inputsHelp,
		Example: "  gen terraform crds/ -o provider --provider k8s",
		Args:    a.needsInputs,
		RunE: a.generate(func(ctx context.Context) (*crdloom.Result, error) {
			return crdloom.Terraform(ctx, a.options, terraform)
		}),
	}
	requiredOutputFlag(command, &terraform.Dir)
	addFlags(command, &terraform)
	a.writingFlags(command)
	return command
}

func (a *app) docsCommand() *cobra.Command {
	var docs crdloom.DocsOptions
	docs.Types = new(crdloom.TypesOptions)
	command := &cobra.Command{
		Use:   "docs INPUT... -o DIR",
		Short: "Generate reference pages",
		Long:  "Generate an API reference. It spells Go names as the config's types target does, with any\nflags of gen types laid over it." + inputsHelp,
		Example: `  gen docs crds/ -o site
  gen docs crds/ -o docs/api --format markdown --examples examples/`,
		Args: a.needsInputs,
		RunE: a.generate(func(ctx context.Context) (*crdloom.Result, error) {
			return crdloom.Docs(ctx, a.options, docs)
		}),
	}
	requiredOutputFlag(command, &docs.Dir)
	addFlags(command, &docs)
	addFlags(command, docs.Types)
	a.writingFlags(command)
	return command
}

func (a *app) jsonSchemaCommand() *cobra.Command {
	var schemas crdloom.JSONSchemaOptions
	command := &cobra.Command{
		Use:   "jsonschema INPUT... -o DIR",
		Short: "Generate JSON Schemas for editors and kubeconform",
		Long:  "Generate a JSON Schema for each kind and version, in DIR/<group>/<kind>_<version>.json." + inputsHelp,
		Example: `  gen jsonschema crds/ -o schemas
  gen jsonschema cluster: -o schemas --include cert-manager.io`,
		Args: a.needsInputs,
		RunE: a.generate(func(ctx context.Context) (*crdloom.Result, error) {
			return crdloom.JSONSchema(ctx, a.options, schemas)
		}),
	}
	requiredOutputFlag(command, &schemas.Dir)
	a.writingFlags(command)
	return command
}

func (a *app) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run",
		Short: "Generate every target in crdloom.yaml",
		Long:  "Generate every target in crdloom.yaml, and pin its remote inputs in crdloom.lock.\nNothing is written unless all targets succeed.",
		Example: `  gen run
  gen run --check
  gen run --update --config apis/crdloom.yaml`,
		Args:              cobra.ExactArgs(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.generate(func(ctx context.Context) (*crdloom.Result, error) { return crdloom.Run(ctx, a.options) }),
	}
	a.writingFlags(command)
	return command
}

// generate returns a command's action: make the files, then write or check them.
func (a *app) generate(work func(context.Context) (*crdloom.Result, error)) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) error {
		result, err := interruptible(command.Context(), a, work)
		if err != nil {
			return err
		}
		var changes []crdloom.Change
		if a.check {
			changes, err = result.Check()
		} else {
			changes, err = result.Write(command.Context())
		}
		a.progress.stop()
		if err != nil {
			return err
		}
		a.printDiagnostics(result.Diagnostics)
		a.printChanges(result, changes)
		if a.check && len(changes) > 0 {
			return errFound
		}
		return nil
	}
}

// cleanupTime is how long interrupted work has to remove its scratch folders.
const cleanupTime = time.Second

// interruptible runs work that writes no output, and abandons it if it ignores Ctrl-C, as a read of standard input does.
func interruptible[Result any](ctx context.Context, a *app, work func(context.Context) (*Result, error)) (*Result, error) {
	a.started, a.options.Progress = true, a.progress.update
	var result *Result
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work(ctx)
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		// A result holds the lock, which only its Write or Check gives up.
		if err == nil {
			return result, nil
		}
	case <-time.After(cleanupTime):
	}
	return nil, ctx.Err()
}
