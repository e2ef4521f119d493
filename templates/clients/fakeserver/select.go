package fakeserver

import (
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
)

// selector chooses the objects of a list, a watch or the deletion of a collection.
type selector struct {
	// namespace is empty for all of them.
	namespace string
	labels    labels.Selector
	fields    fields.Selector
}

func (s *Server) newSelector(resource schema.GroupVersionResource, namespace string, options metav1.ListOptions) (*selector, error) {
	kind, err := s.kindOf(resource)
	if err != nil {
		return nil, err
	}
	byLabels, err := labels.Parse(options.LabelSelector)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	byFields, err := fields.ParseSelector(options.FieldSelector)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	for _, required := range byFields.Requirements() {
		name := required.Field
		isMetadata := name == "metadata.name" || name == "metadata.namespace" && kind.Namespaced
		if !isMetadata && !slices.Contains(kind.SelectableFields, name) {
			return nil, apierrors.NewBadRequest("field label not supported: " + name)
		}
	}
	return &selector{namespace, byLabels, byFields}, nil
}

// matches is false for nil. A field that an object lacks has the value "".
func (s *selector) matches(object runtime.Object) (bool, error) {
	metadata, isObject := object.(metav1.Object)
	if !isObject || s.namespace != "" && s.namespace != metadata.GetNamespace() || !s.labels.Matches(labels.Set(metadata.GetLabels())) {
		return false, nil
	}
	if s.fields.Empty() {
		return true, nil
	}
	encoded, err := encode(object)
	if err != nil {
		return false, err
	}
	values := fields.Set{}
	for _, required := range s.fields.Requirements() {
		if value, _, _ := unstructured.NestedFieldNoCopy(encoded.Object, strings.Split(required.Field, ".")...); value != nil {
			values[required.Field] = fmt.Sprint(value)
		}
	}
	return s.fields.Matches(values), nil
}

// List returns the objects that the options select.
func (s *Server) List(resource schema.GroupVersionResource, gvk schema.GroupVersionKind, namespace string, options ...metav1.ListOptions) (runtime.Object, error) {
	wanted, err := s.newSelector(resource, namespace, optional(options))
	if err != nil {
		return nil, err
	}
	list, err := s.store.List(resource, gvk, namespace)
	if err != nil {
		return nil, err
	}
	var selected []runtime.Object
	if err := meta.EachListItem(list, func(item runtime.Object) error {
		isSelected, err := wanted.matches(item)
		if isSelected {
			selected = append(selected, item)
		}
		return err
	}); err != nil {
		return nil, err
	}
	return list, meta.SetList(list, selected)
}

type watcher struct {
	*watch.RaceFreeFakeWatcher
	resource schema.GroupVersionResource
	wanted   *selector
}

// Watch reports the changes of the objects that the options select.
func (s *Server) Watch(resource schema.GroupVersionResource, namespace string, options ...metav1.ListOptions) (watch.Interface, error) {
	wanted, err := s.newSelector(resource, namespace, optional(options))
	if err != nil {
		return nil, err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// Newer releases of client-go start a watch with the objects that are newer than its resource version.
	backlog, err := s.store.Watch(resource, namespace, options...)
	if err != nil {
		return nil, err
	}
	backlog.Stop()
	w := &watcher{watch.NewRaceFreeFake(), resource, wanted}
	for event := range backlog.ResultChan() {
		if err := w.report(nil, event.Object); err != nil {
			return nil, err
		}
	}
	s.watchers = append(slices.DeleteFunc(s.watchers, (*watcher).IsStopped), w)
	return w.RaceFreeFakeWatcher, nil
}

// notify tells the watchers of a change. before is nil for a creation, and after for a deletion.
func (s *Server) notify(resource schema.GroupVersionResource, before, after runtime.Object) error {
	for _, w := range s.watchers {
		if w.resource != resource {
			continue
		}
		if err := w.report(before, after); err != nil {
			return err
		}
	}
	return nil
}

// report calls an object added when it starts to match, and deleted when it stops.
func (w *watcher) report(before, after runtime.Object) error {
	matched, err := w.wanted.matches(before)
	if err != nil {
		return err
	}
	matches, err := w.wanted.matches(after)
	switch {
	case err != nil:
		return err
	case matched && matches:
		w.Modify(after.DeepCopyObject())
	case matches:
		w.Add(after.DeepCopyObject())
	case matched:
		w.Delete(before.DeepCopyObject())
	}
	return nil
}
