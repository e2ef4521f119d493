package user

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	restclient "k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/user/old/client/clientset"
	"example.com/user/old/client/clientset/fake"
	"example.com/user/old/client/informers"
	v1 "example.com/user/old/example.com/v1"
	"example.com/user/old/example.com/v1beta1"
)

// respelled are fields of a spec that Go reads, and would write in another way.
var respelled = []string{
	`quota: 2`, `quota: 1.5Gi`, `quota: "1e3"`, `due: "2031-03-04T05:06:07-07:00"`, `due: "2031-03-04T05:06:07.250Z"`, `due: "2031-03-04t05:06:07z"`,
	`seal: aGl=`, `note: null`, `selector: {matchLabels: {}, matchExpressions: []}`, `tolerations: [{key: "", operator: Exists}]`, `tolerations: []`,
}

// unreadable are fields that a server stores, and that their Go types cannot hold.
var unreadable = []string{`quota: "1e1.5"`, `due: "2031-03-04T05:06:07+25:00"`, `port: 4294967296`}

// inexact are fields of which Go may hold a value nearby, or none.
var inexact = []string{`quota: 9Ei`, `quota: 0.1n`, `ratio: 9007199254740993`, `due: "0001-01-01T00:00:00Z"`}

var awkward = slices.Concat(respelled, unreadable, inexact)

var _ []corev1.Toleration = v1.SnapshotSpec{}.Tolerations

func snapshot(name, spec string) string {
	return fmt.Sprintf("{apiVersion: example.com/v1, kind: Snapshot, metadata: {name: %s}, spec: {%s}}", name, spec)
}

// finalize is what every controller does first.
func finalize(t *testing.T, c client.Client, name string) *v1.Snapshot {
	t.Helper()
	object := &v1.Snapshot{}
	must(t, c.Get(t.Context(), client.ObjectKey{Name: name}, object))
	object = object.DeepCopy()
	object.Finalizers = append(object.Finalizers, "example.com/cleanup")
	if err := c.Update(t.Context(), object); err != nil {
		t.Errorf("adding a finalizer to %s: %v", name, err)
	}
	return object
}

func immutableFieldsSurviveAnUpdate(t *testing.T, c client.Client) {
	for i, field := range awkward {
		// The server's own CEL cannot parse these two times, and refuses every update.
		if strings.Contains(field, "07z") || strings.Contains(field, "+25:00") {
			continue
		}
		name := fmt.Sprint("frozen", i)
		stored := parse[unstructured.Unstructured](t, snapshot(name, "frozen: true, "+field))
		must(t, c.Create(t.Context(), stored))
		object := finalize(t, c, name)
		must(t, c.Get(t.Context(), client.ObjectKey{Name: name}, stored))
		expect(t, stored, "spec: {frozen: true, "+field+"}")

		object.Spec.Quota = new(resource.MustParse("7"))
		if err := c.Update(t.Context(), object); err == nil || !strings.Contains(err.Error(), "is frozen") {
			t.Errorf("with %s, a real edit gives %v", field, err)
		}
	}
}

func theOwnerAppliesAgain(t *testing.T, c client.Client) {
	for i, field := range awkward {
		name := fmt.Sprint("applied", i)
		apply := func() error {
			manifest := client.ApplyConfigurationFromUnstructured(parse[unstructured.Unstructured](t, snapshot(name, field)))
			return c.Apply(t.Context(), manifest, client.FieldOwner("owner"))
		}
		must(t, apply())
		for _, entry := range finalize(t, c, name).ManagedFields {
			if owned := entry.FieldsV1.String(); entry.Manager != "owner" && strings.Contains(owned, "f:spec") {
				t.Errorf("with %s, the controller now owns %s", field, owned)
			}
		}
		if err := apply(); err != nil {
			t.Errorf("with %s: %v", field, err)
		}
	}
}

func listsAndInformersTakeEveryObject(t *testing.T, c client.Client, config *restclient.Config) {
	create := func(name, field string) {
		object := parse[unstructured.Unstructured](t, snapshot(name, field))
		object.SetLabels(map[string]string{"listed": "true"})
		must(t, c.Create(t.Context(), object))
	}
	fields := map[string]string{}
	for i, field := range awkward {
		fields[fmt.Sprint("listed", i)] = field
		create(fmt.Sprint("listed", i), field)
	}
	var list v1.SnapshotList
	must(t, c.List(t.Context(), &list, client.HasLabels{"listed"}))
	if len(list.Items) != len(fields) {
		t.Fatalf("listed %d objects of %d", len(list.Items), len(fields))
	}
	for _, item := range list.Items {
		expect(t, item, "spec: {"+fields[item.Name]+"}")
	}

	factory := informers.NewSharedInformerFactory(clientset.NewForConfigOrDie(config), 0)
	snapshots := factory.Example().V1().Snapshots()
	lister := snapshots.Lister()
	factory.Start(t.Context().Done())
	eventually(t, "the informer syncs", snapshots.Informer().HasSynced)
	fields["watched"] = unreadable[0]
	create("watched", unreadable[0])
	for name, field := range fields {
		eventually(t, name+" is in the cache", func() bool { _, err := lister.Get(name); return err == nil })
		cached, _ := lister.Get(name)
		expect(t, cached, "spec: {"+field+"}")
	}
}

func TestWhatGoCannotHoldIsUnsetAndListed(t *testing.T) {
	for _, field := range unreadable {
		object := parse[v1.Snapshot](t, snapshot("a", field))
		key, _, _ := strings.Cut(field, ":")
		if paths := object.UnknownPaths(); !cmp.Equal(object.Spec, v1.SnapshotSpec{}) || !slices.Equal(paths, []string{"spec." + key}) {
			t.Errorf("%s gives %+v, and the paths %q", field, object.Spec, paths)
		}
	}
	for _, field := range respelled {
		if paths := parse[v1.Snapshot](t, snapshot("a", field)).UnknownPaths(); len(paths) > 0 {
			t.Errorf("%s gives the paths %q", field, paths)
		}
	}
	if due := parse[v1.Snapshot](t, snapshot("a", `due: "1970-01-01t00:01:00z"`)).Spec.Due; due == nil || due.Unix() != 60 {
		t.Errorf("a time in lower case is read as %v", due)
	}
}

func TestAPatchHasOnlyTheEdit(t *testing.T) {
	for _, field := range awkward {
		object := parse[v1.Snapshot](t, snapshot("a", field))
		patch := client.MergeFrom(object.DeepCopy())
		object.Spec.Frozen = new(true)
		if data, err := patch.Data(object); err != nil || string(data) != `{"spec":{"frozen":true}}` {
			t.Errorf("with %s the patch is %s, %v", field, data, err)
		}
	}
}

func TestTheFakesKeepSpellings(t *testing.T) {
	const taken = `taken: "2031-03-04T05:06:07.5+01:00"`
	for _, field := range awkward {
		text := strings.TrimSuffix(snapshot("a", field), "}") + ", status: {" + taken + "}}"
		c := fakeClient(t, parse[v1.Snapshot](t, text))
		object := finalize(t, c, "a")
		object.Status.Ready = new(true)
		must(t, c.Status().Update(t.Context(), object))
		must(t, c.Get(t.Context(), client.ObjectKey{Name: "a"}, object))
		expect(t, object, "spec: {"+field+"}, status: {ready: true, "+taken+"}")

		snapshots := fake.NewClientset(parse[v1.Snapshot](t, text)).ExampleV1().Snapshots()
		object, err := snapshots.Get(t.Context(), "a", metav1.GetOptions{})
		must(t, err)
		object.Spec.Frozen = new(true)
		object, err = snapshots.Update(t.Context(), object, metav1.UpdateOptions{})
		must(t, err)
		expect(t, object, "spec: {frozen: true, "+field+"}, status: {"+taken+"}")
	}
}

func TestConversionKeepsSpellings(t *testing.T) {
	for _, field := range awkward {
		spoke, back := &v1beta1.Snapshot{}, &v1.Snapshot{}
		must(t, spoke.ConvertFrom(parse[v1.Snapshot](t, snapshot("a", field))))
		if strings.HasPrefix(field, "due") || strings.HasPrefix(field, "ratio") {
			expect(t, spoke, "spec: {"+field+"}")
		}
		// A webhook's answer goes to a client, and comes back edited.
		spoke = parse[v1beta1.Snapshot](t, encode(t, spoke))
		spoke.Spec.Frozen = new(true)
		must(t, spoke.ConvertTo(back))
		expect(t, back, "spec: {frozen: true, "+field+"}")
	}
}

func TestEqualSpecsAreEqual(t *testing.T) {
	awkward := parse[v1.Snapshot](t, snapshot("a", `quota: 1.5Gi, due: "2031-03-04T06:00:00+01:00", newer: 1, tolerations: [{key: a, value: "", newer: 2}]`))
	plain := parse[v1.Snapshot](t, snapshot("a", `quota: 1536Mi, due: "2031-03-04T05:00:00Z", tolerations: [{key: a}]`))
	for name, equal := range map[string]func(a, b any) bool{
		"Semantic.DeepEqual": equality.Semantic.DeepEqual,
		"go-cmp":             func(a, b any) bool { return cmp.Equal(a, b) },
	} {
		if !equal(awkward.Spec, plain.Spec) || !equal(awkward, awkward.DeepCopy()) || !equal(awkward, parse[v1.Snapshot](t, encode(t, awkward))) {
			t.Errorf("%s tells equal values apart", name)
		}
		forgetful := awkward.DeepCopy()
		forgetful.Unknown_Fields = ""
		if plain.Unknown_Fields != "" || !equal(forgetful, plain) {
			t.Errorf("%s: %+v has forgotten, and still is not %+v", name, forgetful, plain)
		}
	}
}
