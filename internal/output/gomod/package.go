package gomod

import (
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"github.com/crdloom/crdloom/internal/emit/printer"
)

// PackageName returns the package of the user's own Go files in a folder, which
// generated files must join, or "" if there are none.
func PackageName(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || name[0] == '.' || name[0] == '_' {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly|parser.ParseComments)
		if err == nil && isUsersAndBuilt(file) {
			return file.Name.Name
		}
	}
	return ""
}

// isUsersAndBuilt judges build constraints as go generate would on no system in
// particular, so that the answer is the same on every machine.
func isUsersAndBuilt(file *ast.File) bool {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if comment.Text == strings.TrimSpace(printer.Header) {
				return false
			}
			condition, err := constraint.Parse(comment.Text)
			if err == nil && !condition.Eval(func(tag string) bool { return tag == "generate" }) {
				return false
			}
		}
	}
	return true
}
