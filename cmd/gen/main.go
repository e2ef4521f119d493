// Command gen generates Go API packages, Terraform providers and reference
// pages from CRDs. Flags go in; package crdloom does the work; an exit code comes out.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/input/kustomize"
	"github.com/crdloom/crdloom/internal/input/kustomize/server"
)

const (
	exitDone        = 0
	exitFound       = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// errFound ends a command that has already printed the drift, break or difference.
var errFound = errors.New("found")

func main() {
	engine.Link(kustomize.Engine, server.Serve)
	// A run is short and its garbage plentiful, so collect late, within a limit.
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(736 << 20)
	}
	os.Exit(run())
}

func run() int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Asking for a signal that is ignored would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	a := &app{options: crdloom.Options{OmitUnchanged: true, HoldLock: true, Args: os.Args[1:]}, progress: newProgressBar(os.Stderr)}
	command, err := a.rootCommand().ExecuteContextC(ctx)
	a.progress.stop()
	if failure, ok := errors.AsType[*crdloom.Error](err); ok {
		a.printDiagnostics(failure.Diagnostics)
		return exitBadInput
	}
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errFound):
		return exitFound
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "interrupted; the output is as it was")
		return exitInterrupted
	case a.started:
		fmt.Fprintln(os.Stderr, "error:", err)
	default:
		fmt.Fprintf(os.Stderr, "error: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
	}
	return exitBadInput
}

// app holds the flags that commands share.
type app struct {
	options        crdloom.Options
	check, verbose bool
	progress       *progressBar
	// started says that the command line was understood.
	started bool
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "gen",
		Short: "Generate Go API packages, Terraform providers, reference pages and JSON Schemas from CRDs",
		Long: `Generate Go API packages, Terraform providers, reference pages and JSON Schemas from CRDs.

Exit codes: 0 done; 1 --check found drift, diff a breaking change, verify a
difference, validate a fault, or migrate work that is left; 2 bad input or usage.`,
		Example: `  gen types crds/ -o api
  gen migrate --from github.com/cert-manager/cert-manager/pkg/apis/... -o api
  gen init crds/ && gen run
  gen run --check
  gen diff old-crds/ crds/`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          needsSubcommand,
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.PersistentFlags().StringVar(&a.options.Config, "config", "", "Read settings from `FILE`, a crdloom.yaml.")
	root.PersistentFlags().BoolVarP(&a.verbose, "verbose", "v", false, "List every changed file, and show the notes that are usually left out.")
	root.AddCommand(a.typesCommand(), a.terraformCommand(), a.docsCommand(), a.jsonSchemaCommand(), a.runCommand(),
		a.convertCommand(), a.validateCommand(), a.migrateCommand(), a.diffCommand(), a.verifyCommand(), a.initCommand(), schemaCommand(), versionCommand())
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.HasSubCommands() {
			command.RunE = needsSubcommand
		}
	}
	return root
}

// needsSubcommand makes a missing subcommand a usage error. cobra would print help and exit 0.
func needsSubcommand(command *cobra.Command, _ []string) error {
	command.PrintErr(command.UsageString() + "\n")
	return errors.New("name a command")
}
