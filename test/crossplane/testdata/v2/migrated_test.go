package user

import (
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	upjet "github.com/crossplane/upjet/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	compute "example.com/user/rain/compute.rain.example.com/v1"
	"example.com/user/rain/extractors"
	net "example.com/user/rain/net.rain.example.com/v1"
	namespacednet "example.com/user/rain/net.rain.m.example.com/v1"
	rain "example.com/user/rain/rain.example.com/v1"
)

var (
	_ upjet.Terraformed                  = &net.Resource{}
	_ resource.ProviderConfig            = &rain.ProviderConfig{}
	_ resource.LegacyProviderConfigUsage = &rain.ProviderConfigUsage{}
	_ resource.ProviderConfigUsageList   = &rain.ProviderConfigUsageList{}
)

func TestAHandWrittenKind(t *testing.T) {
	const stored = `{metadata: {name: default}, status: {users: 2},
  spec: {credentials: {source: Environment, env: {name: TOKEN}}, fallback: {source: Secret}, skip_tls_check: true}}`
	config := parse[rain.ProviderConfig](t, stored).DeepCopy()
	expect(t, "spec", config.Spec, rain.ProviderConfigSpec{SkipTLS: true, Fallback: &rain.Login{Source: xpv2.CredentialsSourceSecret}, Credentials: rain.Login{
		Source: xpv2.CredentialsSourceEnvironment, CommonCredentialSelectors: xpv2.CommonCredentialSelectors{Env: &xpv2.EnvSelector{Name: "TOKEN"}},
	}})
	expect(t, "users", config.GetUsers(), 2)
	expect(t, "the object", asObject(t, config), object(t, stored))
}

func TestAPointerToAListIsCopied(t *testing.T) {
	machine := parse[compute.Machine](t, `spec: {forProvider: {keysSecretRef: [{name: a, namespace: b, key: c}]}}`)
	copied := machine.DeepCopy()
	expect(t, "the copy", copied, machine)
	(*copied.Spec.ForProvider.KeysSecretRef)[0].Name = "changed"
	expect(t, "the original", (*machine.Spec.ForProvider.KeysSecretRef)[0].Name, "a")
}

func TestRecordedLateInitialisation(t *testing.T) {
	const state = `{"node_count": 3, "oauth_scope": "all", "region": "eu", "disk": [{"encrypted": false}]}`
	for spec, want := range map[string]string{
		`{forProvider: {}}`: `{nodeCount: 3, disk: [{encrypted: false}]}`,
		`{forProvider: {}, initProvider: {nodeCount: 1}}`: `{disk: [{encrypted: false}]}`,
	} {
		machine := parse[compute.Machine](t, "spec: "+spec)
		_, err := machine.LateInitialize([]byte(state))
		must(t, err)
		expect(t, spec, forProviderOf(t, machine), any(object(t, want)))
	}
}

func migratedReferencesResolve(t *testing.T, c client.Client) {
	for _, target := range []string{
		`{apiVersion: net.rain.example.com/v1, kind: Resource, metadata: {name: lan}, spec: {forProvider: {}},
      status: {atProvider: {id: r-1, arn: "arn:r-1", mtu1G: "9000", zone: north}}}`,
		`{apiVersion: net.rain.m.example.com/v1, kind: Link, spec: {forProvider: {}},
      metadata: {name: uplink, namespace: default, annotations: {crossplane.io/external-name: link-7}}}`,
	} {
		must(t, c.Create(t.Context(), &unstructured.Unstructured{Object: object(t, target)}))
	}
	machine := parse[compute.Machine](t, `spec:
  forProvider: {mtuRef: &lan {name: lan}, resourceArnRef: *lan, routeRef: *lan, zoneRef: *lan}
  initProvider: {filter: {resourceIdRef: *lan}}`)
	const unset = "spec.forProvider.route: the provider computes this value with code of its own; set the hook extractors.PrefixedID"
	if err := machine.ResolveReferences(t.Context(), c); err == nil || !strings.Contains(err.Error(), unset) {
		t.Errorf("without the hook, got %v", err)
	}
	extractors.PrefixedID = func(*unstructured.Unstructured) string { return "shared" }
	other := machine.DeepCopy()
	must(t, other.ResolveReferences(t.Context(), c))
	expect(t, "the value of the shared hook", other.Spec.ForProvider.Route, new("shared"))
	compute.Machine_Extractors.PrefixedID = func(target *unstructured.Unstructured) string { return "routes/" + target.GetName() }
	must(t, machine.ResolveReferences(t.Context(), c))
	resolved := machine.Spec.ForProvider
	expect(t, "values", []*string{resolved.Mtu, resolved.ResourceArn, resolved.Route, resolved.Zone, machine.Spec.InitProvider.Filter.ResourceID},
		[]*string{new("9000"), new("arn:r-1"), new("routes/lan"), new("north"), new("r-1")})

	link := parse[namespacednet.Link](t, `{metadata: {namespace: default}, spec: {forProvider: {peerRef: {name: uplink}}}}`)
	must(t, link.ResolveReferences(t.Context(), c))
	expect(t, "the peer", link.Spec.ForProvider.Peer, new("link-7"))
}

func aPausedResourceStaysPaused(t *testing.T, c client.Client) {
	for name, want := range map[string]xpv2.ManagementPolicies{"paused": {}, "unset": {"*"}} {
		machine := parse[compute.Machine](t, "metadata: {name: "+name+"}")
		if name == "paused" {
			machine.SetManagementPolicies(want)
		}
		must(t, c.Create(t.Context(), machine))
		machine = machine.DeepCopy()
		machine.Spec.ForProvider.Region = new("eu")
		must(t, c.Update(t.Context(), machine))
		expect(t, name, machine.GetManagementPolicies(), want)
	}
}

func TestEmptyPoliciesSurviveTheUnstructuredConverter(t *testing.T) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(parse[namespacednet.Link](t, `spec: {managementPolicies: [], forProvider: {}}`))
	must(t, err)
	expect(t, "spec", content["spec"], any(object(t, `{managementPolicies: [], forProvider: {}}`)))
}
