//go:build unix

package bench

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/schema/checker"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

func BenchmarkValidate(b *testing.B) {
	const files, objectsPerFile = 100, 100
	for _, run := range []struct {
		name string
		sets []string
	}{
		{"Gateway API", []string{"operators/gateway-api"}},
		{"gcp", []string{"gcp"}},
		{"a mix of three operators", []string{"operators/gateway-api", "operators/prometheus", "operators/strimzi"}},
	} {
		module := testenv.NewModule(b)
		var sets [][]map[string]any
		for _, set := range run.sets {
			module.Copy(crds(b, set), "in/crds/"+set)
			sets = append(sets, validObjects(b, set))
		}
		for file := range files {
			var text []byte
			for i := file * objectsPerFile; i < (file+1)*objectsPerFile; i++ {
				objects := sets[i%len(sets)]
				encoded, err := yaml.Marshal(renamed(objects[i/len(sets)%len(objects)], i))
				must(b, err)
				text = fmt.Appendf(text, "---\n%s", encoded)
			}
			module.Write(fmt.Sprintf("in/objects/%d.yaml", file), string(text))
		}
		parsing, got := inTurns(b, floor(module, "in"), gen(b, module, "validate", "in/objects", "--crds", "in/crds"))
		atMost("gen validate on 10,000 objects of "+run.name+", against parsing them and their CRDs", got, parsing, got.per(parsing), 3)
	}
}

// validObjects returns those of a set that a server takes, also once they are renamed.
func validObjects(b *testing.B, set string) []map[string]any {
	checkers := map[string]*checker.Checker{}
	for kind := range roundtrip.Load(b, crds(b, set)).Kinds() {
		if kind.Served {
			checkers[kind.String()] = checker.New(kind, checker.Options{})
		}
	}
	return slices.DeleteFunc(roundtrip.ReadObjects(b, testenv.Shared(b, "corpus", set, "objects.yaml")), func(object map[string]any) bool {
		c := checkers[fmt.Sprint(object["apiVersion"], "/", object["kind"])]
		return c == nil || len(c.Check(renamed(object, 9999)).Errors()) > 0
	})
}

// renamed returns a copy with a number after every name in it, so that no two objects are equal.
func renamed(object map[string]any, number int) map[string]any {
	var copyOf func(value any) any
	copyOf = func(value any) any {
		switch value := value.(type) {
		case map[string]any:
			return renamed(value, number)
		case []any:
			items := make([]any, len(value))
			for i, item := range value {
				items[i] = copyOf(item)
			}
			return items
		default:
			return value
		}
	}
	object = maps.Clone(object)
	for key, value := range object {
		if name, isText := value.(string); isText && key == "name" {
			value = fmt.Sprint(name, "-", number)
		}
		object[key] = copyOf(value)
	}
	return object
}
