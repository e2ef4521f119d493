package gosource

import (
	"context"
	"errors"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// Checker checks one state of the user's module, such as the one after a rewrite.
//
// It takes all files of a package at once, so that no build constraint hides one.
// Files for different systems then clash, and only the errors that one state has
// and another lacks mean something.
type Checker struct {
	loader
	// folders and importable are by import path.
	folders    map[string][]*File
	importable map[string]*types.Package
}

// Checked is what a Checker found in a folder.
type Checked struct {
	Files  []*File
	Info   *types.Info
	Errors []types.Error
}

// IsFollowOn reports whether an error only follows from another, or adds to one.
func IsFollowOn(fault types.Error) bool {
	return strings.HasPrefix(fault.Msg, "\t") || strings.Contains(fault.Msg, "and not used")
}

// Summary returns the first line of an error's message.
func Summary(fault types.Error) string {
	line, _, _ := strings.Cut(fault.Msg, "\n")
	return line
}

// NewChecker takes files in place of those on disk. Their imports must have been listed.
func (m *Module) NewChecker(ctx context.Context, files []*File) *Checker {
	c := &Checker{loader: loader{Module: m, ctx: ctx}, folders: map[string][]*File{}, importable: map[string]*types.Package{}}
	for _, file := range files {
		c.folders[file.ImportPath] = append(c.folders[file.ImportPath], file)
	}
	return c
}

// Import returns a package as its importers see it.
func (c *Checker) Import(importPath string) (*types.Package, error) {
	if c.folders[importPath] == nil {
		return c.imported(importPath)
	}
	if c.importable[importPath] == nil {
		var files []*ast.File
		for _, file := range c.folders[importPath] {
			if !strings.HasSuffix(file.Path, "_test.go") && file.Syntax.Name.Name != "main" {
				files = append(files, file.Syntax)
			}
		}
		c.importable[importPath] = types.NewPackage(importPath, "")
		c.checkDeclarations(c.importable[importPath], files, nil, c.Import)
	}
	return c.importable[importPath], nil
}

// Check checks all files of a folder, with its tests.
func (c *Checker) Check(importPath string) Checked {
	checked := Checked{Files: c.folders[importPath], Info: &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}}
	byName, hasTests := map[string][]*ast.File{}, map[string]bool{}
	for _, file := range checked.Files {
		name := file.Syntax.Name.Name
		byName[name] = append(byName[name], file.Syntax)
		hasTests[name] = hasTests[name] || strings.HasSuffix(file.Path, "_test.go")
	}
	// An external test, which sorts after its package, also sees what that package's own tests export.
	withTests := map[string]*types.Package{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		tested := withTests[name]
		settings := &types.Config{
			FakeImportC: true,
			Importer: importer(func(path string) (*types.Package, error) {
				if path == importPath && tested != nil {
					return tested, nil
				}
				return c.Import(path)
			}),
			Error: func(err error) {
				if fault, isFault := errors.AsType[types.Error](err); isFault {
					checked.Errors = append(checked.Errors, fault)
				}
			},
		}
		pkg, _ := settings.Check(importPath, c.fset, byName[name], checked.Info)
		if hasTests[name] {
			withTests[name+"_test"] = pkg
		}
	}
	return checked
}
