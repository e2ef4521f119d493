package pipeline

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/compare/verify"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/schema"
)

// Verify checks the Go that gen types writes with these options, or has written to their folder.
func (j *Job) Verify(ctx context.Context, options config.Types, manifests []source.File) (report []byte, differs bool) {
	groups := j.Model(options)
	if j.Diags.HasErrors() {
		return nil, false
	}
	files := j.goFiles(ctx, groups, options)
	objects := j.objectsToVerify(manifests)
	if j.Diags.HasErrors() {
		return nil, false
	}
	target := verify.Target{
		Packages: withKindless(groups), Files: files, Options: options,
		Dir: options.Dir, ImportPath: options.Module, Listed: output.Listed(options.Dir),
	}
	if options.HasRuntime() {
		target.Modules = gomod.Requirements(gomod.Target{Imports: gomod.ImportsOf(files), Crossplane: options.Crossplane, Release: releaseOf(options)})
	}
	result, err := verify.Run(ctx, target, verify.Options{
		Objects: objects, CacheDir: j.CacheDir, PackageDone: j.counter("verifying", len(packagesOf(groups))),
	}, j.Diags)
	if err != nil {
		j.Diags.Errorf(diag.Position{}, "cannot verify: %v", err)
		return nil, false
	}
	return result.Text(), result.Differs()
}

// objectsToVerify returns the manifests that are of the selected kinds, sorted.
func (j *Job) objectsToVerify(files []source.File) []verify.Object {
	var mu sync.Mutex
	var objects []verify.Object
	others := map[string]bool{}
	j.eachObject(files, func(file string, document *yaml.Node, kind *schema.Kind) {
		name := yamltree.Text(document, "apiVersion") + "/" + yamltree.Text(document, "kind")
		mu.Lock()
		defer mu.Unlock()
		if kind != nil {
			objects = append(objects, verify.Object{File: file, Document: document, Kind: kind})
		} else if name != "/" {
			others[name] = true
		}
	})
	skipped := strings.Join(slices.Sorted(maps.Keys(others)), ", ")
	switch {
	case len(files) == 0 || j.Diags.HasErrors():
	case len(objects) == 0 && skipped == "":
		j.Diags.Errorf(diag.Position{}, "--objects holds no Kubernetes objects")
	case len(objects) == 0:
		j.Diags.Errorf(diag.Position{}, "--objects holds no object of the inputs' kinds, only %s", skipped)
	case skipped != "":
		j.Diags.Notef(diag.Position{}, "skipping the objects of other kinds than the inputs': %s", skipped)
	}
	slices.SortFunc(objects, func(a, b verify.Object) int { return a.Pos().Compare(b.Pos()) })
	return objects
}
