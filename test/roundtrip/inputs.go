package roundtrip

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/testenv"
)

// Load returns the model of the CRDs in some files and folders.
func Load(tb testing.TB, inputs ...string) *schema.API {
	tb.Helper()
	var diags diag.List
	files := load.Parse(source.Resolve(tb.Context(), inputs, source.Options{}, &diags), false, nil)
	api := load.Select(files, load.Selection{}, &diags).API
	if diags.HasErrors() {
		tb.Fatalf("reading %v: %v", inputs, diags.Sorted())
	}
	return api
}

// KindsByName returns an API's kinds under the names that KindOf gives.
func KindsByName(api *schema.API) map[string]*schema.Kind {
	kinds := map[string]*schema.Kind{}
	for kind := range api.Kinds() {
		kinds[kind.String()] = kind
	}
	return kinds
}

// KindOf returns an object's group, version and kind.
func KindOf(object map[string]any) string {
	return fmt.Sprint(object["apiVersion"], "/", object["kind"])
}

// ReadObjects returns the objects of a YAML file, as kubectl reads them.
func ReadObjects(tb testing.TB, path string) []map[string]any {
	tb.Helper()
	var objects []map[string]any
	documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(testenv.ReadFile(tb, path))))
	for {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return objects
		}
		data, convertErr := yaml.YAMLToJSON(document)
		if err = errors.Join(err, convertErr); err != nil {
			tb.Fatalf("%s: %v", path, err)
		}
		if object := decode(tb, data); object != nil {
			objects = append(objects, object)
		}
	}
}

func decode(tb testing.TB, data json.RawMessage) map[string]any {
	tb.Helper()
	var object map[string]any
	if err := utiljson.Unmarshal(data, &object); err != nil {
		tb.Fatal(err)
	}
	return object
}

// RandomObjects returns perKind seeded objects for every kind and version.
func RandomObjects(api *schema.API, perKind int) []map[string]any {
	return ObjectsFrom(random.New(1), api, perKind)
}

// AwkwardObjects is RandomObjects with what plain Go values do not keep: other
// spellings, values that fit no field, and keys of a newer CRD.
func AwkwardObjects(api *schema.API, perKind int) []map[string]any {
	maker := random.New(1)
	maker.Awkward = true
	return ObjectsFrom(maker, api, perKind)
}

// ObjectsFrom is RandomObjects with a source of the caller's.
func ObjectsFrom(maker *random.Source, api *schema.API, perKind int) []map[string]any {
	var objects []map[string]any
	for kind := range api.Kinds() {
		for range perKind {
			objects = append(objects, maker.Object(kind))
		}
	}
	return objects
}
