package jsonschema_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/example"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// widgets returns the objects that a list of verdicts.yaml describes.
func widgets(t *testing.T, verdict string) (objects []map[string]any) {
	for _, entry := range roundtrip.ReadObjects(t, "testdata/verdicts.yaml")[0][verdict].([]any) {
		object := map[string]any{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": map[string]any{"name": "w"}}
		maps.Copy(object, entry.(map[string]any))
		objects = append(objects, object)
	}
	return objects
}

// sampled returns the first in CI, and the second under make corpus.
func sampled(sample, full int) int {
	if testenv.FullCorpus() {
		return full
	}
	return sample
}

func TestWrittenVerdicts(t *testing.T) {
	api := roundtrip.Load(t, "testdata/widget.yaml")
	j := judgesOf(t, api)(slices.Collect(api.Kinds())[0])
	for _, verdict := range []string{"accepted", "refused"} {
		for _, object := range widgets(t, verdict) {
			faults, refusal := j.faults(object), j.schema.Validate(object)
			if isAccepted := verdict == "accepted"; isAccepted != (len(faults) == 0) || isAccepted != (refusal == nil) {
				t.Errorf("%v is to be %s\nthe server: %v\nthe schema: %v", object, verdict, faults, refusal)
			}
		}
	}
	counts, source := tally{}, random.New(1)
	for _, object := range widgets(t, "accepted") {
		counts.walk(t, source, j, object, 200)
	}
	counts.check(t)
}

func TestCorpusObjectsAndTheirMutations(t *testing.T) {
	t.Parallel()
	sets := []string{"cases", "corpus/operators/gateway-api", "corpus/operators/strimzi", "reference/gke", "corpus/operators/prometheus", "reference/aks", "reference/tke", "corpus/gcp"}
	asWritten, mutated, source := tally{}, tally{}, random.New(1)
	for _, set := range sets[:sampled(4, len(sets))] {
		api := roundtrip.Load(t, testenv.Shared(t, set, "crds"))
		judgeOf, byKind := judgesOf(t, api), map[string][]map[string]any{}
		invalid, _ := filepath.Glob(filepath.Join(testenv.Shared(t, set), "invalid", "*.yaml"))
		for _, name := range append(invalid, testenv.Shared(t, set, "objects.yaml")) {
			for _, object := range roundtrip.ReadObjects(t, name) {
				byKind[roundtrip.KindOf(object)] = append(byKind[roundtrip.KindOf(object)], object)
			}
		}
		for kind := range api.Kinds() {
			if objects := byKind[kind.String()]; objects != nil {
				j := judgeOf(kind)
				for _, object := range objects {
					if asWritten.compare(t, j, object) {
						mutated.walk(t, source, j, object, sampled(8, 100))
					}
				}
			}
		}
	}
	t.Log("as written:", asWritten)
	if asWritten[bothAccept] == 0 || asWritten[bothRefuse] == 0 {
		t.Errorf("the objects as written are not of both sorts")
	}
	mutated.check(t)
}

func TestCorpusCatalog(t *testing.T) {
	t.Parallel()
	var files []string
	err := filepath.WalkDir(testenv.Shared(t, "corpus/catalog/crds"), func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) == ".yaml" {
			files = append(files, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	counts, source := tally{}, random.New(1)
	for some := range slices.Chunk(files, sampled(40, 1)) {
		counts.walkKinds(t, source, roundtrip.Load(t, some[0]), 150)
	}
	counts.check(t)
}

func TestBuiltInKinds(t *testing.T) {
	t.Parallel()
	counts := tally{}
	counts.walkKinds(t, random.New(1), roundtrip.Load(t, testenv.BuiltInDocuments(t)), 200)
	counts.check(t)
}

// walkKinds starts from each kind's example, if the server accepts it.
func (c tally) walkKinds(t *testing.T, source *random.Source, api *schema.API, steps int) {
	judgeOf := judgesOf(t, api)
	for kind := range api.Kinds() {
		j := judgeOf(kind)
		object, _ := example.Make(kind)
		if c.compare(t, j, object) {
			c.walk(t, source, j, object, steps)
		}
	}
}

func TestCorpusOfRandomCRDs(t *testing.T) {
	t.Parallel()
	counts, source, dir := tally{}, random.New(1), t.TempDir()
	for i := range sampled(60, 3000) {
		crd := source.CRD("example.com", fmt.Sprint("Kind", i), "v1")
		version := &crd.Spec.Versions[0]
		root := version.Schema.OpenAPIV3Schema
		root.Properties["spec"] = withLimits(source, root.Properties["spec"])
		if source.IntN(2) == 0 && !slices.Contains(root.Required, "status") {
			version.Subresources = &apiextensionsv1.CustomResourceSubresources{Status: new(apiextensionsv1.CustomResourceSubresourceStatus)}
		}
		text, err := json.Marshal(crd)
		if err != nil {
			t.Fatal(err)
		}
		testenv.WriteTree(t, dir, map[string]string{"crd.json": string(text)})
		counts.walkKinds(t, source, roundtrip.Load(t, filepath.Join(dir, "crd.json")), 150)
	}
	counts.check(t)
}

// withLimits adds branches and sets, which change no Go type, so that package random has none. A default must stay valid, so nothing below one changes.
func withLimits(source *random.Source, props random.Props) random.Props {
	if props.Default != nil {
		return props
	}
	keys := slices.Sorted(maps.Keys(props.Properties))
	for _, key := range keys {
		props.Properties[key] = withLimits(source, props.Properties[key])
	}
	if props.Items != nil {
		props.Items.Schema = new(withLimits(source, *props.Items.Schema))
		if item := props.Items.Schema; (item.Type == "string" || item.Type == "integer") && item.Default == nil {
			props.XListType = new("set")
		}
	}
	branch := func() random.Props {
		limit := pick(source, random.Props{Minimum: new(1.0), ExclusiveMinimum: true}, random.Props{Pattern: `(?i)\Aa`}, random.Props{MinItems: new(int64(1))},
			random.Props{Not: &random.Props{MaxLength: new(int64(1))}})
		if len(keys) == 0 {
			return limit
		}
		key := pick(source, keys...)
		return pick(source, random.Props{Required: []string{key}}, random.Props{Properties: map[string]random.Props{key: limit}},
			random.Props{Required: []string{key}, Properties: map[string]random.Props{key: limit}})
	}
	switch source.IntN(10) {
	case 0:
		props.OneOf = []random.Props{branch(), branch()}
	case 1:
		props.AnyOf = []random.Props{branch(), branch()}
	case 2:
		props.AllOf = []random.Props{branch()}
	case 3:
		props.Not = new(branch())
	}
	return props
}
