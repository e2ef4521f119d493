package types

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/gomod"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/internal/source"
	"github.com/crdloom/crdloom/test/random"
)

// cachedTarget reruns a command on one folder.
type cachedTarget struct {
	t        *testing.T
	cacheDir string
	options  pipeline.TypesOptions
	config   config.Config
	omits    bool
	// generate is the command, by default gen types.
	generate func(*pipeline.Job) []emit.File
}

func newCachedTarget(t *testing.T) *cachedTarget {
	target := &cachedTarget{t: t, cacheDir: t.TempDir(), options: defaults}
	target.options.Dir = t.TempDir()
	target.generate = func(job *pipeline.Job) []emit.File { return job.Types(t.Context(), target.options) }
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
// returns what was generated anew: "group" for all of one, else "group/Kind".
func (c *cachedTarget) run(contents ...string) (regenerated []string) {
	c.t.Helper()
	cached, plain := jobOf(contents...), jobOf(contents...)
	cached.Config, plain.Config = &c.config, &c.config
	cached.CacheDir, cached.OmitUnchanged = c.cacheDir, c.omits
	got, want := c.generate(cached), c.generate(plain)
	if !reflect.DeepEqual(cached.Diags.Sorted(), plain.Diags.Sorted()) {
		c.t.Fatalf("the cached run says %v\nand the other %v", cached.Diags.Sorted(), plain.Diags.Sorted())
	}
	if plain.Diags.HasErrors() {
		return nil
	}
	if !slices.EqualFunc(got, want, func(a, b emit.File) bool { return a.Path == b.Path }) {
		c.t.Fatal("the cached run has other files")
	}
	for i, file := range got {
		if !file.OnDisk {
			c.must(os.MkdirAll(filepath.Dir(c.path(file.Path)), 0o755))
			c.must(os.WriteFile(c.path(file.Path), file.Content, 0o644))
			if group, _, inGroup := strings.Cut(file.Path, "/"); inGroup {
				regenerated = append(regenerated, path.Join(group, file.Kind))
			}
		}
		if content, err := os.ReadFile(c.path(file.Path)); err != nil || !slices.Equal(content, want[i].Content) {
			c.t.Fatalf("%s is not as without the cache (%v)", file.Path, err)
		}
		if omitted := file.OnDisk && c.omits; omitted != (file.Content == nil) {
			c.t.Fatalf("%s has %d bytes of content", file.Path, len(file.Content))
		}
		if file.OnDisk && path.Ext(file.Path) == ".go" && !slices.Equal(file.Imports, gomod.Imports(want[i].Content)) {
			c.t.Fatalf("%s is said to import %v", file.Path, file.Imports)
		}
	}
	slices.Sort(regenerated)
	regenerated = slices.Compact(regenerated)
	return slices.DeleteFunc(slices.Clone(regenerated), func(part string) bool { return slices.Contains(regenerated, path.Dir(part)) })
}

func (c *cachedTarget) expect(after, want string, contents ...string) {
	c.t.Helper()
	if got := strings.Join(c.run(contents...), " "); got != want {
		c.t.Errorf("after %s, regenerated %q; want %q", after, got, want)
	}
}

func inGroup(group, crd string) string { return strings.Replace(crd, "example.com", group, 1) }

func TestCacheRegeneratesOnlyWhatChanged(t *testing.T) {
	target := newCachedTarget(t)
	a, b := inGroup("a.io", withSpec("A", `warnedOf: {}`)), inGroup("b.io", withSpec("B", `x: `+text))
	expect := target.expect
	expect("nothing", "a.io b.io", a, b)
	expect("no change", "", a, b)
	b = strings.Replace(b, "x:", "z:", 1)
	expect("a changed CRD", "b.io/B", a, b)

	edited := target.path("a.io/v1/a_types.go")
	info, err := os.Stat(edited)
	target.must(err)
	target.must(os.WriteFile(edited, make([]byte, info.Size()), 0o644))
	target.must(os.Chtimes(edited, info.ModTime(), info.ModTime()))
	expect("an edit that keeps size and time", "a.io/A", a, b)
	target.must(os.Remove(target.path("b.io/v1/doc.go")))
	expect("a deleted file", "b.io", a, b)
	expect("a removed CRD", "", a)

	records, _ := filepath.Glob(filepath.Join(target.cacheDir, "*"))
	target.must(os.Truncate(records[0], 100))
	expect("damage to the cache", "a.io", a)
	target.options.ShareTypes = true
	expect("a new option", "a.io", a)
}

// managedWith is a managed resource with a block of a shape that its package shares.
func managedWith(kind, description string) string {
	return withSpec(kind, `forProvider: {type: object, properties: {
  key: {type: object, required: [name], properties: {name: {type: string, description: `+description+`}}}}}`)
}

func TestCacheRegeneratesAKindWithWhatDependsOnIt(t *testing.T) {
	target := newCachedTarget(t)
	crds := []string{withSpec("Pool", ``), withSpec("PoolSize", ``), withSpec("Disk", ``), managedWith("Vault", "old")}
	target.expect("nothing", "example.com", crds...)
	for _, change := range []struct {
		what, want string
		index      int
		crd        string
	}{
		{"a new field", "example.com/Disk", 2, withSpec("Disk", `x: `+text)},
		{"a type with another kind's name", "example.com/Pool example.com/PoolSize", 0, withSpec("Pool", `size: `+aStruct)},
		{"the first need of a package's JSON functions", "example.com", 2, withSpec("Disk", `"a,b": `+text)},
		{"the last need of them", "example.com", 2, withSpec("Disk", ``)},
		{"new words for a shared type", "example.com", 3, managedWith("Vault", "new")},
		{"a new kind", "example.com", 2, withSpec("Drive", ``)},
	} {
		crds[change.index] = change.crd
		target.expect(change.what, change.want, crds...)
	}
}

func TestCacheKeepsClientsWhileNamesAndSubresourcesStay(t *testing.T) {
	target := newCachedTarget(t)
	target.options.Clients = true
	a, b := inGroup("a.io", withSpec("A", ``)), inGroup("b.io", withSpec("B", ``))
	target.expect("nothing", "a.io b.io client", a, b)
	b = inGroup("b.io", withSpec("B", `x: `+text))
	target.expect("a new field", "b.io client", a, b)
	b = strings.Replace(b, "served: true", "subresources: {status: {}}, served: true", 1)
	target.expect("a new subresource", "a.io b.io client", a, b)
}

func TestCacheChecksTheConfigAgainstAChangedKind(t *testing.T) {
	target := newCachedTarget(t)
	target.options.Naming = "upjet"
	target.config.Crossplane.Resources = []config.CrossplaneResource{{Kind: "*", SkipLateInit: []config.Text{{Value: "key"}}}}
	a, b := inGroup("a.io", managedWith("A", "text")), inGroup("b.io", withSpec("B", `forProvider: `+aStruct))
	target.expect("nothing", "a.io b.io", a, b)
	target.expect("the loss of the field, which is an error", "", strings.Replace(a, "key:", "lock:", 1), b)
}

func (c *cachedTarget) useTerraform() {
	c.generate = func(job *pipeline.Job) []emit.File {
		return job.Terraform(c.t.Context(), pipeline.TerraformOptions{Dir: c.options.Dir, ImportPath: c.options.ImportPath, Provider: "k8s"})
	}
}

func TestCacheOfAProvider(t *testing.T) {
	target := newCachedTarget(t)
	target.useTerraform()
	a, b := inGroup("a.b.io", withSpec("A", ``)), inGroup("c.io", withSpec("B", ``))
	const all = "a_b_io_v1 c_io_v1 datasources docs examples internal"
	target.expect("nothing", all, a, b)
	target.expect("no change", "", a, b)
	b = inGroup("c.io", withSpec("B", `x: `+text))
	target.expect("a new field", "c_io_v1 docs examples", a, b)
	target.expect("a version's end of service", strings.Replace(all, " c_io_v1", "", 1), a, strings.Replace(b, "served: true", "served: false", 1))

	twin := inGroup("a-b.io", withSpec("ASpec", ``))
	target.expect("a second group in one package", all, a, b, twin)
	target.expect("a name that the other group has", all, inGroup("a.b.io", withSpec("A", `spec: `+aStruct)), b, twin)
}

func TestCacheOfPages(t *testing.T) {
	target := newCachedTarget(t)
	example := "{apiVersion: a.io/v1, kind: A, metadata: {name: Invalid}}"
	target.generate = func(job *pipeline.Job) []emit.File {
		return job.Docs(t.Context(), pipeline.DocsOptions{
			Dir: target.options.Dir, Format: "html", Types: defaults, Provider: "k8s",
			Examples: []source.File{{Name: "example.yaml", Read: func() ([]byte, error) { return []byte(example), nil }}},
		})
	}
	a, b := inGroup("a.io", withSpec("A", ``)), inGroup("b.io", withSpec("B", ``))
	const all = "a.io assets b.io"
	target.expect("nothing", all, a, b)
	target.expect("no change", "", a, b)
	b = inGroup("b.io", withSpec("B", `x: `+text))
	target.expect("a new field", all, a, b)
	example = strings.Replace(example, "Invalid", "valid", 1)
	target.expect("another example", all, a, b)
	target.must(os.Remove(target.path("index.html")))
	target.expect("a deleted page", all, a, b)
}

func TestCachedRunsEqualUncachedOnes(t *testing.T) {
	kinds := []string{"K", "KList2", "KSize", "Ksize", "L", "M"}
	properties := []string{
		`x: ` + text, `x: {type: integer}`, `warnedOf: {}`, `size: ` + aStruct, `list2: ` + aStruct, `"a,b": ` + text,
		`size: {type: string, enum: [spec, list]}`,
	}
	for _, flags := range []string{"", "conversion validation", "v2 conversion", "upjet", "share", "override", "terraform"} {
		target, dice := newCachedTarget(t), random.New(seed())
		has := func(flag string) bool { return strings.Contains(flags, flag) }
		target.options.Conversion, target.options.Validation, target.options.ShareTypes = has("conversion"), has("validation"), has("share")
		switch {
		case has("v2"):
			target.options.Crossplane = "v2"
		case has("upjet"):
			target.options.Naming = "upjet"
		case has("terraform"):
			target.useTerraform()
		case has("override"):
			target.config.Overrides = []config.Override{{Kind: "g0.io/L", Name: "KSizeSpec"}}
		}
		document := func(slot int) string {
			kind := kinds[slot%len(kinds)]
			crd := withSpec(kind, properties[dice.IntN(len(properties))])
			if chance := dice.IntN(40); chance == 0 {
				crd = withSpec(kind, `wrong: {type: array}`)
			} else if chance < 10 && !has("v2") {
				crd = managedWith(kind, fmt.Sprint("text", dice.IntN(2)))
			}
			crd = strings.Replace(crd, "name: v1", fmt.Sprintf("name: v%d", 1+slot/len(kinds)%2), 1)
			return inGroup(fmt.Sprintf("g%d.io", slot/len(kinds)/2), crd)
		}
		files := make([]string, 3*len(kinds))
		for i := range files {
			files[i] = document(i)
		}
		inPart := 0
		for range 60 {
			target.omits = dice.IntN(2) == 0
			i := dice.IntN(len(files))
			switch dice.IntN(10) {
			case 0:
				files[i] = "kind: ConfigMap"
			case 1:
				files[i] = document(i) + "\n---\n" + document(i+len(files))
			case 2:
				if written, _ := filepath.Glob(target.path("*/*/*.*")); len(written) > 0 {
					target.must(os.Remove(written[dice.IntN(len(written))]))
				}
			default:
				files[i] = document(i)
			}
			if regenerated := target.run(files...); len(regenerated) > 0 && strings.Contains(regenerated[0], "/") {
				inPart++
			}
			if strings.Contains(files[i], "wrong") {
				files[i] = "kind: ConfigMap"
			}
		}
		if splits := !has("v2") && !has("upjet") && !has("share") && !has("terraform"); splits != (inPart > 0) {
			t.Errorf("with %q, %d runs made only part of a group", flags, inPart)
		}
	}
}
