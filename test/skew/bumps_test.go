package skew

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/checker"
	"github.com/crdloom/crdloom/internal/schema/example"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

// Types of the old side of a real bump edit objects of the new side, on a real server.
func TestCorpusBumpsEraseNothing(t *testing.T) {
	bumps := map[string]string{"gateway-api": "operators/gateway-api"}
	if testenv.FullCorpus() {
		bumps["prometheus"], bumps["gke"] = "operators/prometheus", "gcp"
	}
	for bump, set := range bumps {
		t.Run(bump, func(t *testing.T) {
			older, newer := testenv.Shared(t, "corpus", "bumps", bump, "old"), testenv.Shared(t, "corpus", "bumps", bump, "new")
			module, server := testenv.NewModule(t), cluster.Start(t, newer)
			c, err := client.New(server.Config, client.Options{})
			if err != nil {
				t.Fatal(err)
			}
			oldKinds, newKinds := roundtrip.KindsByName(roundtrip.Load(t, older)), roundtrip.KindsByName(roundtrip.Load(t, newer))
			published := roundtrip.ReadObjects(t, testenv.Shared(t, "corpus", set, "objects.yaml"))
			var created []*unstructured.Unstructured
			newerKeys := 0
			for _, name := range slices.Sorted(maps.Keys(oldKinds)) {
				if kind := newKinds[name]; kind != nil && kind.Served {
					objects, added := objectsOfNewer(oldKinds[name], kind, published)
					created, newerKeys = append(created, create(t, c, kind, objects)...), newerKeys+added
				}
			}
			if t.Logf("%d objects with %d keys that the old side lacks", len(created), newerKeys); newerKeys == 0 {
				t.Fatal("there is nothing to erase")
			}

			module.Gen("types", older, "-o", "api")
			module.Copy(testdata("editor"), "editor")
			module.Write("main.go", `package main
import ("example.com/user/api"; "example.com/user/editor")
func main() { editor.Main(api.AddToScheme) }`)
			module.Env = append(module.Env, "KUBECONFIG="+server.Kubeconfig)
			module.Go("run", "-ldflags=-w", unoptimised, ".")

			for _, before := range created {
				after := before.DeepCopy()
				if err := c.Get(t.Context(), client.ObjectKeyFromObject(before), after); err != nil || after.GetLabels()["edited"] == "" {
					t.Fatalf("%s %s was not edited: %v", roundtrip.KindOf(before.Object), before.GetName(), err)
				}
				after.Object["metadata"] = before.Object["metadata"]
				if differences := roundtrip.Differences(before.Object, after.Object); len(differences) > 0 {
					t.Errorf("%s %s: %v", roundtrip.KindOf(before.Object), before.GetName(), differences)
				}
			}
		})
	}
}

// objectsOfNewer returns some valid objects of a kind, with random values for the
// fields that it has gained, and the number of those.
func objectsOfNewer(older, newer *schema.Kind, published []map[string]any) (objects []map[string]any, newerKeys int) {
	if made, errs := example.Make(newer); len(errs) == 0 {
		objects = append(objects, made)
	}
	for _, object := range published {
		if roundtrip.KindOf(object) == newer.String() && len(objects) < 8 {
			objects = append(objects, runtime.DeepCopyJSON(object))
		}
	}
	known := map[string]bool{}
	older.Schema.Walk(func(node *schema.Node) bool { known[node.Path()] = true; return true })
	maker, check := random.New(1), checker.New(newer, checker.Options{}).CheckOne
	for _, object := range objects {
		eachStruct(newer.Schema.Property("spec"), object["spec"], func(node *schema.Node, fields map[string]any) {
			for _, property := range node.Properties {
				if known[property.Path()] || !known[node.Path()] {
					continue
				}
				for attempt := 0; attempt < 4 && fields[property.Key] == nil; attempt++ {
					fields[property.Key] = maker.Object(&schema.Kind{Schema: node})[property.Key]
					if fields[property.Key] == nil || len(check(object).Errors()) > 0 {
						delete(fields, property.Key)
					}
				}
				if fields[property.Key] != nil {
					newerKeys++
				}
			}
		})
	}
	return objects, newerKeys
}

// eachStruct visits the parts of a value that have a struct, innermost first.
func eachStruct(node *schema.Node, value any, visit func(*schema.Node, map[string]any)) {
	if node == nil || node.IsObjectHeader() {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			eachStruct(node.Elem, item, visit)
		}
	case map[string]any:
		for key, field := range value {
			if node.Type == schema.Map {
				eachStruct(node.Elem, field, visit)
			} else {
				eachStruct(node.Find(key), field, visit)
			}
		}
		if node.Type == schema.Struct {
			visit(node, value)
		}
	}
}

// create returns the objects as the server has stored them.
func create(t *testing.T, c client.Client, kind *schema.Kind, objects []map[string]any) (created []*unstructured.Unstructured) {
	for i, content := range objects {
		content["metadata"] = map[string]any{"name": fmt.Sprint(kind.Version, "-", i), "namespace": "default", "labels": map[string]any{"version": kind.Version}}
		object := &unstructured.Unstructured{Object: content}
		if err := c.Create(t.Context(), object); err != nil {
			t.Fatalf("creating a %s: %v", kind, err)
		}
		created = append(created, object)
	}
	return created
}
