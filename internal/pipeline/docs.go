package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/docs"
	"github.com/crdloom/crdloom/internal/managed"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/provider"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/source"
	"github.com/crdloom/crdloom/internal/tfapi"
	"github.com/crdloom/crdloom/internal/yamltree"
)

// DocsOptions are the settings of gen docs.
type DocsOptions struct {
	// Dir is the target's folder.
	Dir string
	// Format is "html" or "markdown".
	Format string
	// Examples hold the user's own manifests.
	Examples []source.File `json:"-"`
	// Types and Provider say how fields are spelled in Go and in Terraform.
	Types    TypesOptions
	Provider string
}

// Docs returns the files of gen docs.
func (j *Job) Docs(ctx context.Context, options DocsOptions) []emit.File {
	examples := parallel.Map(options.Examples, func(file source.File) string {
		content, err := file.Read()
		return fmt.Sprint(file.Name, cache.FingerprintOf(content), err)
	})
	return j.files(ctx, target{
		dir: options.Dir, settings: []any{options, examples},
		generate: func(ctx context.Context, job *Job, _ bool) targetOutput {
			return targetOutput{common: job.generateDocs(ctx, options)}
		},
		// Pages link to other groups' fields, and search spans them all.
		needsAllGroups: func([]outline, bool) bool { return true },
	})
}

func (j *Job) generateDocs(ctx context.Context, options DocsOptions) []emit.File {
	// Pages show no markers.
	options.Types.Markers = false
	groups := j.Model(options.Types)
	if j.Diags.HasErrors() {
		return nil
	}
	manifests, references := j.manifests(options.Examples), j.referenceFinder()
	if j.Diags.HasErrors() {
		return nil
	}
	files := docs.Site{
		Groups:     groups,
		Provider:   tfapi.NewProvider(options.Provider, j.API()),
		References: references,
		Manifests:  manifests,
		Markdown:   options.Format == "markdown",
		Diags:      j.Diags,
		PageDone:   j.counter("generating", len(slices.Collect(j.API().Kinds()))),
	}.Files(ctx)
	j.stopped(ctx)
	return files
}

// referenceFinder takes a reference's target from the config, where that names one.
func (j *Job) referenceFinder() func(*schema.Kind) []managed.Reference {
	if len(j.Config.Crossplane.References) == 0 {
		return managed.References
	}
	configured := provider.Load(j.Config, j.API(), j.Diags)
	return func(kind *schema.Kind) (references []managed.Reference) {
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
