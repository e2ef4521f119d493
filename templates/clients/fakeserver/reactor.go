package fakeserver

import (
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/testing"
)

// React answers an action of a fake clientset. Unlike a tracker, it is told the subresource.
func (s *Server) React(action testing.Action) (handled bool, answer runtime.Object, err error) {
	r := request{resource: action.GetResource(), namespace: action.GetNamespace()}
	if !s.Serves(r.resource) {
		// The fake's discovery client sends its own actions here.
		return testing.ObjectReaction(s.store)(action)
	}
	if subresource := action.GetSubresource(); subresource == "status" && s.kinds[r.resource].StatusSubresource {
		r.part = statusPart
	} else if subresource == "status" {
		return true, nil, apierrors.NewNotFound(r.resource.GroupResource(), "")
	} else if subresource != "" {
		return true, nil, fmt.Errorf("the fake does not serve %s/%s; answer it with PrependReactor", r.resource.Resource, subresource)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch action := action.(type) {
	case testing.CreateActionImpl:
		r.verb, r.object, r.manager, r.dryRun = create, action.Object, action.CreateOptions.FieldManager, action.CreateOptions.DryRun
		answer, err = s.write(r)
	case testing.UpdateActionImpl:
		r.verb, r.object, r.manager, r.dryRun = update, action.Object, action.UpdateOptions.FieldManager, action.UpdateOptions.DryRun
		answer, err = s.write(r)
	case testing.PatchActionImpl:
		answer, err = s.patch(r.withOptions(action.PatchOptions), action)
	case testing.DeleteActionImpl:
		err = s.remove(r.resource, r.namespace, action.Name, action.DeleteOptions)
	case testing.DeleteCollectionActionImpl:
		err = s.removeAll(action)
	default:
		return testing.ObjectReaction(s)(action)
	}
	return true, answer, err
}

// ReactToWatch answers a watch of a fake clientset.
func (s *Server) ReactToWatch(action testing.Action) (handled bool, events watch.Interface, err error) {
	watchAction, _ := action.(testing.WatchActionImpl)
	events, err = s.Watch(action.GetResource(), action.GetNamespace(), watchAction.ListOptions)
	return true, events, err
}

func (r request) withOptions(options metav1.PatchOptions) request {
	r.manager, r.force, r.dryRun = options.FieldManager, options.Force != nil && *options.Force, options.DryRun
	return r
}

func (s *Server) patch(r request, action testing.PatchActionImpl) (runtime.Object, error) {
	switch action.PatchType {
	case types.ApplyPatchType:
		applied := new(unstructured.Unstructured)
		if err := yaml.Unmarshal(action.Patch, &applied.Object); err != nil {
			return nil, apierrors.NewBadRequest(err.Error())
		}
		applied.SetName(action.Name)
		r.verb, r.object = apply, applied
	case types.JSONPatchType, types.MergePatchType:
		_, patched, err := testing.ObjectReaction(dryPatches{s.store})(action)
		if err != nil {
			return nil, err
		}
		r.verb, r.object = update, patched
	default:
		message := fmt.Sprintf("a custom resource takes no patch of the type %s", action.PatchType)
		return nil, apierrors.NewGenericServerResponse(http.StatusUnsupportedMediaType, "patch", r.resource.GroupResource(), action.Name, message, 0, false)
	}
	return s.write(r)
}

// dryPatches lets client-go work out the result of a patch, and does not store it.
type dryPatches struct{ testing.ObjectTracker }

func (dryPatches) Patch(schema.GroupVersionResource, runtime.Object, string, ...metav1.PatchOptions) error {
	return nil
}

func (s *Server) removeAll(action testing.DeleteCollectionActionImpl) error {
	list, err := s.List(action.Resource, s.kinds[action.Resource].GVK, action.Namespace, action.ListOptions)
	if err != nil {
		return err
	}
	return meta.EachListItem(list, func(item runtime.Object) error {
		metadata := item.(metav1.Object)
		return s.remove(action.Resource, metadata.GetNamespace(), metadata.GetName(), action.DeleteOptions)
	})
}
