package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/output"
)

// usualInputs are where Kubebuilder, Crossplane and Helm projects keep their CRDs.
// A kustomization stands for its folder, and goes before its bases, which it may patch.
var usualInputs = []string{"crds", "config/crd/kustomization.yaml", "config/crd/bases", "config/crd", "package/crds"}

func (a *app) initCommand() *cobra.Command {
	var dir, module string
	var types config.Types
	flags := config.Settings(&types)
	naming := flags[slices.IndexFunc(flags, func(flag config.Setting) bool { return flag.Flag == "naming" })]
	command := &cobra.Command{
		Use:   "init [INPUT...]",
		Short: "Write a first crdloom.yaml",
		Long:  "Write a first crdloom.yaml, with one types target. With no INPUT, look for the CRDs in the\nusual folders. An existing file is never overwritten." + inputsHelp,
		Example: `  gen init
  gen init crds --naming short
  gen init https://example.com/crds.yaml -o internal/api`,
		RunE: func(command *cobra.Command, inputs []string) error {
			var settings []string
			if types.Naming != "" {
				if !slices.Contains(naming.Choices, types.Naming) {
					return fmt.Errorf("--naming is %q; it must be one of %s", types.Naming, strings.Join(naming.Choices, ", "))
				}
				settings = append(settings, "naming: "+types.Naming)
			}
			a.started = true
			return writeStarter(command.Context(), cmp.Or(a.options.Config, config.FileName), inputs, dir, module, settings)
		},
	}
	outputFlag(command, &dir, "the target's output `DIR` (default api)")
	command.Flags().StringVar(&module, "module", "", "the import `PATH` of DIR, where no go.mod gives it")
	command.Flags().Var(naming, naming.Flag, naming.Doc)
	return command
}

func writeStarter(ctx context.Context, file string, inputs []string, dir, module string, settings []string) error {
	base, next := filepath.Dir(file), "gen run"
	if file != config.FileName {
		next += " --config " + file
	}
	for i, input := range inputs {
		if source.IsLocal(input) {
			inputs[i] = rebase(input, base)
		}
	}
	for _, usual := range usualInputs {
		if _, err := os.Stat(filepath.Join(base, usual)); err == nil && len(inputs) == 0 {
			inputs = []string{strings.TrimSuffix(usual, "/kustomization.yaml")}
		}
	}
	if len(inputs) == 0 {
		inputs, next = usualInputs[:1], "set its inputs, then "+next
	}
	starter := config.Starter(inputs, cmp.Or(rebase(dir, base), "api"), module, settings...)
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
