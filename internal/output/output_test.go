package output

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/crdloom/crdloom/internal/seeded"
)

var (
	older = tree{"a.go": goFile("a"), "g/v1/b.go": goFile("b"), "old/v1/c.go": goFile("c"), "page.html": "one"}
	newer = tree{"a.go": goFile("a"), "g/v1/b.go": goFile("B"), "new/v1/d.go": goFile("d"), "page.html": "two"}
)

func TestOnlyChangedFilesAreTouched(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not", "yet")
	write(t, older.in(dir))
	put(t, dir, tree{"g/v1/mine.go": "package v1"})
	unchanged, err := os.Stat(filepath.Join(dir, "a.go"))
	must(t, err)

	const want = "changed g/v1/b.go, added new/v1/d.go, removed old/v1/c.go, changed page.html"
	before := read(t, dir)
	checked, err := Check(nil, newer.in(dir))
	must(t, err)
	wantTree(t, dir, before)
	if got := listing(checked[0]); got != want || !strings.Contains(checked[0].Changes[0].Diff, "-b\n+B\n") {
		t.Errorf("Check gave %+v", checked[0])
	}
	if got := listing(write(t, newer.in(dir))); got != want {
		t.Errorf("Write gave %s", got)
	}

	whole := tree{"./": "", "g/": "", "g/v1/": "", "new/": "", "new/v1/": "", "g/v1/mine.go": "package v1",
		ListName: listComment + "\nversion 1\ntarget types\n\na.go\ng/v1/b.go\nnew/v1/d.go\npage.html\n"}
	maps.Copy(whole, newer)
	wantTree(t, dir, whole)
	if now, _ := os.Stat(filepath.Join(dir, "a.go")); !os.SameFile(now, unchanged) || !now.ModTime().Equal(unchanged.ModTime()) {
		t.Error("a.go was rewritten")
	}
	if got := listing(write(t, newer.in(dir))); got != "" {
		t.Errorf("a second run gave %s", got)
	}
}

func TestHandEditsAreRewritten(t *testing.T) {
	dir := t.TempDir()
	write(t, older.in(dir))
	want := read(t, dir)
	put(t, dir, tree{"a.go": "no header now", "page.html": "ONE"})
	must(t, os.Remove(filepath.Join(dir, "g/v1/b.go")))
	if got := listing(write(t, older.in(dir))); got != "changed a.go, added g/v1/b.go, changed page.html" {
		t.Error(got)
	}
	wantTree(t, dir, want)
}

func TestALostListComesBack(t *testing.T) {
	dir := t.TempDir()
	write(t, older.in(dir))
	want := read(t, dir)
	for edit, changes := range map[string]string{goFile("a"): "added " + ListName, goFile("edited"): "changed a.go"} {
		must(t, os.Remove(filepath.Join(dir, ListName)))
		put(t, dir, tree{"a.go": edit})
		if got := listing(write(t, older.in(dir))); got != changes {
			t.Errorf("got %s, want %s", got, changes)
		}
		wantTree(t, dir, want)
	}
}

func TestWhatIsNotOursIsRefused(t *testing.T) {
	for message, files := range map[string]tree{
		"a.go: crdloom did not write this file":           {"a.go": "package mine"},
		"page.html: crdloom did not write this file":      {"page.html": "mine"},
		"g: this is a file, where crdloom needs a folder": {"g": ""},
		"a.go: this is a folder, where crdloom needs a f": {"a.go/x": ""},
		"this is not crdloom's list of files":             {ListName: "notes"},
		"version 2 is not known":                          {ListName: "version 2\ntarget types\n\n"},
		"holds the output of gen docs; give gen types a":  {ListName: "version 1\ntarget docs\n\n"},
	} {
		dir := t.TempDir()
		put(t, dir, files)
		wantRefusal(t, dir, older.in(dir), message)
	}
}

func TestNothingIsWrittenOutsideTheFolder(t *testing.T) {
	for _, name := range []string{"../x.go", "a/../../x.go", "/x.go", `..\x.go`, "a\nb", "", ListName, stagingName + "/0", ".git/config"} {
		top := t.TempDir()
		wantRefusal(t, top, tree{name: "x"}.in(filepath.Join(top, "api")), "cannot be the name of a file")
	}
	for link, to := range map[string]string{"g": "../other", "a.go": "../other/a.go", ListName: "../other/a.go"} {
		top := t.TempDir()
		put(t, top, tree{"other/a.go": goFile("theirs"), "api/keep": ""})
		must(t, os.Symlink(to, filepath.Join(top, "api", link)))
		wantRefusal(t, top, older.in(filepath.Join(top, "api")), link+": this is a symbolic link")
	}
}

func TestTheListIsNotTrusted(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, "api")
	write(t, older.in(dir))
	put(t, top, tree{"other/x.go": goFile("theirs"), "api/mine.go": "package api", "api/.git/HEAD": "ref", "api/notes/a": ""})
	must(t, os.Symlink("../other", filepath.Join(dir, "out")))
	must(t, os.Symlink("g", filepath.Join(dir, "alias")))
	want := read(t, top)
	planted := []string{"../other/x.go", filepath.Join(top, "other/x.go"), "out/x.go", "out", "alias/v1/b.go", "mine.go", ".git/HEAD", "notes"}
	put(t, dir, tree{ListName: strings.ReplaceAll(want["api/"+ListName]+strings.Join(planted, "\n"), "\n", "\r\n")})

	if outcome := write(t, older.in(dir)); len(outcome.Warnings) != len(planted) || listing(outcome) != "changed "+ListName {
		t.Errorf("got %s, with the warnings %q", listing(outcome), outcome.Warnings)
	}
	wantTree(t, top, want)
}

func TestTargetsKeepApart(t *testing.T) {
	top := t.TempDir()
	api := filepath.Join(top, "api")
	must(t, os.Symlink(".", filepath.Join(top, "link")))
	wantRefusal(t, top, append(older.in(api), newer.in(filepath.Join(top, "link", "api"))...), "give each a folder of its own")
	wantRefusal(t, top, append(older.in(api), tree{"v1/b.go": ""}.in(filepath.Join(api, "g"))...), "both write")

	site := tree{"index.html": "hi"}.in(filepath.Join(api, "site"))
	write(t, append(older.in(api), site...))
	write(t, newer.in(api))
	if got := listing(write(t, site)); got != "" {
		t.Errorf("the outer target disturbed the inner: %s", got)
	}
}

// countdown is a context that is cancelled from its nth question on.
type countdown struct {
	context.Context
	mu   sync.Mutex
	left int
}

func (c *countdown) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAFailureAtAnyStepLeavesEverythingAsItWas(t *testing.T) {
	top := t.TempDir()
	write(t, older.in(filepath.Join(top, "api")))
	put(t, top, tree{"names": "old", "lock": "", "pkg/user.go": "old"})
	must(t, os.Chmod(filepath.Join(top, "lock"), 0o600))
	want := read(t, top)
	targets := append(newer.in(filepath.Join(top, "api")), newer.in(filepath.Join(top, "fresh", "api"))...)
	updates := []Update{
		{Path: filepath.Join(top, "lock"), Old: []byte{}, Last: true},
		{Path: filepath.Join(top, "pkg/user.go"), Content: []byte("new"), Old: []byte("old"), Last: true},
		{Path: filepath.Join(top, "names"), Content: []byte("new"), Old: []byte("old")},
		{Path: filepath.Join(top, "crds/copies/a.yaml"), Content: []byte("new")},
	}
	for steps := 0; ; steps++ {
		_, err := Write(&countdown{Context: t.Context(), left: steps}, nil, targets, updates)
		if err == nil && steps > 20 {
			break
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("after %d steps: %v", steps, err)
		}
		wantTree(t, top, want)
		if info, _ := os.Stat(filepath.Join(top, "lock")); info.Mode() != 0o600 {
			t.Fatalf("after %d steps, the lock has the mode %v", steps, info.Mode())
		}
	}
	got := read(t, top)
	if _, hasLock := got["lock"]; hasLock || got["names"]+got["pkg/user.go"]+got["crds/copies/a.yaml"] != "newnewnew" {
		t.Errorf("the run that succeeded left %q", got)
	}
}

// A transaction that is never undone is what a kill leaves.
func TestTheNextRunRepairsAKillAtAnyStep(t *testing.T) {
	for _, next := range []tree{older, newer} {
		clean := t.TempDir()
		write(t, next.in(clean))
		for steps, finished := 0, false; !finished; steps++ {
			dir := t.TempDir()
			write(t, older.in(dir))
			targets := newer.in(dir)
			targets[0].Settings = map[string]string{"naming": "short"}
			names := Update{Path: filepath.Join(dir, "names"), Content: []byte("new")}
			killed := new(transaction)
			finished = killed.apply(&countdown{Context: t.Context(), left: steps}, nil, targets, []Update{names}) == nil
			killed.close()
			left := read(t, dir)
			if left["g/v1/b.go"] == newer["g/v1/b.go"] && (left["names"] != "new" || ReadSettings(dir)["naming"] != "short") {
				t.Errorf("after %d steps there is new code without its names or settings: %q", steps, left)
			}
			must(t, os.RemoveAll(names.Path))
			write(t, next.in(dir))
			wantTree(t, dir, read(t, clean))
		}
	}
}

func TestRunsInOneFolderTakeTurns(t *testing.T) {
	dir, clean := t.TempDir(), t.TempDir()
	var runs sync.WaitGroup
	for _, files := range []tree{older, newer, older, newer} {
		runs.Go(func() {
			if _, err := Write(t.Context(), nil, files.in(dir), nil); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	last := older
	if read(t, dir)["page.html"] == "two" {
		last = newer
	}
	write(t, last.in(clean))
	wantTree(t, dir, read(t, clean))
}

func TestAFolderDependsOnlyOnTheLastRun(t *testing.T) {
	names := rapid.StringMatching(`([ab]/){0,2}[xX]\.go`)
	trees := rapid.MapOf(names, rapid.SampledFrom([]string{goFile("1"), goFile("2"), goFile("three")}))
	seeded.Check(t, 100, func(r *rapid.T) {
		dir, clean, last := t.TempDir(), t.TempDir(), tree{}
		for _, files := range rapid.SliceOfN(trees, 2, 3).Draw(r, "runs") {
			last = files
			checked, err := Check(nil, last.in(dir))
			must(t, err)
			if got := listing(write(t, last.in(dir))); got != listing(checked[0]) {
				r.Fatalf("Write gave %s, but Check %s", got, listing(checked[0]))
			}
		}
		write(t, last.in(clean))
		if !maps.Equal(read(t, dir), read(t, clean)) {
			r.Fatalf("got %q, want %q", read(t, dir), read(t, clean))
		}
	})
}

func TestDiffsAreShort(t *testing.T) {
	long := []byte(strings.Repeat(strings.Repeat("é", 500)+"\n", 100))
	if got := shortDiff(nil, long); len(got) > (changedLines+1)*(lineWidth+10) || !strings.HasSuffix(got, "... (101 lines in all)\n") {
		t.Error(got)
	}
	if got := shortDiff([]byte("a\r\n"), []byte("a\n")); !strings.Contains(got, "only the line ends differ") {
		t.Error(got)
	}
}

// BenchmarkWrite has 5,000 files and 150 MB.
func BenchmarkWrite(b *testing.B) {
	output := func(dir, fill string) []Target {
		files := tree{}
		for i := range 5000 {
			files[fmt.Sprintf("group%d/v1/kind%d.go", i/10, i)] = goFile(strings.Repeat(fill, 30_000))
		}
		return files.in(dir)
	}
	dir := b.TempDir()
	versions := [][]Target{output(dir, "a"), output(dir, "b")}
	b.Run("new", func(b *testing.B) {
		for b.Loop() {
			write(b, []Target{{Generator: "types", Dir: b.TempDir(), Files: versions[0][0].Files}})
		}
	})
	write(b, versions[0])
	b.Run("unchanged", func(b *testing.B) {
		for b.Loop() {
			write(b, versions[0])
		}
	})
	b.Run("changed", func(b *testing.B) {
		for b.Loop() {
			versions[0], versions[1] = versions[1], versions[0]
			write(b, versions[0])
		}
	})
}
