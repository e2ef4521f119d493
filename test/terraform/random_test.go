package terraform

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/checker"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/testenv"
)

// schemaSource adds the keys that mean something to Terraform, HCL or YAML.
func schemaSource(seed uint64) *random.Source {
	source := random.New(seed)
	source.Keys = slices.Concat(source.Keys, []string{"count", "for", "yaml", "json", "Metadata", "api_version", "${x}", "<<", "null", "sensitive"})
	return source
}

// writeRandomCRDs has pairs of groups, and of kinds, that are the same in snake case.
func writeRandomCRDs(t *testing.T, module *testenv.Module) {
	t.Helper()
	source := schemaSource(testenv.Seed())
	kinds := []string{"HTTPPort", "HttpPort", "Device", "DeviceSpec"}
	for i, group := range []string{"a-b.random.example.com", "a.b.random.example.com", "3.random.example.com"} {
		for _, kind := range kinds {
			if i == 1 && kind != "Device" {
				kind += "2"
			}
			crd := source.CRD(group, kind, "v1", []string{"test", "stable-1", "main"}[i])
			crd.Spec.Names.Plural = fmt.Sprintf("%ss%d", strings.ToLower(kind), strings.Count(kind, "T"))
			crd.Name = crd.Spec.Names.Plural + "." + group
			module.Write(fmt.Sprintf("random/%s.json", crd.Name), encode(t, crd))
		}
	}
}

func isRandom(kind *schema.Kind) bool { return strings.HasSuffix(kind.Group, ".random.example.com") }

func randomObjects(p *provider) (objects []map[string]any) {
	source := random.New(testenv.Seed())
	for _, kind := range p.view.Kinds {
		for range 4 {
			object := source.Object(kind)
			object["metadata"] = map[string]any{"name": "random"}
			objects = append(objects, object)
		}
	}
	return objects
}

// gadgetOfNulls has what random objects have found, whatever the seed.
const gadgetOfNulls = `{"apiVersion": "test.example.com/v1", "kind": "Gadget", "spec": {"slots": [null, {"size": 1, "extra": null}]},
	"metadata": {"generateName": "g-", "finalizers": ["a.io/b"], "ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "name": "p", "uid": "1"}]}}`

// testRandomObjects passes objects of every kind through the Go structs, and
// those that a server would accept through OpenTofu too.
func testRandomObjects(t *testing.T, p *provider) {
	all := append(randomObjects(p), parseJSON(t, gadgetOfNulls))
	var valid, validWithStatus []map[string]any
	for _, object := range all {
		kind := p.kindOf(t, object)
		check := checker.New(kind, checker.Options{}).CheckOne
		if !isRandom(kind) && object["metadata"].(map[string]any)["generateName"] == nil {
			continue
		}
		if len(check(taken(kind, object)).Errors()) == 0 {
			valid = append(valid, object)
		}
		if len(check(object).Errors()) == 0 {
			validWithStatus = append(validWithStatus, object)
		}
	}
	checkDataStructs(t, p, all)
	checkRoundTrip(t, p, "tofu", valid, expectedOfAny)
	if p.view.Strict {
		checkFunctionRoundTrip(t, p, "tofu", validWithStatus)
	}
}

// One provider holds a CRD for each of 300 seeds, since linking is the largest cost.
func TestCorpusOfManySeeds(t *testing.T) {
	needFullCorpus(t)
	for name, flags := range map[string][]string{"typed": {"--strict=false"}, "strict": nil} {
		t.Run(name, func(t *testing.T) {
			module := testenv.NewModule(t)
			for each := testenv.Seed(); each < testenv.Seed()+300; each++ {
				crd := schemaSource(each).CRD(fmt.Sprintf("g%d.random.example.com", each/50), fmt.Sprint("Seed", each), "v1")
				module.Write("random/"+crd.Name+".json", encode(t, crd))
			}
			testRandomObjects(t, generateWith(t, module, flags, module.Path("random"), testdata("gadgets.yaml")).build())
		})
	}
}
