package pipeline

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/compare/diff"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/output/own"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema/load"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// brokenCallers returns, in order, the lines of the user's Go that compile with older and not with newer.
// isChecked says that there are no others. It is false outside a module, and after a warning of why a module cannot be checked in full.
func (p *Project) brokenCallers(ctx context.Context, older, newer diff.Side, file *config.Config, options GoOptions) (lines []diag.Diagnostic, isChecked bool) {
	if options.Dir == "" {
		return nil, false
	}
	callers, err := gosource.FindCallers(ctx, options.Dir, p.diags)
	if callers != nil {
		options = options.withFlagsOfFolder()
		codeOf := func(side diff.Side) *goCode {
			return &goCode{CRDs: load.CRDs{API: side.API}, config: file, options: options, groups: side.Groups}
		}
		lines, err = p.checkCallers(ctx, callers, codeOf(older), codeOf(newer))
	}
	if err != nil && ctx.Err() == nil {
		reason := strings.Join(strings.Fields(err.Error()), " ")
		p.diags.Warnf(diag.Position{}, "cannot tell in full which lines of your Go would stop compiling: %s", reason)
	}
	return lines, callers != nil && err == nil
}

func (p *Project) checkCallers(ctx context.Context, callers *gosource.Callers, older, newer *goCode) ([]diag.Diagnostic, error) {
	used := callers.Used()
	if len(used) == 0 {
		return nil, nil
	}
	var diags diag.List
	options := newer.options
	usesClients := slices.ContainsFunc(used, func(importPath string) bool { return isInFolder(importPath, options, clients.Folder) })
	usesClientset := slices.ContainsFunc(used, func(importPath string) bool {
		return isInFolder(importPath, options, clients.Folder) && !isInFolder(importPath, options, clients.ApplyFolder)
	})
	options.ApplyConfigurations = options.HasApplyConfigurations() && usesClients
	// A clientset takes longer to generate than all else. The one on disk serves both sides, unless the bump changes it.
	options.Clients = options.Clients && usesClientset && (!listsAny(options.Dir, clientsetFile) || !haveSameClientset(older, newer))
	// The declarations of the package crds are always the same.
	options.EmbedCRDs = false
	older.options, newer.options = options, options
	before, after := p.usedFiles(ctx, older, used, &diags), p.usedFiles(ctx, newer, used, &diags)
	if diags.HasErrors() {
		return nil, errors.New(diags.Errors()[0].String())
	}
	return callers.Broken(ctx, before, after)
}

const clientsetFile = clients.Folder + "/clientset/clientset.go"

func isInFolder(importPath string, options GoOptions, folder string) bool {
	return gosource.IsBelow(importPath, path.Join(options.Module, folder))
}

func haveSameClientset(older, newer *goCode) bool {
	oldKey, _ := clientsetKey(older, clientOptions(older.API, older.config, older.options.Types, new(diag.List)))
	newKey, _ := clientsetKey(newer, clientOptions(newer.API, newer.config, newer.options.Types, new(diag.List)))
	return oldKey == newKey
}

// usedFiles returns the files of gen types, less those of the groups that the used packages do not need.
func (p *Project) usedFiles(ctx context.Context, code *goCode, used []string, diags *diag.List) []emit.File {
	options, waiting := code.options.Types, slices.Clone(code.groups)
	files := slices.Concat(types.CodecPackage(), p.folderFiles(ctx, code, diags))
	for len(used) > 0 && ctx.Err() == nil {
		var due []*goapi.Group
		waiting = slices.DeleteFunc(waiting, func(group *goapi.Group) bool {
			isUsed := func(pkg *goapi.Package) bool { return slices.Contains(used, path.Join(options.Module, pkg.Dir)) }
			// Clients lead to the types of every group.
			isDue := options.HasApplyConfigurations() || slices.ContainsFunc(slices.Concat(group.Packages, group.Kindless), isUsed)
			if isDue {
				due = append(due, group)
			}
			return isDue
		})
		added := parallel.FlatMap(due, func(group *goapi.Group) []emit.File { return groupFiles(group, options, diags) })
		files, used = append(files, added...), gomod.ImportsOf(added)
	}
	files, _ = own.Omit(files, own.Methods(options.Dir, emit.Paths(files)))
	return files
}

// withFlagsOfFolder turns on the flags whose files the output folder has. A folder does not remember those, but its callers rely on them.
func (o GoOptions) withFlagsOfFolder() GoOptions {
	o.Getters = o.Getters || listsAny(o.Dir, "getters.go")
	o.Validation = o.Validation || listsAny(o.Dir, "_validation.go")
	o.Clients = o.Clients || listsAny(o.Dir, clientsetFile)
	o.ApplyConfigurations = o.ApplyConfigurations || !o.Clients && listsAny(o.Dir, "_apply.go")
	if o.Conversion == nil && !o.HasRuntime() && listsAny(o.Dir, "_conversion.go") {
		o.Conversion = new(true)
	}
	return o
}

func listsAny(dir, suffix string) bool {
	return slices.ContainsFunc(output.Listed(dir), func(name string) bool { return strings.HasSuffix(name, suffix) })
}

// generatedFolderOf is for a command that is given no output folder. It returns the
// folder of the current module that gen types has written a group of these inputs to, or "".
func (p *Project) generatedFolderOf(in *inputs) string {
	var groups []string
	for _, kind := range in.known() {
		groups = append(groups, strconv.Quote(kind.Group))
	}
	groups = slices.Compact(groups)
	folders := slices.DeleteFunc(gosource.FoldersWith(output.ListName), func(dir string) bool {
		files := output.FilesOf(dir)
		return !slices.ContainsFunc(groups, func(group string) bool { return anyFileHas(files, string(filepath.Separator)+"register.go", group) })
	})
	switch len(folders) {
	case 0:
		return ""
	case 1:
		p.diags.Notef(diag.Position{}, "taking %s for the folder of the generated Go; -o names another", folders[0])
		return folders[0]
	default:
		p.diags.Warnf(diag.Position{}, "your Go is not checked, since these groups are generated in %s; name one with -o", strings.Join(folders, " and "))
		return ""
	}
}
