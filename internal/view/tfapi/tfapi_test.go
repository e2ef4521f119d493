package tfapi

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/seeded"
)

func namesFor(reserved []string, keys ...string) []string {
	attributes := make([]*Attribute, len(keys))
	for i, key := range keys {
		attributes[i] = &Attribute{Key: key}
	}
	nameAttributes(attributes, reserved)
	names := make([]string, len(keys))
	for i, attribute := range attributes {
		names[i] = attribute.Name
	}
	return names
}

func TestAttributeNames(t *testing.T) {
	for keys, want := range map[string]string{
		"kubeAPIBurst kubeAPIQPS s3Bucket IPv6":  "kube_api_burst kube_apiqps s3_bucket i_pv6",
		"serverURLs podCIDRs URL":                "server_urls pod_cidrs url",
		"tls.verify min-size a/b:c -flag":        "tls_verify min_size a_b_c flag",
		"3scale 9p $ref":                         "threescale ninep dollarref",
		"@type _id größe - a,b":                  "at_type underscore_id gr_u00f6_u00df_e dash a_comma_b",
		"count provisioner forEach yaml":         "k8s_count k8s_provisioner k8s_for_each k8s_yaml",
		"podIP podIp pod_ip":                     "pod_i_p_ pod_ip_ pod_underscore_ip_",
		"blueGreen bluegreen blue-green Name na": "blue_green_ bluegreen blue_dash_green_ name na",
	} {
		if got := strings.Join(namesFor(reservedAtRoot, strings.Fields(keys)...), " "); got != want {
			t.Errorf("%s: got %s, want %s", keys, got, want)
		}
	}
}

func TestAnyKeysGetValidNamesWhateverTheirOrder(t *testing.T) {
	valid := regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	key := rapid.OneOf(rapid.StringMatching(`[aAb3_$ .-]{0,3}`), rapid.String(), rapid.SampledFrom([]string{"count", "Count", "k8s_count"}))
	seeded.Check(t, 100, func(t *rapid.T) {
		keys := rapid.SliceOfDistinct(key, rapid.ID).Draw(t, "keys")
		names := namesFor(reservedAtRoot, keys...)
		for i, name := range names {
			if !valid.MatchString(name) || slices.Contains(reservedAtRoot, name) || slices.Index(names, name) != i {
				t.Fatalf("%q is %q among %q", keys[i], name, names)
			}
		}
		slices.Reverse(keys)
		slices.Reverse(names)
		if reversed := namesFor(reservedAtRoot, keys...); !slices.Equal(reversed, names) {
			t.Fatalf("in the other order %q became %q", names, reversed)
		}
	})
}

func providerOf(kinds ...schema.Names) *Provider {
	api, version := &schema.API{Known: kinds}, new(schema.Version)
	for _, names := range kinds {
		version.Kinds = append(version.Kinds, &schema.Kind{Names: names, Served: true})
	}
	api.Groups = []*schema.Group{{Versions: []*schema.Version{version}}}
	return NewProvider("k8s", api)
}

func TestDataSourceNames(t *testing.T) {
	provider := providerOf(
		schema.Names{Group: "operator.open-cluster-management.io", Version: "v1", Name: "Klusterlet"},
		schema.Names{Group: "3d.io", Version: "stable-1", Name: "HTTPRoute"})
	for i, want := range []Names{
		{
			Name: "k8s_operator_open_cluster_management_io_klusterlet_v1_manifest", ShortName: "operator_open_cluster_management_io_klusterlet_v1_manifest",
			Folder: "operator_open_cluster_management_io_v1", Package: "operator_open_cluster_management_io_v1",
			FileStem: "klusterlet", GoName: "OperatorOpenClusterManagementIoKlusterletV1Manifest",
		},
		{
			Name: "k8s_threed_io_http_route_stable_1_manifest", ShortName: "threed_io_http_route_stable_1_manifest",
			Folder: "threed_io_stable-1", Package: "threed_io_stable_1", FileStem: "http_route", GoName: "ThreedIoHTTPRouteStable1Manifest",
		},
	} {
		want.DataStem, want.Page, want.ExampleFolder = want.FileStem, want.ShortName, want.Name
		if got := *provider.Names(provider.Kinds[i]); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestNoKindKeepsANameThatTwoSpell(t *testing.T) {
	provider := providerOf(schema.Names{Group: "a.b.io", Version: "v1", Name: "Store"}, schema.Names{Group: "a-b.io", Version: "v1", Name: "Store"})
	first, second := provider.Names(provider.Kinds[0]).Name, provider.Names(provider.Kinds[1]).Name
	if digested := regexp.MustCompile(`^k8s_a_b_io_store_[0-9a-f]{10}_v1_manifest$`); first == second || !digested.MatchString(first) || !digested.MatchString(second) {
		t.Errorf("got %s and %s", first, second)
	}
}
