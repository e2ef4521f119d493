package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// usualInputs are where Kubebuilder, Crossplane and Helm projects keep their CRDs. A
// kustomization means its folder, and is preferred to its bases, which it may patch.
var usualInputs = []string{"crds", "config/crd/kustomization.yaml", "config/crd/bases", "config/crd", "package/crds"}

func (a *app) initCommand() *cobra.Command {
	var types config.Types
	command := &cobra.Command{
		Use:   "init [INPUT...]",
		Short: "Write a first crdloom.yaml",
		Long:  "Write a first crdloom.yaml, with one types target that has these flags. With no INPUT, look for\nthe CRDs in the usual folders. An existing file is never overwritten." + inputsHelp,
		Example: `  gen init
  gen init crds --getters
  gen init https://example.com/crds.yaml -o internal/api`,
		RunE: func(command *cobra.Command, inputs []string) error {
			var faults diag.List
			gomod.KubernetesRelease(diag.Position{}, config.WithDefaults(types, &faults), &faults)
			if faults.HasErrors() {
				return errors.New(faults.Sorted()[0].Message)
			}
			a.started, a.options.Inputs = true, inputs
			return writeStarter(command.Context(), a.options, types)
		},
	}
	outputFlag(command, &types.Dir, "The target's output `DIR`. The default is api.")
	addFlags(command, &types)
	a.readingFlags(command)
	must(command.Flags().MarkHidden("no-cache"))
	command.Flags().Lookup("names").Usage = "The file that remembers the Go names. The default is crdloom-names.yaml beside the config."
	return command
}

func writeStarter(ctx context.Context, options config.Options, types config.Types) error {
	file, inputs := cmp.Or(options.Config, config.FileName), options.Inputs
	base, next := filepath.Dir(file), "gen run"
	if file != config.FileName {
		next += " --config " + file
	}
	for i, input := range inputs {
		if source.IsLocal(input) {
			inputs[i] = rebase(input, base)
		}
	}
	for i, values := range options.HelmValues {
		options.HelmValues[i] = rebase(values, base)
	}
	for _, usual := range usualInputs {
		if _, err := os.Stat(filepath.Join(base, usual)); err == nil && len(inputs) == 0 {
			inputs = []string{strings.TrimSuffix(usual, "/kustomization.yaml")}
		}
	}
	if len(inputs) == 0 {
		inputs, next = usualInputs[:1], "set its inputs, then "+next
	}
	// The names file goes beside the config, so that deleting the output folder renames nothing.
	options.Inputs, types.Names = inputs, cmp.Or(types.Names, namesfile.Beside(file))
	starter := config.Starter(options.Selection(), cmp.Or(rebase(types.Dir, base), "api"), types.Keys(base))
	_, err := output.Write(ctx, nil, nil, []output.Update{{Path: file, Content: starter}})
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; edit it, or remove it first", file)
	}
	if err == nil {
		fmt.Printf("wrote %s; next: %s\n", file, next)
	}
	return err
}

// rebase makes a path from the command line relative to the config's folder.
func rebase(path, base string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	// What follows a double slash is inside an archive.
	outer, inner, isPart := strings.Cut(path, "//")
	if relative, err := filepath.Rel(output.RealPath(base), filepath.Join(output.RealPath("."), outer)); err == nil {
		outer = filepath.ToSlash(relative)
	}
	if isPart {
		return outer + "//" + inner
	}
	return outer
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "schema",
		Short:             "Print the JSON Schema of crdloom.yaml",
		Example:           "  gen schema > crdloom.schema.json",
		Args:              cobra.ExactArgs(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			schema, err := config.Schema()
			if err == nil {
				_, err = os.Stdout.Write(schema)
			}
			return err
		},
	}
}
