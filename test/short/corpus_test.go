package short

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// generate runs gen types with short names and getters, and checks that a second run would change nothing.
func generate(t *testing.T, module *testenv.Module, dir string, perKind int, inputs []string, flags ...string) roundtrip.Set {
	t.Helper()
	command := append(append([]string{"types", "-o", dir, "--getters", "--no-cache"}, flags...), inputs...)
	if result := module.Gen(command...); strings.Contains(result.Stderr, " changes from ") || strings.Contains(result.Stderr, "raw JSON") {
		t.Errorf("%s: unexpected warnings:\n%s", dir, result.Stderr)
	}
	module.Gen(append(command, "--check")...)
	module.CheckFormat(dir)
	api := roundtrip.Load(t, inputs...)
	return roundtrip.Set{Dir: dir, API: api, Objects: roundtrip.AwkwardObjects(api, perKind)}
}

func TestRandomSchemasRoundTrip(t *testing.T) {
	module := testenv.NewModule(t)
	source := random.New(testenv.Seed())
	kinds := []string{"Device", "DevicePort", "DeviceList2", "DeviceStatus", "Resource", "device-range", "Shared"}
	for i := range 2 * len(kinds) {
		crd := source.CRD([]string{"a.example.com", "aux.example.com"}[i/len(kinds)], kinds[i%len(kinds)], "v1alpha1", "type", "v1")
		crd.Spec.Versions[0].Schema = crd.Spec.Versions[1+i%2].Schema
		module.Write(fmt.Sprintf("crds/%d.json", i), asJSON(t, crd))
	}
	sets := []roundtrip.Set{
		generate(t, module, "api", 10, []string{module.Path("crds")}),
		generate(t, module, "own", 20, []string{testenv.Repo("crds")}),
	}
	module.Go("vet", "./...")
	if imports := module.Go("list", "-deps", "./api/...").Stdout; strings.Contains(imports, "apiextensions-apiserver") {
		t.Error("the types import more than apimachinery")
	}
	roundtrip.Check(t, module, sets...)
}

func TestCorpusRoundTrips(t *testing.T) {
	module := testenv.NewModule(t)
	var sets []roundtrip.Set
	// Outside make corpus, every nth file of a set is taken.
	for folder, n := range map[string]int{
		"cases": 1, "reference/aks": 2, "reference/gke": 3, "reference/ocm": 2, "reference/tke": 3, "corpus/operators/gateway-api": 1, "corpus/operators/prometheus": 3,
		"corpus/operators/strimzi": 4, "corpus/gcp": 120, "corpus/catalog": 80,
	} {
		files, _ := filepath.Glob(testenv.Shared(t, folder, "crds") + "/*")
		var inputs []string
		for i, file := range files {
			if testenv.FullCorpus() || i%n == 0 {
				inputs = append(inputs, file)
			}
		}
		set := generate(t, module, filepath.Base(folder), 3, inputs)
		if objects := filepath.Join(testenv.Shared(t, folder), "objects.yaml"); exists(objects) {
			set.Objects = append(set.Objects, objectsOf(t, set.API, objects)...)
		}
		sets = append(sets, set)
	}
	roundtrip.Check(t, module, sets...)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// objectsOf returns the objects of a file that are of an API's kinds.
func objectsOf(t *testing.T, api *schema.API, path string) (objects []map[string]any) {
	isKnown := map[string]bool{}
	for kind := range api.Kinds() {
		isKnown[kind.String()] = true
	}
	for _, object := range roundtrip.ReadObjects(t, path) {
		if isKnown[fmt.Sprint(object["apiVersion"], "/", object["kind"])] {
			objects = append(objects, object)
		}
	}
	return objects
}
