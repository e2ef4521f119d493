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

// filesByGroupSize returns one file of each group, from the smallest to the largest.
func filesByGroupSize(api *schema.API) []string {
	files, nodes := map[string]string{}, map[string]int{}
	for kind := range api.Kinds() {
		files[kind.Group] = kind.Pos.File
		kind.Schema.Walk(func(*schema.Node) bool { nodes[kind.Group]++; return true })
	}
	groups := slices.Sorted(maps.Keys(files))
	slices.SortStableFunc(groups, func(a, b string) int { return nodes[a] - nodes[b] })
	for i, group := range groups {
		groups[i] = files[group]
	}
	return groups
}

func BenchmarkCache(b *testing.B) {
	for _, set := range []string{"catalog", "gcp"} {
		module := testenv.NewModule(b)
		module.Copy(crds(b, set), "crds")
		files := filesByGroupSize(roundtrip.Load(b, module.Path("crds")))
		rerun := gen(b, module, "types", "crds", "-o", "out")
		rerun.once(b)
		// The baseline has nothing to write either.
		uncached := gen(b, module, "types", "crds", "-o", "out", "--no-cache").measure(b)
		report := func(what string, run job) {
			got := run.measure(b)
			atLeast(set+": "+what+", against --no-cache", got, uncached, uncached.per(got), 10)
		}
		report("rerun", rerun)
		check := gen(b, module, "types", "crds", "-o", "out", "--check")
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
		report("--check, a CRD of the median group changed", check)
		rerun.prepare = check.prepare
		report("rerun, a CRD of the median group changed", rerun)
		rerun.prepare = edit(files[len(files)-1])
		report("rerun, a CRD of the largest group changed", rerun)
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
		run := fresh(b, module, "types", input)
		run.env = []string{"GOMAXPROCS=1"}
		one := run.measure(b)
		run.env = []string{"GOMAXPROCS=2"}
		two := run.measure(b)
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
