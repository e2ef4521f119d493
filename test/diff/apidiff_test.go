package diff_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"

	"github.com/crdloom/crdloom/internal/compare/diff"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/test/testenv"
)

// checker type-checks generated packages in memory, against the export data of
// their dependencies.
type checker struct {
	t            *testing.T
	positions    *token.FileSet
	dependencies types.Importer
}

// exportData is kept between tests, since go list is slow.
var exportData = map[string]string{}

func newChecker(t *testing.T) *checker {
	c := &checker{t: t, positions: token.NewFileSet()}
	c.dependencies = importer.ForCompiler(c.positions, "gc", func(importPath string) (io.ReadCloser, error) {
		if exportData[importPath] == "" {
			listing := testenv.MustRun(t, ".", nil, "go", "list", "-export", "-deps", "-f={{.ImportPath}} {{.Export}}", importPath).Stdout
			for line := range strings.Lines(listing) {
				name, file, _ := strings.Cut(strings.TrimSpace(line), " ")
				exportData[name] = file
			}
		}
		return os.Open(exportData[importPath])
	})
	return c
}

// output is one run of gen types, by folder.
type output struct {
	*checker
	files    map[string][]*ast.File
	packages map[string]*types.Package
}

func (c *checker) generate(b bump, inputs []source.File) *output {
	job := b.job(c.t, inputs)
	o := &output{checker: c, files: map[string][]*ast.File{}, packages: map[string]*types.Package{}}
	for _, file := range job.Types(c.t.Context(), b.settings()) {
		if !testenv.IsCompiled(file.Path, string(file.Content)) {
			continue
		}
		parsed, err := parser.ParseFile(c.positions, file.Path, file.Content, parser.SkipObjectResolution)
		if err != nil {
			c.t.Fatal(err)
		}
		o.files[path.Dir(file.Path)] = append(o.files[path.Dir(file.Path)], parsed)
	}
	if job.Diags.HasErrors() {
		c.t.Fatal(job.Diags.Sorted())
	}
	return o
}

func (o *output) Import(importPath string) (*types.Package, error) {
	dir, isOurs := strings.CutPrefix(importPath, "example.com/api/")
	if !isOurs {
		return o.dependencies.Import(importPath)
	}
	if o.packages[dir] == nil {
		pkg, err := (&types.Config{Importer: o, IgnoreFuncBodies: true}).Check(importPath, o.positions, o.files[dir], nil)
		if err != nil {
			o.t.Fatal(err)
		}
		o.packages[dir] = pkg
	}
	return o.packages[dir], nil
}

var (
	pointerReceiver = regexp.MustCompile(`^\(\*(.*)\)`)
	hooksType       = regexp.MustCompile(`^conversionHooksOf([^.]*?)_?\.`)
)

// incompatible lists what apidiff finds, each as a folder and an identifier.
func incompatible(older, newer *output) []string {
	found := map[string]bool{}
	for dir := range older.files {
		if newer.files[dir] == nil {
			found[dir+" "] = true
			continue
		}
		was, _ := older.Import("example.com/api/" + dir)
		is, _ := newer.Import("example.com/api/" + dir)
		for _, change := range apidiff.Changes(was, is).Changes {
			if identifier, message, _ := strings.Cut(change.Message, ": "); !change.Compatible && !strings.Contains(message, "comparable") {
				found[dir+" "+hooksType.ReplaceAllString(pointerReceiver.ReplaceAllString(identifier, "$1"), "${1}_Hooks.")] = true
			}
		}
	}
	// What an embedded TypeMeta brought goes with it, and we name only that.
	for name := range maps.Clone(found) {
		if owner, isTypeMeta := strings.CutSuffix(name, ".TypeMeta"); isTypeMeta {
			delete(found, owner+".APIVersion")
			delete(found, owner+".Kind")
		} else if strings.Contains(name, "TypeMeta") && strings.Contains(name, ", method set of ") {
			delete(found, name)
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func identifiers(report diff.Report) []string {
	found := map[string]bool{}
	for _, change := range report.Go {
		found[change.Package+" "+change.Identifier] = true
	}
	return slices.Sorted(maps.Keys(found))
}

// agree returns how many breaks both find.
func (c *checker) agree(b bump) int {
	c.t.Helper()
	older, newer, got := c.generate(b, b.old), c.generate(b, b.new), identifiers(b.report(c.t))
	var want []string
	// Where two fields of a struct had one type and no longer do, the order of a
	// map decides which of them apidiff blames.
	for range 50 {
		if want = incompatible(older, newer); slices.Equal(want, got) {
			return len(want)
		}
	}
	c.t.Errorf("with %+v, only apidiff finds %q, and only we find %q", b.options, except(want, got), except(got, want))
	return len(want)
}

func except(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

var (
	plain    = config.Types{Conversion: new(true)}
	sharing  = config.Types{ShareTypes: true, ReuseK8s: true, Validation: true}
	provider = config.Types{Naming: "upjet", Crossplane: "v2", Conversion: new(true)}
)

func realBump(t *testing.T, name string, options config.Types) bump {
	dir := testenv.Shared(t, "corpus", "bumps", name)
	return bump{old: onDisk(t, dir+"/old"), new: onDisk(t, dir+"/new"), options: options}
}

func TestSharedBumpsAgreeWithAPIDiff(t *testing.T) {
	for _, name := range []string{"gateway-api", "prometheus", "gke"} {
		t.Run(name, func(t *testing.T) {
			breaks := newChecker(t).agree(realBump(t, name, plain))
			if t.Logf("%d breaks", breaks); breaks == 0 {
				t.Error("apidiff finds no break, so nothing was compared")
			}
		})
	}
}

func TestCorpusBumpsAgreeWithAPIDiffUnderFlagsAndBackwards(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this test runs under make corpus")
	}
	for _, name := range []string{"gateway-api", "prometheus", "gke"} {
		t.Run(name, func(t *testing.T) {
			c := newChecker(t)
			for _, options := range []config.Types{plain, sharing, provider} {
				b := realBump(t, name, options)
				forwards := c.agree(b)
				b.old, b.new = b.new, b.old
				t.Logf("%d breaks, and %d backwards", forwards, c.agree(b))
			}
		})
	}
}
