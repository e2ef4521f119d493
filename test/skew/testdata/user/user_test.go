// Package user is a controller whose types are a year older than its cluster.
// The package old has those types, and current the cluster's CRDs.
package user

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"example.com/user/current/crds"
	"example.com/user/old"
	apply "example.com/user/old/client/applyconfiguration/example.com/v1"
	"example.com/user/old/client/clientset/fake"
	v1 "example.com/user/old/example.com/v1"
	"example.com/user/old/example.com/v1beta1"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

const (
	rest   = "limits: {total: 9007199254740993, hosts: []}, zones: {east: {drained: false}}"
	stored = "{apiVersion: example.com/v1, kind: Pool, metadata: {name: main}, tier: gold, " +
		"spec: {members: [{name: a, zone: east}, {name: b}, {name: c, zone: west}], " + rest + "}}"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse[Object any](t *testing.T, text string) *Object {
	t.Helper()
	object := new(Object)
	must(t, yaml.Unmarshal([]byte(text), object))
	return object
}

func encode(t *testing.T, object any) string {
	t.Helper()
	data, err := json.Marshal(object)
	must(t, err)
	return string(data)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out before %s", what)
		}
	}
}

func newScheme(t *testing.T) *runtime.Scheme {
	scheme := runtime.NewScheme()
	must(t, old.AddToScheme(scheme))
	return scheme
}

func fakeClient(t *testing.T, object client.Object) client.Client {
	return clientfake.NewClientBuilder().WithScheme(newScheme(t)).WithObjects(object).WithStatusSubresource(object).Build()
}

// expect compares all but an object's apiVersion, kind and metadata.
func expect(t *testing.T, object any, text string) {
	t.Helper()
	var fields map[string]json.RawMessage
	must(t, json.Unmarshal([]byte(encode(t, object)), &fields))
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		delete(fields, key)
	}
	got, err := yaml.Marshal(fields)
	must(t, err)
	if want, _ := yaml.JSONToYAML([]byte("{" + text + "}")); string(got) != string(want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOnAServer(t *testing.T) {
	server := cluster.Start(t)
	_, err := envtest.InstallCRDs(server.Config, envtest.CRDInstallOptions{CRDs: crds.All()})
	must(t, err)
	c, err := client.New(server.Config, client.Options{Scheme: newScheme(t)})
	must(t, err)
	t.Run("updates and patches erase nothing", func(t *testing.T) { updatesAndPatchesEraseNothing(t, c) })
	t.Run("immutable fields survive an update", func(t *testing.T) { immutableFieldsSurviveAnUpdate(t, c) })
	t.Run("the owner applies again", func(t *testing.T) { theOwnerAppliesAgain(t, c) })
	t.Run("lists and informers take every object", func(t *testing.T) { listsAndInformersTakeEveryObject(t, c, server.Config) })
}

func updatesAndPatchesEraseNothing(t *testing.T, c client.Client) {
	ctx := t.Context()
	object := parse[unstructured.Unstructured](t, stored)
	must(t, c.Create(ctx, object))
	object.Object["status"] = map[string]any{"phase": "Up"}
	must(t, c.Status().Update(ctx, object))

	pool, key := &v1.Pool{}, client.ObjectKey{Name: "main"}
	must(t, c.Get(ctx, key, pool))
	pool = pool.DeepCopy()
	slices.Reverse(pool.Spec.Members)
	must(t, c.Update(ctx, pool))
	pool.Status.Ready = new(true)
	must(t, c.Status().Update(ctx, pool))

	patch := client.MergeFrom(pool.DeepCopy())
	pool.Spec.Members = pool.Spec.Members[1:]
	pool.Spec.Members[1].Weight = new(int64(2))
	if data, err := patch.Data(pool); err != nil || string(data) != `{"spec":{"members":[{"name":"b"},{"name":"a","weight":2,"zone":"east"}]}}` {
		t.Errorf("the patch is %s, %v", data, err)
	}
	must(t, c.Patch(ctx, pool, patch))

	must(t, c.Get(ctx, key, object))
	expect(t, object, "tier: gold, status: {phase: Up, ready: true}, spec: {size: 1, members: [{name: b}, {name: a, weight: 2, zone: east}], "+rest+"}")

	pool.Spec = desired()
	must(t, c.Update(ctx, pool))
	must(t, c.Get(ctx, key, object))
	expect(t, object, "tier: gold, status: {phase: Up, ready: true}, spec: {size: 1, "+keptUnderDesired+"}")
}

// desired is a spec as a controller builds it. It drops the zones, and all members but one.
func desired() v1.PoolSpec {
	return v1.PoolSpec{Title: new("new"), Members: []v1.Member{{Name: "d"}, {Name: "a", Weight: new(int64(3))}}}
}

const keptUnderDesired = "title: new, members: [{name: d}, {name: a, weight: 3, zone: east}], limits: {total: 9007199254740993, hosts: []}"

func TestTheFakeClientErasesNothing(t *testing.T) {
	pool, ctx := parse[v1.Pool](t, strings.TrimSuffix(stored, "}")+", status: {phase: Up}}"), t.Context()
	c, key := fakeClient(t, pool), client.ObjectKeyFromObject(pool)
	must(t, c.Get(ctx, key, pool))
	pool.Spec = desired()
	must(t, c.Update(ctx, pool))
	patch := client.MergeFrom(pool.DeepCopy())
	pool.Status = v1.PoolStatus{Ready: new(true)}
	must(t, c.Status().Patch(ctx, pool, patch))
	var pools v1.PoolList
	must(t, c.List(ctx, &pools))
	expect(t, pools.Items[0], "tier: gold, status: {phase: Up, ready: true}, spec: {"+keptUnderDesired+"}")
}

func TestACopyOfAnItemGetsNothing(t *testing.T) {
	pool := parse[v1.Pool](t, "spec: {members: [{name: a, zone: east}]}")
	pool.Spec.Members = append(pool.Spec.Members, pool.Spec.Members[0])
	expect(t, pool, "spec: {members: [{name: a, zone: east}, {name: a}]}")
}

func TestNewerKeysAreReported(t *testing.T) {
	pool := parse[v1.Pool](t, stored)
	want := []string{"spec.limits", "spec.members[0].zone", "spec.members[2].zone", "spec.zones.east.drained", "tier"}
	if got := pool.UnknownPaths(); !slices.Equal(got, want) {
		t.Errorf("the unknown paths are %q, want %q", got, want)
	}
	forbidden := func(errs field.ErrorList) (paths []string) {
		for _, err := range errs {
			if err.Type == field.ErrorTypeForbidden {
				paths = append(paths, err.Field)
			}
		}
		return slices.Sorted(slices.Values(paths))
	}
	if got := forbidden(pool.Validate()); !slices.Equal(got, want) {
		t.Errorf("Validate forbids %q, want %q", got, want)
	}
	pool.ResourceVersion = "1"
	updated := parse[v1.Pool](t, strings.Replace(encode(t, pool), `"spec":{`, `"spec":{"titel":"a",`, 1))
	if got := forbidden(updated.ValidateUpdate(pool)); !slices.Equal(got, []string{"spec.titel"}) {
		t.Errorf("ValidateUpdate forbids %q, want only the new key", got)
	}
	// A controller must be able to reorder items whose keys it does not know.
	updated = pool.DeepCopy()
	updated.Spec.Members = updated.Spec.Members[1:]
	if got := forbidden(updated.ValidateUpdate(pool)); len(got) > 0 {
		t.Errorf("ValidateUpdate forbids %q, which have only moved", got)
	}
}

func TestConversionAndDefaultsEraseNothing(t *testing.T) {
	const members = "members: [{name: a, zone: east}, {name: b}, {name: c, zone: west}], "
	hub, spoke, back := parse[v1.Pool](t, stored), &v1beta1.Pool{}, &v1.Pool{}
	must(t, spoke.ConvertFrom(hub))
	expect(t, spoke, "tier: gold, spec: {"+members+rest+"}")
	must(t, spoke.ConvertTo(back))
	if !reflect.DeepEqual(back, hub) {
		t.Errorf("came back as %+v, from %+v", back, hub)
	}
	hub.Default()
	expect(t, hub, "tier: gold, spec: {size: 1, "+members+rest+"}")
}

func TestTheFakeAndExtractTakeNewerObjects(t *testing.T) {
	pools, ctx := fake.NewClientset().ExampleV1().Pools(), t.Context()
	_, err := pools.Create(ctx, parse[v1.Pool](t, stored), metav1.CreateOptions{})
	must(t, err)
	pool, err := pools.Apply(ctx, apply.Pool("main").WithSpec(apply.PoolSpec().WithTitle("a")), metav1.ApplyOptions{FieldManager: "me"})
	must(t, err)
	expect(t, pool, "tier: gold, spec: {size: 1, title: a, members: [{name: a, zone: east}, {name: b}, {name: c, zone: west}], "+rest+"}")
	mine, err := apply.ExtractPool(pool, "me")
	must(t, err)
	expect(t, mine, "spec: {title: a}")
}

func TestEmbeddedCRDsAreFreshCopies(t *testing.T) {
	crds.All()[0].Labels["release"] = "changed"
	crd := crds.All()[0]
	description := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Description
	if crd.Labels["release"] != "two" || len(crd.Annotations) > 0 || description != "Has `ticks`, a mark \uFEFF and a return \r." {
		t.Errorf("got %+v, and the description %q", crd.ObjectMeta, description)
	}
}
