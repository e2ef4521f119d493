// Package migrate moves a module from the authors' API packages to generated ones. The
// module goes in. A config, copies of CRDs, generated files and the user's changed files come out.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/migrate/gosource"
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
	// IsVendored says that the module needs go mod vendor afterwards.
	IsVendored bool
}

// migration is one run of gen migrate. Each step fills in more of it.
type migration struct {
	Migration
	project *pipeline.Project
	options config.Options
	diags   *diag.List

	from  []string
	types config.Types
	// configPath is where the config is, or will be. existing is the index of its
	// target that has the output folder, or -1.
	configPath string
	existing   int
	// earlier are the options of that target, with what its folder remembers.
	earlier config.Types

	module *gosource.Module
	// packages are those that --from names. origin says whether people or upjet wrote them.
	packages []*gosource.Package
	origin   origin
	// files are the inputs of the target, api their kinds, and target what the config must say of them.
	files  []load.File
	api    *schema.API
	target setup.Target
	// moves has the folder in the output that replaces each of the authors' packages.
	moves    map[string]string
	renames  map[string]map[string]string
	encoders []*types.Func
}

// origin is hand-written Go, or the output of upjet.
type origin interface {
	// declares reports whether the authors have a Go type for a kind.
	declares(schema.Names) bool
	// match returns the version whose kinds each package has, by import path.
	match(*schema.API) map[string]*schema.Version
	// learn adds to the migration what the output needs besides the CRDs.
	learn(versions map[string]*schema.Version, groupFolders map[string]string)
	// finish is called once the output is generated.
	finish()
}

// Run runs gen migrate.
func Run(ctx context.Context, options config.Options, given config.Migrate, diags *diag.List) Migration {
	options.Config = cmp.Or(options.Config, config.FileName)
	m := &migration{options: options, diags: diags, from: given.From, types: given.Types, configPath: options.Config, moves: map[string]string{}}
	m.Result = pipeline.UnderLock(ctx, options, given.Types, func() pipeline.Result {
		steps := []func(context.Context){m.readConfig, m.readModule, m.readAuthors, m.gatherCRDs, m.learnAndPlace, m.generateTarget, m.rewriteImports}
		for i, step := range steps {
			if diags.HasErrors() || ctx.Err() != nil {
				return pipeline.Result{}
			}
			step(ctx)
			if options.Progress != nil {
				options.Progress("migrating", i+1, len(steps))
			}
		}
		return m.Result
	})
	return m.Migration
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func (m *migration) failf(format string, args ...any) {
	m.diags.Errorf(diag.Position{}, format, args...)
}

func (m *migration) configDir() string { return filepath.Dir(m.configPath) }

func (m *migration) readModule(context.Context) {
	here := output.RealPath(m.configDir())
	own, err := gomod.Enclosing(here)
	ofOutput, _ := gomod.Enclosing(output.RealPath(m.types.Dir))
	switch {
	case len(m.from) == 0:
		m.failf("name the authors' packages with --from, as in --from example.com/operator/api/...")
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
		if m.module, err = gosource.ReadModule(filepath.Dir(own.File), gosource.ModulePath(own, here)); err != nil {
			m.failf("%v", err)
			return
		}
		m.module.Files = slices.DeleteFunc(m.module.Files, m.isEarlierOutput)
		m.IsVendored = m.module.IsVendored
	}
}

func (m *migration) isEarlierOutput(file *gosource.File) bool {
	return gosource.IsWithin(file.Path, output.RealPath(m.types.Dir)) && printer.IsGenerated(file.Content)
}

// readAuthors finds the packages of --from, and all that the user imports.
func (m *migration) readAuthors(ctx context.Context) {
	var dirs []string
	for _, from := range m.from {
		if dir := gosource.Folder(from); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	// The source of a provider need not be in a module, nor compile.
	m.origin = m.upjetOrigin(dirs)
	for _, from := range m.from {
		found, err := m.module.Find(ctx, from)
		switch {
		case errors.Is(err, gosource.ErrNoPackages) && m.wasMigrated(from):
		case err != nil && (m.origin == nil || gosource.Folder(from) == ""):
			m.failf("--from %s: %v", from, err)
		}
		for _, pkg := range found {
			if !slices.Contains(m.packages, pkg) && !m.isInOutput(pkg) {
				m.packages, dirs = append(m.packages, pkg), append(dirs, pkg.Dir)
			}
		}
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
		m.origin = &handWritten{migration: m, authors: learn.Read(ctx, m.module, m.packages, m.module.UsesOf(m.usersFiles()))}
	}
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
	for importPath, dir := range used.Dirs(folders) {
		m.moves[importPath], m.types.Clients = dir, true
	}
	m.origin.learn(versions, folders)
}

func (m *migration) rewriteImports(ctx context.Context) {
	dir := output.RealPath(m.types.Dir)
	root := m.module.Parse(filepath.Join(dir, "doc.go"), nil).ImportPath
	plan := &rewrite.Plan{Module: m.module, Moves: map[string]string{}, Renames: m.renames, ClientsPath: path.Join(root, clients.Folder)}
	parse := func(files []emit.File) (parsed []*gosource.File) {
		for _, file := range files {
			if path.Ext(file.Path) == ".go" {
				parsed = append(parsed, m.module.Parse(filepath.Join(dir, file.Path), file.Content))
			}
		}
		return parsed
	}
	plan.Generated, plan.WithoutStandIns = parse(m.Targets[0].Files), parse(m.withoutStandIns(m.Targets[0].Files))
	for importPath, folder := range m.moves {
		plan.Moves[importPath] = path.Join(root, folder)
	}
	for _, pkg := range m.packages {
		plan.AuthorsModules = append(plan.AuthorsModules, pkg.ModulePath())
	}
	plan.Files = slices.DeleteFunc(slices.Clone(m.module.Files), func(file *gosource.File) bool { return m.moves[file.ImportPath] != "" })
	if err := m.module.ListImports(ctx, plan.Generated); err != nil {
		m.failf("%v", err)
		return
	}
	rewritten := plan.Apply(m.diags)
	for i, file := range rewritten {
		if file != plan.Files[i] {
			m.Updates = append(m.Updates, output.Update{Path: m.module.Shown(file.Path), Content: file.Content, Old: plan.Files[i].Content, Last: true})
			m.Rewritten = append(m.Rewritten, m.module.Shown(file.Path))
		}
	}
	if !m.diags.HasErrors() {
		m.Left, m.Dropped = plan.Left(ctx, rewritten, m.encoders), plan.Dropped(rewritten, m.diags)
	}
}
