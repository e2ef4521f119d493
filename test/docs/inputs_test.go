package docs_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// randomKinds returns seeded CRDs with awkward keys, and random objects as examples.
func randomKinds(tb testing.TB) request {
	tb.Helper()
	var r request
	for seed := range uint64(6) {
		r.inputs = append(r.inputs, jsonFile(tb, random.New(seed).CRD("random.example.com", fmt.Sprint("Kind", seed), "v1alpha1", "v1")))
	}
	for _, object := range roundtrip.RandomObjects(roundtrip.Load(tb, r.inputs...), 3) {
		r.examples = append(r.examples, jsonFile(tb, object))
	}
	return r
}

func jsonFile(tb testing.TB, value any) string {
	tb.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		tb.Fatal(err)
	}
	return writeFile(tb, filepath.Join(tb.TempDir(), "input.json"), string(encoded))
}

// corpusSample returns every nth CRD file of a corpus, or all for the full corpus.
func corpusSample(tb testing.TB, corpus string, nth int) []string {
	tb.Helper()
	var files []string
	count := 0
	err := filepath.WalkDir(testenv.Shared(tb, "corpus", corpus, "crds"), func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".yaml") {
			if count%nth == 0 || testenv.FullCorpus() {
				files = append(files, name)
			}
			count++
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return files
}

// eachCorpus takes the corpora one by one, since some define the same kinds.
func eachCorpus(t *testing.T, check func(t *testing.T, corpus string, files []string)) {
	t.Helper()
	for _, corpus := range []string{"catalog", "gcp", "operators/gateway-api", "operators/prometheus", "operators/strimzi"} {
		nth := 90
		if corpus == "operators/gateway-api" {
			nth = 3
		}
		t.Run(corpus, func(t *testing.T) { check(t, corpus, corpusSample(t, corpus, nth)) })
	}
}

// oneKind writes the CRD of a cluster-scoped kind.
func oneKind(tb testing.TB, group, kind string, versions ...map[string]any) string {
	tb.Helper()
	plural := strings.ToLower(kind) + "s"
	return jsonFile(tb, map[string]any{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": map[string]any{"name": plural + "." + group},
		"spec": map[string]any{"group": group, "scope": "Cluster", "names": map[string]any{"kind": kind, "plural": plural}, "versions": versions},
	})
}
