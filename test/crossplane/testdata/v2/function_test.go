package user

import (
	"fmt"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/crossplane/function-sdk-go/request"
	"github.com/crossplane/function-sdk-go/resource"
	"github.com/crossplane/function-sdk-go/resource/composed"
	"github.com/crossplane/function-sdk-go/response"
	"k8s.io/apimachinery/pkg/runtime"

	compute "example.com/user/both/compute.sky.example.com/v1"
	namedcompute "example.com/user/naming/compute.sky.example.com/v1"
	plaincompute "example.com/user/plain/compute.sky.example.com/v1"
)

// runFunction is a composition function. It reads the observed server into
// observed, and asks for what build then returns.
func runFunction(req *fnv1.RunFunctionRequest, observed runtime.Object, build func() runtime.Object) (*fnv1.RunFunctionResponse, error) {
	resources, err := request.GetObservedComposedResources(req)
	if err != nil {
		return nil, err
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(resources["server"].Resource.Object, observed); err != nil {
		return nil, err
	}
	desired, err := composed.From(build())
	if err != nil {
		return nil, err
	}
	rsp := response.To(req, response.DefaultTTL)
	return rsp, response.SetDesiredComposedResources(rsp, map[resource.Name]*resource.DesiredComposed{"server": {Resource: desired}})
}

func TestCompositionFunction(t *testing.T) {
	req := &fnv1.RunFunctionRequest{Observed: &fnv1.State{Resources: map[string]*fnv1.Resource{"server": {Resource: resource.MustStructJSON(`{
		"apiVersion": "compute.sky.example.com/v1", "kind": "Server", "metadata": {"name": "app", "generation": 2},
		"spec": {"deletionPolicy": "Delete", "forProvider": {"zone": "a", "cpuCount": 2}},
		"status": {"observedGeneration": 2, "atProvider": {"id": "i-1"},
			"conditions": [{"type": "Ready", "status": "True", "reason": "Available", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}}`)}}}}
	check := func(name string, addToScheme func(*runtime.Scheme) error, observed runtime.Object, build func() runtime.Object) {
		// The three packages register the same kind.
		composed.Scheme = runtime.NewScheme()
		must(t, addToScheme(composed.Scheme))
		rsp, err := runFunction(req, observed, build)
		must(t, err)
		expect(t, name, rsp.GetDesired().GetResources()["server"].GetResource().AsMap(), object(t, `
apiVersion: compute.sky.example.com/v1
kind: Server
spec: {forProvider: {zone: i-1, enableK8SApi: false, imageId: "", tags: [], placement: {}}}`))
	}

	var both compute.Server
	check("with --naming upjet --crossplane v2", compute.AddToScheme, &both, func() runtime.Object {
		return &compute.Server{Spec: compute.ServerSpec{ForProvider: compute.ServerParameters{
			Zone: both.Status.AtProvider.ID, EnableK8SAPI: new(false), ImageID: new(""), Tags: []*string{}, Placement: &compute.PlacementParameters{},
		}}}
	})
	expect(t, "the observed condition", both.GetCondition("Ready").Reason, "Available")

	var named namedcompute.Server
	check("with --naming upjet", namedcompute.AddToScheme, &named, func() runtime.Object {
		return &namedcompute.Server{Spec: namedcompute.ServerSpec{ForProvider: namedcompute.ServerParameters{
			Zone: named.Status.AtProvider.ID, EnableK8SAPI: new(false), ImageID: new(""), Tags: []*string{}, Placement: &namedcompute.PlacementParameters{},
		}}}
	})

	var plain plaincompute.Server
	check("with default flags", plaincompute.AddToScheme, &plain, func() runtime.Object {
		return &plaincompute.Server{Spec: plaincompute.ServerSpec{ForProvider: plaincompute.ServerParameters{
			Zone: *plain.Status.AtProvider.ID, EnableK8SAPI: new(false), ImageID: new(""), Tags: []string{}, Placement: &plaincompute.ServerPlacementParameters{},
		}}}
	})
}

func TestTheSDKWritesBackWhatWasRead(t *testing.T) {
	const server = `{"apiVersion": "compute.sky.example.com/v1", "kind": "Server", "metadata": {"name": "app"},
		"spec": {"managementPolicies": [], "providerConfigRef": {"name": "a", "newer": true},
			"forProvider": {"zone": %q, "cpuCount": "many", "newer": {"a": null}, "disk": [{"encrypted": false, "newer": []}]}},
		"status": {"atProvider": {},
			"conditions": [{"type": "Ready", "status": "True", "reason": "Available", "message": "", "lastTransitionTime": "2026-01-01T00:00:00.5+01:00"}]}}`
	composed.Scheme = runtime.NewScheme()
	must(t, compute.AddToScheme(composed.Scheme))
	var observed compute.Server
	must(t, resource.AsObject(resource.MustStructJSON(fmt.Sprintf(server, "a")), &observed))
	observed.Spec.ForProvider.Zone = new("b")
	want := object(t, fmt.Sprintf(server, "b"))

	written, err := resource.AsStruct(&observed)
	must(t, err)
	expect(t, "AsStruct", written.AsMap(), want)
	desired, err := composed.From(&observed)
	must(t, err)
	expect(t, "composed.From", asObject(t, desired.Object), want)
}
