// Package gosource reads Go. The user's module goes in; its files, the packages
// that it imports and their types come out. Nothing is compiled or run: go/packages
// says where packages are, and go/types checks their source.
package gosource

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/memfile"
	"github.com/crdloom/crdloom/internal/parallel"
)

// Module is the user's module, with the packages that it can import.
type Module struct {
	Dir, Path string
	Workspace
	// Files are all Go files of the module, whatever their build constraints.
	Files []*File

	// nested are the folders of the modules below it.
	nested   []string
	fset     *token.FileSet
	packages map[string]*Package
	// stopAt is parser.ImportsOnly while the rest of each file is not needed.
	stopAt parser.Mode
}

// File is one Go file of the user's, or one that is generated for them.
type File struct {
	// Path is absolute. ImportPath is that of its folder.
	Path, ImportPath string
	Content          []byte
	Syntax           *ast.File
	// SyntaxError is set where Syntax is only a part of the file.
	SyntaxError error
}

// ReadModule parses the files that ./... would match under any build tags.
func ReadModule(ctx context.Context, dir, modulePath string) (m *Module, err error) {
	m = newModule(dir, modulePath)
	if m.Workspace, err = readWorkspace(ctx, dir); err == nil {
		m.Files, m.nested, err = m.readFiles(dir, modulePath)
	}
	return m, err
}

func newModule(dir, modulePath string) *Module {
	return &Module{Dir: dir, Path: modulePath, fset: token.NewFileSet(), packages: map[string]*Package{}}
}

// readFiles returns the files of the module in a folder, and the folders of the modules below it.
func (m *Module) readFiles(dir, modulePath string) (files []*File, nested []string, err error) {
	err = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == dir {
			return err
		}
		switch {
		case entry.IsDir() && IsIgnored(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() && exists(filepath.Join(name, "go.mod")):
			nested = append(nested, name)
			return fs.SkipDir
		case !entry.IsDir() && filepath.Ext(name) == ".go" && !IsIgnored(entry.Name()):
			files = append(files, &File{Path: name})
			files[len(files)-1].Content, err = os.ReadFile(name)
		}
		return err
	})
	return parallel.Map(files, func(file *File) *File { return m.parseIn(dir, modulePath, file.Path, file.Content) }), nested, err
}

// IsIgnored reports whether the go command passes over a file or folder of this name.
func IsIgnored(name string) bool {
	return name[0] == '.' || name[0] == '_' || name == "vendor" || name == "testdata"
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// IsWithin reports whether a path is a folder, or is below it.
func IsWithin(name, dir string) bool {
	relative, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(relative)
}

// Parse returns a file of the module with this content, which need not be on disk.
func (m *Module) Parse(name string, content []byte) *File {
	return m.parseIn(m.Dir, m.Path, name, content)
}

func (m *Module) parseIn(dir, modulePath, name string, content []byte) *File {
	below, _ := filepath.Rel(dir, filepath.Dir(name))
	file := &File{Path: name, ImportPath: path.Join(modulePath, filepath.ToSlash(below)), Content: content}
	m.parse(file)
	return file
}

func (m *Module) parse(file *File) {
	file.Syntax, file.SyntaxError = parser.ParseFile(m.fset, file.Path, file.Content, m.stopAt|parser.SkipObjectResolution|parser.ParseComments)
}

// ParseOutput returns the Go among the generated files of a folder, whose path is absolute.
func (m *Module) ParseOutput(dir string, files []memfile.File) (parsed []*File) {
	for _, file := range files {
		if path.Ext(file.Path) == ".go" {
			parsed = append(parsed, m.Parse(filepath.Join(dir, file.Path), file.Content))
		}
	}
	return parsed
}

// Declaration reads a function again, since a loaded package keeps no bodies. It returns nil if that fails.
func (m *Module) Declaration(function *types.Func) *ast.FuncDecl {
	at := m.fset.PositionFor(function.Pos(), false)
	content, _ := os.ReadFile(at.Filename)
	for _, declaration := range m.Parse(at.Filename, content).Syntax.Decls {
		if found, isFunction := declaration.(*ast.FuncDecl); isFunction && m.Offset(found.Name.Pos()) == at.Offset {
			return found
		}
	}
	return nil
}

// Imports lists the paths that the file imports.
func (f *File) Imports() []string {
	var paths []string
	for _, spec := range f.Syntax.Imports {
		paths = append(paths, PathOf(spec))
	}
	return paths
}

// IsNeverBuilt reports whether go mod tidy passes over the file.
func (f *File) IsNeverBuilt() bool {
	return slices.ContainsFunc(f.Syntax.Comments, func(group *ast.CommentGroup) bool {
		return group.Pos() < f.Syntax.Package && group.List[0].Text == "//go:build ignore"
	})
}

// PathOf returns the path that an import names.
func PathOf(spec *ast.ImportSpec) string {
	importPath, _ := strconv.Unquote(spec.Path.Value)
	return importPath
}

// Offset returns where in its file's content a position is.
func (m *Module) Offset(pos token.Pos) int { return m.fset.PositionFor(pos, false).Offset }

// Position returns a place for a message. It passes over //line comments.
func (m *Module) Position(pos token.Pos) diag.Position {
	at := m.fset.PositionFor(pos, false)
	return diag.Position{File: m.Shown(at.Filename), Line: at.Line, Column: at.Column}
}

// Shown returns a path in the module, or in its workspace, as it is reached from the current folder.
func (m *Module) Shown(name string) string {
	current, _ := os.Getwd()
	current, _ = filepath.EvalSymlinks(current)
	if relative, err := filepath.Rel(current, name); err == nil && (IsWithin(name, m.Dir) || m.isInWorkspace(name)) {
		return relative
	}
	return name
}
