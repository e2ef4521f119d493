package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/crdloom/crdloom/internal/config"
)

// needsInputs lets a config supply the inputs.
func (a *app) needsInputs(_ *cobra.Command, inputs []string) error {
	if len(inputs) == 0 && a.options.Config == "" {
		return errors.New("name at least one INPUT, such as a folder of CRDs")
	}
	a.options.Inputs = inputs
	return nil
}

// needsManifestsAndCRDs lets a config supply the CRDs.
func (a *app) needsManifestsAndCRDs(hasManifests bool) error {
	switch {
	case !hasManifests:
		return errors.New("name at least one MANIFEST, or - for standard input")
	case len(a.options.Inputs) == 0 && a.options.Config == "":
		return errors.New("name the CRDs of the manifests with --crds INPUT")
	default:
		return nil
	}
}

// crdsFlag gives the inputs of a command whose arguments are manifests.
func (a *app) crdsFlag(command *cobra.Command) {
	command.Flags().StringArrayVar(&a.options.Inputs, "crds", nil, "An `INPUT` with the CRDs of the manifests. It may be repeated.")
}

// readingFlags are those of every command that reads CRDs.
func (a *app) readingFlags(command *cobra.Command) {
	command.Flags().SortFlags = false
	addFlags(command, &a.options)
}

// writingFlags are those of every command that generates.
func (a *app) writingFlags(command *cobra.Command) {
	a.readingFlags(command)
	command.Flags().BoolVar(&a.check, "check", false, "Write nothing. List what would change, and exit 1 if anything would.")
	command.Flags().BoolVar(&a.options.Update, "update", false, "Accept remote inputs that differ from crdloom.lock.")
}

func outputFlag(command *cobra.Command, dir *string, usage string) {
	command.Flags().StringVarP(dir, "output", "o", "", usage)
	must(command.MarkFlagDirname("output"))
}

func requiredOutputFlag(command *cobra.Command, dir *string) {
	outputFlag(command, dir, "The `DIR` to write. Required.")
	command.PreRunE = func(*cobra.Command, []string) error {
		if *dir == "" {
			return errors.New("name the output folder with -o DIR")
		}
		return nil
	}
}

// addFlags gives a command a flag for each tagged field of an options struct.
func addFlags[Options any](command *cobra.Command, options *Options) {
	for _, setting := range config.Settings(options) {
		flag := command.Flags().VarPF(setting, setting.Flag, "", setting.Doc)
		if setting.IsSwitch() {
			flag.NoOptDefVal = "true"
		}
		if setting.Choices != nil {
			flag.DefValue = setting.Choices[0]
			must(command.RegisterFlagCompletionFunc(setting.Flag, cobra.FixedCompletions(setting.Choices, cobra.ShellCompDirectiveNoFileComp)))
		}
	}
}

// useConfigHere takes the current folder's config, if it has one and --config names no other.
func (a *app) useConfigHere() {
	if _, err := os.Stat(config.FileName); err == nil && a.options.Config == "" {
		a.options.Config = config.FileName
	}
}

// must is for calls that fail only on the name of a flag that does not exist.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
