package goapi

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	pt "github.com/crdloom/crdloom/internal/schema/crossplane/providertest"
)

// providerListing builds the first package under upjet's naming and Crossplane v2. It returns
// a line for each field, such as Type.Field *string tf:"field", and then the messages.
func providerListing(api *schema.API, file *config.Config, change func(*Options)) string {
	diags := new(diag.List)
	provider := crossplane.Load(file, api, diags)
	options := Options{Speller: naming.NewSpeller(), Upjet: provider.Speller(), Runtime: crossplane.V2, Facts: provider.Facts}
	if change != nil {
		change(&options)
	}
	var listing strings.Builder
	for decl := range Build(api.Groups[0].Versions[0], options, diags).Decls() {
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
	expectInListing(t, providerListing(pt.API(t, schema.Filter{}, documents...), new(config.Config), nil),
		"\nAccessPolicyParameters.User", "\nVaultAccessPolicyParameters.Rule")

	typed := pt.Config(t, "resources: [{kind: Vault, terraformType: sky_vault}, {kind: AccessPolicy, terraformType: sky_vault_access_policy}]")
	expectInListing(t, providerListing(pt.API(t, schema.Filter{}, documents...), typed, nil), "\nAccessPolicyParameters_2.User", "\nAccessPolicyParameters.Rule")
	expectInListing(t, providerListing(pt.API(t, schema.Filter{Exclude: []string{"Vault"}}, documents...), typed, nil), "\nAccessPolicyParameters_2.User")
}

func TestAFieldCalledAdditionalProperties(t *testing.T) {
	const property = "additionalProperties: " + pt.Text
	api := pt.API(t, schema.Filter{}, pt.Managed{
		ForProvider: property + ", open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {" + property + "}}",
	}.CRD())
	expectInListing(t, providerListing(api, new(config.Config), nil), "\nServerParameters.AdditionalProperties *", "\nOpenParameters.AdditionalProperties_ *")

	overriding := func(path string) func(*Options) {
		return func(options *Options) {
			options.Upjet = nil
			options.Overrides = map[*schema.Node]Override{api.Groups[0].Versions[0].Kinds[0].Schema.Lookup(path): {FieldName: UnknownField}}
		}
	}
	expectInListing(t, providerListing(api, new(config.Config), func(options *Options) { options.Upjet = nil }), "\nServerParameters.AdditionalProperties_ *")
	if listing := providerListing(api, new(config.Config), overriding("spec.forProvider.additionalProperties")); strings.Contains(listing, "reserved") {
		t.Errorf("the override was refused:%s", listing)
	}
	expectInListing(t, providerListing(api, new(config.Config), overriding("spec.forProvider.open.additionalProperties")), "is reserved")
}

func TestACompositeIsNoManagedResource(t *testing.T) {
	api := pt.API(t, schema.Filter{}, pt.XRD("forProvider: {type: object, properties: {"+accessPolicyBlock+"}}"))
	plain := providerListing(api, new(config.Config), func(options *Options) { options.Upjet, options.Runtime = nil, nil })
	expectInListing(t, plain, "\nAppSpec.ForProvider AppParameters\n")
	for _, runtime := range []*crossplane.Runtime{crossplane.V1, crossplane.V2} {
		if got := providerListing(api, new(config.Config), func(options *Options) { options.Runtime = runtime }); got != plain {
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
		expectInListing(t, providerListing(api, file, nil), want...)
	}
}

func TestOnlyARecordedKindTakesTheNameResource(t *testing.T) {
	api := pt.API(t, schema.Filter{}, pt.Managed{Kind: "Resource"}.CRD())
	expectInListing(t, providerListing(api, new(config.Config), nil), "\nResource_.Spec ")
	expectInListing(t, providerListing(api, pt.WithFacts(t, "", "compute.sky.example.com/v1/Resource: {terraformType: a}"), nil), "\nResource.Spec ")
}

func TestCommonObjectsAreDeclaredOnceWithoutARuntime(t *testing.T) {
	api := pt.API(t, schema.Filter{}, pt.Managed{ForProvider: "aSecretRef: " + pt.Secret}.CRD(), pt.Managed{Kind: "Disk", ForProvider: "bSecretRef: " + pt.Secret}.CRD())
	listing := providerListing(api, new(config.Config), func(options *Options) { options.Runtime = nil })
	expectInListing(t, listing, ".ASecretRef *CrossplaneSecretKeySelector", ".BSecretRef *CrossplaneSecretKeySelector")
	if count := strings.Count(listing, "\nCrossplaneSecretKeySelector.Key "); count != 1 {
		t.Errorf("the type is declared %d times", count)
	}
	expectInListing(t, providerListing(api, new(config.Config), nil), ".ASecretRef *corev2.SecretKeySelector", "\nDiskSpec.ClusterManagedResourceSpec ")
}
