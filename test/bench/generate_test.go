//go:build unix

package bench

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

func crds(b *testing.B, set string) string { return testenv.Shared(b, "corpus", set, "crds") }

func floor(b *testing.B, module *testenv.Module, input string) cost {
	return job{module: module, args: []string{tool(module, "github.com/crdloom/crdloom/test/bench/floor"), input}}.measure(b)
}

func BenchmarkAgainstTheFloor(b *testing.B) {
	module := testenv.NewModule(b)
	var parsing cost
	for _, set := range []string{"catalog", "gcp"} {
		parsing = floor(b, module, crds(b, set))
		types := fresh(b, module, "types", crds(b, set)).measure(b)
		atMost("gen types on "+set+", against the floor", types, parsing, types.per(parsing), 4)
		atMost("  its memory, against 1 GiB", types, "1024 MiB", types.mebibytes/1024, 1)
	}
	gcp := crds(b, "gcp")
	module.Copy(gcp, "same")
	for _, run := range []job{fresh(b, module, "terraform", gcp), fresh(b, module, "docs", gcp), gen(b, module, "diff", gcp, "same")} {
		got := run.measure(b)
		atMost("gen "+run.args[1]+" on gcp, against the floor", got, parsing, got.per(parsing), 8)
	}
}

// filesBySize lists the files of an API, from the fewest fields to the most.
func filesBySize(api *schema.API) []string {
	nodes := map[string]int{}
	for kind := range api.Kinds() {
		kind.Schema.Walk(func(*schema.Node) bool { nodes[kind.Pos.File]++; return true })
	}
	files := slices.Sorted(maps.Keys(nodes))
	slices.SortStableFunc(files, func(a, b string) int { return nodes[a] - nodes[b] })
	return files
}

func BenchmarkCache(b *testing.B) {
	for _, run := range []string{"catalog types", "gcp types", "gcp types --clients", "gcp types --naming=upjet --crossplane=v2", "gcp terraform", "gcp docs"} {
		set, command, _ := strings.Cut(run, " ")
		module := testenv.NewModule(b)
		module.Copy(crds(b, set), "crds")
		files := filesBySize(roundtrip.Load(b, module.Path("crds")))
		with := func(flags ...string) job {
			return gen(b, module, slices.Concat(strings.Fields(command), []string{"crds", "-o", "out"}, flags)...)
		}
		rerun, check := with(), with("--check")
		rerun.once(b)
		// The baseline has nothing to write either.
		uncached := with("--no-cache").measure(b)
		report := func(what string, j job) {
			got := j.measure(b)
			atLeast(run+": "+what+", against --no-cache", got, uncached, uncached.per(got), 10)
		}
		report("rerun", rerun)
		report("--check", check)

		edits := 0
		edit := func(path string) func() {
			original := testenv.ReadFile(b, path)
			return func() {
				edits++
				rule := fmt.Sprintf("x-kubernetes-validations: [{rule: '%d > 0'}]", edits)
				before, after, _ := strings.Cut(original, "openAPIV3Schema:\n")
				indent := after[:len(after)-len(strings.TrimLeft(after, " "))]
				must(b, os.WriteFile(path, []byte(before+"openAPIV3Schema:\n"+indent+rule+"\n"+after), 0o644))
			}
		}
		check.prepare, check.exitCode = edit(files[len(files)/2]), 1
		report("--check, the median CRD changed", check)
		rerun.prepare = check.prepare
		report("rerun, the median CRD changed", rerun)
		rerun.prepare = edit(files[len(files)-1])
		report("rerun, the largest CRD changed", rerun)
	}
}

func BenchmarkScaling(b *testing.B) {
	module := testenv.NewModule(b)
	paths, _ := filepath.Glob(filepath.Join(crds(b, "operators/gateway-api"), "*"))
	manyCRDs := func(dir string, copies int) {
		for i := range copies {
			for _, path := range paths {
				renamed := strings.ReplaceAll(testenv.ReadFile(b, path), "gateway.networking.k8s.io", fmt.Sprintf("g%d.example.com", i))
				module.Write(fmt.Sprintf("%s/%d/%s", dir, i, filepath.Base(path)), renamed)
			}
		}
	}
	manyFields := func(dir string, thousands int) {
		var crd strings.Builder
		crd.WriteString(wideCRD)
		for i := range thousands * 1000 {
			fmt.Fprintf(&crd, wideField, i)
		}
		module.Write(dir+"/wide.yaml", crd.String())
	}
	for i, write := range []func(string, int){manyCRDs, manyFields} {
		what := []string{"CRDs", "fields"}[i]
		write(what+"1", 3)
		write(what+"10", 30)
		small, large := fresh(b, module, "types", what+"1").measure(b), fresh(b, module, "types", what+"10").measure(b)
		atMost("ten times the "+what+": time", large, small, large.per(small), 12)
		atMost("ten times the "+what+": memory", large, small, large.mebibytes/small.mebibytes, 12)
	}
}

const (
	wideCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Wide, plural: wides}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        properties:
`
	wideField = "          block%d: {type: object, description: A block., properties: {mode: {type: string, enum: [a, b]}, size: {type: integer}}}\n"
)

func BenchmarkCores(b *testing.B) {
	module := testenv.NewModule(b)
	compute, _ := filepath.Glob(filepath.Join(crds(b, "gcp"), "compute.gcp.m.*"))
	for _, path := range compute {
		module.Write("compute/"+filepath.Base(path), testenv.ReadFile(b, path))
	}
	for i, input := range []string{crds(b, "catalog"), "compute", crds(b, "operators/prometheus")} {
		onOne, onTwo := fresh(b, module, "types", input), fresh(b, module, "types", input)
		onOne.env, onTwo.env = []string{"GOMAXPROCS=1"}, []string{"GOMAXPROCS=2"}
		one, two := inTurns(b, onOne, onTwo)
		atLeast("two cores against one: "+[]string{"catalog", "gcp's compute, one package", "prometheus"}[i], two, one, one.per(two), 1.6)
	}
}

func BenchmarkColdBuild(b *testing.B) {
	module := testenv.NewModule(b)
	build := job{module: module, env: []string{"GOCACHE=" + b.TempDir()}, args: []string{"go", "-C", testenv.Repo(), "build", "-o", module.Path("gen"), "./cmd/gen"}}
	took := build.once(b)
	packages := strings.Count(module.Go("-C", testenv.Repo(), "list", "-deps", "./cmd/gen").Stdout, "\n")
	fmt.Printf("| cold build of gen: %v, %d packages\n", took, packages)
}
