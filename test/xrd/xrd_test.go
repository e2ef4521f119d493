package xrd_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xcrd"
	xrdv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// crossplaneCRDs returns a folder with the CRDs that Crossplane's own code
// derives from the XRDs of testdata.
func crossplaneCRDs(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	save := func(crd *apiextensionsv1.CustomResourceDefinition, err error) {
		if err != nil {
			t.Fatal(err)
		}
		crd.APIVersion, crd.Kind = "apiextensions.k8s.io/v1", "CustomResourceDefinition"
		if err := os.WriteFile(filepath.Join(dir, crd.Name+".json"), marshal(t, crd), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, object := range append(roundtrip.ReadObjects(t, "testdata/buckets.yaml"), roundtrip.ReadObjects(t, "testdata/apps.yaml")...) {
		// These are the defaults that an API server gives an XRD.
		xrd := &xrdv1.CompositeResourceDefinition{Spec: xrdv1.CompositeResourceDefinitionSpec{
			DefaultCompositionUpdatePolicy: new(xpv2.UpdateAutomatic), DefaultCompositeDeletePolicy: new(xpv2.CompositeDeleteBackground),
		}}
		if object["apiVersion"] == "apiextensions.crossplane.io/v2" {
			xrd.Spec.Scope = new(xrdv1.CompositeResourceScopeNamespaced)
		}
		if err := json.Unmarshal(marshal(t, object), xrd); err != nil {
			t.Fatal(err)
		}
		save(xcrd.ForCompositeResource(xrd))
		if xrd.Spec.ClaimNames != nil {
			save(xcrd.ForCompositeResourceClaim(xrd))
		}
	}
	return dir
}

func marshal[Value any](t *testing.T, value Value) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestKindsAreThoseThatCrossplaneDerives(t *testing.T) {
	got, want := slices.Collect(roundtrip.Load(t, "testdata").Kinds()), slices.Collect(roundtrip.Load(t, crossplaneCRDs(t)).Kinds())
	if len(got) != 8 || len(want) != 8 {
		t.Fatalf("got %d kinds and versions, and Crossplane %d; want 8", len(got), len(want))
	}
	for i, kind := range got {
		if diff := cmp.Diff(*want[i], *kind, cmpopts.IgnoreFields(schema.Kind{}, "Pos", "Schema")); diff != "" {
			t.Fatal(diff)
		}
		props := kind.Schema.ValidationProps()
		_, publishes := props.Properties["spec"].Properties["publishConnectionDetailsTo"]
		if isLegacy := strings.HasSuffix(kind.Name, "Bucket"); publishes != isLegacy {
			t.Errorf("%s: has Crossplane 1's publishConnectionDetailsTo: %t", kind, publishes)
		}
		delete(props.Properties["spec"].Properties, "publishConnectionDetailsTo")
		if diff := cmp.Diff(want[i].Schema.ValidationProps(), props); diff != "" {
			t.Errorf("%s: %s", kind, diff)
		}
		for _, path := range []string{"", "spec"} {
			if got, want := kind.Schema.Lookup(path).Description, want[i].Schema.Lookup(path).Description; got != want {
				t.Errorf("%s: the description of %q is %q, want %q", kind, path, got, want)
			}
		}
	}
}

func TestPositionsAreThoseOfTheXRD(t *testing.T) {
	kind := roundtrip.Load(t, "testdata/buckets.yaml").Groups[0].VersionsOf("Bucket")[1]
	for path, want := range map[string]string{"spec": ":35:11", "spec.region": ":41:15", "spec.resourceRef.name": ":19:5"} {
		if got := kind.Schema.Lookup(path).Pos.String(); !strings.HasSuffix(got, "buckets.yaml"+want) {
			t.Errorf("%s is at %s, want %s", path, got, want)
		}
	}
}

func TestObjectsOfCrossplanesCRDsRoundTrip(t *testing.T) {
	module := testenv.NewModule(t)
	module.Gen("types", testenv.Repo("test", "xrd", "testdata"), "-o", "api", "--module", testenv.ModulePath+"/api", "--crossplane", "v2")
	api := roundtrip.Load(t, crossplaneCRDs(t))
	roundtrip.Check(t, module, roundtrip.Set{Dir: "api", API: api, Objects: roundtrip.AwkwardObjects(api, 10)})
}
