package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/source"
	"github.com/crdloom/crdloom/internal/xrd"
	"github.com/crdloom/crdloom/internal/yamltree"
)

// parsedFile is what one input file holds. Its YAML tree is gone by then, which
// is what keeps a large run's memory low.
type parsedFile struct {
	fingerprint cache.Fingerprint
	kinds       []*schema.Kind
	// others has the kind of every document that defines none.
	others      []string
	diagnostics []diag.Diagnostic
}

func (j *Job) parseFiles(files []source.File) []parsedFile {
	step := j.counter("reading", len(files))
	return parallel.Map(files, func(file source.File) parsedFile {
		defer step()
		content, err := file.Read()
		if err != nil {
			return parsedFile{diagnostics: []diag.Diagnostic{{Severity: diag.Error, Position: diag.Position{File: file.Name}, Message: err.Error()}}}
		}
		return parseFile(file.Name, content)
	})
}

// merge makes the model of some files. If those are not all of the inputs,
// known has the kinds of all.
func (j *Job) merge(parsed []parsedFile, known []schema.Names) *schema.API {
	var all parsedFile
	for _, file := range parsed {
		all.kinds, all.others = append(all.kinds, file.kinds...), append(all.others, file.others...)
		j.Diags.Add(file.diagnostics...)
	}
	api := schema.Merge(all.kinds, j.Filter, j.Diags)
	if known != nil {
		api.Known = known
	}
	switch {
	case len(api.Known) > 0:
		j.Filter.Check(api.Known, j.Diags)
	case !j.Diags.HasErrors():
		j.Diags.Errorf(diag.Position{}, "no CustomResourceDefinition found: %s", describeFinds(j.Files, all.others))
	}
	return api
}

func parseFile(name string, content []byte) parsedFile {
	var mu sync.Mutex
	parsed, diags := parsedFile{fingerprint: cache.FingerprintOf(content)}, new(diag.List)
	source.Documents(name, content, diags, func(document *yaml.Node) {
		var kinds []*schema.Kind
		var others []string
		switch {
		case schema.IsCRD(document):
			kinds = schema.Decode(name, document, diags)
		case xrd.Is(document):
			kinds = xrd.Decode(name, document, diags)
		default:
			others = []string{yamltree.Text(document, "kind")}
		}
		mu.Lock()
		defer mu.Unlock()
		parsed.kinds, parsed.others = append(parsed.kinds, kinds...), append(parsed.others, others...)
	})
	parsed.diagnostics = diags.Sorted()
	return parsed
}

// eachObject visits a user's own manifests, from any goroutine. kind is nil for
// one that is of no selected kind.
func (j *Job) eachObject(files []source.File, visit func(file string, document *yaml.Node, kind *schema.Kind)) {
	selected := map[string]*schema.Kind{}
	for kind := range j.API().Kinds() {
		selected[kind.String()] = kind
	}
	parallel.Each(files, func(file source.File) {
		content, err := file.Read()
		if err != nil {
			j.Diags.Errorf(diag.Position{File: file.Name}, "%v", err)
			return
		}
		source.Documents(file.Name, content, j.Diags, func(document *yaml.Node) {
			visit(file.Name, document, selected[yamltree.Text(document, "apiVersion")+"/"+yamltree.Text(document, "kind")])
		})
	})
}

func describeFinds(files []source.File, kinds []string) string {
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
