package pipeline

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/embed"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/definition"
	"github.com/crdloom/crdloom/internal/schema/xrd"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

func embeddedCRDs(_ context.Context, r *goRun, groups []*goapi.Group) []emit.File {
	for _, pkg := range packagesOf(groups) {
		if top, _, _ := strings.Cut(strings.ToLower(pkg.Dir), "/"); top == embed.Folder {
			r.Diags.Errorf(r.originOf(pkg.Dir), "--embed-crds writes to the folder %s; choose another for %s under groups in the config", embed.Folder, pkg.Schema.Group)
			return nil
		}
	}
	return embed.Package(definition.All(r.API(), r.crdDocuments(), r.Diags), r.Diags)
}

// crdDocuments reads the inputs a second time, since the model keeps no document.
// It passes over the same patches and copies as the first reading, which has
// reported all faults.
func (j *Job) crdDocuments() []definition.Document {
	var mu sync.Mutex
	var unreported diag.List
	documents := map[*parsedCRD][]definition.Document{}
	parallel.Each(j.Files, func(file source.File) {
		source.Objects(file, &unreported, func(document *yaml.Node) {
			if !schema.IsCRD(document) && !xrd.Is(document) || file.Found && schema.IsPatch(document) {
				return
			}
			parsed, read := &parsedCRD{file: &file, kinds: decodeDefinition(file.Name, document, &unreported)}, definition.Read(document)
			mu.Lock()
			defer mu.Unlock()
			documents[parsed] = read
		})
	})
	var used []definition.Document
	for _, kind := range slices.Concat(dropOutranked(copiesByKind(slices.Collect(maps.Keys(documents))), &unreported)...) {
		used = append(used, documents[kind.from]...)
		delete(documents, kind.from)
	}
	return used
}
