package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/docs"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

func planDocs(s *session, t target, options config.Docs) *plan {
	_, terraform := s.nearestTargets(t.selection)
	options.Provider = cmp.Or(options.Provider, terraform.Provider, config.DefaultProvider)
	options.Types = new(s.describedTypes(options.Types, t.selection))
	checkHistory(t.pos, options, s.diags)
	var releases [][]string
	for _, release := range options.History {
		releases = append(releases, release.Inputs)
	}
	return &plan{
		dir: options.Dir, settings: asJSON(options), inputs: options.Examples, inputLists: releases, localFiles: filesReadFor(*options.Types),
		generate: func(ctx context.Context, job *Job) []emit.File { return job.Docs(ctx, options) },
	}
}

// Docs returns the files of gen docs. options.Types and options.Provider must be set.
func (j *Job) Docs(ctx context.Context, options config.Docs) []emit.File {
	types := *options.Types
	// Pages show no markers.
	types.Markers = new(false)
	groups := j.Model(types)
	if j.Diags.HasErrors() {
		return nil
	}
	manifests, references := j.manifests(j.ResolveObjects(ctx, options.Examples)), j.referenceFinder()
	releases := j.releases(ctx, options)
	if j.Diags.HasErrors() {
		return nil
	}
	files := docs.Site{
		Groups:     groups,
		Provider:   tfapi.NewProvider(options.Provider, j.API()),
		References: references,
		Manifests:  manifests,
		Releases:   releases,
		Markdown:   options.Format == "markdown",
		Diags:      j.Diags,
		PageDone:   j.counter("generating", len(slices.Collect(j.API().Kinds()))),
	}.Files(ctx)
	j.stopped(ctx)
	return files
}

// referenceFinder takes a reference's target from the config, where that names one.
func (j *Job) referenceFinder() func(*schema.Kind) []crossplane.Reference {
	if len(j.Config.Crossplane.References) == 0 && j.Config.Crossplane.Facts.Value == "" {
		return crossplane.References
	}
	configured := crossplane.Load(j.Config, j.API(), j.Diags)
	return func(kind *schema.Kind) (references []crossplane.Reference) {
		if kind.IsManaged() {
			for _, link := range configured.Facts(kind).Links {
				references = append(references, link.Reference)
			}
		}
		return references
	}
}

// manifests reads the user's examples, and keeps those of the selected kinds.
func (j *Job) manifests(files []source.File) map[*schema.Kind][]docs.Manifest {
	var mu sync.Mutex
	byKind := map[*schema.Kind][]docs.Manifest{}
	j.eachObject(files, func(file string, document *yaml.Node, kind *schema.Kind) {
		at, apiVersion, name := yamltree.Position(file, document), yamltree.Text(document, "apiVersion"), yamltree.Text(document, "kind")
		if kind == nil {
			j.explainUnusedExample(at, apiVersion, name)
			return
		}
		if _, err := yamltree.JSON(document); err != nil {
			j.Diags.Warnf(at, "the example is not used: it has no JSON form: %v", err)
			return
		}
		object, _ := yamltree.Value(document).(map[string]any)
		mu.Lock()
		defer mu.Unlock()
		byKind[kind] = append(byKind[kind], docs.Manifest{Pos: at, Object: object})
	})
	if len(files) > 0 && len(byKind) == 0 && !j.Diags.HasErrors() {
		j.Diags.Warnf(diag.Position{}, "none of the examples is of a kind that has a page, so all examples are made up")
	}
	return byKind
}

// explainUnusedExample warns of what looks like a slip. Objects of other groups,
// such as the Secret beside a manifest, are to be expected.
func (j *Job) explainUnusedExample(at diag.Position, apiVersion, name string) {
	group, version, _ := strings.Cut(apiVersion, "/")
	var kinds, versions []string
	for _, known := range j.API().Known {
		if known.Group == group {
			kinds = append(kinds, known.Name)
			if known.Name == name {
				versions = append(versions, known.Version)
			}
		}
	}
	switch {
	case len(versions) > 0 && !slices.Contains(versions, version):
		j.Diags.Warnf(at, "the example is not used: %s has no version %q, only %s", name, version, strings.Join(versions, ", "))
	case len(versions) == 0 && diag.Suggest(name, kinds) != "":
		j.Diags.Warnf(at, "the example is not used: the inputs have no kind %q in %s%s", name, group, diag.Suggest(name, kinds))
	default:
		j.Diags.Detailf(at, "the example is not used: kind %q of %q has no page", name, apiVersion)
	}
}
