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

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/testenv"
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
// so it causes none, wherever it sorts. No names file helps: each run is a first one.
func TestGrowthChangesNoPathName(t *testing.T) {
	for round := range uint64(150) {
		source := random.New(testenv.Seed()*1000 + round)
		crds := []*apiextensionsv1.CustomResourceDefinition{source.CRD("example.com", "Device", "v1"), source.CRD("example.com", "DevicePort", "v1")}
		names := func() map[string]string {
			var contents []string
			for _, crd := range crds {
				contents = append(contents, crdJSON(t, crd))
			}
			return identifiers(pathModelOf(t, contents...))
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
	before := identifiers(pathModelOf(t, withSpec("Widget", `podIp: `+text+`, op: {type: string, enum: [http]}`)))
	after := identifiers(pathModelOf(t, withSpec("Widget", `podIp: `+text+`, podIP: `+text+`, op: {type: string, enum: [HTTP, http]}`)))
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
		source := random.New(testenv.Seed()*1000 + round)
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
		options := crdloom.TypesOptions{Module: "example.com/api", Naming: []string{"short", "path"}[round/6]}
		options.ShareTypes, options.Conversion, options.Validation = round%2 == 0, new(round%3 == 0), round%4 == 0
		generate := func(cores int) map[string]string {
			runtime.GOMAXPROCS(cores)
			source.Shuffle(len(crds), reflect.Swapper(crds))
			var contents []string
			for _, crd := range crds {
				contents = append(contents, shuffledJSON(source, crd))
			}
			options.Dir = t.TempDir()
			result, err := crdloom.Types(t.Context(), crdloom.Options{Inputs: []string{filesOf(t, contents...)}, NoCache: true}, options)
			must(t, err)
			_, err = result.Write(t.Context())
			must(t, err)
			return testenv.ReadTree(t, options.Dir)
		}
		one, other := generate(1), generate(4)
		if len(one) != len(other) || one["crdloom-names.yaml"] == "" {
			t.Fatalf("round %d: %d files, then %d, which must include the names file", round, len(one), len(other))
		}
		for name := range one {
			if difference := diff.Diff(name, []byte(one[name]), name, []byte(other[name])); difference != nil {
				t.Fatalf("round %d:\n%s", round, difference)
			}
		}
	}
}
