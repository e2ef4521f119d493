package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/crdloom/crdloom"
)

const inputsHelp = `

An INPUT is one of:
  crds/widget.yaml, crds/, 'crds/**/*.yaml'   a file, a folder, a glob
  -                                           standard input
  https://host/crds.yaml                      a URL
  chart.tgz, bundle.zip//crds, provider.xpkg  an archive, or a folder in it
  'git+https://host/repo.git//crds?ref=v1.2'  a folder of a git repository
  oci://registry/org/package:tag              a Crossplane package
  cluster:, cluster:CONTEXT                   a live cluster`

// needsInputs lets a config supply the inputs.
func (a *app) needsInputs(_ *cobra.Command, inputs []string) error {
	if len(inputs) == 0 && a.options.Config == "" {
		return errors.New("name at least one INPUT, such as a folder of CRDs")
	}
	a.options.Inputs = inputs
	return nil
}

// readingFlags are those of every command that reads CRDs.
func (a *app) readingFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&a.options.Include, "include", nil, "take only the groups, versions or kinds that match `PATTERN` (repeatable)")
	flags.StringSliceVar(&a.options.Exclude, "exclude", nil, "leave out the groups, versions or kinds that match `PATTERN` (repeatable)")
	flags.BoolVar(&a.options.NoCache, "no-cache", false, "generate everything anew")
}

// writingFlags are those of every command that generates.
func (a *app) writingFlags(command *cobra.Command) {
	a.readingFlags(command)
	command.Flags().BoolVar(&a.check, "check", false, "write nothing; list what would change, and exit 1 if anything would")
	command.Flags().BoolVar(&a.options.Update, "update", false, "accept remote inputs that differ from crdloom.lock")
}

func outputFlag(command *cobra.Command, dir *string, usage string) {
	command.Flags().StringVarP(dir, "output", "o", "", usage)
	must(command.MarkFlagDirname("output"))
}

func requiredOutputFlag(command *cobra.Command, dir *string) {
	outputFlag(command, dir, "write into `DIR` (required)")
	command.PreRunE = func(*cobra.Command, []string) error {
		if *dir == "" {
			return errors.New("name the output folder with -o DIR")
		}
		return nil
	}
}

// choiceFlag leaves the default, the first choice, to package crdloom.
func choiceFlag(command *cobra.Command, value *string, name, usage string, choices ...string) {
	command.Flags().StringVar(value, name, "", usage+" (default "+choices[0]+")")
	must(command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

// optionalBool stays nil unless its flag is given.
type optionalBool struct{ value **bool }

func (optionalBool) Type() string   { return "bool" }
func (optionalBool) String() string { return "" }

func (o optionalBool) Set(text string) error {
	value, err := strconv.ParseBool(text)
	*o.value = &value
	return err
}

// typesFlags are the flags that shape the Go.
func typesFlags(command *cobra.Command, types *crdloom.TypesOptions) {
	flags := command.Flags()
	flags.StringVar(&types.Module, "module", "", "the import `PATH` of the Go packages' folder, where no go.mod gives it")
	choiceFlag(command, &types.Naming, "naming", "name types by `path|upjet`", "path", "upjet")
	choiceFlag(command, &types.Crossplane, "crossplane", "build on the Crossplane runtime `none|v1|v2`", "none", "v1", "v2")
	flags.VarPF(optionalBool{&types.Conversion}, "conversion", "", "add Hub, ConvertTo and ConvertFrom (default true under --crossplane v1 or v2)").NoOptDefVal = "true"
	flags.VarPF(optionalBool{&types.Markers}, "markers", "", "write kubebuilder markers, unless --markers=false").NoOptDefVal = "true"
	flags.BoolVar(&types.Clients, "clients", false, "add a clientset, listers, informers and apply configurations")
	flags.BoolVar(&types.ReuseK8s, "reuse-k8s", false, "use the types of k8s.io/api where a schema has their shape")
	flags.BoolVar(&types.Validation, "validation", false, "add Validate and Default to each kind")
	flags.BoolVar(&types.ShareTypes, "share-types", false, "declare each distinct shape once, with aliases for its other names")
}

// ifGiven returns nil where no flag of gen types was given, so that the config's apply.
func ifGiven(types crdloom.TypesOptions) *crdloom.TypesOptions {
	if types == (crdloom.TypesOptions{}) {
		return nil
	}
	return &types
}

// must is for calls that fail only on the name of a flag that does not exist.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
