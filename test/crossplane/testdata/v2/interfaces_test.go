// Package user is a program that uses the generated packages with Crossplane v2.
package user

import (
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	upjet "github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/conversion"

	compute "example.com/user/both/compute.sky.example.com/v1"
	network "example.com/user/both/network.sky.example.com/v1"
	storage "example.com/user/both/storage.sky.m.example.com/v1"
	pathcompute "example.com/user/runtime/compute.sky.example.com/v1"
)

var (
	_ resource.LegacyManaged = &compute.Server{}
	_ resource.LegacyManaged = &network.Firewall{}
	_ resource.LegacyManaged = &pathcompute.Server{}
	_ resource.ModernManaged = &storage.Bucket{}
	_ resource.ManagedList   = &compute.ServerList{}
	_ resource.ManagedList   = &storage.BucketList{}
	_ upjet.Terraformed      = &compute.Server{}
	_ upjet.Terraformed      = &network.Firewall{}
	_ upjet.Terraformed      = &storage.Bucket{}
	_ upjet.Terraformed      = &pathcompute.Server{}
	_ conversion.Hub         = &compute.Server{}

	// A field that the runtime lacks stays beside its type.
	_ = compute.ServerSpec{ClusterManagedResourceSpec: xpv2.ClusterManagedResourceSpec{}, ProviderRef: &xpv2.Reference{}}
	// A required secret is a value, and a block of secrets is observed as its parameters.
	_ = compute.ServerParameters{RootPasswordSecretRef: xpv2.SecretKeySelector{}, Labels: map[string]*string{}, Metadata: map[string]string{}}
	_ = compute.ServerObservation{Login: &compute.LoginParameters{TokenSecretRef: &xpv2.SecretKeySelector{}}}
	_ = []any{compute.LoginObservation{}, compute.NetworkInterfaceParameters{}, compute.NetworkInterfaceInitParameters{}}
	_ = storage.BucketParameters{
		AccessKeySecretRef: &xpv2.LocalSecretKeySelector{}, ReplicasRefs: []xpv2.NamespacedReference{}, ReplicasSelector: &xpv2.NamespacedSelector{},
	}
)

func expect[Value any](t *testing.T, what string, got, want Value) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("%s (-want +got):\n%s", what, difference)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTypeMetadata(t *testing.T) {
	expect(t, "names", []string{
		compute.CRDGroup, compute.CRDVersion, compute.CRDGroupVersion.String(), compute.Server_Kind, compute.Server_GroupKind,
		compute.Server_KindAPIVersion, compute.Server_GroupVersionKind.String(), network.ProviderConfig_Kind,
	}, []string{
		"compute.sky.example.com", "v1", "compute.sky.example.com/v1", "Server", "Server.compute.sky.example.com",
		"Server.compute.sky.example.com/v1", "compute.sky.example.com/v1, Kind=Server", "ProviderConfig",
	})
}

type Extra struct{ metav1.PartialObjectMetadata }

func TestSchemeBuilderRegistersObjects(t *testing.T) {
	network.SchemeBuilder.Register(&Extra{})
	scheme := runtime.NewScheme()
	must(t, network.AddToScheme(scheme))
	for _, kind := range []string{"Extra", "Firewall", "FirewallList"} {
		expect(t, kind+" is registered", scheme.Recognizes(network.CRDGroupVersion.WithKind(kind)), true)
	}
}

func TestAccessors(t *testing.T) {
	list := &compute.ServerList{Items: make([]compute.Server, 2)}
	second := list.GetItems()[1].(resource.LegacyManaged)
	second.SetDeletionPolicy(xpv2.DeletionOrphan)
	second.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
	second.SetProviderConfigReference(&xpv2.Reference{Name: "config"})
	second.SetWriteConnectionSecretToReference(&xpv2.SecretReference{Name: "secret"})
	want := xpv2.ClusterManagedResourceSpec{
		DeletionPolicy: second.GetDeletionPolicy(), ManagementPolicies: second.GetManagementPolicies(),
		ProviderConfigReference: second.GetProviderConfigReference(), WriteConnectionSecretToReference: second.GetWriteConnectionSecretToReference(),
	}
	expect(t, "what the getters return", list.Items[1].Spec.ClusterManagedResourceSpec, want)
	expect(t, "what the setters set", want, xpv2.ClusterManagedResourceSpec{
		DeletionPolicy: "Orphan", ManagementPolicies: xpv2.ManagementPolicies{"Observe"},
		ProviderConfigReference: &xpv2.Reference{Name: "config"}, WriteConnectionSecretToReference: &xpv2.SecretReference{Name: "secret"},
	})
}

// Providers store such empty references, and the server demands one in initProvider.
func TestAnEmptySecretReferenceStaysWhereItIsRequired(t *testing.T) {
	const empty = `rootPasswordSecretRef: {key: "", name: "", namespace: ""}`
	server := parse[compute.Server](t, `spec: {forProvider: {zone: a, `+empty+`}, initProvider: {zone: b, `+empty+`}}`)
	// Without its memory, the object is as a program would have built it.
	server.Unknown_Fields = ""
	expect(t, "spec", asObject(t, server)["spec"], any(object(t, `{forProvider: {zone: a}, initProvider: {zone: b, `+empty+`}}`)))
}
