// Package crdloom generates Go API packages, Terraform providers and reference
// pages from Kubernetes CRDs. Options go in; files and diagnostics come out.
//
// [Types], [Terraform], [Docs] and [Run] return their files in memory. Nothing
// reaches an output folder until [Result.Write].
package crdloom

import (
	"context"
	"io"

	"github.com/crdloom/crdloom/internal/config"
)

// Options say which CRDs to read, and how.
type Options struct {
	// Inputs are files, folders, globs, URLs, archives, git repositories, OCI
	// packages, clusters, or "-" for Stdin.
	Inputs []string
	// Include and Exclude pick by group, version or kind.
	Include, Exclude []string
	// Config is the path of a crdloom.yaml, if any. It supplies those of Inputs,
	// Include and Exclude that are empty, and crdloom.lock is kept beside it.
	Config string

	// Update accepts remote inputs whose content differs from the lock's.
	Update bool
	// NoCache generates everything anew, and remembers nothing of it.
	NoCache bool
	// OmitUnchanged leaves File.Content nil where the cache finds the file right on
	// disk. That halves the time of a rerun, for callers that only Write or Check.
	OmitUnchanged bool
	// Stdin is what the input "-" reads. The default is the process's own.
	Stdin io.Reader
	// Progress, if set, is told from any goroutine how far a stage has come.
	Progress func(stage string, done, total int)
}

// TypesOptions are the flags of gen types. The zero value of each is its default.
type TypesOptions struct {
	// Dir is the output folder.
	Dir string
	// Module is the import path of Dir. The default comes from the enclosing go.mod.
	Module string
	// Naming is "path", the default, or "upjet".
	Naming string
	// Crossplane is the runtime to build on: "none", the default, "v1" or "v2".
	Crossplane string
	// Conversion adds Hub, ConvertTo and ConvertFrom. The default is true under
	// a Crossplane runtime.
	Conversion *bool
	// Markers writes kubebuilder markers. The default is true.
	Markers *bool
	// Clients adds a clientset, listers, informers and apply configurations.
	Clients bool
	// ReuseK8s uses the types of k8s.io/api where a schema has their shape.
	ReuseK8s bool
	// Validation adds Validate and Default to each kind.
	Validation bool
	// ShareTypes declares each distinct shape once, with aliases for its other names.
	ShareTypes bool
}

// TerraformOptions are the flags of gen terraform.
type TerraformOptions struct {
	// Dir is the output folder.
	Dir string
	// Module is the import path of Dir. The default comes from the enclosing go.mod.
	Module string
	// Provider starts the name of every data source. The default is "k8s".
	Provider string
}

// DocsOptions are the flags of gen docs.
type DocsOptions struct {
	// Dir is the output folder.
	Dir string
	// Format is "html", the default, or "markdown".
	Format string
	// Examples are inputs that hold manifests, to show in place of made-up ones.
	Examples []string
	// Types says how fields are spelled in Go, and Provider how in Terraform.
	// The defaults come from the config's targets, if it has such.
	Types    *TypesOptions
	Provider string
}

// Types generates Go API packages. If the inputs or options are at fault, the
// error is an [*Error].
func Types(ctx context.Context, options Options, types TypesOptions) (*Result, error) {
	return generate(ctx, options, func(s *session) []target { return []target{{selection: s.selection(), types: &types}} })
}

// Terraform generates a Terraform provider.
func Terraform(ctx context.Context, options Options, terraform TerraformOptions) (*Result, error) {
	return generate(ctx, options, func(s *session) []target { return []target{{selection: s.selection(), terraform: &terraform}} })
}

// Docs generates reference pages.
func Docs(ctx context.Context, options Options, docs DocsOptions) (*Result, error) {
	return generate(ctx, options, func(s *session) []target {
		return []target{{selection: s.selection(), docs: &docs, examples: texts(docs.Examples)}}
	})
}

// Run generates every target of a config, by default crdloom.yaml. Inputs,
// Include and Exclude, where given, replace the config's own for all targets.
func Run(ctx context.Context, options Options) (*Result, error) {
	if options.Config == "" {
		options.Config = config.FileName
	}
	return generate(ctx, options, func(s *session) []target {
		s.readsAllInputs = len(options.Inputs) == 0
		if len(s.config.Targets) == 0 {
			s.diags.Errorf(s.config.Pos, "the config has no targets; add one, such as \"targets: [{types: {output: api}}]\"")
		}
		return s.configTargets()
	})
}
