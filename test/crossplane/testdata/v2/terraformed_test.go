package user

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	upjet "github.com/crossplane/upjet/v2/pkg/resource"
	upjetjson "github.com/crossplane/upjet/v2/pkg/resource/json"
	"sigs.k8s.io/yaml"

	compute "example.com/user/both/compute.sky.example.com/v1"
	network "example.com/user/both/network.sky.example.com/v1"
	pathcompute "example.com/user/runtime/compute.sky.example.com/v1"
)

func parse[Value any](t *testing.T, text string) *Value {
	t.Helper()
	value := new(Value)
	must(t, yaml.UnmarshalStrict([]byte(text), value))
	return value
}

func object(t *testing.T, text string) map[string]any {
	t.Helper()
	return *parse[map[string]any](t, text)
}

func asObject(t *testing.T, value any) map[string]any {
	t.Helper()
	data, err := json.Marshal(value)
	must(t, err)
	return object(t, string(data))
}

// forBothNamings runs a test on a Server under --naming upjet and --naming path.
func forBothNamings(t *testing.T, server string, test func(*testing.T, upjet.Terraformed)) {
	t.Run("upjet", func(t *testing.T) { test(t, parse[compute.Server](t, server)) })
	t.Run("path", func(t *testing.T) { test(t, parse[pathcompute.Server](t, server)) })
}

func forProviderOf(t *testing.T, server upjet.Terraformed) any {
	return asObject(t, server)["spec"].(map[string]any)["forProvider"]
}

func TestFactsFromTheTerraformSchema(t *testing.T) {
	forBothNamings(t, "{}", func(t *testing.T, server upjet.Terraformed) {
		expect(t, "type", server.GetTerraformResourceType(), "sky_instance")
		expect(t, "schema version", server.GetTerraformSchemaVersion(), 3)
		expect(t, "connection details", server.GetConnectionDetailsMapping(), map[string]string{
			"console_url":                        "status.atProvider.consoleUrl",
			"network_interface[*].wireguard_key": "status.atProvider.networkInterface[*].wireguardKey",
			"root_password":                      "rootPasswordSecretRef",
			"disk[*].passphrase":                 "disk[*].passphraseSecretRef",
			"login.token":                        "login.tokenSecretRef",
		})
	})
	expect(t, "a type from the prefix", new(network.Firewall).GetTerraformResourceType(), "sky_firewall")
}

func TestParameters(t *testing.T) {
	forBothNamings(t, `
spec:
  forProvider:
    zone: a
    enableK8SApi: false
    hugepageSize1G: 0
    tags: []
    labels: {myKey: x}
    imageIdRef: {name: debian}
    placement: {rack: r1}
    ports: {httpPort: {guard: web}}
    disk: [{index: "0", encrypted: false, kmsKeyRef: {name: key}}]
  initProvider:
    enableK8SApi: true
    cpuCount: 2
    labels: {myKey: other, extra: z}
    disk: [{encrypted: true, sizeGb: 10}, {encrypted: true}]
`, func(t *testing.T, server upjet.Terraformed) {
		const shared = `zone: a, enable_k8s_api: false, hugepage_size_1g: 0, placement: {rack: r1, rule_number: null}, ports: {httpPort: {guard: web}}`
		own, err := server.GetMergedParameters(false)
		must(t, err)
		expect(t, "parameters", own, object(t, `{`+shared+`, labels: {myKey: x}, disk: [{encrypted: false}]}`))
		merged, err := server.GetMergedParameters(true)
		must(t, err)
		expect(t, "merged parameters", merged,
			object(t, `{`+shared+`, cpu_count: 2, labels: {myKey: x, extra: z}, disk: [{encrypted: false, size_gb: 10}]}`))

		must(t, server.SetParameters(object(t, `{zone: b, placement: null, ports: null, unknown: 1, disk: [{size_gb: 5}]}`)))
		expect(t, "forProvider after SetParameters", forProviderOf(t, server), any(object(t, `{zone: b, enableK8SApi: false, hugepageSize1G: 0,
      tags: [], labels: {myKey: x}, imageIdRef: {name: debian}, disk: [{index: "0", encrypted: false, sizeGb: 5, kmsKeyRef: {name: key}}]}`)))

		if err := server.SetParameters(object(t, `{disk: [{size_gb: big}]}`)); err == nil || !strings.Contains(err.Error(), "disk: item 0: size_gb") {
			t.Errorf("a string for a number gave %v", err)
		}
	})
}

func TestObservation(t *testing.T) {
	forBothNamings(t, "{}", func(t *testing.T, server upjet.Terraformed) {
		expect(t, "ID before any observation", server.GetID(), "")
		state := object(t, `{id: i-1, network_interface: [{ipv4_address: 10.0.0.1}]}`)
		must(t, server.SetObservation(state))
		expect(t, "ID", server.GetID(), "i-1")
		expect(t, "status", asObject(t, server)["status"], any(object(t, `atProvider: {id: i-1, networkInterface: [{ipv4Address: 10.0.0.1}]}`)))
		observed, err := server.GetObservation()
		must(t, err)
		expect(t, "observation", observed, state)
	})
}

func TestLateInitialize(t *testing.T) {
	const state = `{"zone": "other", "cpu_count": 4, "enable_k8s_api": false, "image_id": "", "tags": [], "labels": {}, "firewall_ids": ["a"],
		"metadata": {"a": "skipped"}, "placement": {"rack": ""}, "hugepage_size_1g": 8,
		"disk": [{"encrypted": false, "shared": false, "size_gb": 0, "kms_key": "skipped"}]}`
	forBothNamings(t, `spec: {forProvider: {zone: a, hugepageSize1G: 0}}`, func(t *testing.T, server upjet.Terraformed) {
		for _, wantChange := range []bool{true, false} {
			changed, err := server.LateInitialize([]byte(state))
			must(t, err)
			expect(t, "changed", changed, wantChange)
			expect(t, "forProvider", forProviderOf(t, server),
				any(object(t, `{zone: a, hugepageSize1G: 0, cpuCount: 4, firewallIds: [a], disk: [{encrypted: false, sizeGb: 0}]}`)))
		}
		if _, err := server.LateInitialize([]byte(`[]`)); err == nil {
			t.Error("a state that is no object gave no error")
		}
	})
}

// upjet's own parser must make the same of the tf tags as the generated methods do.
func TestAgreesWithUpjetsParser(t *testing.T) {
	data, err := os.ReadFile("servers.json")
	must(t, err)
	var servers []compute.Server
	must(t, json.Unmarshal(data, &servers))
	expect(t, "has objects", len(servers) > 0, true)
	for _, server := range servers {
		encoded, err := upjetjson.TFParser.Marshal(server.Spec.ForProvider)
		must(t, err)
		var want map[string]any
		must(t, upjetjson.TFParser.Unmarshal(encoded, &want))
		got, err := server.GetParameters()
		must(t, err)
		expect(t, "parameters", got, want)

		var ours, theirs compute.Server
		must(t, ours.SetParameters(got))
		must(t, upjetjson.TFParser.Unmarshal(encoded, &theirs.Spec.ForProvider))
		expect(t, "decoded parameters", ours.Spec.ForProvider, theirs.Spec.ForProvider)
	}
}

type secretsByName struct{ upjet.SecretClient }

func (secretsByName) GetSecretValue(_ context.Context, selector xpv2.SecretKeySelector) ([]byte, error) {
	return []byte(selector.Name), nil
}

func TestUpjetFindsTheSecrets(t *testing.T) {
	server := parse[compute.Server](t, `
spec:
  forProvider:
    disk: [{passphraseSecretRef: {name: first, namespace: a, key: k}}]
    login: {tokenSecretRef: {name: second, namespace: a, key: k}}
  initProvider:
    rootPasswordSecretRef: {name: third, namespace: a, key: k}
`)
	found := map[string]any{}
	must(t, upjet.GetSensitiveParameters(t.Context(), secretsByName{}, server, found, server.GetConnectionDetailsMapping()))
	expect(t, "sensitive parameters", found, object(t, `{disk: [{passphrase: first}], login: {token: second}, root_password: third}`))
}
