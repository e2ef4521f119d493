// Package user is a controller whose types are a year older than its cluster.
// The package old has those types, and current the cluster's CRDs.
package user

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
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

// expect compares all but an object's apiVersion, kind and metadata.
func expect(t *testing.T, object any, text string) {
	t.Helper()
	var fields map[string]json.RawMessage
	data, err := json.Marshal(object)
	must(t, err)
	must(t, json.Unmarshal(data, &fields))
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		delete(fields, key)
	}
	got, err := yaml.Marshal(fields)
	must(t, err)
	if want, _ := yaml.JSONToYAML([]byte("{" + text + "}")); string(got) != string(want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestUpdatesAndPatchesEraseNothing(t *testing.T) {
	server, scheme, ctx := cluster.Start(t), runtime.NewScheme(), t.Context()
	_, err := envtest.InstallCRDs(server.Config, envtest.CRDInstallOptions{CRDs: crds.All()})
	must(t, err)
	must(t, old.AddToScheme(scheme))
	c, err := client.New(server.Config, client.Options{Scheme: scheme})
	must(t, err)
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
	expect(t, pool, "tier: gold, spec: {title: a, members: [{name: a, zone: east}, {name: b}, {name: c, zone: west}], "+rest+"}")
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
