package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
)

// NoObject is the message for a document that lacks an apiVersion or a kind.
const NoObject = "this is no Kubernetes object: it needs an apiVersion and a kind"

// ResemblesObject reports whether a document has any of the keys that most objects have.
func ResemblesObject(document *yaml.Node) bool {
	return slices.ContainsFunc([]string{"apiVersion", "kind", "metadata", "spec"}, func(key string) bool { return yamltree.Get(document, key) != nil })
}

// Objects visits a user's own manifests, from any goroutine. kind is nil for
// one that is of no selected kind.
func Objects(files []source.File, api *schema.API, diags *diag.List, visit func(file string, document *yaml.Node, kind *schema.Kind)) {
	selected := map[string]*schema.Kind{}
	for kind := range api.Kinds() {
		selected[kind.String()] = kind
	}
	parallel.Each(files, func(file source.File) {
		content, err := file.Read()
		if err != nil {
			diags.Errorf(diag.Position{File: file.Name}, "%v", err)
			return
		}
		source.Documents(file.Name, content, diags, func(document *yaml.Node) {
			visit(file.Name, document, selected[yamltree.Text(document, "apiVersion")+"/"+yamltree.Text(document, "kind")])
		})
	})
}

// DescribeFinds says what files hold in place of what was looked for. kinds has that of each object in them.
func DescribeFinds(files []source.File, kinds []string) string {
	if len(files) == 0 {
		return "the inputs have no .yaml, .yml or .json file"
	}
	subject := fmt.Sprintf("the %d files read hold", len(files))
	if len(files) == 1 {
		subject = files[0].Name + " holds"
	}
	counts := map[string]int{}
	for _, kind := range kinds {
		counts[kind]++
	}
	var finds []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		if kind == "" {
			finds = append(finds, fmt.Sprintf("%d with no kind", counts[kind]))
		} else {
			finds = append(finds, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	if len(finds) == 0 {
		return subject + " no Kubernetes objects"
	}
	return subject + " only other objects (" + strings.Join(finds, ", ") + ")"
}
