package migrate

import (
	"cmp"
	"context"
	"fmt"
	"go/build"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/migrate/setup"
	"github.com/crdloom/crdloom/internal/output"
)

// latest is the value of --to that moves every source.
const latest = "latest"

// authorsModule is a source as this run reads it, and will record it.
type authorsModule struct {
	config.Source
	// earlier is its record in the config, or zero.
	earlier config.Source
	info    *gosource.ModuleInfo
	// isFetched says that it is read at a version of the run's choosing, whatever go.mod requires.
	isFetched bool
	// offered are the files that define kinds. After a search of the module, they may hold rival sets.
	offered    []*setup.CRDFile
	isSearched bool
}

// outputsOf returns the folders that a run works on: that of -o, or else those of the sources that it names.
func outputsOf(configPath string, given config.Migrate, diags *diag.List) (dirs []string) {
	if given.Types.Dir != "" || given.To == "" && len(given.From) > 0 {
		return []string{given.Types.Dir}
	}
	if !exists(configPath) {
		diags.Errorf(diag.Position{}, "there is no %s, so nothing has been migrated here; %s", configPath, fromAdvice)
		return nil
	}
	file := config.Load(configPath, diags)
	for _, record := range namedRecords(file.Sources, given.From) {
		if dir := file.Path(record.Output); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	switch {
	case diags.HasErrors():
	case len(dirs) == 0:
		diags.Errorf(file.Pos, "the config records no such source; give the --from and the -o of the first migration")
	case len(dirs) > 1 && given.To != latest:
		diags.Errorf(file.Pos, "the config has sources for %s; choose one with -o", strings.Join(dirs, " and "))
	}
	return dirs
}

const fromAdvice = "name the authors' packages with --from, as in --from example.com/operator/api/..."

// namedRecords returns the records that some patterns are in, or all if there is no pattern.
func namedRecords(records []config.Source, from []string) []config.Source {
	return slices.DeleteFunc(slices.Clone(records), func(record config.Source) bool {
		return len(from) > 0 && !slices.ContainsFunc(from, func(pattern string) bool {
			nearest := recordOf(records, pattern)
			return nearest != nil && nearest.Module == record.Module || gosource.Matches(pattern, record.Module)
		})
	})
}

// recordOf returns the record of the module that a package or a pattern is in, or nil.
func recordOf(records []config.Source, importPath string) (found *config.Source) {
	for i, record := range records {
		if gosource.IsBelow(importPath, record.Module) && (found == nil || len(record.Module) > len(found.Module)) {
			found = &records[i]
		}
	}
	return found
}

// fetchSources gets the releases for --to, and for --include the recorded ones, which go.mod may no longer require.
func (m *migration) fetchSources(ctx context.Context) {
	if m.to == "" && m.movesImports && len(m.options.Include) == 0 {
		return
	}
	records := namedRecords(m.records, m.from)
	if m.to != "" {
		records = m.recordsToMove(ctx, records)
	}
	for _, record := range records {
		source := &authorsModule{Source: record, earlier: record, isFetched: true}
		if err := m.fetch(ctx, source); err != nil {
			m.diags.Errorf(record.Pos, "fetching %s: %v", record.Module, err)
			continue
		}
		m.sources = append(m.sources, source)
	}
	if m.movesImports {
		return
	}
	m.from = nil
	for _, source := range m.sources {
		m.from = append(m.from, source.Packages...)
	}
	if len(m.from) == 0 && !m.diags.HasErrors() {
		m.failf("the config records no source for %s; %s", m.types.Dir, fromAdvice)
	}
}

// recordsToMove returns the sources that --to is meant for.
func (m *migration) recordsToMove(ctx context.Context, records []config.Source) []config.Source {
	if m.existing < 0 {
		m.failf("--to follows an earlier migration, and the config has no target for %s; run gen migrate without --to first", m.types.Dir)
		return nil
	}
	for _, pattern := range m.from {
		if record := recordOf(records, pattern); record != nil {
			// A pattern that overlaps the record, or the module's path, only chooses the source.
			overlaps := func(known string) bool { return gosource.Matches(known, pattern) || gosource.Matches(pattern, known) }
			if pattern != record.Module && !slices.ContainsFunc(record.Packages, overlaps) {
				record.Packages = withAll(record.Packages, pattern)
			}
		} else if !slices.ContainsFunc(records, func(record config.Source) bool { return gosource.Matches(pattern, record.Module) }) {
			records = append(records, m.newRecord(ctx, pattern))
		}
	}
	if withCRDs := slices.DeleteFunc(slices.Clone(records), func(record config.Source) bool { return record.Copies == "" }); m.to != latest && len(withCRDs) > 0 {
		records = withCRDs
	}
	if len(records) > 1 && (m.to != latest || len(m.options.Inputs) > 0) {
		m.failf("%s has several sources; choose one, as in --from %s, or move all with --to latest", m.types.Dir, records[0].Packages[0])
	}
	if m.diags.HasErrors() {
		return nil
	}
	return records
}

// newRecord is for packages that were migrated with no record. Their module has the longest path that can be fetched.
func (m *migration) newRecord(ctx context.Context, pattern string) config.Source {
	record := config.Source{Packages: []string{pattern}}
	if !m.wasMigrated(pattern) {
		m.failf("--from %s: %s was not migrated from these packages; give the import path pattern of the first migration", pattern, m.types.Dir)
		return record
	}
	var shortest error
	for candidate := strings.TrimSuffix(pattern, "/..."); strings.Contains(candidate, "/"); candidate = path.Dir(candidate) {
		var release *gosource.ModuleInfo
		if release, shortest = gosource.Fetch(ctx, candidate, m.to); shortest == nil && (release.Path == candidate || path.Dir(release.Path) == candidate) {
			record.Module = candidate
			return record
		}
	}
	m.failf("--from %s: no module of these packages has the version %s: %v", pattern, m.to, shortest)
	return record
}

func isFolder(replacement string) bool {
	return build.IsLocalImport(replacement) || filepath.IsAbs(replacement)
}

func (m *migration) fetch(ctx context.Context, source *authorsModule) error {
	// A folder may have patches, or no releases, so it is left only for a version that the user names.
	if isFolder(source.ReplacedBy) && (m.to == "" || m.to == latest) {
		source.info = &gosource.ModuleInfo{Path: source.Module, Dir: output.RealPath(m.project.Config.Path(source.ReplacedBy))}
		if !exists(source.info.Dir) {
			return fmt.Errorf("its folder %s is missing; restore it, or move to a published release with --to VERSION", source.ReplacedBy)
		}
		return nil
	} else if isFolder(source.ReplacedBy) {
		source.ReplacedBy = ""
	}
	modulePath := cmp.Or(source.ReplacedBy, source.Module)
	release, err := gosource.Fetch(ctx, modulePath, cmp.Or(m.to, source.Version))
	// A pre-release or a commit can be ahead of what the go command calls latest.
	if err == nil && m.to == latest && semver.Compare(release.Version, source.Version) < 0 {
		release, err = gosource.Fetch(ctx, modulePath, source.Version)
	}
	if err != nil {
		return err
	}
	if source.ReplacedBy != "" {
		source.ReplacedBy, release.Path = release.Path, source.Module
	}
	source.info, source.Module, source.Version, source.Packages = release, release.Path, release.Version, nil
	for _, pattern := range source.earlier.Packages {
		if pattern = source.renamed(pattern); exists(release.FolderOf(pattern)) {
			source.Packages = withAll(source.Packages, pattern)
		} else {
			m.diags.Warnf(source.Pos, "%s has no package %s", release.Version, pattern)
		}
	}
	if len(source.Packages) == 0 {
		return fmt.Errorf("%s has none of the migrated packages; name those that replace them with --from", release.Version)
	}
	return nil
}

// renamed returns an import path as it is in the fetched release, which differs under another major version.
func (s *authorsModule) renamed(importPath string) string {
	isRenamed := len(s.Module) > len(s.earlier.Module) && gosource.IsBelow(importPath, s.Module)
	if s.earlier.Module == "" || isRenamed || !gosource.IsBelow(importPath, s.earlier.Module) {
		return importPath
	}
	return s.Module + strings.TrimPrefix(importPath, s.earlier.Module)
}

// fetchedFor returns the fetched release that has the packages of a pattern, or nil.
func (m *migration) fetchedFor(pattern string) (found *gosource.ModuleInfo) {
	for _, source := range m.sources {
		if source.isFetched && gosource.IsBelow(pattern, source.Module) && (found == nil || len(source.Module) > len(found.Path)) {
			found = source.info
		}
	}
	return found
}

// addSource notes that a value of --from has led to a package.
func (m *migration) addSource(from string, pkg *gosource.Package) {
	if pkg.Module == nil {
		return
	}
	source := m.sourceOf(pkg.Module)
	if pkg.Module.Path == m.module.Path {
		return
	}
	pattern := from
	if dir := gosource.Folder(from); dir != "" {
		below, _ := filepath.Rel(dir, pkg.Dir)
		pattern = strings.TrimSuffix(pkg.ImportPath, path.Join("/", filepath.ToSlash(below))) + "/..."
	}
	if !gosource.IsBelow(pattern, source.Module) {
		pattern = source.Module + "/..."
	}
	source.Packages = withAll(source.Packages, pattern)
}

// sourceOf returns the source of a module, and adds it if it is new. A record keeps its version, which is that of the copies.
func (m *migration) sourceOf(info *gosource.ModuleInfo) *authorsModule {
	if i := slices.IndexFunc(m.sources, func(known *authorsModule) bool { return known.Module == info.Path }); i >= 0 {
		return m.sources[i]
	}
	source := &authorsModule{Source: config.Source{Module: info.Path, Version: info.Version}, info: info}
	switch record := recordOf(m.records, info.Path); {
	case record != nil && record.Module == info.Path:
		source.Source, source.earlier = *record, *record
	case info.IsFolder():
		source.Version, source.ReplacedBy = "", config.Relative(output.RealPath(m.configDir()), cmp.Or(info.Dir, m.module.Dir))
		if !isFolder(source.ReplacedBy) {
			source.ReplacedBy = "./" + source.ReplacedBy
		}
	case info.Replace != nil && info.Replace.Path != info.Path:
		source.Version, source.ReplacedBy = info.Replace.Version, info.Replace.Path
	case info.Replace != nil:
		source.Version = info.Replace.Version
	}
	m.sources = append(m.sources, source)
	return source
}

// recorded returns the sources as the config is to have them.
func (m *migration) recorded() (records []config.Source) {
	for _, source := range m.sources {
		if record := source.Source; len(record.Packages) > 0 {
			record.Output = cmp.Or(record.Output, m.target.Output)
			records = append(records, record)
		}
	}
	return records
}

func withAll(list []string, values ...string) []string {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(slices.Clip(list), value)
		}
	}
	return list
}
