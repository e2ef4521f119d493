package migrate

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/migrate/learn"
	"github.com/crdloom/crdloom/internal/migrate/upjet"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// handWritten is the origin whose names and types go to the names file.
type handWritten struct {
	*migration
	authors   *learn.Authors
	learned   *learn.Learned
	namesPath string
	// runtime is nil unless the output builds on Crossplane.
	runtime *crossplane.Runtime
}

func (h *handWritten) declaring(kind schema.Names) (importPaths []string) {
	for _, pkg := range h.authors.Declaring(kind) {
		importPaths = append(importPaths, pkg.ImportPath)
	}
	return importPaths
}

func (h *handWritten) match(api *schema.API) map[string]*schema.Version {
	versions := h.authors.Match(api, h.diags)
	if kinds := h.authors.Kinds(); len(versions) == 0 && len(h.packages) > 0 && h.existing < 0 {
		h.failf("no kind of the CRDs has a Go type in %s, which has %s; check --from and the inputs",
			strings.Join(h.from, " or "), cmp.Or(strings.Join(kinds[:min(len(kinds), 5)], ", "), "none"))
	}
	return versions
}

func (h *handWritten) learn(versions map[string]*schema.Version, groupFolders map[string]string) {
	if len(h.packages) == 0 && h.earlier.Naming == goapi.UpjetNaming {
		return
	}
	h.types.Naming = goapi.ShortNaming
	h.chooseRuntime(versions)
	names := h.readNames(h.diags)
	if h.diags.HasErrors() {
		return
	}
	for importPath := range h.moves {
		if versions[importPath] == nil {
			h.authors.Skip(importPath)
		}
	}
	for _, source := range h.sources {
		for _, pkg := range names.Packages {
			pkg.From = source.renamed(pkg.From)
			for importPath, given := range maps.Clone(pkg.Joined) {
				delete(pkg.Joined, importPath)
				pkg.Joined[source.renamed(importPath)] = given
			}
		}
	}
	h.learned = h.authors.Learn(versions, groupFolders, names.File, h.to != "", h.diags)
	h.renames = h.learned.Renames
	for key, pkg := range names.Packages {
		if group, version, _ := strings.Cut(key, "/"); names.Groups[goapi.ShortNaming][group] != nil {
			key = versionFolder(groupFolders, group, version)
		}
		for _, source := range pkg.Sources() {
			// The authors' module may have gone since an earlier run, while a merge brings an import of it back.
			if h.learned.Packages[source] != nil || slices.ContainsFunc(h.from, func(from string) bool { return gosource.Matches(from, source) }) {
				h.moves[source] = key
				h.renameAsJoined(source, pkg.Joined[source])
			}
		}
	}
	for _, importPath := range h.authors.Registries() {
		h.moves[importPath] = "."
	}
	h.learnReferences(versions)
	h.project.KeepNames(names)
	h.namesPath = names.Path
}

func (h *handWritten) finish() {
	if h.learned != nil && !h.movesImports {
		h.learned.WarnOfEncoders(h.module, h.diags)
	}
	for _, update := range h.Updates {
		if update.Path == h.namesPath && h.learned != nil {
			h.learned.ReportLosses(update.Path, update.Content, h.diags)
		}
	}
}

// readNames returns the names file of the target.
func (m *migration) readNames(diags *diag.List) pipeline.Names {
	options := config.Overlay(m.earlier, m.types)
	options.Dir = m.types.Dir
	return m.project.ReadNames(m.project.GoOptions(diag.Position{}, options), diags)
}

// wasMigrated reports whether an earlier run has migrated a pattern's packages. Their module may then be gone from go.mod.
func (m *migration) wasMigrated(from string) bool {
	if m.existing < 0 {
		return false
	}
	for _, pkg := range m.readNames(new(diag.List)).Packages {
		if slices.ContainsFunc(pkg.Sources(), func(source string) bool { return gosource.Matches(from, source) }) {
			return true
		}
	}
	// Nothing records where upjet's names came from.
	return m.earlier.Naming == goapi.UpjetNaming && !slices.ContainsFunc(m.module.Files, func(file *gosource.File) bool {
		return slices.ContainsFunc(file.Imports(), func(imported string) bool { return gosource.Matches(from, imported) })
	})
}

// upjetOutput is the origin whose names follow from its CRDs, and whose facts go to a file beside the config.
type upjetOutput struct {
	*migration
	*upjet.Provider
}

// upjetOrigin returns nil if no folder has upjet's output.
func (m *migration) upjetOrigin(dirs []string) origin {
	if provider := upjet.Find(dirs, m.diags); provider != nil {
		return &upjetOutput{migration: m, Provider: provider}
	}
	return nil
}

func (u *upjetOutput) declaring(kind schema.Names) (importPaths []string) {
	for _, pkg := range u.Packages {
		if pkg.Group == kind.Group && pkg.Version == kind.Version {
			importPaths = append(importPaths, cmp.Or(pkg.ImportPath, filepath.ToSlash(pkg.Dir)))
		}
	}
	return importPaths
}

func (u *upjetOutput) match(api *schema.API) map[string]*schema.Version {
	versions := map[string]*schema.Version{}
	for _, group := range api.Groups {
		for _, version := range group.Versions {
			for _, pkg := range u.Packages {
				if pkg.Group == group.Name && pkg.Version == version.Name {
					versions[cmp.Or(pkg.ImportPath, filepath.ToSlash(pkg.Dir))] = version
				}
			}
		}
	}
	if len(versions) == 0 {
		u.failf("no kind of the CRDs has a Go type in %s; check --from and the inputs", strings.Join(u.from, " or "))
	}
	return versions
}

func (u *upjetOutput) learn(map[string]*schema.Version, map[string]string) {
	u.types.Naming, u.types.Crossplane = goapi.UpjetNaming, cmp.Or(u.types.Crossplane, u.Runtime)
	if !u.movesImports {
		u.Kept = u.readNames(u.diags).Groups[goapi.UpjetNaming]
	}
	facts := u.Facts(u.api, u.earlierFacts(), u.diags)
	if u.diags.HasErrors() {
		return
	}
	if hasChanged := u.keepFacts(facts); hasChanged && u.movesImports {
		u.forgetNames()
	}
	// The provider's package that registers all the others becomes the package in the output folder itself.
	for _, pkg := range u.Packages {
		for dir, importPath := pkg.Dir, pkg.ImportPath; strings.Contains(importPath, "/"); dir, importPath = filepath.Dir(dir), path.Dir(importPath) {
			if exists(filepath.Join(dir, "zz_register.go")) {
				u.moves[importPath] = "."
			}
		}
	}
}

// forgetNames drops the provider's groups from the names file, since new facts may spell their names differently.
func (u *upjetOutput) forgetNames() {
	names := u.readNames(u.diags)
	if u.diags.HasErrors() || len(names.Groups[goapi.UpjetNaming]) == 0 {
		return
	}
	for _, pkg := range u.Packages {
		delete(names.Groups[goapi.UpjetNaming], pkg.Group)
	}
	u.project.KeepNames(names)
}

func (*upjetOutput) finish() {}
