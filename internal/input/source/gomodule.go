package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/engine"
	"github.com/crdloom/crdloom/internal/toolchain"
)

// goModule is a path in a Go module. Its snapshot is a tar of the files that
// count, and its revision is the module's version.
type goModule struct {
	path, subpath string
	// query is the version as the input gives it, which may be a branch or "latest".
	query string
	// required is the revision that the user's go.work or go.mod asks for, if the input gives none.
	required string
	// dir is set where they say that the module is a folder.
	dir string
	// sums are the user's checksums, which a download is held to.
	sums    []byte
	engines *engine.Runner
	diags   *diag.List
}

func newGoModule(ctx context.Context, input, baseDir string, engines *engine.Runner, diags *diag.List) (m goModule, err error) {
	address, subpath, _ := strings.Cut(strings.TrimPrefix(input, "go:"), "//")
	path, query, hasVersion := strings.Cut(address, "@")
	m = goModule{path: path, query: query, subpath: cleanPath(subpath), engines: engines, diags: diags}
	if module.CheckImportPath(path) != nil || hasVersion && query == "" {
		return m, errors.New("this does not name a Go module; write go:MODULE@VERSION//PATH")
	}
	goMod := findAbove(realPath(cmp.Or(baseDir, ".")), "go.mod")
	if goMod != "" {
		m.sums = readSums(filepath.Join(filepath.Dir(goMod), "go.sum"))
	}
	if hasVersion {
		return m, nil
	}
	goWork := findGoWork(baseDir)
	if goWork != "" {
		m, err = m.withWorkspaceVersion(ctx, goWork)
	}
	switch {
	case err != nil || m.required != "" || m.dir != "":
		return m, err
	case goMod != "":
		return m.withRequiredVersion(goMod)
	case goWork != "":
		return m, fmt.Errorf("no module of %s requires this module; write go:%s@VERSION", goWork, m.path)
	default:
		return m, fmt.Errorf("there is no go.mod to take the version from; write go:%s@VERSION", m.path)
	}
}

// findAbove returns the nearest file of a name in or above a folder, if any.
func findAbove(dir, name string) string {
	for ; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return filepath.Join(dir, name)
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func readGoMod(name string) (*modfile.File, error) {
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return modfile.Parse(name, content, nil)
}

// readSums returns lines that others can follow. A module without dependencies has no such file.
func readSums(name string) []byte {
	sums, _ := os.ReadFile(name)
	return append(sums, '\n')
}

// folderNamedIn resolves a folder that a go.mod or go.work names.
func folderNamedIn(file, folder string) string {
	if filepath.IsAbs(folder) {
		return folder
	}
	return filepath.Join(filepath.Dir(file), folder)
}

// withRequiredVersion reads go.mod itself, so that a locked run needs neither
// the go command nor a network.
func (m goModule) withRequiredVersion(goMod string) (goModule, error) {
	file, err := readGoMod(goMod)
	if err != nil {
		return m, err
	}
	if file.Module != nil && file.Module.Mod.Path == m.path {
		m.dir = filepath.Dir(goMod)
		return m, nil
	}
	index := slices.IndexFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == m.path })
	if index < 0 {
		for _, required := range file.Require {
			if inside, ok := strings.CutPrefix(m.path, required.Mod.Path+"/"); ok {
				return m, fmt.Errorf("%s does not require this module; for a folder of %s, write go:%[2]s//%s", goMod, required.Mod.Path, inside)
			}
		}
		return m, fmt.Errorf("%s does not require this module; run `go get %s`, or write go:%[2]s@VERSION", goMod, m.path)
	}
	m.required = file.Require[index].Mod.Version
	var replacement module.Version
	for _, replace := range file.Replace {
		// A replacement of one version goes before that of all versions.
		if replace.Old.Path == m.path && (replace.Old.Version == m.required || replace.Old.Version == "" && replacement.Path == "") {
			replacement = replace.New
		}
	}
	return m.withVersion(m.required, replacement, goMod), nil
}

// withVersion applies the replacement, if any, that a file gives for a version.
func (m goModule) withVersion(version string, replacement module.Version, file string) goModule {
	m.required = version
	if replacement.Version != "" {
		m.required = replacement.String()
	} else if replacement.Path != "" {
		m.dir = folderNamedIn(file, replacement.Path)
	}
	return m
}

func (m goModule) fetch(ctx context.Context, revision string) (snapshot, error) {
	wanted := cmp.Or(revision, m.required, m.query)
	if !strings.Contains(wanted, "@") {
		wanted = m.path + "@" + wanted
	}
	got, err := m.download(ctx, wanted)
	if err != nil {
		return snapshot{}, err
	}
	content, err := readFile(got.Zip)
	if err != nil {
		return snapshot{}, err
	}
	zipped := archive{name: m.name(), content: content, allowed: newAllowance(int64(len(content))), root: got.Path + "@" + got.Version + "/"}
	entries, err := zipped.entries(func(string) bool { return true })
	if err != nil {
		return snapshot{}, describeDamage(err)
	}
	return snapshotOf(ctx, newPackedTree(zipped, entries), m.subpath, cmp.Or(revision, m.required, got.Version), m.engines, m.diags)
}

func (m goModule) download(ctx context.Context, wanted string) (toolchain.ModuleAnswer, error) {
	got, err := toolchain.AskAboutModule(ctx, wanted, m.sums, "mod", "download")
	switch {
	case toolchain.IsTooNew(err) && got.Zip != "":
		// Such a module is refused only after its zip is fetched and verified, and nothing here is compiled.
		return got, nil
	case toolchain.IsTooNew(err):
		return got, fmt.Errorf("go mod download: %w; with no module proxy it takes that Go, so install it, or name the repository with git+https://", err)
	case errors.Is(err, exec.ErrNotFound):
		return got, errors.New("this input needs the go command; install Go")
	case err != nil:
		return got, fmt.Errorf("go mod download: %w", err)
	}
	return got, nil
}

func (m goModule) name() string { return strings.TrimSuffix("go:"+m.path+"@"+m.query, "@") }

func (m goModule) list(got snapshot, _ *diag.List) (listing, error) {
	return listSnapshot(m.name(), got, m.subpath)
}
