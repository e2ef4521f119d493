package crossplane

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	pt "github.com/crdloom/crdloom/internal/schema/crossplane/providertest"
)

// factsOfServer returns the facts of the kind Server, and all messages.
func factsOfServer(t *testing.T, file *config.Config, documents ...string) (*schema.Kind, *Facts, string) {
	t.Helper()
	api, diags := pt.API(t, schema.Filter{Include: []string{"Server"}}, documents...), new(diag.List)
	kind := api.Groups[0].Versions[0].Kinds[0]
	return kind, Load(file, api, diags).Facts(kind), pt.Messages(diags)
}

func referenceTo(short string) string {
	return "network: " + pt.Text + ", networkRef: {description: Reference to a Network" + short + " to populate network., " + pt.Reference + "}"
}

func TestTheGroupOfATarget(t *testing.T) {
	for _, test := range []struct{ group, categories, short, known, want string }{
		{"container.gcp.upbound.io", "", "", "", "container.gcp.upbound.io"},
		{"container.gcp.upbound.io", "", " in compute", "", "compute.gcp.upbound.io"},
		{"container.gcp.m.upbound.io", "", " in compute", "", "compute.gcp.m.upbound.io"},
		{"network.azure.upbound.io", "", " in azure", "", "azure.upbound.io"},
		{"network.azure.m.upbound.io", "", " in azure", "", "azure.m.upbound.io"},
		{"cloud.example.io", "", " in network", "", "network.cloud.example.io"},
		{"cloud.m.example.io", "", " in network", "", "network.cloud.m.example.io"},
		{"cloud.example.co.uk", "crossplane, managed, cloud", " in network", "", "network.cloud.example.co.uk"},
		{"compute.cloud.io", "crossplane, managed, cloud", " in network", "", "network.cloud.io"},
		{"compute.cloud.io", "", " in network", "network.cloud.io", "network.cloud.io"},
		{"cloud.example.co.uk", "", " in network", "network.cloud.example.co.uk", "network.cloud.example.co.uk"},
	} {
		documents := []string{pt.Managed{Group: test.group, Categories: test.categories, ForProvider: referenceTo(test.short)}.CRD()}
		if test.known != "" {
			documents = append(documents, pt.Managed{Group: test.known, Kind: "Network"}.CRD())
		}
		if _, facts, _ := factsOfServer(t, new(config.Config), documents...); facts.Links[0].Target.Group != test.want {
			t.Errorf("%+v: got %s", test, facts.Links[0].Target.Group)
		}
	}
}

func withSchema(t *testing.T, block string) *config.Config {
	return pt.Config(t, "terraformSchema: schema.json, resources: [{kind: Server, terraformType: sky_vm}]",
		"schema.json", `{"provider_schemas": {"sky": {"resource_schemas": {"sky_vm": {"block": `+block+`}}}}}`)
}

// Terraform prints a block that is only observed as an attribute of an object type, whose members have no flags.
func TestSensitiveAttributesInsideBlocks(t *testing.T) {
	file := withSchema(t, `{
		"attributes": {
			"kube_config": {"type": ["list", ["object", {"client_key": "string", "extra_keys": ["set", "string"]}]], "computed": true, "sensitive": true},
			"endpoints": {"type": ["list", ["object", {"host": "string"}]], "computed": true},
			"admin": {"computed": true, "nested_type": {"nesting_mode": "single", "attributes": {"token": {"type": "string", "optional": true, "sensitive": true}}}}},
		"block_types": {"auth": {"nesting_mode": "list", "block": {"attributes": {
			"api_key": {"type": "string", "computed": true, "sensitive": true}, "user": {"type": "string", "computed": true}}}}}}`)
	kind, facts, messages := factsOfServer(t, file, pt.Managed{AtProvider: "auth: {type: object, properties: {user: " + pt.Text + "}}"}.CRD())
	want := map[string]string{
		"kube_config[*]":               "status.atProvider.kubeConfig[*]",
		"kube_config[*].client_key":    "status.atProvider.kubeConfig[*].clientKey",
		"kube_config[*].extra_keys[*]": "status.atProvider.kubeConfig[*].extraKeys[*]",
		"admin.token":                  "status.atProvider.admin.token",
		"auth[*].api_key":              "status.atProvider.auth.apiKey",
	}
	if got := facts.ConnectionDetails(kind); !maps.Equal(got, want) || messages != "" {
		t.Errorf("got %v and %q", got, messages)
	}
}

func TestWhatTheTerraformSchemaLacks(t *testing.T) {
	server := pt.Managed{ForProvider: "zone: " + pt.Text + ", region: " + pt.Text + ", ownSecretRef: " + pt.Secret, AtProvider: "id: " + pt.Text}.CRD()
	kind, facts, _ := factsOfServer(t, withSchema(t, `{"attributes": {"zone": {"type": "string", "optional": true}}}`), server)
	var missing []string
	for node, attribute := range facts.Attributes {
		if attribute.IsMissing {
			missing = append(missing, node.Key)
		}
	}
	if slices.Sort(missing); !slices.Equal(missing, []string{"ownSecretRef", "region"}) || len(facts.ConnectionDetails(kind)) > 0 {
		t.Errorf("%v are missing, and the connection details are %v", missing, facts.ConnectionDetails(kind))
	}
	file := pt.Config(t, "terraformSchema: schema.json, facts: facts.yaml",
		"schema.json", `{"provider_schemas": {"sky": {"resource_schemas": {"sky_vm": {}}}}}`,
		"facts.yaml", "{version: 1, kinds: {"+serverKey+": {terraformType: sky_server}}}")
	if _, _, messages := factsOfServer(t, file, server); !strings.Contains(messages, "the Terraform schema has no resource sky_server") {
		t.Errorf("a recorded type that the schema lacks gave %q", messages)
	}
}

const serverKey = "compute.sky.example.com/v1/Server"

func TestRecordedFactsWinOverShortcutsButNotOverEntries(t *testing.T) {
	recorded := serverKey + ": {terraformType: sky_vm, fields: {network: {target: net.sky.example.com/v2/Net, extractor: Path}}}"
	for keys, want := range map[string]string{
		"": "sky_vm Net.net.sky.example.com v2 Path",
		"resources: [{kind: '*', terraformPrefix: sky}], references: [{value: externalName}]":                "sky_vm Net.net.sky.example.com v2 Path",
		"resources: [{kind: Server, terraformType: own}], references: [{field: network, value: resourceID}]": "own Net.net.sky.example.com v2 status.atProvider.id",
	} {
		_, facts, _ := factsOfServer(t, pt.WithFacts(t, keys, recorded), pt.Managed{ForProvider: referenceTo("")}.CRD())
		link := facts.Links[0]
		if got := strings.Join([]string{facts.TerraformType, link.Target.String(), link.Versions[0], link.Value + link.Extractor}, " "); got != want {
			t.Errorf("with %q, got %s", keys, got)
		}
	}
}

func TestASecretThatCameAfterTheFactsIsMapped(t *testing.T) {
	file := pt.WithFacts(t, "", serverKey+": {connectionDetails: {pass_word: passwordSecretRef}, fields: {oldSecretRef: {terraformName: '-'}}}")
	kind, facts, _ := factsOfServer(t, file, pt.Managed{ForProvider: "passwordSecretRef: &s " + pt.Secret + ", oldSecretRef: *s, newSecretRef: *s"}.CRD())
	if got := facts.ConnectionDetails(kind); !maps.Equal(got, map[string]string{"pass_word": "passwordSecretRef", "new": "spec.forProvider.newSecretRef"}) {
		t.Errorf("got %v", got)
	}
}

func TestFactsFiles(t *testing.T) {
	server := func(facts string) string { return "version: 1\nkinds:\n  " + serverKey + ": " + facts }
	savedByPowerShell := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(server("{fields: {gone: {}}}"), "\n", "\r\n"))) {
		savedByPowerShell = append(savedByPowerShell, byte(unit&0xff), byte(unit>>8))
	}
	for content, want := range map[string]string{
		"":                                 "facts.yaml:1: the facts file has 0 documents",
		"version: 2":                       "facts.yaml:1:10: version 2 is not known",
		"version: 1\nkinds: {Server: {}}":  `"Server" names no kind`,
		"version: 1\nacronyms: [o-auth]":   `"o-auth" is no exported Go identifier`,
		server("{terraformTyp: a}"):        `facts.yaml:3:39: unknown key "terraformTyp"`,
		server("{typeNames: [A]}"):         "typeNames has 1 names",
		server("{fields: {a: {name: b}}}"): `"b" is no exported Go identifier`,
		string(savedByPowerShell):          "facts.yaml:3:54: warning: " + serverKey + " has no field gone",

		server("{fields: {a: {terraformName: 'b\"'}}}"): "is no Terraform name",
		server("{fields: {a: {value: id}}}"):            `the value "id" must be externalName`,
		server("{fields: {a: {target: Network}}}"):      `"Network" names no kind`,
	} {
		if _, _, messages := factsOfServer(t, pt.Config(t, "facts: facts.yaml", "facts.yaml", content), pt.Managed{}.CRD()); !strings.Contains(messages, want) {
			t.Errorf("got %q, want %q", messages, want)
		}
	}
	if _, _, messages := factsOfServer(t, pt.Config(t, "facts: gone.yaml"), pt.Managed{}.CRD()); !strings.Contains(messages, "gen migrate writes that file") {
		t.Errorf("a missing file gave %q", messages)
	}
}
