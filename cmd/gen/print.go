package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/lock"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// diffsShown is how many files --check shows a diff of, unless --verbose.
const diffsShown = 10

func (a *app) printDiagnostics(diagnostics []crdloom.Diagnostic) {
	for _, d := range diagnostics {
		if d.Severity != crdloom.SeverityDetail || a.verbose {
			fmt.Fprintln(os.Stderr, d)
		}
	}
}

func (a *app) printChanges(result *crdloom.Result, changes []crdloom.Change) {
	if a.check || a.verbose {
		for i, change := range changes {
			fmt.Printf("%-7s %s\n", change.Action, change.Path)
			if i < diffsShown || a.verbose {
				for line := range strings.Lines(change.Diff) {
					fmt.Print("    ", line)
				}
			}
		}
	}
	fmt.Println(summary(result, changes, a.check))
}

// summary returns a line such as "api: 12 files, 2 changed, 1 removed".
func summary(result *crdloom.Result, changes []crdloom.Change, checking bool) string {
	var dirs []string
	files := 0
	for _, output := range result.Outputs {
		dirs, files = append(dirs, output.Dir), files+len(output.Files)
	}
	line := strings.Join(dirs, ", ") + ": " + diag.Counted(files, "file")
	if len(changes) == 0 {
		return line + ", up to date"
	}
	// The lock and names files are named, and not counted.
	counts, kept := map[crdloom.Action]int{}, map[string]bool{}
	tense := ""
	if checking {
		tense = "would be "
	}
	for _, change := range changes {
		if name := filepath.Base(change.Path); name == lock.FileName || name == namesfile.FileName {
			kept[fmt.Sprintf(", %s %s%s", name, tense, change.Action)] = true
		} else {
			counts[change.Action]++
		}
	}
	for _, action := range []crdloom.Action{crdloom.Added, crdloom.Changed, crdloom.Removed} {
		if counts[action] > 0 {
			line += fmt.Sprintf(", %d %s%s", counts[action], tense, action)
		}
	}
	line += strings.Join(slices.Sorted(maps.Keys(kept)), "")
	if checking {
		return line + "; run without --check to update"
	}
	return line
}
