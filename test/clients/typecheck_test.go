package clients

import (
	"bytes"
	"go/ast"
	"go/format"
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
	"strconv"
	"strings"
	"testing"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/test/testenv"
)

// checked is a run's output, type-checked in process: a tenth of the cost of compiling it.
type checked struct {
	t         *testing.T
	positions *token.FileSet
	syntax    map[string][]*ast.File
	packages  map[string]*types.Package
	libraries types.Importer
}

var (
	leftover = regexp.MustCompile(`crdloom\.invalid|[GVKPgvkp]q\d{5}`)
	// ignoredByGo matches file names that mean something to the go command.
	ignoredByGo = regexp.MustCompile(`_(test|windows|linux|js|arm)\.go$`)
)

func typeCheck(t *testing.T, files []crdloom.File) *checked {
	t.Helper()
	c := &checked{t: t, positions: token.NewFileSet(), syntax: map[string][]*ast.File{}, packages: map[string]*types.Package{}}
	libraries, paths := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		if !testenv.IsCompiled(file.Path, string(file.Content)) {
			continue
		}
		if strings.HasPrefix(file.Path, "client/") {
			checkText(t, file)
		}
		if paths[strings.ToLower(file.Path)] {
			t.Errorf("two files are called %s", file.Path)
		}
		paths[strings.ToLower(file.Path)] = true
		syntax, err := parser.ParseFile(c.positions, file.Path, file.Content, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		folder := path.Join(importPath, path.Dir(file.Path))
		c.syntax[folder] = append(c.syntax[folder], syntax)
		for _, spec := range syntax.Imports {
			if library, _ := strconv.Unquote(spec.Path.Value); !strings.HasPrefix(library, importPath) {
				libraries[library] = true
			}
		}
	}
	c.libraries = exportData(t, c.positions, slices.Sorted(maps.Keys(libraries)))
	for folder := range c.syntax {
		if _, err := c.Import(folder); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func checkText(t *testing.T, file crdloom.File) {
	t.Helper()
	if formatted, err := format.Source(file.Content); err != nil || !bytes.Equal(formatted, file.Content) {
		t.Errorf("%s is not gofmt-clean (syntax error: %v)", file.Path, err)
	}
	if !bytes.HasPrefix(file.Content, []byte(printer.Header)) || bytes.Count(file.Content, []byte("Code generated")) != 1 {
		t.Errorf("%s does not have our header alone", file.Path)
	}
	if found := leftover.FindString(file.Path + string(file.Content)); found != "" || ignoredByGo.MatchString(file.Path) {
		t.Errorf("%s has a bad name, or %q in it", file.Path, found)
	}
}

func exportData(t *testing.T, positions *token.FileSet, libraries []string) types.Importer {
	t.Helper()
	listing := testenv.MustRun(t, testenv.Repo("test"), nil, "go", append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, libraries...)...)
	exports := map[string]string{}
	for line := range strings.Lines(listing.Stdout) {
		library, export, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[library] = export
	}
	return importer.ForCompiler(positions, "gc", func(library string) (io.ReadCloser, error) { return os.Open(exports[library]) })
}

func (c *checked) Import(folder string) (*types.Package, error) {
	if c.syntax[folder] == nil {
		return c.libraries.Import(folder)
	}
	if c.packages[folder] == nil {
		pkg, err := (&types.Config{Importer: c}).Check(folder, c.positions, c.syntax[folder], nil)
		if err != nil {
			return nil, err
		}
		c.packages[folder] = pkg
	}
	return c.packages[folder], nil
}

// has fails unless each expression is valid in a package below client/.
func (c *checked) has(folder string, expressions ...string) {
	c.t.Helper()
	pkg := c.packages[path.Join(importPath, "client", folder)]
	if pkg == nil {
		c.t.Fatalf("there is no package client/%s", folder)
	}
	for _, expression := range expressions {
		if _, err := types.Eval(c.positions, pkg, token.NoPos, expression); err != nil {
			c.t.Errorf("client/%s: %s: %v", folder, expression, err)
		}
	}
}
