package gosource

import "slices"

// Closure returns the packages of other modules that some files need, each with
// the import of those files that first leads to it.
func (m *Module) Closure(files []*File) map[*Package]string {
	closure := map[*Package]string{}
	var visit func(importPath, through string)
	visit = func(importPath, through string) {
		pkg := m.Package(importPath)
		if pkg == nil || pkg.isStandard() || closure[pkg] != "" {
			return
		}
		closure[pkg] = through
		for _, imported := range pkg.Imports {
			visit(imported, through)
		}
	}
	isOwn := map[string]bool{}
	for _, file := range files {
		isOwn[file.ImportPath] = true
	}
	for _, file := range files {
		for _, importPath := range file.Imports() {
			if !isOwn[importPath] {
				visit(importPath, importPath)
			}
		}
	}
	return closure
}

// Reaches reports whether a package is, or needs, one that is wanted.
func (m *Module) Reaches(importPath string, wanted func(importPath string) bool) bool {
	seen := map[string]bool{}
	var reaches func(string) bool
	reaches = func(importPath string) bool {
		pkg := m.Package(importPath)
		if pkg == nil || pkg.isStandard() || seen[importPath] {
			return false
		}
		seen[importPath] = true
		return wanted(importPath) || slices.ContainsFunc(pkg.Imports, reaches)
	}
	return reaches(importPath)
}
