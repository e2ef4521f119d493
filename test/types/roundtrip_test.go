// Package types tests the output of gen types by compiling and running it.
package types

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/crdrules"
)

func crdJSON(t *testing.T, crd *apiextensionsv1.CustomResourceDefinition) string {
	t.Helper()
	data, err := json.Marshal(crd)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// generate runs gen types on CRDs that a server accepts, so with no warning.
func generate(t *testing.T, module *testenv.Module, dir string, perKind int, inputs []string, flags ...string) roundtrip.Set {
	t.Helper()
	result := module.Gen(append(append([]string{"types", "-o", dir}, flags...), inputs...)...)
	for line := range strings.Lines(result.Stderr) {
		// The catalog has a file for each version, and some are from different releases of their project.
		if strings.Contains(line, "warning") && (dir != "catalog" || !strings.Contains(line, "are merged into one CRD")) {
			t.Errorf("%s: unexpected warning: %s", dir, line)
		}
	}
	module.CheckFormat(dir)
	api := roundtrip.Load(t, inputs...)
	return roundtrip.Set{Dir: dir, API: api, Objects: roundtrip.AwkwardObjects(api, perKind)}
}

func TestRandomSchemasRoundTrip(t *testing.T) {
	module := testenv.NewModule(t)
	source := random.New(testenv.Seed())
	kinds := []string{"Device", "DevicePort", "DeviceStatus", "Resource", "device-range", "ListOptions"}
	for i := range 60 {
		group := []string{"a.example.com", "aux.example.com"}[i/len(kinds)%2]
		version := []string{"v1", "internal", "type", "main", "stable-1"}[i/len(kinds)/2]
		crd := source.CRD(group, kinds[i%len(kinds)], version)
		if errs := crdrules.Errors(t, crd); len(errs) > 0 {
			t.Fatalf("the random CRD %d is not one that a server accepts: %v", i, errs)
		}
		// The files of one kind are merged, and only one version can be stored.
		crd.Spec.Versions[0].Storage = version == "v1"
		module.Write(fmt.Sprintf("crds/%d.json", i), crdJSON(t, crd))
	}
	inputs := []string{module.Path("crds")}
	some, _ := filepath.Glob(module.Path("crds/?.json"))
	sets := []roundtrip.Set{
		generate(t, module, "short", 20, inputs),
		generate(t, module, "path", 20, inputs, "--naming", "path"),
		generate(t, module, "shared", 5, some, "--naming", "path", "--share-types"),
		generate(t, module, "own", 30, []string{testenv.Repo("crds")}),
	}
	module.Go("vet", "./...")
	roundtrip.Check(t, module, sets...)
}

// publicSets gives each set the stride of its sample: every nth file is taken.
var publicSets = []struct {
	path   string
	stride int
}{
	{"cases", 1},
	{"reference/aks", 1},
	{"reference/gke", 2},
	{"reference/ocm", 1},
	{"reference/tke", 3},
	{"corpus/operators/gateway-api", 1},
	{"corpus/operators/prometheus", 4},
	{"corpus/operators/strimzi", 3},
	{"corpus/gcp", 80},
	{"corpus/catalog", 50},
}

func sample(t *testing.T, dir string, stride int) []string {
	t.Helper()
	if testenv.FullCorpus() || stride == 1 {
		return []string{dir}
	}
	var files []string
	seen := 0
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if seen++; seen%stride == 0 {
				files = append(files, path)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// test/short does the same under the default naming.
func TestCorpusRoundTripsUnderPathNames(t *testing.T) {
	shared := testenv.Shared(t)
	module := testenv.NewModule(t)
	var sets []roundtrip.Set
	for _, public := range publicSets {
		set := generate(t, module, filepath.Base(public.path), 5, sample(t, filepath.Join(shared, public.path, "crds"), public.stride), "--naming", "path")
		sets = append(sets, withRealObjects(t, set, filepath.Join(shared, public.path, "objects.yaml")))
	}
	if testenv.FullCorpus() {
		bumps, _ := filepath.Glob(filepath.Join(shared, "corpus", "bumps", "*", "*"))
		for _, dir := range bumps {
			sets = append(sets, generate(t, module, filepath.Base(filepath.Dir(dir))+"_"+filepath.Base(dir), 5, []string{dir}, "--naming", "path"))
		}
	}
	module.Go("vet", "-p=2", "./...")
	roundtrip.Check(t, module, sets...)
}

// withRealObjects adds the objects of a file that are of the set's kinds.
func withRealObjects(t *testing.T, set roundtrip.Set, path string) roundtrip.Set {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		return set
	}
	generated := map[string]bool{}
	for kind := range set.API.Kinds() {
		generated[kind.String()] = true
	}
	for _, object := range roundtrip.ReadObjects(t, path) {
		if testenv.FullCorpus() || generated[fmt.Sprint(object["apiVersion"], "/", object["kind"])] {
			set.Objects = append(set.Objects, object)
		}
	}
	return set
}
