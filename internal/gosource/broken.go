package gosource

import (
	"bytes"
	"context"
	"fmt"
	"go/scanner"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/memfile"
	"github.com/crdloom/crdloom/internal/parallel"
)

// Broken returns, in order, the type errors that the user's files have with newer in the output folder,
// and not with older. A package that neither has stays as it is on disk. With an error, lines may be missing.
func (c *Callers) Broken(ctx context.Context, older, newer []memfile.File) ([]diag.Diagnostic, error) {
	m := c.module
	before, after := byFolder(m.ParseOutput(c.dir, older)), byFolder(m.ParseOutput(c.dir, newer))
	kept := slices.DeleteFunc(slices.Clone(c.generated), func(file *File) bool { return before[file.ImportPath] != nil || after[file.ImportPath] != nil })
	isAffected := changedFolders(before, after)
	AddImporters(isAffected, slices.Concat(filesIn(after), kept, c.own), nil)
	checked := byFolder(slices.DeleteFunc(slices.Clone(c.own), func(file *File) bool { return !isAffected[file.ImportPath] }))
	if len(checked) == 0 {
		return nil, nil
	} else if c.goErr != nil {
		return nil, c.goErr
	}
	folders := slices.Sorted(maps.Keys(checked))
	// Of two declarations that clash the later is at fault, so the user's files come last.
	oldFiles, newFiles := c.needed(folders, slices.Concat(filesIn(before), kept, c.own)), c.needed(folders, slices.Concat(filesIn(after), kept, c.own))
	all := slices.Concat(oldFiles, newFiles)
	err := c.listImports(ctx, all)
	m.parseInFull(all)
	oldState, newState := m.NewChecker(ctx, oldFiles), m.NewChecker(ctx, newFiles)
	var broken diag.List
	for _, importPath := range folders {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		broken.Add(c.newErrors(oldState, newState, checked[importPath])...)
	}
	return broken.Sorted(), err
}

// newErrors checks the user's files of one folder.
func (c *Callers) newErrors(before, after *Checker, own []*File) (found []diag.Diagnostic) {
	faults := after.Check(own[0].ImportPath).Errors
	if len(faults) == 0 {
		return nil
	}
	isKnown := map[token.Pos]bool{}
	for _, fault := range before.Check(own[0].ImportPath).Errors {
		isKnown[fault.Pos] = true
	}
	for _, fault := range faults {
		isOwn := slices.ContainsFunc(own, func(file *File) bool { return file.Syntax.FileStart <= fault.Pos && fault.Pos <= file.Syntax.FileEnd })
		// A type is invalid where its own declaration has an error.
		if isOwn && !isKnown[fault.Pos] && !IsFollowOn(fault) && !strings.Contains(fault.Msg, "invalid type") {
			found, isKnown[fault.Pos] = append(found, diag.Diagnostic{Position: c.module.Position(fault.Pos), Message: Summary(fault)}), true
		}
	}
	return found
}

// needed returns those of files that it takes to check some folders.
func (c *Callers) needed(folders []string, files []*File) (needed []*File) {
	unvisited := byFolder(files)
	for queue := slices.Clone(folders); len(queue) > 0; queue = queue[1:] {
		for _, file := range unvisited[queue[0]] {
			needed = append(needed, file)
			for _, imported := range file.Imports() {
				// The generated root imports every package, but only for the body of AddToScheme.
				if file.ImportPath != c.root || !IsBelow(imported, c.root) || slices.Contains(c.own, file) {
					queue = append(queue, imported)
				}
			}
		}
		delete(unvisited, queue[0])
	}
	return needed
}

// listImports makes known the packages of other modules that files import, and fails if one is missing.
func (c *Callers) listImports(ctx context.Context, files []*File) error {
	m := c.module
	// The output folder's packages come from files alone, so that one which the bump removes is not found on disk.
	imports := slices.DeleteFunc(m.unknownImports(files), func(importPath string) bool { return IsBelow(importPath, c.root) })
	if _, err := m.list(ctx, imports...); err != nil {
		return err
	}
	for _, neighbour := range c.neighbours {
		if lacking := slices.DeleteFunc(slices.Clone(imports), func(importPath string) bool { return m.Package(importPath) != nil }); len(lacking) > 0 {
			// A module that cannot be listed matters only if a package stays missing.
			_, _ = m.listIn(ctx, neighbour.Dir, neighbour.env(), lacking)
		}
	}
	if missing := m.firstMissing(imports, map[string]bool{}); missing != nil {
		return fmt.Errorf("the go command cannot find the package %s; run go mod download, or go get it", missing.ImportPath)
	}
	return nil
}

// parseInFull parses each of files once, though it may be among them twice.
func (m *Module) parseInFull(files []*File) {
	distinct := map[*File]bool{}
	for _, file := range files {
		distinct[file] = true
	}
	m.stopAt = 0
	parallel.Each(slices.Collect(maps.Keys(distinct)), m.parse)
}

func byFolder(files []*File) map[string][]*File {
	folders := map[string][]*File{}
	for _, file := range files {
		folders[file.ImportPath] = append(folders[file.ImportPath], file)
	}
	return folders
}

func filesIn(folders map[string][]*File) (files []*File) {
	for _, importPath := range slices.Sorted(maps.Keys(folders)) {
		files = append(files, folders[importPath]...)
	}
	return files
}

// changedFolders returns the import paths of the packages that differ in more than comments.
func changedFolders(before, after map[string][]*File) map[string]bool {
	isChanged := map[string]bool{}
	for _, folders := range []map[string][]*File{before, after} {
		for importPath := range folders {
			if !isChanged[importPath] && !slices.EqualFunc(before[importPath], after[importPath], hasSameCode) {
				isChanged[importPath] = true
			}
		}
	}
	return isChanged
}

func hasSameCode(a, b *File) bool {
	if bytes.Equal(a.Content, b.Content) {
		return true
	}
	var first, second scanner.Scanner
	positions := token.NewFileSet()
	first.Init(positions.AddFile("", -1, len(a.Content)), a.Content, nil, 0)
	second.Init(positions.AddFile("", -1, len(b.Content)), b.Content, nil, 0)
	for {
		_, next, text := first.Scan()
		if _, otherNext, otherText := second.Scan(); next != otherNext || text != otherText {
			return false
		} else if next == token.EOF {
			return true
		}
	}
}
