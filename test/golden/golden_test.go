// Package golden runs gen on each folder of testdata, and compares all that it
// writes and prints with what the folder expects. A folder has:
//
//   - input/, the files that the case starts with;
//   - flags, the arguments of gen, one run on each line. They are split at spaces, and "# " starts a comment line;
//   - want/, every file that the runs add or change, less the fixed package jsoncodec;
//   - want-messages, what each run prints, and its exit code.
//
// To add a case, write a small input/ and flags, run make golden, and read the diff. A test fails
// for any command, flag or choice of a flag that no case uses. make quick skips the cases that build
// a Go program, such as --clients and gen verify.
package golden

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/crdloom/crdloom/test/testenv"
)

var (
	update  = flag.Bool("update", false, "rewrite want/ and want-messages")
	program = flag.String("gen", "", "run this program, in place of the one that the checkout builds")
)

func gen(t *testing.T) string {
	if *program != "" {
		return *program
	}
	return testenv.Gen(t)
}

func caseFolders(t *testing.T) []string {
	folders, err := filepath.Glob(filepath.Join("testdata", "*"))
	if err != nil || len(folders) == 0 {
		t.Fatalf("found no case: %v", err)
	}
	return folders
}

// commands returns the arguments on each line of a case's file flags.
func commands(t *testing.T, folder string) [][]string {
	var all [][]string
	for line := range strings.Lines(testenv.ReadFile(t, filepath.Join(folder, "flags"))) {
		if args := strings.Fields(line); len(args) > 0 && args[0] != "#" {
			all = append(all, args)
		}
	}
	return all
}

func TestCases(t *testing.T) {
	gen := gen(t)
	for _, folder := range caseFolders(t) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			written, messages := run(t, gen, folder)
			want := filepath.Join(folder, "want")
			if *update {
				if err := os.RemoveAll(want); err != nil {
					t.Fatal(err)
				}
				testenv.WriteTree(t, want, written)
				testenv.WriteTree(t, folder, map[string]string{"want-messages": messages})
			}
			compare(t, map[string]string{"messages": testenv.ReadFile(t, want+"-messages")}, map[string]string{"messages": messages})
			compare(t, testenv.ReadTree(t, want), written)
		})
	}
}

// run runs a case's commands in a copy of its folder input. It returns the files
// that they added or changed, and a transcript.
func run(t *testing.T, gen, folder string) (written map[string]string, messages string) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	input := testenv.ReadTree(t, filepath.Join(folder, "input"))
	testenv.WriteTree(t, dir, input)
	env := []string{"GOWORK=off", "CRDLOOM_CACHE=" + t.TempDir()}
	for _, args := range commands(t, folder) {
		if testing.Short() && slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(buildsPrograms, arg) }) {
			t.Skip("this case builds a Go program")
		}
		result := testenv.Run(t, dir, env, gen, args...)
		messages += "$ gen " + strings.Join(args, " ") + "\n" + result.Stdout
		if result.Stderr != "" {
			messages += "[stderr]\n" + result.Stderr
		}
		messages += fmt.Sprintf("[exit %d]\n", result.ExitCode)
	}
	written = testenv.ReadTree(t, dir)
	for _, name := range slices.Sorted(maps.Keys(input)) {
		if content, remains := written[name]; !remains {
			messages += "[removed " + name + "]\n"
		} else if content == input[name] {
			delete(written, name)
		}
	}
	// This package is the same in every case, and would bury what differs.
	for name := range written {
		if strings.Contains(name, "/internal/jsoncodec/") {
			delete(written, name)
		}
	}
	return written, strings.ReplaceAll(messages, dir, "$WORK")
}

// buildsPrograms are the arguments that make gen run the Go compiler, which takes seconds.
var buildsPrograms = []string{"--clients", "verify", "migrate"}

func compare(t *testing.T, want, got map[string]string) {
	const advice = "if that is right, run make golden"
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if content, found := got[name]; !found {
			t.Errorf("%s is no longer written; %s", name, advice)
		} else if content != want[name] {
			t.Errorf("%s differs; %s\n%s", name, advice, diff.Diff("want", []byte(want[name]), "got", []byte(content)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(got)) {
		if _, expected := want[name]; !expected {
			t.Errorf("%s is new; %s", name, advice)
		}
	}
}

// Their output is cobra's, depends on the build, or is held by crdloom.schema.json.
var commandsWithoutCase = []string{"help", "completion", "version", "schema"}

// A flag that several commands share needs a case for one of them. One with a
// fixed set of values needs a case for each value but the default.
func TestEveryCommandAndFlagHasACase(t *testing.T) {
	used := map[string]bool{"--help": true}
	for _, folder := range caseFolders(t) {
		for _, args := range commands(t, folder) {
			for i, arg := range args {
				name, value, _ := strings.Cut(arg, "=")
				if i+1 < len(args) {
					value = cmp.Or(value, args[i+1])
				}
				if i == 0 || strings.HasPrefix(arg, "-") {
					used[name], used[name+" "+value] = true, true
				}
			}
		}
	}
	missing := map[string]bool{}
	for _, flag := range testenv.Flags(t, gen(t)) {
		if slices.Contains(commandsWithoutCase, flag.Command) {
			continue
		}
		used[flag.Name] = used[flag.Name] || used[flag.Short]
		needed := []string{flag.Command, flag.Name}
		for _, choice := range flag.Choices[min(1, len(flag.Choices)):] {
			needed = append(needed, flag.Name+" "+choice)
		}
		for _, name := range needed {
			missing[name] = !used[name]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		if missing[name] {
			t.Errorf("no case in testdata uses %s", name)
		}
	}
}
