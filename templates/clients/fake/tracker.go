// Package fake is copied into the package of a fake clientset.
package fake

import (
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/testing"
)

// pluralTracker lets callers name resources as their CRDs do. client-go's
// trackers guess the plural from the kind, and keep a Gateway under "gatewaies".
type pluralTracker struct {
	testing.ObjectTracker
	kinds map[schema.GroupVersionResource]string
}

func (t pluralTracker) guessed(gvr schema.GroupVersionResource) schema.GroupVersionResource {
	if kind, known := t.kinds[gvr]; known {
		gvr, _ = meta.UnsafeGuessKindToResource(gvr.GroupVersion().WithKind(kind))
	}
	return gvr
}

// restore puts the real plural into an error that names the guessed one.
func (t pluralTracker) restore(gvr schema.GroupVersionResource, err error) error {
	var status *apierrors.StatusError
	if guess := t.guessed(gvr).Resource; errors.As(err, &status) && status.ErrStatus.Details != nil && status.ErrStatus.Details.Kind == guess {
		status.ErrStatus.Details.Kind = gvr.Resource
		status.ErrStatus.Message = strings.Replace(status.ErrStatus.Message, guess, gvr.Resource, 1)
	}
	return err
}

func (t pluralTracker) Get(gvr schema.GroupVersionResource, ns, name string, opts ...metav1.GetOptions) (runtime.Object, error) {
	object, err := t.ObjectTracker.Get(t.guessed(gvr), ns, name, opts...)
	return object, t.restore(gvr, err)
}

func (t pluralTracker) Create(gvr schema.GroupVersionResource, object runtime.Object, ns string, opts ...metav1.CreateOptions) error {
	return t.restore(gvr, t.ObjectTracker.Create(t.guessed(gvr), object, ns, opts...))
}

func (t pluralTracker) Update(gvr schema.GroupVersionResource, object runtime.Object, ns string, opts ...metav1.UpdateOptions) error {
	return t.restore(gvr, t.ObjectTracker.Update(t.guessed(gvr), object, ns, opts...))
}

func (t pluralTracker) Patch(gvr schema.GroupVersionResource, object runtime.Object, ns string, opts ...metav1.PatchOptions) error {
	return t.restore(gvr, t.ObjectTracker.Patch(t.guessed(gvr), object, ns, opts...))
}

func (t pluralTracker) Apply(gvr schema.GroupVersionResource, configuration runtime.Object, ns string, opts ...metav1.PatchOptions) error {
	return t.restore(gvr, t.ObjectTracker.Apply(t.guessed(gvr), configuration, ns, opts...))
}

func (t pluralTracker) Delete(gvr schema.GroupVersionResource, ns, name string, opts ...metav1.DeleteOptions) error {
	return t.restore(gvr, t.ObjectTracker.Delete(t.guessed(gvr), ns, name, opts...))
}

func (t pluralTracker) List(gvr schema.GroupVersionResource, gvk schema.GroupVersionKind, ns string, opts ...metav1.ListOptions) (runtime.Object, error) {
	return t.ObjectTracker.List(t.guessed(gvr), gvk, ns, opts...)
}

func (t pluralTracker) Watch(gvr schema.GroupVersionResource, ns string, opts ...metav1.ListOptions) (watch.Interface, error) {
	return t.ObjectTracker.Watch(t.guessed(gvr), ns, opts...)
}
