package view_test

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	pt "github.com/crdloom/crdloom/internal/schema/crossplane/providertest"
	"github.com/crdloom/crdloom/internal/view"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

var upjetV2 = config.Types{Naming: "upjet", Crossplane: "v2"}

// providerListing returns a line for each field of the first package, such as
// Type.Field *string tf:"field", and then the messages.
func providerListing(api *schema.API, file *config.Config, options config.Types) string {
	diags := new(diag.List)
	groups := view.NewPlan(api, file, options, diags).Groups(namesfile.New(), diags, diags)
	if diags.HasErrors() {
		return pt.Messages(diags)
	}
	var listing strings.Builder
	for decl := range groups[0].Packages[0].Decls() {
		for _, field := range decl.Fields {
			listing.WriteString("\n" + strings.TrimSpace(decl.Name+"."+field.Name+" "+field.Type.String()+" "+field.ExtraTags))
		}
	}
	return listing.String() + "\n" + pt.Messages(diags)
}

func expectInListing(t *testing.T, listing string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains(listing, line) {
			t.Errorf("no %q in:%s", line, listing)
		}
	}
}

const accessPolicyBlock = "accessPolicy: {type: object, properties: {rule: " + pt.Text + "}}"

func TestKindsClaimNamesInTheOrderOfTheirTerraformTypes(t *testing.T) {
	documents := []string{pt.Managed{Kind: "AccessPolicy", ForProvider: "user: " + pt.Text}.CRD(), pt.Managed{Kind: "Vault", ForProvider: accessPolicyBlock}.CRD()}
	expectInListing(t, providerListing(pt.API(t, schema.Filter{}, documents...), new(config.Config), upjetV2),
		"\nAccessPolicyParameters.User", "\nVaultAccessPolicyParameters.Rule")

	typed := pt.Config(t, "resources: [{kind: Vault, terraformType: sky_vault}, {kind: AccessPolicy, terraformType: sky_vault_access_policy}]")
	expectInListing(t, providerListing(pt.API(t, schema.Filter{}, documents...), typed, upjetV2), "\nAccessPolicyParameters_2.User", "\nAccessPolicyParameters.Rule")
	expectInListing(t, providerListing(pt.API(t, schema.Filter{Exclude: []string{"Vault"}}, documents...), typed, upjetV2), "\nAccessPolicyParameters_2.User")
}

func TestAFieldCalledAdditionalProperties(t *testing.T) {
	const property = "additionalProperties: " + pt.Text
	api := pt.API(t, schema.Filter{}, pt.Managed{
		ForProvider: property + ", open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {" + property + "}}",
	}.CRD())
	expectInListing(t, providerListing(api, new(config.Config), upjetV2), "\nServerParameters.AdditionalProperties *", "\nOpenParameters.AdditionalProperties_ *")

	pathV2 := config.Types{Naming: "path", Crossplane: "v2"}
	overriding := func(path string) string {
		return providerListing(api, &config.Config{Overrides: []config.Override{{Kind: "Server", Path: path, Name: "AdditionalProperties"}}}, pathV2)
	}
	expectInListing(t, providerListing(api, new(config.Config), pathV2), "\nServerParameters.AdditionalProperties_ *")
	expectInListing(t, overriding("spec.forProvider.additionalProperties"), "\nServerParameters.AdditionalProperties *")
	expectInListing(t, overriding("spec.forProvider.open.additionalProperties"), "is reserved")
}

func TestACompositeIsNoManagedResource(t *testing.T) {
	api := pt.API(t, schema.Filter{}, pt.XRD("forProvider: {type: object, properties: {"+accessPolicyBlock+"}}"))
	plain := providerListing(api, new(config.Config), config.Types{Naming: "path"})
	expectInListing(t, plain, "\nAppSpec.ForProvider AppParameters\n")
	for _, runtime := range []*crossplane.Runtime{crossplane.V1, crossplane.V2} {
		if got := providerListing(api, new(config.Config), config.Types{Naming: "upjet", Crossplane: runtime.Name}); got != plain {
			t.Errorf("under %s, got:%s\nwant:%s", runtime.Name, got, plain)
		}
	}
}

func TestRecordedNamesAndTypes(t *testing.T) {
	api := pt.API(t, schema.Filter{}, pt.Managed{ForProvider: accessPolicyBlock + `, region: {type: string}, tags: {type: array, items: {type: string}},
    disk: {type: object, properties: {size: {type: number}}}`}.CRD())
	for fields, want := range map[string][]string{
		"region: {name: Area, type: string, terraformName: '-'}": {"\nServerParameters.Area string tf:\"-\"\n"},
		"tags: {type: '*[]T'}":       {"\nServerParameters.Tags *[]string "},
		"region: {type: '[]string'}": {"\nServerParameters.Region *string ", "warning: the Go type []string cannot hold spec.forProvider.region"},
		// A block that came after the facts yields to a recorded name.
		"disk: {typeNames: [AccessPolicyParameters, A, B]}": {"\nAccessPolicyParameters.Size", "\nServerAccessPolicyParameters.Rule"},
		"disk: {typeNames: [ServerList, A, B]}":             {"the name ServerList is reserved, or already in use"},
	} {
		file := pt.WithFacts(t, "", "compute.sky.example.com/v1/Server: {terraformType: sky_vm, fields: {"+fields+"}}")
		expectInListing(t, providerListing(api, file, upjetV2), want...)
	}
}

func TestOnlyARecordedKindTakesTheNameResource(t *testing.T) {
	api := pt.API(t, schema.Filter{}, pt.Managed{Kind: "Resource"}.CRD())
	expectInListing(t, providerListing(api, new(config.Config), upjetV2), "\nResource_.Spec ")
	expectInListing(t, providerListing(api, pt.WithFacts(t, "", "compute.sky.example.com/v1/Resource: {terraformType: a}"), upjetV2), "\nResource.Spec ")
}

func TestCommonObjectsAreDeclaredOnceWithoutARuntime(t *testing.T) {
	api := pt.API(t, schema.Filter{}, pt.Managed{ForProvider: "aSecretRef: " + pt.Secret}.CRD(), pt.Managed{Kind: "Disk", ForProvider: "bSecretRef: " + pt.Secret}.CRD())
	listing := providerListing(api, new(config.Config), config.Types{Naming: "upjet"})
	expectInListing(t, listing, ".ASecretRef *CrossplaneSecretKeySelector", ".BSecretRef *CrossplaneSecretKeySelector")
	if count := strings.Count(listing, "\nCrossplaneSecretKeySelector.Key "); count != 1 {
		t.Errorf("the type is declared %d times", count)
	}
	expectInListing(t, providerListing(api, new(config.Config), upjetV2), ".ASecretRef *corev2.SecretKeySelector", "\nDiskSpec.ClusterManagedResourceSpec ")
}
