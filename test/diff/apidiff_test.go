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
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/internal/compare/diff"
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

// generate runs gen types on one side of a bump. It goes by the names file, and updates that.
func (c *checker) generate(b bump, s side, namesFile string) *output {
	options := b.options
	options.Dir, options.Module, options.Names = c.t.TempDir(), "example.com/api", namesFile
	result, err := crdloom.Types(c.t.Context(), b.reading(c.t, s), options)
	if err == nil {
		_, err = result.Write(c.t.Context())
	}
	if err != nil {
		c.t.Fatal(err)
	}
	o := &output{checker: c, files: map[string][]*ast.File{}, packages: map[string]*types.Package{}}
	for _, file := range result.Outputs[0].Files {
		if !testenv.IsCompiled(file.Path, string(file.Content)) {
			continue
		}
		parsed, err := parser.ParseFile(c.positions, file.Path, file.Content, parser.SkipObjectResolution)
		if err != nil {
			c.t.Fatal(err)
		}
		o.files[path.Dir(file.Path)] = append(o.files[path.Dir(file.Path)], parsed)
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
	ourQualifier    = regexp.MustCompile(`example\.com/api/[^/ ]+/\w+\.`)
)

// isMove recognises a short name that went to the package of another version and left an
// alias. That breaks no caller, but apidiff sees one package at a time. Hooks are
// typed by kinds, which never move.
func isMove(identifier, message string) bool {
	from, to, _ := strings.Cut(strings.TrimPrefix(message, "changed from "), " to ")
	return from != to && ourQualifier.ReplaceAllString(from, "") == ourQualifier.ReplaceAllString(to, "") && !hooksType.MatchString(identifier)
}

// declaringFolder returns where apidiff reports a field. We repeat it for each version that has an alias of its struct.
func (o *output) declaringFolder(dir, identifier string) string {
	owner, _, isMember := strings.Cut(identifier, ".")
	if !isMember {
		return dir
	}
	pkg, _ := o.Import("example.com/api/" + dir)
	if object := pkg.Scope().Lookup(owner); object != nil {
		if named, isNamed := types.Unalias(object.Type()).(*types.Named); isNamed {
			return strings.TrimPrefix(named.Obj().Pkg().Path(), "example.com/api/")
		}
	}
	return dir
}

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
			identifier, message, _ := strings.Cut(change.Message, ": ")
			if !change.Compatible && !strings.Contains(message, "comparable") && !isMove(identifier, message) {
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

func identifiers(older *output, report diff.Report) []string {
	found := map[string]bool{}
	for _, change := range report.Go {
		found[older.declaringFolder(change.Package, change.Identifier)+" "+change.Identifier] = true
	}
	return slices.Sorted(maps.Keys(found))
}

// agree returns how many breaks both find.
func (c *checker) agree(b bump) int {
	c.t.Helper()
	namesFile := filepath.Join(c.t.TempDir(), "names.yaml")
	older := c.generate(b, b.old, namesFile)
	if b.predatesNames {
		namesFile += ".new"
	}
	newer, got := c.generate(b, b.new, namesFile), identifiers(older, b.report(c.t))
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
	plain     = crdloom.TypesOptions{Conversion: new(true)}
	pathNames = crdloom.TypesOptions{Naming: "path", Conversion: new(true)}
	sharing   = crdloom.TypesOptions{Naming: "path", ShareTypes: true, ReuseK8s: true, Validation: true}
	provider  = crdloom.TypesOptions{Naming: "upjet", Crossplane: "v2", Conversion: new(true)}
)

func realBump(t *testing.T, name string, options crdloom.TypesOptions) bump {
	dir := testenv.Shared(t, "corpus", "bumps", name)
	return bump{old: onDisk(dir + "/old"), new: onDisk(dir + "/new"), options: options}
}

func TestSharedBumpsAgreeWithAPIDiff(t *testing.T) {
	for _, name := range []string{"gateway-api", "prometheus", "gke"} {
		t.Run(name, func(t *testing.T) {
			for _, options := range []crdloom.TypesOptions{plain, pathNames} {
				breaks := newChecker(t).agree(realBump(t, name, options))
				if t.Logf("%d breaks", breaks); breaks == 0 {
					t.Error("apidiff finds no break, so nothing was compared")
				}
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
			for _, options := range []crdloom.TypesOptions{plain, pathNames, sharing, provider} {
				b := realBump(t, name, options)
				forwards := c.agree(b)
				b.old, b.new = b.new, b.old
				t.Logf("%d breaks, and %d backwards", forwards, c.agree(b))
			}
		})
	}
}
