package verify

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/testenv"
)

func TestRandomCRDsAreFixedPoints(t *testing.T) {
	dir := t.TempDir()
	for seed := range uint64(60) {
		definition, err := json.Marshal(random.New(seed).CRD(fmt.Sprintf("g%d.example.com", seed/4), fmt.Sprint("Kind", seed), "v1"))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, fmt.Sprint(seed, ".json")), definition, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, options := range []config.Types{{}, {ShareTypes: true}, {Naming: "short"}} {
		checkFixedPoint(t, run(t, generate(t, options, dir)))
	}
}

func TestCorpusIsAFixedPoint(t *testing.T) {
	sets := []string{"cases", "reference/gke", "corpus/operators/gateway-api"}
	variants := []config.Types{{}, {Naming: "short", ReuseK8s: true}}
	if testenv.FullCorpus() {
		sets = append(sets, "reference/aks", "reference/tke", "reference/ocm", "corpus/operators/prometheus", "corpus/operators/strimzi")
		variants = append(variants, config.Types{ReuseK8s: true, ShareTypes: true})
	}
	for _, set := range sets {
		t.Run(set, func(t *testing.T) {
			for _, options := range variants {
				checkFixedPoint(t, run(t, generate(t, options, testenv.Shared(t, set, "crds"))))
			}
		})
	}
}

func TestCorpusCatalogIsAFixedPoint(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this takes minutes; run make corpus")
	}
	checkFixedPoint(t, run(t, generate(t, config.Types{}, testenv.Shared(t, "corpus", "catalog", "crds"))))
}

func TestCorpusObjectsComeBack(t *testing.T) {
	sets := []string{"cases"}
	if testenv.FullCorpus() {
		sets = append(sets, "reference/gke", "corpus/operators/gateway-api", "corpus/operators/strimzi")
	}
	for _, set := range sets {
		result := gen(t, "verify", testenv.Shared(t, set, "crds"), "--objects", testenv.Shared(t, set, "objects.yaml"))
		expect(t, result, 0, " checked, 0 changed")
	}
}

func BenchmarkVerify(b *testing.B) {
	inputs := testenv.Shared(b, "corpus", "operators", "prometheus", "crds")
	for b.Loop() {
		run(b, generate(b, config.Types{}, inputs))
	}
}
