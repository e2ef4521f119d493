package sources

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	kubectlyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/test/testenv"
)

func TestCorpusReadsAsKubectlReadsIt(t *testing.T) {
	inputs := []string{testenv.Shared(t, "cases"), testenv.Shared(t, "corpus", "operators", "strimzi")}
	if testenv.FullCorpus() {
		inputs = append(inputs, testenv.Shared(t, "corpus"))
	}
	var diags diag.List
	files := source.Resolve(t.Context(), inputs, source.Options{}, &diags)
	for _, file := range files {
		content, err := file.Read()
		if err != nil {
			t.Fatal(err)
		}
		var mu sync.Mutex
		var got []string
		source.Documents(file.Name, content, &diags, func(object *yaml.Node) {
			mu.Lock()
			defer mu.Unlock()
			got = append(got, encode(t, yamltree.Value(object)))
		})
		slices.Sort(got)
		if want := readAsKubectl(t, content); !slices.Equal(got, want) {
			t.Errorf("%s: our %d objects differ from kubectl's %d", file.Name, len(got), len(want))
		}
	}
	if len(files) == 0 || diags.HasErrors() {
		t.Errorf("%d files: %v", len(files), diags.Sorted())
	}
	t.Logf("compared %d files", len(files))
}

func readAsKubectl(t *testing.T, content []byte) []string {
	var objects []string
	for decoder := kubectlyaml.NewYAMLOrJSONDecoder(bytes.NewReader(content), 4096); ; {
		var raw runtime.RawExtension
		var object map[string]any
		err := decoder.Decode(&raw)
		if errors.Is(err, io.EOF) {
			slices.Sort(objects)
			return objects
		}
		if err == nil && raw.Raw != nil {
			err = json.Unmarshal(raw.Raw, &object)
			objects = append(objects, encode(t, object))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func encode(t *testing.T, value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Error(err)
	}
	return string(encoded)
}
