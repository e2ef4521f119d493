package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/emit/conversion"
	emitcrossplane "github.com/crdloom/crdloom/internal/emit/crossplane"
	"github.com/crdloom/crdloom/internal/emit/defaults"
	"github.com/crdloom/crdloom/internal/emit/embed"
	"github.com/crdloom/crdloom/internal/emit/getters"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/emit/validation"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/schema/definition"
	"github.com/crdloom/crdloom/internal/schema/load"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// withoutBuiltIn says where the Go types of the built-in kinds are. It is an error if there is no other kind.
func withoutBuiltIn(crds load.CRDs, diags *diag.List) load.CRDs {
	builtIn := slices.DeleteFunc(slices.Collect(crds.Kinds()), func(kind *schema.Kind) bool { return kind.GoPackage == "" })
	if len(builtIn) == 0 {
		return crds
	}
	first := builtIn[0]
	advice := fmt.Sprintf("%s is built into Kubernetes, so import its type from %s", first.Name, first.GoPackage)
	if len(builtIn) > 1 {
		advice = fmt.Sprintf("%d kinds are built into Kubernetes, so import its own types, such as %s from %s", len(builtIn), first.Name, first.GoPackage)
	}
	crds.API = crds.WithoutBuiltIn()
	if len(crds.Groups) == 0 {
		diags.Errorf(first.Pos, "no selected kind needs generated Go: %s", advice)
	} else {
		diags.Notef(diag.Position{}, "%s", advice)
	}
	return crds
}

// goFiles returns the files of gen types.
func (p *Project) goFiles(ctx context.Context, code *goCode, diags *diag.List) []emit.File {
	options, step := code.options.Types, p.counter("generating", len(code.groups))
	files := parallel.FlatMap(code.groups, func(group *goapi.Group) []emit.File {
		defer step()
		if ctx.Err() != nil {
			return nil
		}
		return groupFiles(group, options, diags)
	})
	if ctx.Err() != nil || diags.HasErrors() {
		return nil
	}
	if slices.Contains(gomod.ImportsOf(files), path.Join(options.Module, goapi.CodecFolder)) {
		files = append(files, types.CodecPackage()...)
	}
	return append(files, p.folderFiles(ctx, code, diags)...)
}

func groupFiles(group *goapi.Group, options config.Types, diags *diag.List) []emit.File {
	files := parallel.FlatMap(slices.Concat(group.Packages, group.Kindless), func(pkg *goapi.Package) []emit.File {
		return packageFiles(pkg, options, diags)
	})
	if options.Converts() {
		files = append(files, conversion.Files(group, diags)...)
	}
	return files
}

func packageFiles(pkg *goapi.Package, options config.Types, diags *diag.List) []emit.File {
	var ofTypes types.Options
	if options.HasRuntime() {
		ofTypes.SchemeBuilder = emitcrossplane.SchemeBuilder()
	}
	if !options.MakeCRDs {
		ofTypes.TypeMeta = types.HiddenTypeMeta(options.Module)
	}
	files := types.Package(pkg, ofTypes)
	if options.Getters {
		files = append(files, getters.Package(pkg, diags)...)
	}
	if options.HasApplyConfigurations() {
		files = append(files, clients.ApplyFiles(pkg, clients.ApplyOptions{ImportPath: options.Module, Codec: types.CodecMethods})...)
	}
	if pkg.Schema == nil {
		return files
	}
	files = append(files, defaults.Package(pkg))
	if options.Validation {
		files = append(files, validation.Package(pkg, diags)...)
	}
	return append(files, crossplaneFiles(pkg, options, diags)...)
}

func crossplaneFiles(pkg *goapi.Package, options config.Types, diags *diag.List) []emit.File {
	if !options.HasRuntime() {
		return nil
	}
	return emitcrossplane.Package(pkg, crossplane.RuntimeOf(options), options.Validation, diags)
}

// folderFiles returns the files that an output folder has once.
func (p *Project) folderFiles(ctx context.Context, code *goCode, diags *diag.List) []emit.File {
	options, packages := code.options.Types, goapi.Packages(code.groups)
	files := []emit.File{types.Root(rootPackage(options), packages)}
	if !options.MakeCRDs {
		files = append(files, types.TypeMetaPackage()...)
	}
	if options.HasRuntime() {
		emitcrossplane.Report(packages, diags)
		files = append(files, emitcrossplane.SharedExtractors(packages)...)
	}
	if options.Validation {
		files = append(files, validation.Runtime()...)
	}
	if options.EmbedCRDs {
		files = append(files, embeddedCRDs(code, diags)...)
	}
	if options.HasApplyConfigurations() {
		files = append(files, p.clientFiles(ctx, code, diags)...)
	}
	fakes := clients.FakeOptions{ImportPath: options.Module, Release: skew.ReleaseOf(options), Clientset: options.Clients, Tracker: options.Validation}
	return append(files, clients.FakeFiles(packages, fakes)...)
}

// rootPackage names the package in the output folder. The user's own files there decide, if there are any.
func rootPackage(options config.Types) string {
	return cmp.Or(gomod.PackageName(options.Dir), naming.Package(path.Base(options.Module)))
}

func embeddedCRDs(code *goCode, diags *diag.List) []emit.File {
	for _, pkg := range goapi.Packages(code.groups) {
		if topFolder(pkg.Dir) == embed.Folder {
			diags.Errorf(emit.OriginOf(pkg.Dir, code.API), "--embed-crds writes to the folder %s; choose another for %s under groups in the config", embed.Folder, pkg.Schema.Group)
			return nil
		}
	}
	return embed.Package(definition.All(code.API, code.Documents, diags), diags)
}

// topFolder is in lower case, since some file systems mind no case.
func topFolder(dir string) string {
	top, _, _ := strings.Cut(strings.ToLower(dir), "/")
	return top
}
