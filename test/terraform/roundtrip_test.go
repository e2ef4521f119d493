package terraform

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/schema"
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

// expected drops status, the metadata that a server sets, and null under a default, and makes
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
		isTaken := slices.Contains([]string{"name", "generateName", "labels", "annotations", "finalizers", "ownerReferences"}, key)
		return value == nil || !isTaken && (key != "namespace" || !kind.Namespaced)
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
