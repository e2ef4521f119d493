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
	"github.com/crdloom/crdloom/internal/toolchain"
)

// goModule is a path in a Go module. Its snapshot is a tar of the files that
// count, and its revision is the module's version.
type goModule struct {
	path, subpath string
	// query is the version as the input gives it, which may be a branch or "latest".
	query string
	// required is the revision that the user's go.mod asks for, if the input gives none.
	required string
	// dir is set where go.mod says that the module is a folder.
	dir string
	// goMod is the path of the user's go.mod, if there is one.
	goMod string
	diags *diag.List
}

func newGoModule(input, baseDir string, diags *diag.List) (goModule, error) {
	address, subpath, _ := strings.Cut(strings.TrimPrefix(input, "go:"), "//")
	path, query, hasVersion := strings.Cut(address, "@")
	m := goModule{path: path, query: query, subpath: cleanPath(subpath), goMod: findGoMod(baseDir), diags: diags}
	if module.CheckImportPath(path) != nil || hasVersion && query == "" {
		return m, errors.New("this does not name a Go module; write go:MODULE@VERSION//PATH")
	}
	if hasVersion {
		return m, nil
	}
	return m.withRequiredVersion()
}

func findGoMod(dir string) string {
	for dir = realPath(cmp.Or(dir, ".")); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, "go.mod")
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// withRequiredVersion reads go.mod itself, so that a locked run needs neither
// the go command nor a network.
func (m goModule) withRequiredVersion() (goModule, error) {
	if m.goMod == "" {
		return m, fmt.Errorf("there is no go.mod to take the version from; write go:%s@VERSION", m.path)
	}
	content, err := os.ReadFile(m.goMod)
	if err != nil {
		return m, err
	}
	file, err := modfile.Parse(m.goMod, content, nil)
	if err != nil {
		return m, err
	}
	if file.Module != nil && file.Module.Mod.Path == m.path {
		m.dir = filepath.Dir(m.goMod)
		return m, nil
	}
	index := slices.IndexFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == m.path })
	if index < 0 {
		for _, required := range file.Require {
			if inside, ok := strings.CutPrefix(m.path, required.Mod.Path+"/"); ok {
				return m, fmt.Errorf("%s does not require this module; for a folder of %s, write go:%[2]s//%s", m.goMod, required.Mod.Path, inside)
			}
		}
		return m, fmt.Errorf("%s does not require this module; run `go get %s`, or write go:%[2]s@VERSION", m.goMod, m.path)
	}
	m.required = file.Require[index].Mod.Version
	var replacement module.Version
	for _, replace := range file.Replace {
		// A replacement of one version goes before that of all versions.
		if replace.Old.Path == m.path && (replace.Old.Version == m.required || replace.Old.Version == "" && replacement.Path == "") {
			replacement = replace.New
		}
	}
	switch {
	case replacement.Version != "":
		m.required = replacement.String()
	case filepath.IsAbs(replacement.Path):
		m.dir = replacement.Path
	case replacement.Path != "":
		m.dir = filepath.Join(filepath.Dir(m.goMod), replacement.Path)
	}
	return m, nil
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
	return snapshotOf(ctx, newPackedTree(zipped, entries), m.subpath, cmp.Or(revision, m.required, got.Version), m.diags)
}

// download fetches a release, and holds it to the checksums of the user's go.sum.
func (m goModule) download(ctx context.Context, wanted string) (got toolchain.ModuleAnswer, err error) {
	if _, err := exec.LookPath("go"); err != nil {
		return got, errors.New("this input needs the go command; install Go")
	}
	var sums []byte
	if m.goMod != "" {
		// A module without dependencies has no go.sum.
		sums, _ = os.ReadFile(filepath.Join(filepath.Dir(m.goMod), "go.sum"))
	}
	got, err = toolchain.AskAboutModule(ctx, wanted, sums, "mod", "download")
	// A module that asks for a newer Go is refused only after its zip is fetched and verified, and nothing here is compiled.
	if err != nil && (got.Zip == "" || !strings.Contains(got.Error, "requires go >=")) {
		return got, fmt.Errorf("go mod download: %w", err)
	}
	return got, nil
}

func (m goModule) name() string { return strings.TrimSuffix("go:"+m.path+"@"+m.query, "@") }

func (m goModule) list(got snapshot, _ *diag.List) (listing, error) {
	return listSnapshot(m.name(), got, m.subpath)
}
