package crossplane

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// edit replaces text in a copy of one of our CRDs.
type edit struct{ file, old, replacement string }

func tryGen(t *testing.T, config string, change edit, flags ...string) (*testenv.Module, testenv.Result) {
	t.Helper()
	module := testenv.NewModuleFrom(t, testenv.Repo("test"))
	module.Copy(testdata("crds"), "crds")
	if change.file != "" {
		name := filepath.Join("crds", change.file)
		content := testenv.ReadFile(t, module.Path(name))
		if !strings.Contains(content, change.old) {
			t.Fatalf("%s has no %q", name, change.old)
		}
		module.Write(name, strings.ReplaceAll(content, change.old, change.replacement))
	}
	module.Write("facts.yaml", "version: 1\n"+config)
	module.Write("schema.json", testenv.ReadFile(t, testdata("sky-schema.json")))
	module.Write("empty.json", "{}")
	return module, module.TryGen(append([]string{"types", "crds", "-o", "api", "--config=facts.yaml"}, flags...)...)
}

func expectRefusal(t *testing.T, module *testenv.Module, result testenv.Result, message string) {
	t.Helper()
	if result.ExitCode != 2 || !strings.Contains(result.Stderr, message) || exists(module.Path("api")) {
		t.Errorf("got exit %d and %q\nwant exit 2, no output and %q", result.ExitCode, result.Stderr, message)
	}
}

func TestCRDsThatTheRuntimeCannotHold(t *testing.T) {
	for _, test := range []struct {
		change           edit
		runtime, message string
	}{
		{edit{}, "v1", "buckets.yaml:24:15: storage.sky.m.example.com/v1/Bucket cannot be a Crossplane v1 managed resource: " +
			"that runtime's type cannot hold its spec.providerConfigRef; use --crossplane v2"},
		{edit{"servers.yaml", "observedGeneration: {type: integer, format: int64}\n              conditions", "lastHandledReconcileAt: {type: integer}\n              conditions"},
			"v2", "cannot hold its status.lastHandledReconcileAt; use --crossplane v1"},
		{edit{"firewalls.yaml", "reason: *text,", "reason: *text, severity: *text,"}, "v2", "cannot hold its status.conditions; use --crossplane none"},
		{edit{"firewalls.yaml", "conditions:", "events:"}, "v2", "it has no status.conditions; use --crossplane none, or leave the kind out"},
	} {
		module, result := tryGen(t, "", test.change, "--crossplane", test.runtime)
		expectRefusal(t, module, result, test.message)
	}
}

func TestBadFacts(t *testing.T) {
	for config, message := range map[string]string{
		`resources: [{kind: Sever, terraformType: x}]`:                    `facts.yaml:3:15: the entry matches nothing: no kind is called Sever; did you mean "Server"?`,
		`resources: [{kind: ProviderConfig, terraformType: x}]`:           "ProviderConfig is no managed resource",
		`resources: [{kind: Server, skipLateInit: [disk.SizeGB]}]`:        `facts.yaml:3:45: Server has no field disk.SizeGB below forProvider, initProvider or atProvider; did you mean "disk.sizeGb"?`,
		`resources: [{kind: Server, terraformNames: {cpus: cpu}}]`:        "Server has no field cpus",
		`resources: [{kind: Server, terraformNames: {zone: "a,b"}}]`:      `"a,b" is no Terraform name`,
		`resources: [{kind: Server, connectionDetails: [auth.key]}]`:      "status.atProvider of Server has no block that could hold auth.key",
		`resources: [{kind: Server, connectionDetails: [auth key]}]`:      `"auth key" is no Terraform path`,
		`resources: [{kind: Server, schemaVersion: -1}]`:                  "it cannot be negative",
		`resources: [{kind: "*", terraformType: a, terraformPrefix: b}]`:  "keep one",
		`references: [{field: imageID, value: resourceID}]`:               `no reference of any kind fills imageID; did you mean "imageId"?`,
		`references: [{field: imageId, value: FILL-IN}]`:                  `the value "FILL-IN" must be externalName, resourceID, or a path`,
		`references: [{field: imageId}]`:                                  "the reference states nothing",
		`references: [{value: resourceID, targetKind: Image}]`:            "targetKind needs a field",
		`references: [{field: firewallIds, value: status.atProvider.ip}]`: `Firewall.network.sky.example.com has no string or number at status.atProvider.ip; did you mean "status.atProvider.id"?`,
		`terraformSchema: missing.json`:                                   "facts.yaml:3:20: reading the Terraform schema: open",
		`terraformSchema: empty.json`:                                     "describes no resources",

		"terraformSchema: schema.json\n  resources: [{kind: Server, terraformPrefix: sky}]":   "the Terraform schema has no resource sky_server",
		`resources: [{kind: Server, terraformType: x, terraformNames: {zone: tags}}]`:         "spec.forProvider.zone has no Terraform name of its own",
		"resources: []\noverrides: [{kind: Server, path: spec.deletionPolicy, name: Policy}]": "is held in Crossplane's own ClusterManagedResourceSpec",
	} {
		module, result := tryGen(t, "crossplane:\n  "+config, edit{}, "--crossplane", "v2")
		expectRefusal(t, module, result, message)
	}
}

func TestFactsAboutFilteredKindsAreNoError(t *testing.T) {
	config := "crossplane: {resources: [{kind: '*', skipLateInit: [zone]}], references: [{field: imageId, value: resourceID}]}"
	if _, result := tryGen(t, config, edit{}, "--crossplane", "v2", "--include", "Bucket"); result.ExitCode != 0 {
		t.Error(result.Stderr)
	}
	// Server's resource type is not in the schema, and its sibling is still generated.
	sibling := edit{"firewalls.yaml", "network.sky", "compute.sky"}
	config = "crossplane: {terraformSchema: schema.json, resources: [{kind: '*', terraformPrefix: sky}]}"
	if _, result := tryGen(t, config, sibling, "--naming", "upjet", "--exclude", "Server"); result.ExitCode != 0 {
		t.Error(result.Stderr)
	}
}

func TestWhatIsMissingIsSaidOnce(t *testing.T) {
	module, result := tryGen(t, "", edit{}, "--crossplane", "v2")
	if count := strings.Count(result.Stderr, "get no Terraformed methods"); count != 1 || result.ExitCode != 0 {
		t.Errorf("got exit %d, and %d notes on Terraformed methods in:\n%s", result.ExitCode, count, result.Stderr)
	}
	if readSurface(t, module.Path("api/compute.sky.example.com/v1")).methods["Server.GetID func() string"] {
		t.Error("Server has a Terraformed method, and no resource type")
	}
}

func TestTheListedLinesConfigureEveryReference(t *testing.T) {
	_, result := tryGen(t, "", edit{}, "--crossplane", "v2")
	if strings.Contains(result.Stderr, "FILL-IN") || !strings.Contains(result.Stderr, "8 references are unresolved") {
		t.Errorf("without -v, got:\n%s", result.Stderr)
	}
	_, result = tryGen(t, "", edit{}, "--crossplane", "v2", "-v")
	var entries []string
	for line := range strings.Lines(result.Stderr) {
		if strings.Contains(line, "FILL-IN") {
			entries = append(entries, line)
		}
	}
	const image = "  - {kind: Server.compute.sky.example.com, field: imageId, value: FILL-IN} # from Image.images.sky.example.com\n"
	listed := strings.Join(entries, "")
	if len(entries) != 8 || !strings.Contains(listed, image) {
		t.Fatalf("got these %d lines:\n%s", len(entries), listed)
	}
	filled := strings.NewReplacer("value: FILL-IN", "value: externalName", "targetKind: FILL-IN", "targetKind: Server").Replace(listed)
	if _, result = tryGen(t, "crossplane:\n  references:\n"+filled, edit{}, "--crossplane", "v2"); result.ExitCode != 0 || strings.Contains(result.Stderr, "unresolved") {
		t.Errorf("got exit %d and:\n%s", result.ExitCode, result.Stderr)
	}
}

func TestAReferenceWithAnotherFieldKeepsIt(t *testing.T) {
	module, result := tryGen(t, "", edit{"firewalls.yaml", "properties: {name: *text}", "properties: {name: *text, region: *text}"},
		"--naming", "path", "--crossplane", "v2")
	if want := "ResolveReferences leaves spec.forProvider.server alone"; result.ExitCode != 0 || !strings.Contains(result.Stderr, want) {
		t.Errorf("got exit %d and %q, want %q", result.ExitCode, result.Stderr, want)
	}
	if fields := readSurface(t, module.Path("api/network.sky.example.com/v1")).fields["FirewallServerRefParameters"]; len(fields) != 2 {
		t.Errorf("the reference has the fields %q", fields)
	}
}

func TestReferencesOfHandWrittenProviders(t *testing.T) {
	for key, message := range map[string]string{
		"gUARDRef":  "field: ports.guard, targetKind: FILL-IN",
		"keeperRef": "ResolveReferences leaves spec.forProvider.ports{}.keeperRef alone: neither its name nor its description",
	} {
		_, result := tryGen(t, "", edit{"servers.yaml", "guardRef", key}, "--crossplane", "v2", "-v")
		isStray := strings.Contains(result.Stderr, "ResolveReferences leaves")
		if result.ExitCode != 0 || !strings.Contains(result.Stderr, message) || isStray != (key == "keeperRef") {
			t.Errorf("%s: got exit %d and %q, want %q", key, result.ExitCode, result.Stderr, message)
		}
	}
}
