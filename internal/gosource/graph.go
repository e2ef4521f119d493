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

// AddImporters adds to isAffected the folders of the files that import, directly or
// not, a package that is in it or in isChanged. Both are by import path.
func AddImporters(isAffected map[string]bool, files []*File, isChanged map[string]bool) {
	for count := -1; count < len(isAffected); {
		count = len(isAffected)
		for _, file := range files {
			if slices.ContainsFunc(file.Imports(), func(path string) bool { return isAffected[path] || isChanged[path] }) {
				isAffected[file.ImportPath] = true
			}
		}
	}
}

// firstMissing returns a listed package that is needed for these, and that the go command did not find, or nil.
func (m *Module) firstMissing(importPaths []string, isSeen map[string]bool) *Package {
	for _, importPath := range importPaths {
		pkg := m.packages[importPath]
		if pkg == nil || isSeen[importPath] {
			continue
		}
		isSeen[importPath] = true
		if pkg.Dir == "" {
			return pkg
		} else if missing := m.firstMissing(pkg.Imports, isSeen); missing != nil {
			return missing
		}
	}
	return nil
}
