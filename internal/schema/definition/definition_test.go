package definition

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/xrd"
)

// embed returns the CRDs of some documents as JSON, and the warnings.
func embed(t *testing.T, texts ...string) (crds, warnings string) {
	var kinds []*schema.Kind
	var documents []Document
	var reading, diags diag.List
	for _, text := range texts {
		source.Documents("crd.yaml", []byte(text), &reading, func(document *yaml.Node) {
			decode := schema.Decode
			if xrd.Is(document) {
				decode = xrd.Decode
			}
			kinds, documents = append(kinds, decode("crd.yaml", document, &reading)...), append(documents, Read(document)...)
		})
	}
	all := All(schema.Merge(kinds, schema.Filter{}, &reading), documents, &diags)
	data, err := json.Marshal(all)
	if err != nil || reading.HasErrors() {
		t.Fatal(err, reading.Sorted())
	}
	for _, warning := range diags.Sorted() {
		warnings += warning.Message
	}
	return string(data), warnings
}

const names = "group: example.com, scope: Cluster, names: {kind: Pool, plural: pools}"

func withVersion(version, root string) string {
	return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {" + names +
		", versions: [{" + version + ", served: true, schema: {openAPIV3Schema: {type: object, " + root + "}}}]}}"
}

func TestAll(t *testing.T) {
	for name, test := range map[string]struct {
		document string
		want     []string
		warning  string
	}{
		"v1beta1": {
			document: "{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, metadata: {labels: {a: b}}, spec: {" + names +
				", version: v1, subresources: {status: {}}, conversion: {strategy: Webhook, webhookClientConfig: {url: 'https://example.com'}}}}",
			want: []string{
				`"apiVersion":"apiextensions.k8s.io/v1","metadata":{"name":"pools.example.com","labels":{"a":"b"}}`,
				`"storage":true,"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}},"subresources":{"status":{}}`,
				`"webhook":{"clientConfig":{"url":"https://example.com"},"conversionReviewVersions":["v1beta1"]}`,
			},
		},
		"an XRD with a claim": {
			document: `{apiVersion: apiextensions.crossplane.io/v1, kind: CompositeResourceDefinition, spec: {group: example.com,
  names: {kind: XPool, plural: xpools}, claimNames: {kind: Pool, plural: pools},
  versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}]}}`,
			want: []string{`"name":"pools.example.com"`, `"name":"xpools.example.com"`, `"compositionRef"`},
		},
		"a list of types": {
			document: withVersion("name: v1, storage: true", "properties: {a: {type: [string, 'null']}}"),
			want:     []string{`"a":{"type":"string","nullable":true}`},
			warning:  "is embedded as it was understood",
		},
		"no storage version": {document: withVersion("name: v1", ""), want: []string{`"storage":false`}, warning: "no version of pools.example.com has storage: true"},
	} {
		got, warnings := embed(t, test.document)
		if slices.ContainsFunc(test.want, func(part string) bool { return !strings.Contains(got, part) }) {
			t.Errorf("%s: got %s\nwant %q", name, got, test.want)
		}
		if !strings.Contains(warnings, test.warning) || test.warning == "" && warnings != "" {
			t.Errorf("%s: the warnings are %q, want %q", name, warnings, test.warning)
		}
	}
}

func TestDocumentsOfOneCRDAreJoinedInAnyOrder(t *testing.T) {
	documents := []string{withVersion("name: v1, storage: true", ""), withVersion("name: v2, storage: true", ""), withVersion("name: v3", ""), withVersion("name: v3", "")}
	got, _ := embed(t, documents...)
	slices.Reverse(documents)
	if reversed, _ := embed(t, documents...); reversed != got {
		t.Errorf("got %s, and in reverse %s", got, reversed)
	}
	if strings.Count(got, `"served"`) != 3 || strings.Count(got, `"storage":true`) != 1 || !strings.Contains(got, `"name":"v2","served":true,"storage":true`) {
		t.Errorf("got %s", got)
	}
}
