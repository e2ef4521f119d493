package convert

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/meta"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// find is an object, or a file that holds none.
type find struct {
	pos diag.Position
	// names are what patterns are matched against.
	names    schema.Names
	document *yaml.Node
	// whyNoObject is set in the place of document.
	whyNoObject string
}

// projects say what the files of a chart or a kustomization count as, and how to get its objects.
var projects = map[manifest.ProjectSort]struct {
	names  schema.Names
	advice string
}{
	manifest.Chart: {
		schema.Names{Group: "helm.sh", Name: "Chart", Plural: "charts"},
		"this file belongs to a chart, which is not rendered; pipe in `helm template %s`",
	},
	manifest.Kustomization: {
		schema.Names{Group: "kustomize.config.k8s.io", Name: "Kustomization", Plural: "kustomizations"},
		"this file belongs to a kustomization, whose changes are not applied; pipe in `kubectl kustomize %s`",
	},
}

func projectFind(sort manifest.ProjectSort, at diag.Position, folder string) []find {
	return []find{{pos: at, names: projects[sort].names, whyNoObject: fmt.Sprintf(projects[sort].advice, folder)}}
}

// findsIn returns what a file holds, in the order written.
func findsIn(file source.File, diags *diag.List) []find {
	if file.Unbuilt != "" {
		return projectFind(file.Unbuilt, diag.Position{File: file.Name, Line: 1}, file.Project)
	}
	var mu sync.Mutex
	var finds []find
	var problems diag.List
	source.Manifests(file, &problems, func(document *yaml.Node) {
		mu.Lock()
		defer mu.Unlock()
		finds = append(finds, find{pos: yamltree.Position(file.Name, document), names: namesOf(document), document: document})
	})
	slices.SortFunc(finds, func(a, b find) int { return a.pos.Compare(b.pos) })
	for _, problem := range problems.Errors() {
		if problem.Message == source.UnrenderedTemplate {
			return projectFind(manifest.Chart, problem.Position, "CHART")
		}
	}
	if len(finds) > 0 && !problems.HasErrors() && isUnrelated(file, finds) {
		return []find{{pos: finds[0].pos, whyNoObject: "the file holds no Kubernetes object"}}
	}
	for _, f := range finds {
		if !f.isObject() {
			problems.Errorf(f.pos, "%s", load.NoObject)
		}
	}
	diags.Add(problems.Sorted()...)
	if file.Found && problems.HasErrors() {
		diags.Notef(diag.Position{}, "to leave out a file or a folder, use --exclude-path")
	}
	return slices.DeleteFunc(finds, func(f find) bool { return !f.isObject() })
}

func (f find) isObject() bool { return f.names.Version != "" && f.names.Name != "" }

// isUnrelated tells a file such as package.json from a manifest that lacks a key. A chart's values may have any key.
func isUnrelated(file source.File, finds []find) bool {
	if strings.HasPrefix(filepath.Base(file.Name), "values") {
		return !slices.ContainsFunc(finds, find.isObject)
	}
	return file.Found && !slices.ContainsFunc(finds, func(f find) bool { return load.ResemblesObject(f.document) })
}

// namesOf returns what a document says that it is, with a guess at the plural.
func namesOf(document *yaml.Node) schema.Names {
	names := schema.Names{Version: yamltree.Text(document, "apiVersion"), Name: yamltree.Text(document, "kind")}
	if group, version, hasGroup := strings.Cut(names.Version, "/"); hasGroup && group != "" {
		names.Group, names.Version = group, version
	}
	plural, _ := meta.UnsafeGuessKindToResource(runtimeschema.GroupVersionKind{Kind: names.Name})
	names.Plural = plural.Resource
	return names
}

func (f find) posOf(key string) diag.Position {
	return yamltree.Position(f.pos.File, cmp.Or(yamltree.Get(f.document, key), f.document))
}
