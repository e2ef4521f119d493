package output

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
)

// tree maps paths to content. A folder's path ends in a slash.
type tree map[string]string

func (files tree) in(dir string) []Target {
	target := Target{Generator: "types", Dir: dir}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		target.Files = append(target.Files, emit.File{Path: name, Content: []byte(files[name])})
	}
	return []Target{target}
}

func goFile(body string) string { return printer.Header + body + "\n" }

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func put(tb testing.TB, dir string, files tree) {
	tb.Helper()
	for name, content := range files {
		must(tb, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(tb, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
}

func read(tb testing.TB, dir string) tree {
	tb.Helper()
	found := tree{}
	must(tb, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			found[name+"/"] = ""
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(content)
		return err
	}))
	return found
}

func write(tb testing.TB, targets []Target) Outcome {
	tb.Helper()
	outcomes, err := Write(tb.Context(), nil, targets, nil)
	must(tb, err)
	return outcomes[0]
}

func listing(outcome Outcome) string {
	var lines []string
	for _, change := range outcome.Changes {
		lines = append(lines, string(change.Action)+" "+change.Path)
	}
	return strings.Join(lines, ", ")
}

func wantTree(tb testing.TB, dir string, want tree) {
	tb.Helper()
	if got := read(tb, dir); !maps.Equal(got, want) {
		tb.Fatalf("%s holds\n%q\nwant\n%q", dir, got, want)
	}
}

// wantRefusal checks that neither Check nor Write accepts the targets, and that all below top stays.
func wantRefusal(tb testing.TB, top string, targets []Target, message string) {
	tb.Helper()
	before := read(tb, top)
	_, checkErr := Check(nil, targets)
	_, writeErr := Write(tb.Context(), nil, targets, nil)
	for _, err := range []error{checkErr, writeErr} {
		if err == nil || !strings.Contains(err.Error(), message) {
			tb.Errorf("got the error %v, want one with %q", err, message)
		}
	}
	wantTree(tb, top, before)
}
