// Package user uses generated clients as a program would. Every test runs
// against the API server of $KUBECONFIG and against the fake.
package user

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"

	comapply "example.com/user/api/client/applyconfiguration/time-sheet.example.com/v1"
	orgapply "example.com/user/api/client/applyconfiguration/time-sheet.example.org/stable-1"
	"example.com/user/api/client/clientset"
	"example.com/user/api/client/clientset/fake"
	"example.com/user/api/client/informers"
	com "example.com/user/api/time-sheet.example.com/v1"
	org "example.com/user/api/time-sheet.example.org/stable-1"
)

func must[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

func server() clientset.Interface {
	config := must(clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG")))
	config.QPS = -1
	return clientset.NewForConfigOrDie(config)
}

func onBoth(t *testing.T, test func(*testing.T, clientset.Interface)) {
	t.Run("server", func(t *testing.T) { test(t, server()) })
	t.Run("fake", func(t *testing.T) { test(t, fake.NewClientset()) })
}

func wantJSON(t *testing.T, value any, part string) {
	t.Helper()
	if got := string(must(json.Marshal(value))); !strings.Contains(got, part) {
		t.Errorf("%s lacks %s", got, part)
	}
}

func receive[Event any](t *testing.T, events <-chan Event) Event {
	t.Helper()
	select {
	case event := <-events:
		return event
	case <-time.After(time.Minute):
		t.Fatal("no event")
		panic("unreachable")
	}
}

type typedClient[Object, Configuration any] interface {
	Create(context.Context, Object, metav1.CreateOptions) (Object, error)
	UpdateStatus(context.Context, Object, metav1.UpdateOptions) (Object, error)
	Patch(context.Context, string, types.PatchType, []byte, metav1.PatchOptions, ...string) (Object, error)
	Apply(context.Context, Configuration, metav1.ApplyOptions) (Object, error)
	Get(context.Context, string, metav1.GetOptions) (Object, error)
	Delete(context.Context, string, metav1.DeleteOptions) error
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

type typedLister[Object any] interface {
	Get(string) (Object, error)
	List(labels.Selector) ([]Object, error)
}

// life takes an object called "one" from creation to deletion.
func life[Object metav1.Object, Configuration any](
	t *testing.T, factory informers.SharedInformerFactory, resource schema.GroupVersionResource,
	client typedClient[Object, Configuration], lister typedLister[Object], object Object, titled func(string) Configuration,
) {
	ctx := t.Context()
	seen := make(chan watch.EventType, 10)
	informer := must(factory.ForResource(resource)).Informer()
	must(informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(any) { seen <- watch.Added },
		UpdateFunc: func(_, _ any) { seen <- watch.Modified },
		DeleteFunc: func(any) { seen <- watch.Deleted },
	}))
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())
	// A watch from the latest version times out where etcd cannot report its progress.
	watcher := must(client.Watch(ctx, metav1.ListOptions{ResourceVersion: "0"}))
	defer watcher.Stop()
	step := func(want watch.EventType, part string) {
		t.Helper()
		event := receive(t, watcher.ResultChan())
		if informed := receive(t, seen); event.Type != want || informed != want {
			t.Fatalf("the watch saw %s and the informer %s, want %s", event.Type, informed, want)
		}
		wantJSON(t, event.Object.(Object), part)
		if want != watch.Deleted {
			wantJSON(t, must(lister.Get("one")), part)
			wantJSON(t, must(lister.List(labels.SelectorFromSet(labels.Set{"team": "a"}))), part)
		}
	}

	object.SetName("one")
	object.SetLabels(map[string]string{"team": "a"})
	must(client.Create(ctx, object, metav1.CreateOptions{}))
	step(watch.Added, `"name":"one"`)

	object = must(client.Patch(ctx, "one", types.MergePatchType, []byte(`{"metadata":{"annotations":{"patched":"yes"}}}`), metav1.PatchOptions{}))
	step(watch.Modified, `"patched":"yes"`)

	if err := json.Unmarshal([]byte(`{"status":{"phase":"Busy"}}`), object); err != nil {
		t.Fatal(err)
	}
	must(client.UpdateStatus(ctx, object, metav1.UpdateOptions{}))
	step(watch.Modified, `"phase":"Busy"`)

	must(client.Apply(ctx, titled("first"), metav1.ApplyOptions{FieldManager: "first"}))
	step(watch.Modified, `"title":"first"`)
	_, err := client.Apply(ctx, titled("second"), metav1.ApplyOptions{FieldManager: "second"})
	if !apierrors.IsConflict(err) || !strings.Contains(err.Error(), `"first"`) || !strings.Contains(err.Error(), ".spec.title") {
		t.Fatalf("got %v, want a conflict with first over .spec.title", err)
	}
	must(client.Apply(ctx, titled("second"), metav1.ApplyOptions{FieldManager: "second", Force: true}))
	step(watch.Modified, `"title":"second"`)

	if err := client.Delete(ctx, "one", metav1.DeleteOptions{}); err != nil {
		t.Fatal(err)
	}
	step(watch.Deleted, `"name":"one"`)
	if _, err := lister.Get("one"); !apierrors.IsNotFound(err) {
		t.Errorf("the lister gave %v", err)
	}
	if _, err := client.Get(ctx, "one", metav1.GetOptions{}); !apierrors.IsNotFound(err) || !strings.HasPrefix(err.Error(), resource.GroupResource().String()) {
		t.Errorf("the client gave %v", err)
	}
}

func TestLifeOfAnIrregularPlural(t *testing.T) {
	onBoth(t, func(t *testing.T, client clientset.Interface) {
		factory := informers.NewSharedInformerFactoryWithOptions(client, 0, informers.WithNamespace("default"))
		life(t, factory, com.GroupVersion.WithResource("people"),
			client.TimeSheetExampleComV1().People("default"), factory.TimeSheetExampleCom().V1().People().Lister().People("default"),
			&com.Person{ObjectMeta: metav1.ObjectMeta{Namespace: "default"}},
			func(title string) *comapply.PersonApplyConfiguration {
				return comapply.Person("one", "default").WithSpec(comapply.PersonSpec().WithTitle_(title))
			})
	})
}

func TestLifeOfAClusterScopedPackage(t *testing.T) {
	onBoth(t, func(t *testing.T, client clientset.Interface) {
		factory := informers.NewSharedInformerFactoryWithOptions(client, 0, informers.WithNamespace("default"))
		life(t, factory, org.GroupVersion.WithResource("packages"),
			client.TimeSheetExampleOrgStable1().Packages(), factory.TimeSheetExampleOrg().Stable1().Packages().Lister(),
			&org.Package{},
			func(title string) *orgapply.PackageApplyConfiguration {
				return orgapply.Package("one").WithSpec(orgapply.PackageSpec().WithTitle(title))
			})
	})
}

func TestLifeOfAReservedName(t *testing.T) {
	onBoth(t, func(t *testing.T, client clientset.Interface) {
		factory := informers.NewSharedInformerFactoryWithOptions(client, 0, informers.WithNamespace("default"))
		life(t, factory, org.GroupVersion.WithResource("resources"),
			client.TimeSheetExampleOrgStable1().Resources("default"), factory.TimeSheetExampleOrg().Stable1().Resources().Lister().Resources("default"),
			&org.Resource_{ObjectMeta: metav1.ObjectMeta{Namespace: "default"}},
			func(title string) *orgapply.Resource_ApplyConfiguration {
				return orgapply.Resource_("one", "default").WithSpec(orgapply.ResourceSpec().WithTitle(title))
			})
	})
}
