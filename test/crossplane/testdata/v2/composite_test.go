package user

import (
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/unstructured/claim"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/unstructured/composite"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/unstructured/reference"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	compute "example.com/user/apis/compute.sky.example.com/v1"
	platform "example.com/user/apis/platform.example.com/v1"
)

var (
	_ resource.Composite       = &platform.App{}
	_ resource.LegacyComposite = &platform.XQueue{}
	_ resource.CompositeClaim  = &platform.Queue{}

	ready = xpv2.Condition{Type: xpv2.TypeReady, Status: corev1.ConditionTrue, Reason: "Up", LastTransitionTime: metav1.Unix(1e9, 0)}
)

func setComposition(xr interface {
	resource.Conditioned
	resource.CompositionReferencer
	resource.CompositionSelector
	resource.CompositionUpdater
	resource.CompositionRevisionReferencer
	resource.CompositionRevisionSelector
}) {
	xr.SetCompositionReference(&corev1.ObjectReference{Name: "small"})
	xr.SetCompositionSelector(&metav1.LabelSelector{MatchLabels: map[string]string{"size": "small"}})
	xr.SetCompositionUpdatePolicy(new(xpv2.UpdateManual))
	xr.SetCompositionRevisionReference(&corev1.LocalObjectReference{Name: "small-1"})
	xr.SetCompositionRevisionSelector(&metav1.LabelSelector{MatchLabels: map[string]string{"channel": "stable"}})
	xr.SetConditions(xpv2.Creating())
	xr.SetConditions(ready)
}

// The setters must write what those of Crossplane's own composite write.
func TestCompositeAccessors(t *testing.T) {
	parts := []corev1.ObjectReference{{APIVersion: "v1", Kind: "Secret", Name: "login"}}
	app, theirApp := parse[platform.App](t, `spec: {zone: a, cpus: 1}`), composite.New()
	theirApp.Object = object(t, `spec: {zone: a, cpus: 1}`)
	queue, theirQueue := new(platform.XQueue), composite.New(composite.WithSchema(composite.SchemaLegacy))
	for _, xr := range []resource.Composite{app, theirApp, queue, theirQueue} {
		setComposition(xr)
		xr.SetResourceReferences(parts)
	}
	for _, xr := range []resource.LegacyComposite{queue, theirQueue} {
		xr.SetClaimReference(&reference.Claim{APIVersion: "platform.example.com/v1", Kind: "Queue", Name: "jobs", Namespace: "default"})
		xr.SetWriteConnectionSecretToReference(&xpv2.SecretReference{Name: "login", Namespace: "default"})
		xr.SetConnectionDetailsLastPublishedTime(&ready.LastTransitionTime)
	}
	expect(t, "a composite", asObject(t, app), asObject(t, theirApp.Object))
	expect(t, "a legacy composite", asObject(t, queue), asObject(t, theirQueue.Object))
	expect(t, "the composition", app.GetCompositionReference(), theirApp.GetCompositionReference())
	expect(t, "the parts", app.GetResourceReferences(), parts)
	expect(t, "the claim", queue.GetClaimReference(), theirQueue.GetClaimReference())
	expect(t, "the condition", app.GetCondition(xpv2.TypeReady), ready)
	expect(t, "a condition that is not there", app.GetCondition(xpv2.TypeSynced).Status, corev1.ConditionUnknown)

	app.SetCompositionReference(nil)
	expect(t, "a cleared reference", app.GetCompositionReference(), nil)
	expect(t, "what was beside it", app.GetCompositionUpdatePolicy(), new(xpv2.UpdateManual))
	expect(t, "a reference that was never set", new(platform.App).GetCompositionReference(), nil)
}

func TestClaimAccessors(t *testing.T) {
	ours, theirs := new(platform.Queue), claim.New()
	for _, c := range []resource.CompositeClaim{ours, theirs} {
		setComposition(c)
		c.SetCompositeDeletePolicy(new(xpv2.CompositeDeleteForeground))
		c.SetResourceReference(&reference.Composite{APIVersion: "platform.example.com/v1", Kind: "XQueue", Name: "jobs-1"})
		c.SetWriteConnectionSecretToReference(&xpv2.LocalSecretReference{Name: "login"})
	}
	expect(t, "a claim", asObject(t, ours), asObject(t, theirs.Object))
	expect(t, "its composite", ours.GetResourceReference(), theirs.GetResourceReference())
}

func TestANamedCompositeKeepsItsZeroSpec(t *testing.T) {
	const stored = `{metadata: {name: shop}, spec: {zone: "", cpus: 0}, status: {serverId: i-1}}`
	expect(t, "the composite", asObject(t, parse[platform.App](t, stored)), object(t, stored))
}

func TestValidateComposed(t *testing.T) {
	server := &compute.Server{}
	if faults := server.ValidateComposed(); len(faults) != 1 || faults[0].Field != "spec.forProvider.zone" {
		t.Errorf("a server with no zone has the faults %v", faults)
	}
	server.Spec.ForProvider.Zone = new("a")
	expect(t, "faults of a server with no name", len(server.ValidateComposed()), 0)
	expect(t, "faults that a server would find in it", len(server.Validate()), 1)
	server.Name = "No Name"
	expect(t, "faults of a server with a bad name", len(server.ValidateComposed()), 1)
}
