package fakeserver

import (
	"reflect"
	"regexp"
	"runtime/debug"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Create stores a new object.
func (s *Server) Create(resource schema.GroupVersionResource, object runtime.Object, namespace string, options ...metav1.CreateOptions) error {
	given := optional(options)
	return s.track(request{verb: create, resource: resource, namespace: namespace, object: object, manager: given.FieldManager, dryRun: given.DryRun})
}

// Update replaces an object.
func (s *Server) Update(resource schema.GroupVersionResource, object runtime.Object, namespace string, options ...metav1.UpdateOptions) error {
	given := optional(options)
	return s.track(request{verb: update, resource: resource, namespace: namespace, object: object, manager: given.FieldManager, dryRun: given.DryRun})
}

// Patch replaces an object with what a patch has made of it.
func (s *Server) Patch(resource schema.GroupVersionResource, patched runtime.Object, namespace string, options ...metav1.PatchOptions) error {
	return s.track(request{verb: update, resource: resource, namespace: namespace, object: patched}.withOptions(optional(options)))
}

// Apply merges a configuration into an object, which it creates if need be.
func (s *Server) Apply(resource schema.GroupVersionResource, configuration runtime.Object, namespace string, options ...metav1.PatchOptions) error {
	return s.track(request{verb: apply, resource: resource, namespace: namespace, object: configuration}.withOptions(optional(options)))
}

// track makes a write that came through a method of testing.ObjectTracker, which names no subresource.
func (s *Server) track(r request) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.isForControllerRuntime {
		r.part = wholeObject
		_, err := s.write(r)
		return err
	}
	metadata := r.object.(metav1.Object)
	// old is nil for a new object.
	old, _ := s.store.Get(r.resource, r.namespace, metadata.GetName())
	if s.kinds[r.resource].StatusSubresource {
		var err error
		if r.part, err = writtenPart(r, old); err != nil {
			return err
		}
	}
	stored, err := s.write(r)
	if err != nil && old != nil && r.verb != create {
		// The fake has already raised the version in its caller's object, whose next try would then conflict.
		metadata.SetResourceVersion(old.(metav1.Object).GetResourceVersion())
	}
	// The fake's caller sees no answer but the object that it sent.
	if err == nil && reflect.TypeOf(stored) == reflect.TypeOf(r.object) {
		reflect.ValueOf(r.object).Elem().Set(reflect.ValueOf(stored).Elem())
	}
	return err
}

// writtenPart tells what a request to controller-runtime's fake was for. old may be nil.
func writtenPart(r request, old runtime.Object) (part, error) {
	// That fake passes no subresource on. It reads its own call stack to find out, too.
	if statusCall.Match(debug.Stack()) {
		return statusPart, nil
	}
	if old == nil || r.verb == create {
		return mainPart, nil
	}
	sent, err := encode(r.object)
	if err != nil {
		return mainPart, err
	}
	before, err := encode(old)
	if err != nil {
		return mainPart, err
	}
	// A new status gets here only if WithStatusSubresource did not name the kind. Nothing else could then set it.
	if status := sent.Object["status"]; status != nil && !reflect.DeepEqual(status, before.Object["status"]) {
		return wholeObject, nil
	}
	return mainPart, nil
}

var statusCall = regexp.MustCompile(`/pkg/client/fake\.\(\*fakeSubResourceClient\)\.(Update|statusPatch)\(`)
