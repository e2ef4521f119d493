package types

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/test/random"
)

// cachedTarget reruns gen types on one folder.
type cachedTarget struct {
	t        *testing.T
	cacheDir string
	options  pipeline.TypesOptions
}

func newCachedTarget(t *testing.T) *cachedTarget {
	target := &cachedTarget{t: t, cacheDir: t.TempDir(), options: defaults}
	target.options.Dir = t.TempDir()
	return target
}

func (c *cachedTarget) path(file string) string { return filepath.Join(c.options.Dir, file) }

func (c *cachedTarget) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// run holds a cached run equal to one without the cache, writes the files, and
// returns the groups that were generated anew.
func (c *cachedTarget) run(contents ...string) (regenerated []string) {
	c.t.Helper()
	cached, plain := jobOf(contents...), jobOf(contents...)
	cached.CacheDir = c.cacheDir
	got, want := cached.Types(c.t.Context(), c.options), plain.Types(c.t.Context(), c.options)
	if !slices.EqualFunc(got, want, func(a, b emit.File) bool { return a.Path == b.Path && slices.Equal(a.Content, b.Content) }) {
		c.t.Fatal("the cached run's files differ")
	}
	if !reflect.DeepEqual(cached.Diags.Sorted(), plain.Diags.Sorted()) {
		c.t.Fatalf("the cached run says %v\nand the other %v", cached.Diags.Sorted(), plain.Diags.Sorted())
	}
	for _, file := range got {
		if file.OnDisk {
			if content, err := os.ReadFile(c.path(file.Path)); err != nil || !slices.Equal(content, file.Content) {
				c.t.Fatalf("%s is said to be on disk, and is not (%v)", file.Path, err)
			}
			continue
		}
		c.must(os.MkdirAll(filepath.Dir(c.path(file.Path)), 0o755))
		c.must(os.WriteFile(c.path(file.Path), file.Content, 0o644))
		if group, _, inGroup := strings.Cut(file.Path, "/"); inGroup {
			regenerated = append(regenerated, group)
		}
	}
	return slices.Compact(regenerated)
}

func inGroup(group, crd string) string { return strings.Replace(crd, "example.com", group, 1) }

func TestCacheRegeneratesOnlyWhatChanged(t *testing.T) {
	target := newCachedTarget(t)
	a, b := inGroup("a.io", withSpec("A", `warnedOf: {}`)), inGroup("b.io", withSpec("B", `x: `+text))
	expect := func(after, want string, contents ...string) {
		t.Helper()
		if got := strings.Join(target.run(contents...), " "); got != want {
			t.Errorf("after %s, regenerated %q; want %q", after, got, want)
		}
	}
	expect("nothing", "a.io b.io", a, b)
	expect("no change", "", a, b)
	b = strings.Replace(b, "x:", "z:", 1)
	expect("a changed CRD", "b.io", a, b)

	edited := target.path("a.io/v1/a_types.go")
	info, err := os.Stat(edited)
	target.must(err)
	target.must(os.WriteFile(edited, make([]byte, info.Size()), 0o644))
	target.must(os.Chtimes(edited, info.ModTime(), info.ModTime()))
	expect("an edit that keeps size and time", "a.io", a, b)
	target.must(os.Remove(target.path("b.io/v1/doc.go")))
	expect("a deleted file", "b.io", a, b)
	expect("a removed CRD", "", a)

	records, _ := filepath.Glob(filepath.Join(target.cacheDir, "*"))
	target.must(os.Truncate(records[0], 100))
	expect("damage to the cache", "a.io", a)
	target.options.ShareTypes = true
	expect("a new option", "a.io", a)
}

func TestCachedRunsEqualUncachedOnes(t *testing.T) {
	for _, crossplane := range []string{"none", "v2"} {
		target, source := newCachedTarget(t), random.New(seed())
		target.options.Crossplane, target.options.Conversion = crossplane, true
		document := func() string {
			properties := []string{`x: ` + text, `x: {type: integer}`, `warnedOf: {}`, `list: ` + aStruct}[source.IntN(4)]
			if source.IntN(30) == 0 {
				properties = `wrong: {type: array}`
			}
			crd := inGroup(fmt.Sprintf("g%d.io", source.IntN(4)), withSpec(fmt.Sprintf("K%d", source.IntN(3)), properties))
			return strings.Replace(crd, "name: v1", fmt.Sprintf("name: v%d", 1+source.IntN(3)), 1)
		}
		files := []string{document(), document(), document(), document()}
		for range 100 {
			switch i := source.IntN(len(files)); source.IntN(4) {
			case 0:
				files[i] = document() + "\n---\n" + document()
			case 1:
				files[i] = "kind: ConfigMap"
			case 2:
				files[i] = document()
			}
			target.run(files[:3+source.IntN(2)]...)
		}
	}
}
