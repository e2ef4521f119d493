package fakeserver

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"
)

type verb int

const (
	create verb = iota
	// update also stands for a patch, once that has been made into a whole object.
	update
	apply
)

// part is what a write takes from the object sent.
type part int

const (
	// mainPart is all but the status of a kind with that subresource.
	mainPart part = iota
	statusPart
	wholeObject
)

// request is one write.
type request struct {
	verb      verb
	part      part
	resource  schema.GroupVersionResource
	namespace string
	object    runtime.Object
	manager   string
	force     bool
	dryRun    []string
}

// write returns the object that a request stores. The caller holds the mutex.
func (s *Server) write(r request) (runtime.Object, error) {
	kind, err := s.kindOf(r.resource)
	if err != nil {
		return nil, err
	}
	sent, err := r.receive(kind)
	if err != nil {
		return nil, err
	}
	old, before, err := s.load(kind, r, sent.GetName())
	if err != nil {
		return nil, err
	}
	after, err := r.merge(kind, before, sent)
	if err != nil {
		return nil, err
	}
	object, err := s.decode(kind, after)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	if s.isForControllerRuntime {
		if errs := validate(object, old, r.part); len(errs) > 0 {
			return nil, apierrors.NewInvalid(kind.GVK.GroupKind(), sent.GetName(), errs)
		}
	}
	// What has changed shows only now that the defaults are in.
	if after, err = encode(object); err != nil {
		return nil, err
	}
	// A test that writes to a clientset's tracker may choose the generation.
	if s.isForControllerRuntime || r.part != wholeObject {
		after.SetGeneration(nextGeneration(kind, before, after))
		object.(metav1.Object).SetGeneration(after.GetGeneration())
	}
	_, err = s.store.Get(r.resource, r.namespace, sent.GetName())
	switch isTaken := err == nil; {
	case old == nil && isTaken:
		return nil, apierrors.NewAlreadyExists(r.resource.GroupResource(), sent.GetName())
	case old != nil && isUnchanged(before, after):
		return old, nil
	case len(r.dryRun) > 0:
		return object, nil
	default:
		return object, s.put(r.resource, old, object)
	}
}

// receive returns the object sent, with its name and namespace. An applied one has no defaults yet,
// since its manager is not to own them.
func (r request) receive(kind *Kind) (*unstructured.Unstructured, error) {
	object := r.object
	if r.verb != apply {
		object = withDefaults(object)
		object.GetObjectKind().SetGroupVersionKind(kind.GVK)
	}
	sent, err := encode(object)
	if err != nil {
		return nil, err
	}
	if namespace := sent.GetNamespace(); kind.Namespaced && namespace != "" && namespace != r.namespace {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("the object is in the namespace %q, and the request is for %q", namespace, r.namespace))
	}
	sent.SetNamespace(r.namespace)
	if prefix := sent.GetGenerateName(); r.verb == create && sent.GetName() == "" && prefix != "" {
		sent.SetName(prefix[:min(len(prefix), 58)] + rand.String(5))
	}
	return sent, nil
}

// load returns the object that a request replaces, and that object encoded. For a creation they are nil and empty.
func (s *Server) load(kind *Kind, r request, name string) (old runtime.Object, before *unstructured.Unstructured, err error) {
	old, err = s.store.Get(r.resource, r.namespace, name)
	if r.verb == create || r.verb == apply && r.part != statusPart && apierrors.IsNotFound(err) {
		old, before, err = nil, new(unstructured.Unstructured), nil
	} else if err == nil {
		before, err = encode(old)
	}
	if err != nil {
		return nil, nil, err
	}
	before.SetGroupVersionKind(kind.GVK)
	return old, before, nil
}

// merge returns the stored object with the part that the request writes, and with its new managed fields.
// The field manager sees that part alone, so nobody comes to own, or loses, a field of the other.
func (r request) merge(kind *Kind, before, sent *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	live, subresource := before.DeepCopy(), ""
	leavesStatus := r.part == mainPart && kind.StatusSubresource
	if r.part == statusPart {
		live, sent, subresource = statusAlone(live), statusAlone(sent), "status"
	} else if leavesStatus {
		live, sent = without(live, "status"), without(sent, "status")
	}
	manager, err := kind.fieldManager(subresource)
	if err != nil {
		return nil, err
	}
	var managed runtime.Object
	if r.verb == apply {
		if managed, err = manager.Apply(live, sent, r.manager, r.force); err != nil {
			return nil, err
		}
	} else if managed, err = manager.Update(live, sent, r.manager); err != nil {
		// An object that does not fit its schema is left for validation to refuse, as on a server.
		sent.SetManagedFields(live.GetManagedFields())
		managed = sent
	}
	merged := managed.(*unstructured.Unstructured)
	after := merged
	if r.part == statusPart {
		after = before.DeepCopy()
		copyField(after, merged, "status")
		copyField(after, merged, "metadata", "managedFields")
	} else if leavesStatus {
		copyField(after, before, "status")
	}
	// controller-runtime's fake counts versions, and sends the next one.
	after.SetResourceVersion(cmp.Or(sent.GetResourceVersion(), before.GetResourceVersion()))
	after.SetUID(cmp.Or(before.GetUID(), after.GetUID()))
	if created := before.GetCreationTimestamp(); !created.IsZero() {
		after.SetCreationTimestamp(created)
	}
	return after, nil
}

// statusAlone returns an object's status, with the metadata that a field manager reads.
func statusAlone(object *unstructured.Unstructured) *unstructured.Unstructured {
	alone := &unstructured.Unstructured{Object: map[string]any{}}
	for _, key := range []string{"apiVersion", "kind", "status"} {
		copyField(alone, object, key)
	}
	for _, key := range []string{"name", "namespace", "uid", "resourceVersion", "managedFields"} {
		copyField(alone, object, "metadata", key)
	}
	return alone
}

// nextGeneration counts an object's creation, the start of its deletion, and each change
// outside its metadata and its status subresource.
func nextGeneration(kind *Kind, before, after *unstructured.Unstructured) int64 {
	uncounted := []string{"metadata"}
	if kind.StatusSubresource {
		uncounted = append(uncounted, "status")
	}
	isNew := before.Object["metadata"] == nil
	isDeleted := before.GetDeletionTimestamp() == nil && after.GetDeletionTimestamp() != nil
	if isNew || isDeleted || !reflect.DeepEqual(without(before, uncounted...), without(after, uncounted...)) {
		return before.GetGeneration() + 1
	}
	return before.GetGeneration()
}

// isUnchanged reports whether a server would skip a write. The times in managed fields do not count.
func isUnchanged(before, after *unstructured.Unstructured) bool {
	timeless := func(object *unstructured.Unstructured) *unstructured.Unstructured {
		object = object.DeepCopy()
		entries := object.GetManagedFields()
		for i := range entries {
			entries[i].Time = nil
		}
		slices.SortFunc(entries, func(a, b metav1.ManagedFieldsEntry) int { return cmp.Compare(a.String(), b.String()) })
		object.SetManagedFields(entries)
		return object
	}
	return reflect.DeepEqual(timeless(before), timeless(after))
}
