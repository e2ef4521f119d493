package terraform

import (
	"fmt"
	"maps"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/example"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/testenv"
)

func parseYAML(tb testing.TB, text string) map[string]any {
	tb.Helper()
	data, err := yaml.YAMLToJSONStrict([]byte(text))
	if err != nil {
		tb.Fatalf("%v in\n%s", err, text)
	}
	return parseJSON(tb, string(data))
}

func parseJSON(tb testing.TB, text string) map[string]any {
	tb.Helper()
	var object map[string]any
	if err := utiljson.Unmarshal([]byte(text), &object); err != nil {
		tb.Fatalf("%v in\n%s", err, text)
	}
	return object
}

// expectation says what becomes of an object on its way through a data source.
type expectation func(kind *schema.Kind, object map[string]any) any

// expected drops status, other metadata, and null under a default, and makes
// integers of the digits in an int-or-string.
func expected(kind *schema.Kind, object map[string]any) any {
	return afterTerraform(kind.Schema, taken(kind, object), func(property *schema.Node) bool { return property.Default != nil }, false)
}

// expectedOfAny also drops null where the schema lets it mean unset.
func expectedOfAny(kind *schema.Kind, object map[string]any) any {
	return afterTerraform(kind.Schema, taken(kind, object), func(property *schema.Node) bool { return property.Default != nil || !property.Required }, false)
}

func taken(kind *schema.Kind, object map[string]any) map[string]any {
	object = maps.Clone(object)
	delete(object, "status")
	metadata := maps.Clone(object["metadata"].(map[string]any))
	maps.DeleteFunc(metadata, func(key string, value any) bool {
		return value == nil || key != "name" && key != "labels" && key != "annotations" && (key != "namespace" || !kind.Namespaced)
	})
	object["metadata"] = metadata
	return object
}

func afterTerraform(node *schema.Node, value any, dropsNull func(*schema.Node) bool, inCollection bool) any {
	if node == nil || node.Type == schema.Any || node.Type == schema.FreeForm {
		return value
	}
	switch value := value.(type) {
	case string:
		if integer, err := strconv.ParseInt(value, 10, 64); node.Type == schema.IntOrString && err == nil && fmt.Sprint(integer) == value {
			return integer
		}
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = afterTerraform(node.Elem, item, dropsNull, true)
		}
		return items
	case map[string]any:
		object := map[string]any{}
		for key, item := range value {
			property := node.Property(key)
			isEncoded := property != nil && inCollection && (property.Type == schema.Any || property.Type == schema.FreeForm)
			if node.Type == schema.Map {
				object[key] = afterTerraform(node.Elem, item, dropsNull, true)
			} else if item != nil || property == nil || isEncoded || !dropsNull(property) {
				object[key] = afterTerraform(property, item, dropsNull, inCollection)
			}
		}
		return object
	}
	return value
}

// compare goes by way of JSON text, in which 2.0 and 2 are one number.
func compare(t *testing.T, what string, want any, got map[string]any) {
	t.Helper()
	if diff := cmp.Diff(parseJSON(t, encode(t, want)), parseJSON(t, encode(t, got))); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// checkRoundTrip writes objects as HCL, and reads the yaml and json that come back.
func checkRoundTrip(t *testing.T, p *provider, tool string, objects []map[string]any, expect expectation) {
	t.Helper()
	if len(objects) == 0 {
		t.Fatal("no objects")
	}
	manifests := p.workspace(t, tool, p.asHCL(t, objects)).apply()
	for i, object := range objects {
		kind := p.kindOf(t, object)
		got, want := manifests[p.view.Names(kind).Name+"."+label(i)], expect(kind, object)
		compare(t, fmt.Sprintf("yaml of %s %d", kind, i), want, parseYAML(t, got.YAML))
		compare(t, fmt.Sprintf("json of %s %d", kind, i), want, parseJSON(t, got.JSON))
	}
	t.Logf("%d objects", len(objects))
}

// checkDataStructs has testdata/driver pass objects through their ManifestData structs.
func checkDataStructs(t *testing.T, p *provider, objects []map[string]any) {
	t.Helper()
	var imports, entries strings.Builder
	for i, kind := range p.view.Kinds {
		names := p.view.Names(kind)
		fmt.Fprintf(&imports, "import p%d %q\n", i, testenv.ModulePath+"/provider/"+names.Folder)
		fmt.Fprintf(&entries, "%q: {p%d.New%s, func() any { return new(p%[2]d.%[3]sData) }},\n", kind, i, names.GoName)
	}
	p.module.Copy("testdata/driver", "driver")
	p.module.Write("driver/kinds.go", "package main\n"+imports.String()+"var kinds = map[string]kind{\n"+entries.String()+"}\n")
	p.module.Write("objects.json", encode(t, objects))
	var results []map[string]any
	if decode(t, testenv.MustRun(t, p.module.Dir, p.module.Env, "go", "run", "./driver", "objects.json").Stdout, &results); len(results) != len(objects) {
		t.Fatalf("%d objects became %d", len(objects), len(results))
	}
	for i, object := range objects {
		kind := p.kindOf(t, object)
		compare(t, fmt.Sprintf("ManifestData of %s %d", kind, i), expectedOfAny(kind, object), results[i])
	}
}

// seed can be changed to look for new faults: CRDLOOM_SEED=7 go test ./terraform.
func seed() uint64 {
	chosen, _ := strconv.ParseUint(os.Getenv("CRDLOOM_SEED"), 10, 64)
	return chosen
}

// The groups and kinds spell one name in twos.
func writeRandomCRDs(t *testing.T, module *testenv.Module) {
	t.Helper()
	source := random.New(seed())
	source.Keys = append(source.Keys[:len(source.Keys):len(source.Keys)], "count", "for", "yaml", "json", "Metadata", "api_version", "${x}", "<<", "null")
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

// testRandomObjects passes objects of every kind through the Go structs, and
// those that a server would accept through OpenTofu too.
func testRandomObjects(t *testing.T, p *provider) {
	source := random.New(seed())
	var all, valid []map[string]any
	for _, kind := range p.view.Kinds {
		for range 4 {
			object := source.Object(kind)
			object["metadata"] = map[string]any{"name": "random"}
			all = append(all, object)
			if isRandom(kind) && len(example.NewChecker(kind).Check(taken(kind, object))) == 0 {
				valid = append(valid, object)
			}
		}
	}
	checkDataStructs(t, p, all)
	checkRoundTrip(t, p, "tofu", valid, expectedOfAny)
}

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
