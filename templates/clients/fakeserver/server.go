// Package fakeserver keeps objects in memory, and treats each request as an API server
// treats one for a custom resource. It is behind the fake clientset and the fake tracker.
package fakeserver

import (
	"fmt"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/testing"
)

// Server is a testing.ObjectTracker. It is safe for use by many goroutines.
type Server struct {
	scheme *runtime.Scheme
	kinds  map[schema.GroupVersionResource]*Kind
	store  testing.ObjectTracker
	// isForControllerRuntime says that the tracker's methods get a client's requests, and validate them.
	// A clientset sends its requests to React. There, only a test that sets up objects calls those methods.
	isForControllerRuntime bool

	// mutex guards watchers, and makes each write one step with the read before it.
	mutex    sync.Mutex
	watchers []*watcher
}

// ForClientset returns an empty server for React and ReactToWatch.
func ForClientset(scheme *runtime.Scheme, kinds []*Kind) *Server {
	s := &Server{scheme: scheme, kinds: map[schema.GroupVersionResource]*Kind{}, store: NewStore(scheme, kinds)}
	for _, kind := range kinds {
		s.kinds[kind.resource()] = kind
	}
	return s
}

// ForControllerRuntime returns an empty server for that library's fake client, which
// guesses each plural from the kind.
func ForControllerRuntime(scheme *runtime.Scheme, kinds []*Kind) *Server {
	s := &Server{scheme: scheme, kinds: map[schema.GroupVersionResource]*Kind{}, store: NewStore(scheme, nil), isForControllerRuntime: true}
	for _, kind := range kinds {
		guessed, _ := meta.UnsafeGuessKindToResource(kind.GVK)
		s.kinds[guessed] = kind
	}
	return s
}

// Serves reports whether a resource is one of the server's kinds.
func (s *Server) Serves(resource schema.GroupVersionResource) bool { return s.kinds[resource] != nil }

func (s *Server) kindOf(resource schema.GroupVersionResource) (*Kind, error) {
	if !s.Serves(resource) {
		return nil, apierrors.NewNotFound(resource.GroupResource(), "")
	}
	return s.kinds[resource], nil
}

// Add stores an object, or the items of a list, as if it had always been there. It keeps
// its status and is not validated. It gets defaults, since a server adds those to whatever it reads from storage.
func (s *Server) Add(object runtime.Object) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return EachObject(s.scheme, object, func(gvk schema.GroupVersionKind, object runtime.Object) error {
		for resource, kind := range s.kinds {
			if kind.GVK == gvk {
				return s.put(resource, nil, withDefaults(object))
			}
		}
		return fmt.Errorf("%v is not among the generated kinds", gvk)
	})
}

// Get returns a copy of a stored object.
func (s *Server) Get(resource schema.GroupVersionResource, namespace, name string, _ ...metav1.GetOptions) (runtime.Object, error) {
	return s.store.Get(resource, namespace, name)
}

// Delete removes an object at once, even if it has finalizers.
func (s *Server) Delete(resource schema.GroupVersionResource, namespace, name string, options ...metav1.DeleteOptions) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.remove(resource, namespace, name, optional(options))
}

func (s *Server) remove(resource schema.GroupVersionResource, namespace, name string, options metav1.DeleteOptions) error {
	old, err := s.store.Get(resource, namespace, name)
	if err != nil || len(options.DryRun) > 0 {
		return err
	}
	if err := s.store.Delete(resource, namespace, name); err != nil {
		return err
	}
	return s.notify(resource, old, nil)
}

// put stores an object in place of old, which is nil for a new one.
func (s *Server) put(resource schema.GroupVersionResource, old, object runtime.Object) error {
	metadata, err := meta.Accessor(object)
	if err != nil {
		return err
	}
	if old == nil {
		err = s.store.Create(resource, object, metadata.GetNamespace())
	} else {
		err = s.store.Update(resource, object, metadata.GetNamespace())
	}
	if err != nil {
		return err
	}
	return s.notify(resource, old, object)
}

// optional returns the options of a call, which may have none.
func optional[Options any](given []Options) (options Options) {
	if len(given) > 0 {
		options = given[0]
	}
	return options
}

// NewStore returns client-go's tracker, which stores objects as they are. Its Add knows
// the plurals of the kinds, where client-go's would put a Gateway under "gatewaies".
func NewStore(scheme *runtime.Scheme, kinds []*Kind) testing.ObjectTracker {
	return store{testing.NewObjectTracker(scheme, serializer.NewCodecFactory(scheme).UniversalDecoder()), scheme, kinds}
}

type store struct {
	testing.ObjectTracker
	scheme *runtime.Scheme
	kinds  []*Kind
}

func (s store) Add(object runtime.Object) error {
	return EachObject(s.scheme, object, func(gvk schema.GroupVersionKind, object runtime.Object) error {
		metadata, err := meta.Accessor(object)
		if err != nil {
			return err
		}
		for _, kind := range s.kinds {
			if kind.GVK == gvk {
				return s.Create(kind.resource(), object, metadata.GetNamespace())
			}
		}
		return s.ObjectTracker.Add(object)
	})
}

// EachObject visits an object, or each item of a list.
func EachObject(scheme *runtime.Scheme, object runtime.Object, visit func(schema.GroupVersionKind, runtime.Object) error) error {
	if !meta.IsListType(object) {
		gvks, _, err := scheme.ObjectKinds(object)
		if err != nil {
			return err
		}
		return visit(gvks[0], object)
	}
	items, err := meta.ExtractList(object)
	if err != nil {
		return err
	}
	if errs := runtime.DecodeList(items, serializer.NewCodecFactory(scheme).UniversalDecoder()); len(errs) > 0 {
		return errs[0]
	}
	for _, item := range items {
		if err := EachObject(scheme, item, visit); err != nil {
			return err
		}
	}
	return nil
}
