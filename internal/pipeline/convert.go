package pipeline

import (
	"cmp"
	"context"
	"go/token"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/convert"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// RunConvert runs gen convert.
func RunConvert(ctx context.Context, options config.Options, given config.Convert, diags *diag.List) (r Report) {
	s := newSession(options, diags)
	if diags.HasErrors() {
		return r
	}
	given = withDefaults(s, given)
	selection := s.selection()
	_, terraform := s.nearestTargets(selection)
	types := s.describedTypes(given.Types, selection)
	types.Markers = new(false)
	provider, pkg := cmp.Or(given.Provider, terraform.Provider, config.DefaultProvider), cmp.Or(given.Package, "manifests")
	if err := tfapi.CheckProviderName(provider); err != nil {
		diags.Errorf(diag.Position{}, "%v", err)
	}
	if !token.IsIdentifier(pkg) || pkg == "_" {
		diags.Errorf(diag.Position{}, "--package is %q; it must be a Go identifier, such as manifests", pkg)
	}
	if len(given.Manifests) == 0 {
		diags.Errorf(diag.Position{}, "there is no manifest to convert")
	}
	if diags.HasErrors() {
		return r
	}
	job := s.jobsOf(ctx, []target{{selection: selection}})[0]
	manifests := job.readManifests(s.resolveObjects(ctx, given.Manifests))
	switch {
	case diags.HasErrors() || job.stopped(ctx):
	case given.To == "hcl":
		r.Content = convert.HCL(manifests, tfapi.NewProvider(provider, job.API()), diags)
	default:
		if groups := job.Model(types); !diags.HasErrors() {
			r.Content = convert.Go(manifests, groups, pkg, diags)
		}
		if types.HasShortNames() && namesPath(types) == "" {
			diags.Warnf(diag.Position{}, "short names are chosen afresh, and may differ from those of your types; name their folder with -o DIR, or give --names")
		}
		if types.Module == placeholderModule {
			diags.Warnf(diag.Position{}, "the import path of the types is not known, so %s stands for it; name their folder with -o DIR, or give --module", types.Module)
		}
	}
	return r
}

// readManifests checks each object against its kind, and returns them in the order written.
func (j *Job) readManifests(files []source.File) []*convert.Manifest {
	if j.Diags.HasErrors() {
		return nil
	}
	if j.API(); j.Diags.HasErrors() {
		return nil
	}
	var mu sync.Mutex
	var manifests []*convert.Manifest
	j.eachObject(files, func(file string, document *yaml.Node, kind *schema.Kind) {
		if kind == nil {
			j.refuseKind(file, document)
			return
		}
		manifest := convert.Read(file, document, kind, j.Diags)
		mu.Lock()
		defer mu.Unlock()
		manifests = append(manifests, manifest)
	})
	if len(manifests) == 0 && !j.Diags.HasErrors() {
		j.Diags.Errorf(diag.Position{}, "there is nothing to convert: %s", describeFinds(files, nil))
	}
	order := map[string]int{}
	for i, file := range files {
		order[file.Name] = i
	}
	slices.SortFunc(manifests, func(a, b *convert.Manifest) int {
		return cmp.Or(cmp.Compare(order[a.Pos.File], order[b.Pos.File]), a.Pos.Compare(b.Pos))
	})
	return manifests
}

// refuseKind says why an object is of no kind that can be converted.
func (j *Job) refuseKind(file string, document *yaml.Node) {
	apiVersion, name := yamltree.Text(document, "apiVersion"), yamltree.Text(document, "kind")
	at := func(key string) diag.Position {
		return yamltree.Position(file, cmp.Or(yamltree.Get(document, key), document))
	}
	var kinds, apiVersions []string
	for _, known := range j.API().Known {
		if kinds = append(kinds, known.Name); known.Name == name {
			apiVersions = append(apiVersions, known.APIVersion())
		}
	}
	switch {
	case apiVersion == "" || name == "":
		j.Diags.Errorf(yamltree.Position(file, document), "this is no Kubernetes object: it needs an apiVersion and a kind")
	case slices.Contains(apiVersions, apiVersion):
		j.Diags.Errorf(at("kind"), "%s of %s is among the CRDs, but include or exclude leaves it out", name, apiVersion)
	case len(apiVersions) > 0:
		j.Diags.Errorf(at("apiVersion"), "the CRDs have no %s of %q, only of %s", name, apiVersion, strings.Join(apiVersions, ", "))
	default:
		hint := cmp.Or(diag.Suggest(name, kinds), "; only custom resources can be converted, and each needs its CRD")
		j.Diags.Errorf(at("kind"), "the CRDs have no kind %q%s", name, hint)
	}
}
