package source

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/memfile"
	"github.com/crdloom/crdloom/internal/toolchain"
)

// copiedGoVersion is the newest go line in a copy of a workspace. Later ones select
// the same versions, but an older go command would refuse them.
const copiedGoVersion = "1.21"

var errWorkspace = errors.New("cannot tell the version in the workspace")

// findGoWork returns the go.work that the go command uses in a folder, if any.
func findGoWork(dir string) string {
	switch named := os.Getenv("GOWORK"); named {
	case "off":
		return ""
	case "", "auto":
		// The go command does not resolve links on the way up.
		absolute, _ := filepath.Abs(dir)
		return findAbove(absolute, "go.work")
	default:
		// Replacements are copied with absolute paths.
		named, _ = filepath.Abs(named)
		return named
	}
}

// workspaceCopy has what decides a workspace's versions. The go command is asked about
// a copy, since it would write to the user's go.work.sum.
type workspaceCopy struct {
	files []memfile.File
	// members has the real folder of each module that go.work uses.
	members map[string]string
	sums    []byte
}

func copyWorkspace(goWork string) (workspaceCopy, error) {
	w := workspaceCopy{members: map[string]string{}, sums: readSums(goWork + ".sum")}
	content, err := os.ReadFile(goWork)
	if err != nil {
		return w, err
	}
	work, err := modfile.ParseWork(goWork, content, nil)
	if err != nil {
		return w, err
	}
	copied := fmt.Appendf(nil, "go %s\n%s", copiedGoVersion, replaceLines(work.Replace, goWork))
	for i, use := range work.Use {
		dir := folderNamedIn(goWork, use.Path)
		member, err := readGoMod(filepath.Join(dir, "go.mod"))
		if err != nil {
			return w, err
		} else if member.Module == nil {
			return w, fmt.Errorf("%s has no module line", member.Syntax.Name)
		}
		w.members[member.Module.Mod.Path] = dir
		w.sums = append(w.sums, readSums(filepath.Join(dir, "go.sum"))...)
		w.files = append(w.files, memfile.File{Path: fmt.Sprintf("%d/go.mod", i), Content: copyGoMod(member)})
		copied = fmt.Appendf(copied, "use ./%d\n", i)
	}
	w.files = append(w.files, memfile.File{Path: "go.work", Content: copied}, memfile.File{Path: "go.work.sum", Content: w.sums})
	return w, nil
}

// copyGoMod leaves out the lines that do not affect versions, which an older go command may not know.
func copyGoMod(file *modfile.File) []byte {
	copied := fmt.Appendf(nil, "module %q\n%s", file.Module.Mod.Path, replaceLines(file.Replace, file.Syntax.Name))
	if file.Go != nil && version.Compare("go"+file.Go.Version, "go"+copiedGoVersion) < 0 {
		copied = fmt.Appendf(copied, "go %s\n", file.Go.Version)
	} else if file.Go != nil {
		copied = fmt.Appendf(copied, "go %s\n", copiedGoVersion)
	}
	for _, require := range file.Require {
		copied = fmt.Appendf(copied, "require %q %s\n", require.Mod.Path, require.Mod.Version)
	}
	for _, exclude := range file.Exclude {
		copied = fmt.Appendf(copied, "exclude %q %s\n", exclude.Mod.Path, exclude.Mod.Version)
	}
	return copied
}

func replaceLines(replaces []*modfile.Replace, file string) (lines []byte) {
	for _, replace := range replaces {
		target := replace.New
		if target.Version == "" {
			target.Path = folderNamedIn(file, target.Path)
		}
		lines = fmt.Appendf(lines, "replace %q %s => %q %s\n", replace.Old.Path, replace.Old.Version, target.Path, target.Version)
	}
	return lines
}

// withWorkspaceVersion leaves m as it is if the workspace does not have the module.
func (m goModule) withWorkspaceVersion(ctx context.Context, goWork string) (goModule, error) {
	w, err := copyWorkspace(goWork)
	if m.dir = w.members[m.path]; m.dir != "" {
		return m, nil
	}
	var selected toolchain.Selection
	if err == nil {
		selected, err = toolchain.AskWorkspace(ctx, goWork, w.files, m.path)
	}
	if err != nil {
		return m, fmt.Errorf("%w of %s: %w; check `go list -m %s`, or write go:%[4]s@VERSION", errWorkspace, goWork, err, m.path)
	}
	if selected.IsPartial {
		m.diags.Warnf(diag.Position{File: goWork}, "taking %s@%s, but modules that need a newer Go may require a later version; install that Go, or write go:%[1]s@VERSION", m.path, selected.Version)
	}
	m.sums = append(m.sums, w.sums...)
	return m.withVersion(selected.Version, selected.Replace, goWork), nil
}
