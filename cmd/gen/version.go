package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/mod/module"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version and its commit",
		Example:           "  gen version",
		Args:              cobra.ExactArgs(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		Run:               func(*cobra.Command, []string) { fmt.Println(version()) },
	}
}

// distCommit is set by make dist, since the go command finds none in a linked git worktree.
var distCommit string

func version() string {
	info, _ := debug.ReadBuildInfo()
	return describeBuild(cmp.Or(info, new(debug.BuildInfo)))
}

// describeBuild names the commit of a build from a checkout. A build from a module
// proxy knows only its version, which is a tag or else ends in the commit.
func describeBuild(info *debug.BuildInfo) string {
	text := fmt.Sprintf("crdloom %s %s %s/%s", cmp.Or(info.Main.Version, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	commit := cmp.Or(distCommit, settings["vcs.revision"])
	if commit == "" {
		commit, _ = module.PseudoVersionRev(info.Main.Version)
	}
	if commit != "" {
		text += " commit " + commit
	}
	if settings["vcs.modified"] == "true" {
		text += " with changes"
	}
	return text
}
