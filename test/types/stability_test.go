package types

import (
	"encoding/json"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/test/random"
)

// structsOf returns the properties of every object below a schema that has some.
func structsOf(props random.Props) (all []map[string]random.Props) {
	if props.Properties != nil {
		all = append(all, props.Properties)
	}
	for _, key := range slices.Sorted(maps.Keys(props.Properties)) {
		all = append(all, structsOf(props.Properties[key])...)
	}
	if props.Items != nil {
		all = append(all, structsOf(*props.Items.Schema)...)
	}
	if props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil {
		all = append(all, structsOf(*props.AdditionalProperties.Schema)...)
	}
	return all
}

// The schemas are full of clashes. What is added starts with a word of its own,
// so it causes none, wherever it sorts.
func TestGrowthRenamesNothing(t *testing.T) {
	for round := range uint64(150) {
		source := random.New(seed()*1000 + round)
		crds := []*apiextensionsv1.CustomResourceDefinition{source.CRD("example.com", "Device", "v1"), source.CRD("example.com", "DevicePort", "v1")}
		names := func() map[string]string {
			var contents []string
			for _, crd := range crds {
				contents = append(contents, crdJSON(t, crd))
			}
			return identifiers(modelOf(t, contents...))
		}
		before := names()

		word := []string{"aardvark", "zebra"}[round%2]
		grown := crds[source.IntN(2)]
		switch round % 5 {
		case 0:
			crds = append(crds, source.CRD("example.com", "Device"+strings.ToUpper(word), "v1"))
		case 1:
			grown.Spec.Versions = append(grown.Spec.Versions, source.Version("v2"))
		default:
			structs := structsOf(*grown.Spec.Versions[0].Schema.OpenAPIV3Schema)
			structs[source.IntN(len(structs))][word] = source.Schema(2)
		}
		after := names()

		if len(after) <= len(before) {
			t.Fatalf("round %d added no identifier", round)
		}
		for subject, name := range before {
			if after[subject] != name {
				t.Errorf("round %d: %s was %s, and is now %q", round, subject, name, after[subject])
			}
		}
	}
}

func TestNewClashNeverPointsANameAtAnotherKey(t *testing.T) {
	before := identifiers(modelOf(t, withSpec("Widget", `podIp: `+text+`, op: {type: string, enum: [http]}`)))
	after := identifiers(modelOf(t, withSpec("Widget", `podIp: `+text+`, podIP: `+text+`, op: {type: string, enum: [HTTP, http]}`)))
	for _, subject := range []string{"v1/Widget field spec.podIp", "v1/Widget constant spec.op=http"} {
		if before[subject] == "" || slices.Contains(slices.Collect(maps.Values(after)), before[subject]) {
			t.Errorf("%q, the name of %s, is still in use after the clash", before[subject], subject)
		}
	}
}

// shuffledJSON writes the keys of every object in a random order.
func shuffledJSON(source *random.Source, value any) string {
	var parts []string
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, shuffledJSON(source, key)+": "+shuffledJSON(source, value[key]))
		}
		source.Shuffle(len(parts), reflect.Swapper(parts))
		return "{" + strings.Join(parts, ",\n") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, shuffledJSON(source, item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		data, _ := json.Marshal(value)
		return string(data)
	}
}

func TestOrderOfFilesKeysAndCoresChangesNoByte(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for round := range uint64(12) {
		source := random.New(seed()*1000 + round)
		var crds []any
		for _, kind := range []string{"Device", "DevicePort", "DeviceStatus"} {
			for _, group := range []string{"a.example.com", "b.example.com"} {
				var crd any
				if err := json.Unmarshal([]byte(crdJSON(t, source.CRD(group, kind, "v1", "v2"))), &crd); err != nil {
					t.Fatal(err)
				}
				crds = append(crds, crd)
			}
		}
		options := defaults
		options.ShareTypes, options.Conversion, options.Validation = round%2 == 0, new(round%3 == 0), round%4 == 0
		generate := func(cores int) []emit.File {
			runtime.GOMAXPROCS(cores)
			source.Shuffle(len(crds), reflect.Swapper(crds))
			var contents []string
			for _, crd := range crds {
				contents = append(contents, shuffledJSON(source, crd))
			}
			job := jobOf(contents...)
			files := job.Types(t.Context(), options)
			if job.Diags.HasErrors() || len(files) == 0 {
				t.Fatal(job.Diags.Sorted())
			}
			return files
		}
		one, other := generate(1), generate(4)
		if len(one) != len(other) {
			t.Fatalf("round %d: %d files, then %d", round, len(one), len(other))
		}
		for i := range one {
			if difference := diff.Diff(one[i].Path, one[i].Content, other[i].Path, other[i].Content); difference != nil {
				t.Fatalf("round %d:\n%s", round, difference)
			}
		}
	}
}
