// Package migrate moves a module from the authors' API packages to generated ones. The
// module goes in. A config, copies of CRDs, generated files and the user's changed files come out.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/migrate/learn"
	"github.com/crdloom/crdloom/internal/migrate/rewrite"
	"github.com/crdloom/crdloom/internal/migrate/setup"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// Migration is what gen migrate would write, and what it has to say of the user's code.
type Migration struct {
	pipeline.Result
	// Rewritten are the paths of the user's files among Updates.
	Rewritten []string
	// Left are the lines that a person must change.
	Left []diag.Diagnostic
	// Dropped are the modules that the user's code no longer builds on.
	Dropped []string
	// Held are the authors' modules that cannot leave. If there is one, there is nothing to write, and Left has the uses that hold it.
	Held []string
	// IsVendored says that the module needs go mod vendor afterwards, and IsWorkspaceVendored that it needs go work vendor.
	IsVendored, IsWorkspaceVendored bool
	// Report is what gen diff says of the bump, under --to.
	Report pipeline.Report
}

// migration is one run of gen migrate. Each step fills in more of it.
type migration struct {
	Migration
	project *pipeline.Project
	options config.Options
	diags   *diag.List
	notes   []diag.Diagnostic

	from  []string
	to    string
	force bool
	types config.Types
	// movesImports is false where the run only follows or widens an earlier migration.
	movesImports bool
	// configPath is where the config is, or will be. existing is the index of its
	// target that has the output folder, or -1.
	configPath string
	existing   int
	// earlier are the options of that target, with what its folder remembers.
	earlier config.Types
	// before and records are that target's kinds and sources.
	before  earlierKinds
	records []config.Source

	module *gosource.Module
	// packages are those that --from names. origin says whether people or upjet wrote them.
	packages []*gosource.Package
	origin   origin
	sources  []*authorsModule
	// ownFiles are the inputs that were given within the user's module, and that the target lacks.
	ownFiles []load.File
	// files are the inputs of the target, api their kinds, and target what the config must say of them.
	files  []load.File
	api    *schema.API
	target setup.Target
	// moves has the folder in the output that replaces each of the authors' packages.
	moves   map[string]string
	renames map[string]map[string]string
	// facts is the facts file of a Crossplane provider, or nil.
	facts []byte
}

// origin is hand-written Go, or the output of upjet.
type origin interface {
	// declaring returns the import paths of the packages that may have a kind's Go type.
	declaring(schema.Names) []string
	// match returns the version whose kinds each package has, by import path.
	match(*schema.API) map[string]*schema.Version
	// learn adds to the migration what the output needs besides the CRDs.
	learn(versions map[string]*schema.Version, groupFolders map[string]string)
	// finish is called once the output is generated.
	finish()
}

// Run runs gen migrate.
func Run(ctx context.Context, options config.Options, given config.Migrate, diags *diag.List) (made Migration) {
	options.Config = cmp.Or(options.Config, config.FileName)
	if len(given.From)+len(options.Include) == 0 && given.To == "" {
		advice := fromAdvice
		if len(options.Exclude) > 0 && exists(options.Config) {
			advice = "to drop a kind, take it out of include in " + options.Config + ", or add it to exclude, and run gen run"
		}
		diags.Errorf(diag.Position{}, "%s", advice)
		return made
	}
	dirs := outputsOf(options.Config, given, diags)
	if diags.HasErrors() {
		return made
	}
	given.Types.Dir = dirs[0]
	made.Result = pipeline.UnderLock(ctx, options, given.Types, func() pipeline.Result {
		// Only --to latest has several outputs. Each starts from the config and the names that the last has left.
		var edits output.Edits
		for _, dir := range dirs {
			m := &migration{
				options: options, diags: new(diag.List), from: given.From, to: given.To, force: given.Force, types: given.Types,
				movesImports: given.To == "" && len(given.From) > 0, configPath: options.Config, moves: map[string]string{},
			}
			m.types.Dir = dir
			isDone := m.run(ctx, edits)
			if len(m.Held) > 0 {
				// Warnings about a migration that does not happen would bury the reason.
				made = Migration{Held: m.Held, Left: m.Left}
				return pipeline.Result{}
			}
			diags.Add(m.diags.Sorted()...)
			if !isDone {
				return pipeline.Result{}
			}
			if len(dirs) == 1 {
				made = m.Migration
			} else {
				made.add(m.Migration, dir)
			}
			edits = m.project.Edits
		}
		return made.Result
	})
	return made
}

// run reports whether all steps have succeeded.
func (m *migration) run(ctx context.Context, edits output.Edits) bool {
	m.readConfig(edits)
	steps := []func(context.Context){m.readModule, m.fetchSources, m.readAuthors, m.gatherCRDs, m.learnAndPlace, m.findHolds, m.generateTarget}
	if m.movesImports {
		steps = append(steps, m.rewriteImports)
	} else if m.to != "" {
		steps = append(steps, m.reportBump)
	}
	for i, step := range steps {
		if m.diags.HasErrors() || len(m.Held) > 0 || ctx.Err() != nil {
			return false
		}
		step(ctx)
		if m.options.Progress != nil {
			m.options.Progress("migrating", i+1, len(steps))
		}
	}
	m.OnceWritten = append(m.OnceWritten, m.notes...)
	return true
}

// add takes in the migration of one of several outputs, whose Updates include those of the earlier ones.
func (m *Migration) add(next Migration, dir string) {
	m.Targets, m.Updates, m.IsVendored = append(m.Targets, next.Targets...), next.Updates, next.IsVendored
	m.Advice, m.OnceWritten, m.Left = append(m.Advice, next.Advice...), append(m.OnceWritten, next.OnceWritten...), append(m.Left, next.Left...)
	m.Report.Add(next.Report, dir)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func (m *migration) failf(format string, args ...any) {
	m.diags.Errorf(diag.Position{}, format, args...)
}

// note says something of the config, once it is written.
func (m *migration) note(format string, args ...any) {
	m.notes = append(m.notes, diag.Diagnostic{Severity: diag.Note, Position: diag.Position{File: m.configPath}, Message: fmt.Sprintf(format, args...)})
}

func (m *migration) configDir() string { return filepath.Dir(m.configPath) }

func (m *migration) readModule(ctx context.Context) {
	here := output.RealPath(m.configDir())
	own, err := gomod.Enclosing(here)
	ofOutput, _ := gomod.Enclosing(output.RealPath(m.types.Dir))
	switch {
	case m.types.Dir == "":
		m.failf("there is no output folder; name one with -o DIR")
	case m.types.Naming != "" || m.types.Module != "":
		m.failf("gen migrate takes names from the authors' packages and the import path from go.mod; leave out --naming and --module")
	case err != nil:
		m.failf("%v", err)
	case own == nil:
		m.failf("no go.mod encloses %s; run gen migrate in the module that imports the authors' packages", here)
	case ofOutput == nil || ofOutput.File != own.File:
		m.failf("%s is not in the module of %s; choose an output folder that is", m.types.Dir, own.File)
	default:
		if m.module, err = gosource.ReadModule(ctx, filepath.Dir(own.File), gosource.ModulePath(own, here)); err != nil {
			m.failf("%v", err)
			return
		}
		m.module.Files = slices.DeleteFunc(m.module.Files, m.isEarlierOutput)
		m.IsVendored, m.IsWorkspaceVendored = m.module.IsVendored, m.module.IsWorkspaceVendored
	}
}

func (m *migration) isEarlierOutput(file *gosource.File) bool {
	return gosource.IsWithin(file.Path, output.RealPath(m.types.Dir)) && printer.IsGenerated(file.Content)
}

// readAuthors finds the packages of --from, and all that the user imports.
func (m *migration) readAuthors(ctx context.Context) {
	var dirs []string
	for _, from := range m.from {
		if dir := m.folderOf(from); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	// The source of a provider need not be in a module, nor compile.
	m.origin = m.upjetOrigin(dirs)
	for _, from := range m.from {
		found, err := m.find(ctx, from)
		switch {
		case errors.Is(err, gosource.ErrNoPackages) && m.movesImports && m.wasMigrated(from):
		case err != nil && (m.origin == nil || m.folderOf(from) == ""):
			m.failf("--from %s: %v", from, err)
		}
		for _, pkg := range found {
			if !slices.Contains(m.packages, pkg) && !m.isInOutput(pkg) {
				m.packages, dirs = append(m.packages, pkg), append(dirs, pkg.Dir)
				m.addSource(from, pkg)
			}
		}
	}
	if provider, isUpjet := m.origin.(*upjetOutput); isUpjet && provider.CRDs != "" && len(m.sources) == 0 {
		m.sourceOf(&gosource.ModuleInfo{Path: provider.Packages[0].Group, Dir: provider.CRDs})
	}
	if m.diags.HasErrors() {
		return
	}
	if err := m.module.ListImports(ctx, m.module.Files); err != nil {
		m.failf("%v", err)
		return
	}
	if m.origin == nil {
		m.origin = m.upjetOrigin(dirs)
	}
	if m.origin == nil {
		authors := learn.Read(ctx, m.module, m.packages, m.module.UsesOf(m.usersFiles()))
		authors.IsFetched = slices.ContainsFunc(m.sources, func(source *authorsModule) bool { return source.isFetched })
		m.origin = &handWritten{migration: m, authors: authors}
	}
}

// folderOf returns the folder that a value of --from names, or that it has in a fetched release. It is "" for any other.
func (m *migration) folderOf(from string) string {
	if release := m.fetchedFor(from); release != nil {
		return release.FolderOf(from)
	}
	return gosource.Folder(from)
}

func (m *migration) find(ctx context.Context, from string) ([]*gosource.Package, error) {
	release := m.fetchedFor(from)
	// upjet's output is only parsed, and its imports would take long to fetch.
	if release == nil || m.origin != nil {
		return m.module.Find(ctx, from)
	}
	var fetched []*gosource.ModuleInfo
	for _, source := range m.sources {
		fetched = append(fetched, source.info)
	}
	return m.module.FindIn(ctx, release, from, fetched)
}

func (m *migration) isInOutput(pkg *gosource.Package) bool {
	content, _ := os.ReadFile(filepath.Join(pkg.Dir, pkg.GoFiles[0]))
	return m.isEarlierOutput(&gosource.File{Path: pkg.Dir, Content: content})
}

// usersFiles leaves out the authors' packages, where the user has a copy of them in the module.
func (m *migration) usersFiles() []*gosource.File {
	return slices.DeleteFunc(slices.Clone(m.module.Files), func(file *gosource.File) bool {
		return slices.ContainsFunc(m.packages, func(pkg *gosource.Package) bool { return pkg.ImportPath == file.ImportPath })
	})
}

// learnAndPlace decides which generated package replaces each of the authors'.
func (m *migration) learnAndPlace(ctx context.Context) {
	versions := m.origin.match(m.api)
	used := rewrite.FindClients(ctx, m.module, m.usersFiles(), versions)
	folders := m.chooseGroupFolders(versions, used)
	for importPath, version := range versions {
		m.moves[importPath] = versionFolder(folders, version.Group, version.Name)
	}
	clientDirs := used.Dirs(folders)
	maps.Copy(m.moves, clientDirs)
	if used.AreOnlyApplyConfigurations() {
		m.types.ApplyConfigurations = m.types.ApplyConfigurations || !m.types.Clients && !m.earlier.Clients
	} else if len(clientDirs) > 0 {
		m.types.Clients = true
	}
	m.origin.learn(versions, folders)
}
