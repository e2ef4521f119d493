package pipeline

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/toolchain"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// clientFiles returns what the folder client has besides each package's apply configurations.
func (p *Project) clientFiles(ctx context.Context, code *goCode, diags *diag.List) []emit.File {
	options := clientOptions(code.API, code.config, code.options.Types, diags)
	if diags.HasErrors() {
		return nil
	}
	files := clients.ApplyRootFiles(code.groups, options)
	if code.options.Clients {
		files = append(files, p.clientsetFiles(ctx, code, options, diags)...)
	}
	return files
}

// clientsetFiles runs Kubernetes' generators, which take longer than all else.
// Their output depends on no field of a schema, so the cache keeps it across most bumps.
func (p *Project) clientsetFiles(ctx context.Context, code *goCode, options clients.Options, diags *diag.List) []emit.File {
	store := cache.Store[[]emit.File]{Dir: filepath.Join(p.outputCache(), "clients"), Limit: cache.DefaultLimit}
	key, isIdentified := clientsetKey(code, options)
	isCached := isIdentified && p.outputCache() != ""
	if isCached {
		if files := store.Load(key); files != nil {
			return files
		}
	}
	defer p.counter("generating clients", 1)()
	var files []emit.File
	module, err := toolchain.New(p.outputCache())
	if err == nil {
		defer module.Close()
		files, err = clients.Files(ctx, module, code.groups, options)
	}
	if err != nil && ctx.Err() == nil {
		diags.Errorf(diag.Position{}, "--clients: %v", err)
	} else if err == nil && isCached {
		store.Save(key, files)
	}
	return files
}

// clientsetKey digests all that the clientset depends on, and reports whether this build can be told from others.
func clientsetKey(code *goCode, options clients.Options) (cache.Digest, bool) {
	build, isIdentified := cache.Build()
	facts := slices.Concat(build[:], asJSON(code.options.Types), asJSON(options))
	for _, pkg := range goapi.Packages(code.groups) {
		for _, kind := range pkg.Kinds {
			facts = fmt.Appendln(append(facts, asJSON(kind.Schema.Names)...),
				pkg.Dir, kind.Root.Name, kind.List.Name, kind.Schema.Served, kind.Schema.HasStatusSubresource, kind.Schema.Scale != nil, clients.ListsPointers(kind))
		}
	}
	return cache.Sum(facts), isIdentified
}

func clientOptions(api *schema.API, file *config.Config, options config.Types, diags *diag.List) clients.Options {
	folders := map[string]string{}
	for _, kind := range api.WithoutBuiltIn().Known {
		folders[kind.Group] = naming.Folder(kind.Group)
	}
	for _, group := range file.Groups {
		folders[group.Name] = group.Folder
		if topFolder(group.Folder) == clients.Folder {
			diags.Errorf(group.Pos, "%s writes to the folder %s; choose another for %s", options.ClientFlag(), clients.Folder, group.Name)
		}
	}
	return clients.Options{ImportPath: options.Module, Folders: folders, Release: skew.ReleaseOf(options)}
}
