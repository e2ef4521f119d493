// This program reads each object on standard input with the authors' types and
// with the generated ones, then fills each kind at random, and compares the two.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/randfill"

	"example.com/user/api"
)

var (
	ours, theirs = runtime.NewScheme(), runtime.NewScheme()
	compared     int
)

func main() {
	must(api.AddToScheme(ours))
	must(authors.AddToScheme(theirs))
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var object json.RawMessage
		must(input.Decode(&object))
		compare(object)
	}
	given := compared
	filler := randfill.NewWithSeed(1).NilChance(0.3).NumElements(0, 2).MaxDepth(24).Funcs(
		func(value *apiextensionsv1.JSON, _ randfill.Continue) { value.Raw = []byte(`{"a":[1]}`) },
		func(value *runtime.RawExtension, _ randfill.Continue) { value.Raw = []byte(`{"a":[1]}`) },
		func(value *json.RawMessage, _ randfill.Continue) { *value = []byte(`{"a":[1]}`) },
		func(value *metav1.FieldsV1, _ randfill.Continue) {},
		func(value *resource.Quantity, _ randfill.Continue) { *value = resource.MustParse("2Gi") },
	)
	for kind, goType := range ours.AllKnownTypes() {
		for i := 0; i < 10 && goType.PkgPath() != reflect.TypeFor[metav1.Status]().PkgPath(); i++ {
			object, err := theirs.New(kind)
			if must(err); i > 0 {
				filler.Fill(object)
			}
			object.GetObjectKind().SetGroupVersionKind(kind)
			encoded, err := json.Marshal(object)
			must(err)
			compare(encoded)
		}
	}
	fmt.Printf("agreed on %d given and %d filled objects\n", given, compared-given)
}

// forget leaves only an object's fields, which must hold and lose what the authors' do.
func forget(object runtime.Object) {
	if value := reflect.ValueOf(object); !value.IsNil() && value.Elem().FieldByName("Unknown_Fields").IsValid() {
		value.Elem().FieldByName("Unknown_Fields").SetZero()
	}
}

func compare(data []byte) {
	var header metav1.TypeMeta
	must(json.Unmarshal(data, &header))
	var results [2][]byte
	for i, scheme := range []*runtime.Scheme{theirs, ours} {
		object, err := scheme.New(header.GroupVersionKind())
		must(err)
		// Our kinds also take what the authors' refuse.
		if err := json.Unmarshal(data, object); err != nil && scheme == theirs {
			return
		} else if err != nil {
			continue
		}
		forget(object)
		if meta.IsListType(object) {
			must(meta.EachListItem(object, func(item runtime.Object) error { forget(item); return nil }))
		}
		copied := object.DeepCopyObject()
		unstructured, err := runtime.DefaultUnstructuredConverter.ToUnstructured(copied)
		results[i], _ = json.Marshal([]any{copied, unstructured, err == nil})
	}
	if !bytes.Equal(results[0], results[1]) {
		at := 0
		for at < min(len(results[0]), len(results[1])) && results[0][at] == results[1][at] {
			at++
		}
		fmt.Printf("a %s differs:\ntheirs: %.300s\nours:   %.300s\n", header.Kind, results[0][max(at-150, 0):], results[1][max(at-150, 0):])
		os.Exit(1)
	}
	if results[0] != nil {
		compared++
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
