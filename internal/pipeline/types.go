package pipeline

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/emit/conversion"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/emit/validation"
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/markers"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/reuse"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/share"
)

// TypesOptions are the settings of gen types.
type TypesOptions struct {
	// Dir is the target's folder, and ImportPath its import path.
	Dir        string
	ImportPath string
	// RootPackage names the package in Dir, if the user's own files there have named it.
	RootPackage string
	// Naming is "path" or "upjet". Crossplane is "none", "v1" or "v2".
	Naming     string
	Crossplane string

	Conversion bool
	Markers    bool
	Clients    bool
	ReuseK8s   bool
	Validation bool
	ShareTypes bool
}

// Model returns the Go view of the inputs, or nil if they have errors.
func (j *Job) Model(options TypesOptions) []*goapi.Group {
	api := j.API()
	if j.Diags.HasErrors() {
		return nil
	}
	buildOptions := j.buildOptions(api, options)
	if j.Diags.HasErrors() {
		return nil
	}
	return parallel.Map(api.Groups, func(group *schema.Group) *goapi.Group { return j.buildGroup(group, buildOptions, options) })
}

// Types returns the files of gen types, sorted by path.
func (j *Job) Types(ctx context.Context, options TypesOptions) []emit.File {
	readsFacts := options.Naming == "upjet" || runtimeFor(options) != nil
	return j.files(ctx, target{
		dir: options.Dir, settings: options,
		generate: func(ctx context.Context, job *Job, withCommon bool) targetOutput {
			return job.generateTypes(ctx, options, withCommon)
		},
		// The clientset spans all groups; references and overrides look up kinds in others.
		needsAllGroups: func(_ []outline, withCommon bool) bool {
			return withCommon && (options.Clients || readsFacts || len(j.Config.Overrides) > 0) || readsFacts && j.Config.Crossplane.NamesFields()
		},
		splitsGroups: !readsFacts && !options.ShareTypes && !options.Clients,
	})
}

func (j *Job) generateTypes(ctx context.Context, options TypesOptions, withCommon bool) targetOutput {
	if j.stopped(ctx) {
		return targetOutput{}
	}
	groups := j.Model(options)
	if j.Diags.HasErrors() {
		return targetOutput{}
	}
	step := j.counter("generating", len(groups))
	var output targetOutput
	output.groups = parallel.Map(groups, func(group *goapi.Group) groupOutput {
		defer step()
		if j.stopped(ctx) {
			return groupOutput{}
		}
		return groupOutput{name: group.Schema.Name, model: group, files: j.groupFiles(group, options), notes: crossplaneNotes(group)}
	})
	if withCommon {
		output.common = []emit.File{j.rootFile(options)}
	}
	if withCommon && options.Clients && !j.Diags.HasErrors() {
		output.common = append(output.common, j.clientFiles(ctx, groups, options)...)
	}
	j.stopped(ctx)
	return output
}

// rootFile needs only names, so the groups that the cache spares stay unread.
func (j *Job) rootFile(options TypesOptions) emit.File {
	known := j.API().Known
	places := goapi.Options{ImportPath: options.ImportPath, GroupFolders: j.groupFolders(known)}
	selected := slices.DeleteFunc(slices.Clone(known), func(kind schema.Names) bool { return !j.Filter.Selects(kind) })
	var packages []*goapi.Package
	for _, kind := range slices.CompactFunc(selected, func(a, b schema.Names) bool { return a.APIVersion() == b.APIVersion() }) {
		packages = append(packages, goapi.Locate(&schema.Version{Group: kind.Group, Name: kind.Version}, places))
	}
	return types.Root(cmp.Or(options.RootPackage, naming.Package(path.Base(options.ImportPath))), packages)
}

func (j *Job) buildOptions(api *schema.API, options TypesOptions) goapi.Options {
	built := goapi.Options{
		ImportPath:   options.ImportPath,
		GroupFolders: j.groupFolders(api.Known),
		Speller:      naming.NewSpeller(config.Values(j.Config.Initialisms)...),
		Overrides:    j.overrides(api),
	}
	if options.ReuseK8s {
		built.Reuse = func(node *schema.Node) *goapi.Type { return reuse.Find(node, j.Diags) }
	}
	j.configureCrossplane(api, &built, options)
	return built
}

func (j *Job) groupFolders(known []schema.Names) map[string]string {
	var groups []string
	for _, kind := range known {
		groups = append(groups, kind.Group)
	}
	groups = slices.Compact(groups)

	folders := map[string]string{}
	for _, group := range j.Config.Groups {
		folders[group.Name] = group.Folder
	}
	owners := map[string]string{}
	for _, group := range groups {
		if folders[group] == "" {
			owners[naming.Folder(group)] = group
		}
	}
	for _, group := range j.Config.Groups {
		folder := strings.ToLower(group.Folder)
		if !slices.Contains(groups, group.Name) {
			j.Diags.Errorf(group.Pos, "the inputs have no group %s%s", group.Name, diag.Suggest(group.Name, groups))
		} else if owner := owners[folder]; owner != "" {
			j.Diags.Errorf(group.Pos, "the folder %s is also that of %s; give each group its own", group.Folder, owner)
		}
		owners[folder] = group.Name
	}
	return folders
}

func (j *Job) buildGroup(group *schema.Group, buildOptions goapi.Options, options TypesOptions) *goapi.Group {
	return &goapi.Group{Schema: group, Packages: parallel.Map(group.Versions, func(version *schema.Version) *goapi.Package {
		pkg := goapi.Build(version, buildOptions, j.Diags)
		if options.Markers {
			markers.Add(pkg)
		}
		return pkg
	})}
}

func (j *Job) groupFiles(group *goapi.Group, options TypesOptions) []emit.File {
	files := parallel.FlatMap(group.Packages, func(pkg *goapi.Package) []emit.File {
		typesOptions := typesOptionsFor(options)
		if options.ShareTypes {
			typesOptions.Originals = share.Originals(pkg)
		}
		files := append(types.Package(pkg, typesOptions), j.crossplaneFiles(pkg, options)...)
		if options.Validation {
			files = append(files, validation.Package(pkg, j.Diags)...)
		}
		if options.Clients {
			files = append(files, clients.ApplyFiles(pkg, clients.ApplyOptions{
				ImportPath: options.ImportPath, Originals: typesOptions.Originals, Codec: types.CodecMethods,
			})...)
		}
		return files
	})
	if options.Conversion {
		files = append(files, conversion.Files(group, j.Diags)...)
	}
	return files
}
