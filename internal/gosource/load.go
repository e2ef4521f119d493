package gosource

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/parallel"
)

// Load checks the declarations of a package and of all that it imports, and keeps the
// Syntax and Info of those that are not common. What a missing or broken package
// should declare gets an invalid type.
//
// go/packages could check types too, but each of its calls makes types that differ
// from those of all other calls, and checks every package that it lists. A migration
// lists several times, compares types across those lists, and needs few of them.
func (m *Module) Load(ctx context.Context, pkg *Package) {
	loader{Module: m, ctx: ctx, keepsSyntax: true}.load(pkg)
}

type loader struct {
	*Module
	ctx         context.Context
	keepsSyntax bool
}

var errMissing = errors.New("the package is missing")

// importer is a types.Importer.
type importer func(importPath string) (*types.Package, error)

func (i importer) Import(importPath string) (*types.Package, error) { return i(importPath) }

func (l loader) imported(importPath string) (*types.Package, error) {
	pkg := l.Package(importPath)
	switch {
	case importPath == "unsafe":
		return types.Unsafe, nil
	case pkg == nil || l.ctx.Err() != nil:
		return nil, errMissing
	default:
		l.load(pkg)
		return pkg.Types, nil
	}
}

func (l loader) load(pkg *Package) {
	if pkg.Types != nil {
		return
	}
	pkg.Types = types.NewPackage(pkg.ImportPath, pkg.Name)
	mode, info := parser.SkipObjectResolution, (*types.Info)(nil)
	if l.keepsSyntax && !pkg.IsCommon() {
		mode |= parser.ParseComments
		info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	}
	files := parallel.Map(pkg.GoFiles, func(name string) *ast.File {
		file, _ := parser.ParseFile(l.fset, filepath.Join(pkg.Dir, name), nil, mode)
		return withoutBodies(file)
	})
	files = slices.DeleteFunc(files, func(file *ast.File) bool { return file == nil })
	l.checkDeclarations(pkg.Types, files, info, func(importPath string) (*types.Package, error) {
		// The standard library imports its vendored packages under other paths.
		if pkg.listed != nil && pkg.listed.Imports[importPath] != nil {
			importPath = pkg.listed.Imports[importPath].PkgPath
		}
		return l.imported(importPath)
	})
	if info != nil {
		pkg.Syntax, pkg.Info = files, info
	}
}

// checkDeclarations fills in pkg from files. It passes over function bodies and errors.
func (m *Module) checkDeclarations(pkg *types.Package, files []*ast.File, info *types.Info, imports importer) {
	settings := &types.Config{IgnoreFuncBodies: true, FakeImportC: true, Importer: imports, Error: func(error) {}}
	_ = types.NewChecker(settings, m.fset, pkg, info).Files(files)
}

// withoutBodies frees most of a file's memory.
func withoutBodies(file *ast.File) *ast.File {
	if file != nil {
		for _, declaration := range file.Decls {
			if function, isFunction := declaration.(*ast.FuncDecl); isFunction && function.Body != nil {
				function.Body.List = nil
			}
		}
	}
	return file
}
