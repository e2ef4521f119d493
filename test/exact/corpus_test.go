package exact

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// publicSets gives each set the stride of its sample: every nth file is taken.
var publicSets = []struct {
	path   string
	stride int
}{
	{"cases", 1},
	{"reference/aks", 2},
	{"reference/gke", 3},
	{"reference/ocm", 2},
	{"reference/tke", 7},
	{"corpus/operators/gateway-api", 2},
	{"corpus/operators/prometheus", 5},
	{"corpus/operators/strimzi", 5},
	{"corpus/gcp", 120},
	{"corpus/catalog", 80},
}

// test/short and test/types take the corpus through types that have all of its fields.
func TestCorpusThroughTypesThatLackHalfTheFields(t *testing.T) {
	module, source := testenv.NewModule(t), newSource()
	source.LongLists = false
	var sets []roundtrip.Set
	for _, public := range publicSets {
		files, _ := filepath.Glob(testenv.Shared(t, public.path, "crds") + "/*")
		var inputs []string
		for i, file := range files {
			if testenv.FullCorpus() || i%public.stride == 0 {
				inputs = append(inputs, file)
			}
		}
		api, dir := roundtrip.Load(t, inputs...), filepath.Base(public.path)
		halved := writeHalvedCRDs(module, "_"+dir, source, api)
		module.Gen("types", halved, "-o", dir)
		objects := append(roundtrip.ObjectsFrom(source, api, 2), publishedObjects(t, public.path, roundtrip.KindsByName(api))...)
		sets = append(sets, roundtrip.Set{Dir: dir, API: roundtrip.Load(t, halved), Objects: objects})
	}
	roundtrip.Check(t, module, sets...)
	program := roundtrip.Build(t, module, editorPath, sets...)
	for _, set := range sets {
		checkEdits(t, program, set).report(t)
	}
}

// publishedObjects returns those of a set's objects that are of these kinds.
func publishedObjects(t *testing.T, set string, kinds map[string]*schema.Kind) []map[string]any {
	path := filepath.Join(testenv.Shared(t, set), "objects.yaml")
	if _, err := os.Stat(path); os.IsNotExist(err) {
		return nil
	}
	return slices.DeleteFunc(roundtrip.ReadObjects(t, path), func(object map[string]any) bool { return kinds[roundtrip.KindOf(object)] == nil })
}
