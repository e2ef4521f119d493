// Package editor is a controller that labels every object that it has a type for.
package editor

import (
	"context"
	"log"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
)

func must[Value any](value Value, err error) Value {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Main gets and updates the objects that were labelled with their own version.
func Main(addToScheme func(*runtime.Scheme) error) {
	scheme, ctx := runtime.NewScheme(), context.Background()
	must(0, addToScheme(scheme))
	c := must(client.New(config.GetConfigOrDie(), client.Options{Scheme: scheme}))
	for kind := range scheme.AllKnownTypes() {
		list, isList := must(scheme.New(kind)).(client.ObjectList)
		if !isList || !strings.HasSuffix(kind.Kind, "List") {
			continue
		}
		if err := c.List(ctx, list, client.MatchingLabels{"version": kind.Version}); !meta.IsNoMatchError(err) {
			must(0, err)
		}
		for _, item := range must(meta.ExtractList(list)) {
			object := item.DeepCopyObject().(client.Object)
			must(0, c.Get(ctx, client.ObjectKeyFromObject(object), object))
			object.GetLabels()["edited"] = "true"
			must(0, c.Update(ctx, object))
		}
	}
}
