package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/getters"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/share"
)

// placeholderModule stands in where Go is only shown or compared, never written.
const placeholderModule = "example.com/api"

func planTypes(s *session, t target, options config.Types) *plan {
	if t.Types.Options.Naming == "" && hasShortNames(options.Dir) {
		s.diags.Errorf(t.pos, "%s has short names; keep them with --naming short, or rename its types with --naming path", options.Dir)
	}
	options = s.completeTypes(t.pos, options, "")
	return &plan{
		dir: options.Dir, settings: append(asJSON(options), rootPackage(options)...), localFiles: filesReadFor(options),
		generate: func(ctx context.Context, job *Job) []emit.File { return job.Types(ctx, options) },
	}
}

// completeTypes checks the options, and fills in what the user's module gives.
// fallbackModule is "" where an import path must be found.
func (s *session) completeTypes(at diag.Position, options config.Types, fallbackModule string) config.Types {
	options.Module = s.importPath(at, options.Dir, options.Module, fallbackModule)
	options.Kubernetes = s.kubernetesRelease(at, options)
	s.checkNamesOption(at, options)
	return options
}

// describedTypes returns the options of Go that a command only shows or
// compares: those from the caller, or else the config's.
func (s *session) describedTypes(fromCaller *config.Types, selection config.Selection) config.Types {
	fromConfig, _ := s.nearestTargets(selection)
	if fromCaller != nil && fromCaller.Names != "" {
		if _, err := os.Stat(fromCaller.Names); errors.Is(err, fs.ErrNotExist) {
			s.diags.Errorf(diag.Position{File: fromCaller.Names}, "there is no such names file; only gen types creates one")
		}
	}
	options := config.TypesFor(fromCaller, fromConfig)
	if options.Naming == "" && hasShortNames(options.Dir) {
		options.Naming = "short"
	}
	return s.completeTypes(diag.Position{}, withDefaults(s, options), placeholderModule)
}

// goRun is one run of gen types, as its emitters see it.
type goRun struct {
	*Job
	options config.Types
	// originals has what share.Originals says of each package, under --share-types.
	originals map[*goapi.Package]map[*goapi.Decl]*goapi.Decl
}

// Types returns the files of gen types, sorted by path. options.Module must be set.
func (j *Job) Types(ctx context.Context, options config.Types) []emit.File {
	if j.stopped(ctx) {
		return nil
	}
	groups := j.Model(options)
	if j.Diags.HasErrors() {
		return nil
	}
	if j.names != nil && j.names.Path != "" {
		j.Updates = append(j.Updates, *j.names)
	}
	return j.goFiles(ctx, groups, options)
}

// goFiles returns the files of a finished Go view, sorted by path.
func (j *Job) goFiles(ctx context.Context, groups []*goapi.Group, options config.Types) []emit.File {
	run := j.newGoRun(groups, options)
	emitters := slices.DeleteFunc(slices.Clone(goEmitters), func(e goEmitter) bool { return !e.wanted(options) })
	step := j.counter("generating", len(groups))
	files := parallel.FlatMap(groups, func(group *goapi.Group) []emit.File {
		defer step()
		if j.stopped(ctx) {
			return nil
		}
		return run.groupFiles(group, emitters)
	})
	for _, emitter := range emitters {
		if emitter.ofAll != nil && !j.Diags.HasErrors() {
			files = append(files, emitter.ofAll(ctx, run, groups)...)
		}
	}
	j.stopped(ctx)
	return sortedByPath(files)
}

func (j *Job) newGoRun(groups []*goapi.Group, options config.Types) *goRun {
	run := &goRun{Job: j, options: options, originals: map[*goapi.Package]map[*goapi.Decl]*goapi.Decl{}}
	if options.SharesTypes() {
		packages := packagesOf(groups)
		for i, originals := range parallel.Map(packages, share.Originals) {
			run.originals[packages[i]] = originals
		}
	}
	return run
}

func (r *goRun) groupFiles(group *goapi.Group, emitters []goEmitter) []emit.File {
	var files []emit.File
	for _, emitter := range emitters {
		if emitter.ofPackage != nil {
			files = append(files, parallel.FlatMap(group.Packages, func(pkg *goapi.Package) []emit.File { return emitter.ofPackage(r, pkg) })...)
		}
		if emitter.ofTypes != nil {
			files = append(files, parallel.FlatMap(withKindless([]*goapi.Group{group}), func(pkg *goapi.Package) []emit.File { return emitter.ofTypes(r, pkg) })...)
		}
		if emitter.ofGroup != nil {
			files = append(files, emitter.ofGroup(r, group)...)
		}
	}
	return files
}

func typeFiles(r *goRun, pkg *goapi.Package) []emit.File {
	options := types.Options{SchemeBuilder: schemeBuilderFor(r.options), Originals: r.originals[pkg]}
	if !r.options.MakeCRDs {
		options.TypeMeta = types.HiddenTypeMeta(r.options.Module)
	}
	return types.Package(pkg, options)
}

func getterFiles(r *goRun, pkg *goapi.Package) []emit.File {
	return getters.Package(pkg, getters.Options{Originals: r.originals[pkg], SharedPrefix: types.SharedPrefix(pkg)}, r.Diags)
}

func rootFile(_ context.Context, r *goRun, groups []*goapi.Group) []emit.File {
	return []emit.File{types.Root(rootPackage(r.options), packagesOf(groups), r.options.HasShortNames())}
}

// rootPackage names the package in the output folder. The user's own files there decide, if there are any.
func rootPackage(options config.Types) string {
	return cmp.Or(gomod.PackageName(options.Dir), naming.Package(path.Base(options.Module)))
}
