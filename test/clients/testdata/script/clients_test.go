package script

import (
	"context"
	"encoding/json"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/user/travel/client/applyconfiguration"
	v1 "example.com/user/travel/travel.example.com/v1"
)

func must[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

func serverConfig() *rest.Config {
	config := must(clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG")))
	config.QPS = -1
	return config
}

// call is one line of a script: a verb, an object's name, a manager, and the JSON or the selector to send.
type call struct{ verb, name, manager, body string }

// caller makes calls for one kind, in one namespace.
type caller func(context.Context, call) (answer any, err error)

// configurationOf returns the body of a call as the generated apply configuration.
func configurationOf(kind, namespace string, c call) runtime.ApplyConfiguration {
	object := new(unstructured.Unstructured)
	must(0, utiljson.Unmarshal([]byte(c.body), &object.Object))
	object.SetGroupVersionKind(v1.GroupVersion.WithKind(kind))
	object.SetName(c.name)
	object.SetNamespace(namespace)
	configuration := applyconfiguration.ForKind(object.GroupVersionKind())
	must(0, json.Unmarshal(must(json.Marshal(object)), configuration))
	return configuration
}

// edit returns a new object, which is old with the root keys of a body in place of its own. Labels stand for metadata.
func edit[Object client.Object](old Object, body string) Object {
	var content, changes map[string]json.RawMessage
	must(0, json.Unmarshal(must(json.Marshal(old)), &content))
	must(0, json.Unmarshal([]byte(body), &changes))
	var metadata metav1.ObjectMeta
	for key, value := range changes {
		if key == "metadata" {
			must(0, json.Unmarshal(value, &metadata))
		} else {
			content[key] = value
		}
	}
	var edited Object
	must(0, json.Unmarshal(must(json.Marshal(content)), &edited))
	if metadata.Labels != nil {
		edited.SetLabels(metadata.Labels)
	}
	return edited
}

type typedClient[Object, List, Configuration any] interface {
	Create(context.Context, Object, metav1.CreateOptions) (Object, error)
	Update(context.Context, Object, metav1.UpdateOptions) (Object, error)
	Patch(context.Context, string, types.PatchType, []byte, metav1.PatchOptions, ...string) (Object, error)
	Apply(context.Context, Configuration, metav1.ApplyOptions) (Object, error)
	Get(context.Context, string, metav1.GetOptions) (Object, error)
	List(context.Context, metav1.ListOptions) (List, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
	Delete(context.Context, string, metav1.DeleteOptions) error
	DeleteCollection(context.Context, metav1.DeleteOptions, metav1.ListOptions) error
}

type statusClient[Object, Configuration any] interface {
	UpdateStatus(context.Context, Object, metav1.UpdateOptions) (Object, error)
	ApplyStatus(context.Context, Configuration, metav1.ApplyOptions) (Object, error)
}

func throughClientset[Object client.Object, List, Configuration any](api typedClient[Object, List, Configuration], empty Object, kind, namespace string) caller {
	status, _ := api.(statusClient[Object, Configuration])
	return func(ctx context.Context, c call) (any, error) {
		patchOptions, selected := metav1.PatchOptions{FieldManager: c.manager}, metav1.ListOptions{FieldSelector: c.body}
		switch c.verb {
		case "create", "try to create":
			object, options := edit(empty, c.body), metav1.CreateOptions{FieldManager: c.manager}
			object.SetName(c.name)
			if c.verb != "create" {
				options.DryRun = []string{metav1.DryRunAll}
			}
			return api.Create(ctx, object, options)
		case "update", "update status":
			old, err := api.Get(ctx, c.name, metav1.GetOptions{})
			if err != nil {
				return nil, err
			} else if c.verb == "update" {
				return api.Update(ctx, edit(old, c.body), metav1.UpdateOptions{FieldManager: c.manager})
			}
			return status.UpdateStatus(ctx, edit(old, c.body), metav1.UpdateOptions{FieldManager: c.manager})
		case "patch":
			return api.Patch(ctx, c.name, types.MergePatchType, []byte(c.body), patchOptions)
		case "patch status":
			return api.Patch(ctx, c.name, types.MergePatchType, []byte(c.body), patchOptions, "status")
		case "JSON patch":
			return api.Patch(ctx, c.name, types.JSONPatchType, []byte(c.body), patchOptions)
		case "strategic patch":
			return api.Patch(ctx, c.name, types.StrategicMergePatchType, []byte(c.body), patchOptions)
		case "apply", "force":
			return api.Apply(ctx, configurationOf(kind, namespace, c).(Configuration), metav1.ApplyOptions{FieldManager: c.manager, Force: c.verb == "force"})
		case "apply status", "force status":
			return status.ApplyStatus(ctx, configurationOf(kind, namespace, c).(Configuration), metav1.ApplyOptions{FieldManager: c.manager, Force: c.verb == "force status"})
		case "get":
			return api.Get(ctx, c.name, metav1.GetOptions{})
		case "delete":
			return nil, api.Delete(ctx, c.name, metav1.DeleteOptions{})
		case "list":
			return api.List(ctx, selected)
		case "watch":
			events, err := api.Watch(ctx, selected)
			if err == nil {
				events.Stop()
			}
			return nil, err
		case "delete all":
			return nil, api.DeleteCollection(ctx, metav1.DeleteOptions{}, selected)
		}
		panic("unknown verb " + c.verb)
	}
}

func throughControllerRuntime[Object client.Object](api client.Client, empty Object, kind, namespace string) caller {
	return func(ctx context.Context, c call) (any, error) {
		object, owner := edit(empty, "{}"), client.FieldOwner(c.manager)
		object.SetName(c.name)
		object.SetNamespace(namespace)
		key := client.ObjectKeyFromObject(object)
		switch c.verb {
		case "create":
			object = edit(object, c.body)
			return object, api.Create(ctx, object, owner)
		case "update", "update status":
			if err := api.Get(ctx, key, object); err != nil {
				return nil, err
			}
			object = edit(object, c.body)
			if c.verb == "update" {
				return object, api.Update(ctx, object, owner)
			}
			return object, api.Status().Update(ctx, object, owner)
		case "patch":
			return object, api.Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(c.body)), owner)
		case "patch status":
			return object, api.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(c.body)), owner)
		case "JSON patch":
			return object, api.Patch(ctx, object, client.RawPatch(types.JSONPatchType, []byte(c.body)), owner)
		case "get":
			return object, api.Get(ctx, key, object)
		case "delete":
			return nil, api.Delete(ctx, object)
		}
		var err error
		switch configuration := configurationOf(kind, namespace, c); c.verb {
		case "apply":
			err = api.Apply(ctx, configuration, owner)
		case "force":
			err = api.Apply(ctx, configuration, owner, client.ForceOwnership)
		case "apply status":
			err = api.Status().Apply(ctx, configuration, owner)
		case "force status":
			err = api.Status().Apply(ctx, configuration, owner, client.ForceOwnership)
		default:
			panic("unknown verb " + c.verb)
		}
		if err != nil {
			return nil, err
		}
		// A configuration has no managed fields to show.
		return object, api.Get(ctx, key, object)
	}
}
