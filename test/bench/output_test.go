//go:build unix

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

func packageFiles(module *testenv.Module, dir, pattern string) []string {
	paths, _ := filepath.Glob(module.Path(dir + "/*/*/" + pattern))
	return paths
}

// copyCost is what testdata/deepcopy prints for one package.
type copyCost struct{ Nanoseconds, Allocations float64 }

func (c copyCost) String() string {
	return fmt.Sprintf("%.0f µs, %.0f allocs", c.Nanoseconds/1000, c.Allocations)
}

func BenchmarkAgainstControllerGen(b *testing.B) {
	module, input := testenv.NewModule(b), crds(b, "operators/prometheus")
	ours := fresh(b, module, "types", input).measure(b)
	module.Gen("types", input, "-o", "peer", "--make-crds")
	for _, path := range packageFiles(module, "peer", "*_deepcopy.go") {
		must(b, os.Remove(path))
	}
	controllerGen := tool(module, "sigs.k8s.io/controller-tools/cmd/controller-gen")
	peer := job{module: module, args: []string{controllerGen, "object", "paths=./peer/..."}}.measure(b)
	atLeast("gen types on prometheus, against controller-gen object", ours, peer, peer.per(ours), 2)

	objects, err := json.Marshal(roundtrip.RandomObjects(roundtrip.Load(b, input), 20))
	must(b, err)
	module.Write("objects.json", string(objects))
	module.Copy("testdata/deepcopy", "deepcopy")
	var copies [2]copyCost
	must(b, json.Unmarshal([]byte(module.Go("run", "./deepcopy").Stdout), &copies))
	atMost("DeepCopy, against controller-gen's: time", copies[0], copies[1], copies[0].Nanoseconds/copies[1].Nanoseconds, 1)
	atMost("DeepCopy, against controller-gen's: allocations", copies[0], copies[1], copies[0].Allocations/copies[1].Allocations, 1)
}

func BenchmarkShareTypes(b *testing.B) {
	module, input := testenv.NewModule(b), crds(b, "operators/prometheus")
	var lines [2]float64
	var compiles [2]cost
	builds := 0
	for i, flag := range []string{"--share-types=true", "--share-types=false"} {
		build := job{module: module, args: []string{"go", "build", "./out/..."}, prepare: func() {
			// Go's cache has the dependencies, and must not have these packages.
			builds++
			fresh(b, module, "types", input, "--naming=path", flag).once(b)
			for _, doc := range packageFiles(module, "out", "doc.go") {
				must(b, os.WriteFile(doc, fmt.Appendf([]byte(testenv.ReadFile(b, doc)), "// %s %d\n", module.Dir, builds), 0o644))
			}
		}}
		compiles[i] = build.measure(b)
		for _, path := range packageFiles(module, "out", "*.go") {
			lines[i] += float64(strings.Count(testenv.ReadFile(b, path), "\n"))
		}
	}
	atMost("--share-types on prometheus: lines", lines[0], lines[1], lines[0]/lines[1], 0.5)
	atMost("--share-types on prometheus: compile time", compiles[0], compiles[1], compiles[0].per(compiles[1]), 0.5)
}
