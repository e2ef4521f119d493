// Package user is a program that uses a generated package with Crossplane v1.
package user

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	xpv1 "github.com/crossplane/crossplane-runtime/apis/common/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	compute "example.com/user/sky/compute.sky.example.com/v1"
)

func TestTheOldConverterWritesOnlyWhatIsSet(t *testing.T) {
	server := &compute.Server{}
	server.Name, server.Spec.ForProvider.Tags = "app", []*string{}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(server)
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"metadata":{"name":"app"},"spec":{"forProvider":{"tags":[]}}}`
	if got, _ := json.Marshal(content); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// echo answers with a firewall whose ID says what was asked for.
type echo struct{ client.Reader }

func (echo) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	id := fmt.Sprint(into.GetObjectKind().GroupVersionKind(), " ", key.Name)
	return unstructured.SetNestedField(into.(*unstructured.Unstructured).Object, id, "status", "atProvider", "id")
}

func TestResolveReferences(t *testing.T) {
	server := &compute.Server{}
	server.Spec.ForProvider.FirewallRefs = []xpv1.Reference{{Name: "web"}}
	if err := server.ResolveReferences(t.Context(), echo{}); err != nil {
		t.Fatal(err)
	}
	const want = `["network.sky.example.com/v1, Kind=Firewall web"]`
	if got, _ := json.Marshal(server.Spec.ForProvider.FirewallIds); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
