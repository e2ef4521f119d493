package terraform

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// testReferenceNames holds the names to those of metio/terraform-provider-k8s. The
// schema that OpenTofu loads must have each, and the file by which the provider
// writes must have its key.
func testReferenceNames(t *testing.T, p *provider) {
	type attribute struct {
		NestedType *struct{ Attributes map[string]attribute } `json:"nested_type"`
	}
	var loaded struct {
		Providers map[string]struct {
			Sources map[string]struct {
				Block struct{ Attributes map[string]attribute }
			} `json:"data_source_schemas"`
		} `json:"provider_schemas"`
	}
	rows := strings.Split(strings.TrimSpace(testenv.ReadFile(t, testenv.Shared(t, "reference/ocm/attributes.tsv"))), "\n")[1:]
	decode(t, p.workspace(t, "tofu", nil).must("providers", "schema", "-json"), &loaded)
	for _, row := range rows {
		columns := strings.Split(row, "\t")
		attributes := loaded.Providers["terraform.local/local/k8s"].Sources[columns[0]].Block.Attributes
		var embedded embeddedType
		stem := strings.TrimSuffix(strings.TrimPrefix(columns[0], "k8s_operator_open_cluster_management_io_"), "_v1_manifest")
		decode(t, testenv.ReadFile(t, p.module.Path("provider/operator_open_cluster_management_io_v1/"+stem+".attributes.json")), &embedded)
		var keys []string
		for name := range strings.SplitSeq(columns[1], ".") {
			found, exists := attributes[name]
			if !exists {
				t.Errorf("%s has no %s", columns[0], columns[1])
			}
			if attributes = nil; found.NestedType != nil {
				attributes = found.NestedType.Attributes
			}
			embedded = embedded.attribute(name)
			keys = append(keys, embedded.Key)
		}
		if got := strings.Join(keys, "."); got != columns[2] {
			t.Errorf("%s writes %s, not %s", columns[1], got, columns[2])
		}
	}
}

// embeddedType is a part of an attributes file.
type embeddedType struct {
	Name, Key  string
	Elem       *embeddedType
	Attributes []embeddedType
}

func (e embeddedType) attribute(name string) embeddedType {
	if e.Elem != nil {
		return e.Elem.attribute(name)
	}
	for _, attribute := range e.Attributes {
		if attribute.Name == name {
			return attribute
		}
	}
	return embeddedType{}
}
