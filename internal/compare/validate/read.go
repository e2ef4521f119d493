package validate

import (
	"cmp"
	"math"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/manifest"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
	"github.com/crdloom/crdloom/internal/schema/place"
)

// object is one manifest, or one object of a cluster.
type object struct {
	Identity
	typeName
	file     *source.File
	document *yaml.Node
}

// typeName is what an object says that it is.
type typeName struct{ apiVersion, kind string }

func (o object) root(root *schema.Node) place.Place { return place.Root(o.file.Name, o.document, root) }

func (o object) value() map[string]any {
	value, _ := yamltree.Value(o.document).(map[string]any)
	return value
}

func (o object) finding(at place.Place, message string) Finding {
	if o.file.IsStored {
		at.Pos = diag.Position{File: o.file.Name}
	}
	return Finding{File: at.Pos.File, Line: at.Pos.Line, Column: at.Pos.Column, Identity: o.Identity, Path: at.Path, Message: message}
}

// judgeAll returns what judge makes of each object, in no order. It calls judge from any goroutine.
func judgeAll[Result any](files []source.File, diags *diag.List, judge func(object) Result) []Result {
	var mu sync.Mutex
	var results []Result
	var unrelated []string
	parallel.Each(files, func(file source.File) {
		var problems, kindless diag.List
		// A walk also finds files such as package.json, in which nothing looks like an object.
		isUnrelated := file.Found
		source.Manifests(file, &problems, func(document *yaml.Node) {
			var made []Result
			if o, ok := readObject(&file, document, &kindless); ok {
				made = append(made, judge(o))
			}
			mu.Lock()
			defer mu.Unlock()
			results, isUnrelated = append(results, made...), isUnrelated && !load.ResemblesObject(document)
		})
		if !isUnrelated {
			problems.Add(kindless.Sorted()...)
		} else if kindless.HasErrors() {
			mu.Lock()
			defer mu.Unlock()
			unrelated = append(unrelated, file.Name)
		}
		diags.Add(problems.Sorted()...)
		if file.Found && problems.HasErrors() {
			diags.Notef(diag.Position{}, load.ExcludeAdvice)
		}
	})
	for _, name := range unrelated {
		diags.Detailf(diag.Position{File: name}, "the file has no apiVersion, kind, metadata or spec")
	}
	if len(unrelated) > 0 {
		diags.Notef(diag.Position{}, "passing over what holds no Kubernetes object: %s", manifest.Summary(unrelated))
	}
	return results
}

// readObject reports a document that kubectl would not even send.
func readObject(file *source.File, document *yaml.Node, diags *diag.List) (_ object, ok bool) {
	o := object{file: file, document: document, typeName: typeName{yamltree.Text(document, "apiVersion"), yamltree.Text(document, "kind")}}
	if o.apiVersion == "" || o.kind == "" {
		diags.Errorf(yamltree.Position(file.Name, document), "%s", load.NoObject)
		return o, false
	}
	if number := nonFinite(document); number != nil {
		diags.Errorf(yamltree.Position(file.Name, number), "JSON has no number %s, so kubectl cannot send it; if it is meant as text, put it in quotes", number.Value)
		return o, false
	}
	o.Identity = Identity{
		Version: o.apiVersion, Kind: o.kind, BuiltBy: file.Project, Namespace: yamltree.Text(document, "metadata", "namespace"),
		Name: cmp.Or(yamltree.Text(document, "metadata", "name"), yamltree.Text(document, "metadata", "generateName")),
	}
	if group, version, hasGroup := strings.Cut(o.apiVersion, "/"); hasGroup {
		o.Group, o.Version = group, version
	}
	return o, true
}

// nonFinite returns the first .nan or .inf below a node.
func nonFinite(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.ScalarNode && node.Tag == yamltree.Float {
		if number, _ := yamltree.Value(node).(float64); math.IsNaN(number) || math.IsInf(number, 0) {
			return node
		}
	}
	for _, child := range node.Content {
		if found := nonFinite(child); found != nil {
			return found
		}
	}
	return nil
}
