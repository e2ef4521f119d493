package pipeline

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/toolchain"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

func applyConfigurationFiles(r *goRun, pkg *goapi.Package) []emit.File {
	return clients.ApplyFiles(pkg, clients.ApplyOptions{ImportPath: r.options.Module, Originals: r.originals[pkg], Codec: types.CodecMethods})
}

// clientsetFiles runs Kubernetes' generators, which take longer than all else.
// Their output depends on no field of a schema, so the cache keeps it across most bumps.
func clientsetFiles(ctx context.Context, r *goRun, groups []*goapi.Group) []emit.File {
	options := clients.Options{ImportPath: r.options.Module, Folders: r.clientFolders(), Release: releaseOf(r.options)}
	if r.Diags.HasErrors() {
		return nil
	}
	store := cache.Store[[]emit.File]{Dir: filepath.Join(r.CacheDir, "clients"), Limit: cache.DefaultLimit}
	key, isCached := clientsetKey(r, options, groups)
	if isCached {
		if files := store.Load(key); files != nil {
			return files
		}
	}
	defer r.counter("generating clients", 1)()
	var files []emit.File
	module, err := toolchain.New(r.CacheDir)
	if err == nil {
		defer module.Close()
		files, err = clients.Files(ctx, module, groups, options)
	}
	if err != nil && ctx.Err() == nil {
		r.Diags.Errorf(diag.Position{}, "--clients: %v", err)
	} else if err == nil && isCached {
		store.Save(key, files)
	}
	return files
}

// clientsetKey digests all that the clientset depends on, or reports that there is no cache to use.
func clientsetKey(r *goRun, options clients.Options, groups []*goapi.Group) (cache.Digest, bool) {
	if r.CacheDir == "" {
		return cache.Digest{}, false
	}
	build, identified := cache.Build()
	facts := slices.Concat(build[:], asJSON(r.options), asJSON(options))
	for _, pkg := range packagesOf(groups) {
		for _, kind := range pkg.Kinds {
			facts = fmt.Appendln(append(facts, asJSON(kind.Schema.Names)...),
				pkg.Dir, kind.Root.Name, kind.List.Name, kind.Schema.Served, kind.Schema.HasStatusSubresource, kind.Schema.Scale != nil, clients.ListsPointers(kind))
		}
	}
	return cache.Sum(facts), identified
}

// clientNames returns the clientset's methods, without running a generator.
func (j *Job) clientNames(groups []*goapi.Group, options config.Types) map[string]string {
	return clients.Methods(groups, clients.Options{ImportPath: options.Module, Folders: j.clientFolders()})
}

// clientFolders returns the folder of every group in the inputs.
func (j *Job) clientFolders() map[string]string {
	folders := map[string]string{}
	for _, kind := range j.API().Known {
		folders[kind.Group] = naming.Folder(kind.Group)
	}
	for _, group := range j.Config.Groups {
		folders[group.Name] = group.Folder
		if top, _, _ := strings.Cut(strings.ToLower(group.Folder), "/"); top == clients.Folder {
			j.Diags.Errorf(group.Pos, "--clients writes to the folder %s; choose another for %s", clients.Folder, group.Name)
		}
	}
	return folders
}
