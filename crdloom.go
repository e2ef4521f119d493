// Package crdloom generates Go API packages, Terraform providers, reference pages
// and JSON Schemas from Kubernetes CRDs. Options go in; files and diagnostics come out.
//
// [Types], [Terraform], [Docs], [JSONSchema] and [Run] return their files in memory.
// Nothing reaches an output folder until [Result.Write]. If the inputs or options are at
// fault, the error is an [*Error].
package crdloom

import (
	"context"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/pipeline"
)

// The options of the commands. Each field is the flag of that name, its zero
// value is a flag that is left out, and Dir is -o.
type (
	// Options say which CRDs to read, and how.
	Options = config.Options
	// TypesOptions are the flags of gen types.
	TypesOptions = config.Types
	// TerraformOptions are the flags of gen terraform.
	TerraformOptions = config.Terraform
	// DocsOptions are the flags of gen docs.
	DocsOptions = config.Docs
	// JSONSchemaOptions are the flags of gen jsonschema.
	JSONSchemaOptions = config.JSONSchema
	// DiffOptions are the flags of gen diff.
	DiffOptions = config.Diff
	// AcceptedBreak is an entry of DiffOptions.Accept.
	AcceptedBreak = config.AcceptedBreak
	// VerifyOptions are the flags of gen verify.
	VerifyOptions = config.Verify
)

// Types generates Go API packages.
func Types(ctx context.Context, options Options, types TypesOptions) (*Result, error) {
	return generateTarget(ctx, options, config.Target{Types: &config.Command[TypesOptions]{Options: types}})
}

// Terraform generates a Terraform provider.
func Terraform(ctx context.Context, options Options, terraform TerraformOptions) (*Result, error) {
	return generateTarget(ctx, options, config.Target{Terraform: &config.Command[TerraformOptions]{Options: terraform}})
}

// Docs generates reference pages.
func Docs(ctx context.Context, options Options, docs DocsOptions) (*Result, error) {
	return generateTarget(ctx, options, config.Target{Docs: &config.Command[DocsOptions]{Options: docs}})
}

// JSONSchema generates a JSON Schema for each version of a kind.
func JSONSchema(ctx context.Context, options Options, schemas JSONSchemaOptions) (*Result, error) {
	return generateTarget(ctx, options, config.Target{JSONSchema: &config.Command[JSONSchemaOptions]{Options: schemas}})
}

// Run generates every target of a config, by default crdloom.yaml. Inputs,
// Include and Exclude, where given, replace the config's own for all targets.
func Run(ctx context.Context, options Options) (*Result, error) {
	return generate(ctx, func(diags *diag.List) pipeline.Result { return pipeline.Run(ctx, options, diags) })
}

func generateTarget(ctx context.Context, options Options, target config.Target) (*Result, error) {
	return generate(ctx, func(diags *diag.List) pipeline.Result { return pipeline.Generate(ctx, options, target, diags) })
}
