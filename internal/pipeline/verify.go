package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/compare/verify"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/share"
)

// Verify turns the generated Go back into CRDs, and reports whether anything
// that markers can express differs.
func (j *Job) Verify(ctx context.Context, options config.Types, manifests []source.File) (report []byte, differs bool) {
	if options.Naming == "upjet" || options.HasRuntime() {
		j.Diags.Notef(diag.Position{}, "verify checks the types of --naming path --crossplane none; Crossplane's own types bring their own schemas")
	}
	packages := j.VerifiedPackages(options)
	if j.Diags.HasErrors() {
		return nil, false
	}
	objects := j.objectsToVerify(manifests)
	if j.Diags.HasErrors() {
		return nil, false
	}
	result, err := verify.Run(ctx, packages, verify.Options{
		Objects: objects, CacheDir: j.CacheDir, PackageDone: j.counter("verifying", len(packages)),
	})
	if err != nil {
		j.Diags.Errorf(diag.Position{}, "cannot verify: %v", err)
		return nil, false
	}
	return result.Text(), result.Differs()
}

// VerifiedPackages returns the packages that Verify generates and checks.
func (j *Job) VerifiedPackages(options config.Types) []verify.Package {
	verified := config.Types{Module: verify.ImportPath, ReuseK8s: options.ReuseK8s}
	if options.HasShortNames() {
		verified.Naming, verified.Dir, verified.Names, options.ShareTypes = options.Naming, options.Dir, options.Names, false
	}
	packages := withKindless(j.Model(verified))
	for _, pkg := range packages {
		j.standInForOwnTypes(pkg)
	}
	return parallel.Map(packages, func(pkg *goapi.Package) verify.Package {
		var typesOptions types.Options
		if options.ShareTypes {
			typesOptions.Originals = share.Originals(pkg)
		}
		return verify.Package{Package: pkg, Files: types.Package(pkg, typesOptions), Originals: typesOptions.Originals}
	})
}

// standInForOwnTypes replaces the types that the config takes from the user's
// own packages, which the scratch module cannot import.
func (j *Job) standInForOwnTypes(pkg *goapi.Package) {
	for decl := range pkg.Decls() {
		for _, field := range decl.Fields {
			if t := field.Type.Innermost(); t.Form == goapi.Imported && !verify.CanImport(t.ImportPath) {
				node := cmp.Or(field.Node, decl.Node)
				j.Diags.Notef(node.Pos, "%s: %s is not verified; any JSON value stands in for it", node.Path(), t)
				*t = *goapi.JSON
			}
		}
	}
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
