package verify

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/toolchain"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

// outputFolder is where the scratch module has the target's files.
const outputFolder = "api"

func scratchImportPath(pkg *goapi.Package) string {
	return path.Join(toolchain.ModulePath, outputFolder, pkg.Dir)
}

// fillScratch copies files into the scratch module, and gives it all that they
// import. The user's own module may lack that, or not build at all.
func fillScratch(ctx context.Context, scratch *toolchain.Module, target Target, files []emit.File, standIns standIns) error {
	// moved returns where the scratch module has one of the user's packages, or "" for any other.
	moved := func(importPath string) string {
		if standIns[importPath] != nil {
			return path.Join(toolchain.ModulePath, standInFolder, importPath)
		}
		if below, isOurs := strings.CutPrefix(importPath+"/", target.ImportPath+"/"); isOurs {
			return path.Join(toolchain.ModulePath, outputFolder, below)
		}
		return ""
	}
	for _, file := range files {
		if err := scratch.Write(outputFolder, withMovedImports(file, moved)); err != nil {
			return err
		}
	}
	if err := scratch.Write(standInFolder, standIns.files()...); err != nil || len(target.Modules) == 0 {
		return err
	}
	// The imports are those of fresh output, so that a user's edit cannot make the go command download a module.
	needed := map[string]bool{}
	for _, file := range append([]emit.File{{Path: "main.go", Content: templates.VerifyObjects}}, target.Files...) {
		for importPath := range importsOf(file) {
			if moved(importPath) == "" {
				needed[importPath] = true
			}
		}
	}
	return scratch.Require(ctx, target.Modules, slices.Sorted(maps.Keys(needed)))
}

// importsOf yields the imports of a Go file, last first. A syntax error is left
// for controller-tools to report.
func importsOf(file emit.File) func(yield func(string, *ast.ImportSpec) bool) {
	return func(yield func(string, *ast.ImportSpec) bool) {
		if path.Ext(file.Path) != ".go" {
			return
		}
		syntax, err := parser.ParseFile(token.NewFileSet(), file.Path, file.Content, parser.ImportsOnly)
		if err != nil {
			return
		}
		for _, spec := range slices.Backward(syntax.Imports) {
			importPath, _ := strconv.Unquote(spec.Path.Value)
			if !yield(importPath, spec) {
				return
			}
		}
	}
}

// withMovedImports changes only import paths, so that every line keeps its number.
func withMovedImports(file emit.File, moved func(importPath string) string) emit.File {
	for importPath, spec := range importsOf(file) {
		if to := moved(importPath); to != "" {
			// In a new FileSet, the first byte has position 1.
			file.Content = slices.Concat(file.Content[:spec.Path.Pos()-1], []byte(strconv.Quote(to)), file.Content[spec.Path.End()-1:])
		}
	}
	return file
}
