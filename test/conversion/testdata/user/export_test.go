package user

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "example.com/user/edge/edge.example.com/v1"
	"example.com/user/edge/edge.example.com/v1alpha1"
)

// ofTheRelease is an annotation as the first release wrote it, with no signature.
const ofTheRelease = `{"v1":{"fields":{"spec":{"fields":{"ttl":{"value":5}}},"status":{"fields":{"attached":{"value":1}},"create":true}}}}`

func storeIn(t *testing.T, c client.Client, version string) {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	must(t, c.Get(t.Context(), client.ObjectKey{Name: "gateways.edge.example.com"}, crd))
	patch := client.MergeFrom(crd.DeepCopy())
	for i := range crd.Spec.Versions {
		crd.Spec.Versions[i].Storage = crd.Spec.Versions[i].Name == version
	}
	must(t, c.Patch(t.Context(), crd, patch))

	// A server stores a foreign annotation as it is in the version of the request, and
	// rewrites it in any other. So a signature shows that the change has been taken up.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		probe := &v1alpha1.Gateway{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-public", GenerateName: "probe"}}
		probe.Annotations = map[string]string{annotation: ofTheRelease}
		if c.Create(t.Context(), probe) == nil && probe.Annotations[annotation] != ofTheRelease {
			return
		}
	}
	t.Fatal("the API server never changed the storage version")
}

// exportsHarmNothing saves an object in a version that lacks spec.ttl and
// status.attached, and uses that file later.
func exportsHarmNothing(t *testing.T, c client.Client, name string) {
	ctx := t.Context()
	check := func(name, spec, status string) *v1.Gateway {
		t.Helper()
		hub := &v1.Gateway{}
		must(t, c.Get(ctx, client.ObjectKey{Namespace: "kube-system", Name: name}, hub))
		expect(t, hub.Spec, spec)
		expect(t, hub.Status, status)
		return hub
	}
	save := func() *v1alpha1.Gateway {
		export := &v1alpha1.Gateway{}
		must(t, c.Get(ctx, client.ObjectKey{Namespace: "kube-system", Name: name}, export))
		export.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Gateway"))
		export.ObjectMeta = metav1.ObjectMeta{Namespace: export.Namespace, Name: name, Annotations: export.Annotations}
		return export
	}
	apply := func(export *v1alpha1.Gateway, how types.PatchType, options ...client.PatchOption) {
		t.Helper()
		data, err := json.Marshal(export)
		must(t, err)
		must(t, c.Patch(ctx, export.DeepCopy(), client.RawPatch(how, data), options...))
	}

	hub := &v1.Gateway{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: name}}
	set(t, &hub.Spec, "class: a, ttl: 5")
	must(t, c.Create(ctx, hub))
	set(t, &hub.Status, "attached: 1")
	must(t, c.Status().Update(ctx, hub))
	export := save()

	// Only the status has changed, so both backups are of one generation.
	set(t, &hub.Status, "attached: 2")
	must(t, c.Status().Update(ctx, hub))
	apply(export, types.MergePatchType)
	hub = check(name, "class: a, ttl: 5", "attached: 2")

	set(t, &hub.Spec, "class: a, ttl: 9")
	must(t, c.Update(ctx, hub))
	apply(export, types.MergePatchType)
	check(name, "class: a, ttl: 9", "attached: 2")
	set(t, &export.Spec, "class: b")
	apply(export, types.ApplyPatchType, client.FieldOwner("restore"), client.ForceOwnership)
	hub = check(name, "class: b, ttl: 9", "attached: 2")

	// An object of the same name is another object.
	must(t, c.Delete(ctx, hub))
	must(t, c.Create(ctx, export.DeepCopy()))
	hub = check(name, "class: b, ttl: 5", "")
	set(t, &hub.Status, "attached: 3")
	must(t, c.Status().Update(ctx, hub))
	apply(export, types.MergePatchType)
	check(name, "class: b, ttl: 5", "attached: 3")

	export.Name, export.Annotations = name+"-old", map[string]string{annotation: ofTheRelease}
	must(t, c.Create(ctx, export))
	check(export.Name, "class: b, ttl: 5", "")
}

func TestAnnotationsOfTheReleaseOpen(t *testing.T) {
	spoke, hub := &v1alpha1.Gateway{}, &v1.Gateway{}
	spoke.ObjectMeta = metav1.ObjectMeta{Name: "edge", UID: "1", Annotations: map[string]string{annotation: ofTheRelease}}
	for _, records := range [][]metav1.ManagedFieldsEntry{nil, {{Manager: "kubectl"}, {Manager: "controller", Subresource: "status"}}} {
		spoke.ManagedFields = records
		must(t, spoke.ConvertTo(hub))
		expect(t, hub.Spec, "ttl: 5")
		expect(t, hub.Status, "attached: 1")
	}

	// While a new webhook is rolled out, the old one rewrites the annotation and leaves the backup.
	set(t, &hub.Spec, "ttl: 1")
	must(t, spoke.ConvertFrom(hub))
	spoke.Annotations[annotation] = ofTheRelease
	must(t, spoke.ConvertTo(hub))
	expect(t, hub.Spec, "ttl: 5")
	if hub.Annotations != nil {
		t.Errorf("the annotations %v are left", hub.Annotations)
	}
}

func TestStatusStaysWithItsObject(t *testing.T) {
	for name, test := range map[string]struct{ from, to metav1.ObjectMeta }{
		"another UID":       {metav1.ObjectMeta{Name: "a", UID: "1"}, metav1.ObjectMeta{Name: "a", UID: "2"}},
		"no UID":            {metav1.ObjectMeta{Name: "a", UID: "1"}, metav1.ObjectMeta{Name: "a"}},
		"a first UID":       {metav1.ObjectMeta{Name: "a"}, metav1.ObjectMeta{Name: "a", UID: "1"}},
		"another name":      {metav1.ObjectMeta{Name: "a"}, metav1.ObjectMeta{Name: "b"}},
		"another namespace": {metav1.ObjectMeta{Name: "a"}, metav1.ObjectMeta{Name: "a", Namespace: "b"}},
	} {
		t.Run(name, func(t *testing.T) {
			spoke, hub := &v1alpha1.Gateway{}, &v1.Gateway{}
			set(t, hub, "spec: {ttl: 5}, status: {attached: 1}")
			hub.ObjectMeta = test.from
			must(t, spoke.ConvertFrom(hub))
			test.to.Annotations = spoke.Annotations
			spoke.ObjectMeta = test.to
			must(t, spoke.ConvertTo(hub))
			expect(t, hub.Spec, "ttl: 5")
			expect(t, hub.Status, "")
		})
	}
}

func TestALargeAnnotationHasNoBackup(t *testing.T) {
	spoke, hub := &v1alpha1.Gateway{ObjectMeta: metav1.ObjectMeta{Name: "edge", UID: "1"}}, &v1.Gateway{}
	spoke.Spec.Legacy = new(strings.Repeat("x", 200<<10))
	must(t, spoke.ConvertTo(hub))
	if keys := slices.Collect(maps.Keys(hub.Annotations)); !slices.Equal(keys, []string{annotation}) {
		t.Errorf("the annotations are %v", keys)
	}
}
