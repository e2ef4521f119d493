// Command gen generates Go API packages from CRDs.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/internal/source"
)

func main() {
	job := &pipeline.Job{Config: new(config.Config), Diags: new(diag.List)}
	types := pipeline.TypesOptions{Markers: true}
	var configFile, provider, format string
	var manifests []string
	var verbose, failed bool
	command := &cobra.Command{Use: "gen types|terraform|docs|verify|diff INPUT...", Args: cobra.MinimumNArgs(2), Run: func(_ *cobra.Command, args []string) {
		ctx := context.Background()
		resolve := func(inputs []string) []source.File { return source.Resolve(ctx, inputs, source.Options{}, job.Diags) }
		if configFile != "" {
			job.Config = config.Load(configFile, job.Diags)
		}
		job.Files = resolve(args[1:])
		types.Conversion = types.Conversion || types.Crossplane != "none"
		var files []emit.File
		var report []byte
		switch args[0] {
		case "types":
			files = job.Types(ctx, types)
		case "terraform":
			files = job.Terraform(ctx, pipeline.TerraformOptions{ImportPath: types.ImportPath, Provider: provider})
		case "docs":
			files = job.Docs(ctx, pipeline.DocsOptions{Format: format, Examples: resolve(manifests), Types: types, Provider: provider})
		case "verify":
			report, failed = job.Verify(ctx, pipeline.VerifyOptions{Types: types, Objects: resolve(manifests)})
		case "diff":
			job.Files = resolve(args[2:])
			report, failed = pipeline.Diff(&pipeline.Job{Files: resolve(args[1:2]), Filter: job.Filter, Config: job.Config, Diags: job.Diags}, job, types, format)
		}
		fmt.Print(string(report))
		for _, d := range job.Diags.Sorted() {
			if d.Severity != diag.Detail || verbose {
				fmt.Fprintln(os.Stderr, d)
			}
		}
		if job.Diags.HasErrors() {
			os.Exit(2)
		}
		for _, file := range files {
			path := filepath.Join(types.Dir, file.Path)
			cobra.CheckErr(os.MkdirAll(filepath.Dir(path), 0o755))
			cobra.CheckErr(os.WriteFile(path, file.Content, 0o644))
		}
	}}
	flags := command.Flags()
	flags.StringVarP(&types.Dir, "output", "o", "", "")
	flags.StringVar(&types.ImportPath, "module", "example.com/api", "")
	flags.StringVar(&types.Naming, "naming", "path", "")
	flags.StringVar(&types.Crossplane, "crossplane", "none", "")
	flags.BoolVar(&types.Conversion, "conversion", false, "")
	flags.BoolVar(&types.Markers, "markers", true, "")
	flags.BoolVar(&types.Clients, "clients", false, "")
	flags.BoolVar(&types.ReuseK8s, "reuse-k8s", false, "")
	flags.BoolVar(&types.Validation, "validation", false, "")
	flags.BoolVar(&types.ShareTypes, "share-types", false, "")
	flags.BoolVar(&verbose, "verbose", false, "")
	flags.StringVar(&configFile, "config", "", "")
	flags.StringVar(&provider, "provider", "k8s", "")
	flags.StringVar(&format, "format", "", "")
	flags.StringArrayVar(&manifests, "examples", nil, "")
	flags.StringArrayVar(&manifests, "objects", nil, "")
	flags.StringSliceVar(&job.Filter.Include, "include", nil, "")
	flags.StringSliceVar(&job.Filter.Exclude, "exclude", nil, "")
	if command.Execute() != nil {
		os.Exit(2)
	}
	if failed {
		os.Exit(1)
	}
}
