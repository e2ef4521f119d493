package verify

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/testenv"
)

func checkFixedPoint(tb testing.TB, input, flags string) {
	tb.Helper()
	result := gen(tb, append([]string{"verify", input}, strings.Fields(flags)...)...)
	if result.ExitCode != 0 || strings.Contains(result.Stdout, "CRD versions: 0 checked") {
		_, differences, _ := strings.Cut(result.Stdout, "Differences:")
		tb.Errorf("with %s: exit %d\n%.2000s\n%.2000s", flags, result.ExitCode, differences, result.Stderr)
	}
}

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
	for _, flags := range []string{"--naming path --make-crds", "--naming path --share-types", "--naming short --keep-unknown", "--naming upjet --kubernetes 1.30"} {
		checkFixedPoint(t, dir, flags)
	}
}

func TestCorpusIsAFixedPoint(t *testing.T) {
	sets := []string{"cases", "reference/gke", "corpus/operators/gateway-api"}
	variants := []string{"--naming path", "--naming short --reuse-k8s"}
	if testenv.FullCorpus() {
		sets = append(sets, "reference/aks", "reference/tke", "reference/ocm", "corpus/operators/prometheus", "corpus/operators/strimzi")
		variants = append(variants, "--naming path --reuse-k8s --share-types")
	}
	for _, set := range sets {
		t.Run(set, func(t *testing.T) {
			for _, flags := range variants {
				checkFixedPoint(t, testenv.Shared(t, set, "crds"), flags)
			}
		})
	}
}

func TestCorpusOnCrossplaneIsAFixedPoint(t *testing.T) {
	for _, runtime := range []string{"v1", "v2"} {
		checkFixedPoint(t, testenv.Shared(t, "reference", "gke", "crds"), "--naming upjet --crossplane "+runtime)
	}
}

func TestCorpusCatalogIsAFixedPoint(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this takes minutes; run make corpus")
	}
	checkFixedPoint(t, testenv.Shared(t, "corpus", "catalog", "crds"), "--naming path")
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

func TestCorpusObjectsComeBackOnCrossplaneV1(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this compiles another Kubernetes; run make corpus")
	}
	gke := testenv.Shared(t, "reference", "gke")
	result := gen(t, "verify", filepath.Join(gke, "crds"), "--naming", "upjet", "--crossplane", "v1", "--objects", filepath.Join(gke, "objects.yaml"))
	expect(t, result, 0, " checked, 0 changed")
}

func BenchmarkVerify(b *testing.B) {
	inputs := testenv.Shared(b, "corpus", "operators", "prometheus", "crds")
	for b.Loop() {
		checkFixedPoint(b, inputs, "--naming path")
	}
}
