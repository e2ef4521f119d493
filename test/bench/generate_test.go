//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func crds(b *testing.B, set string) string { return testenv.Shared(b, "corpus", set, "crds") }

func floor(module *testenv.Module, input string) job {
	return job{module: module, args: []string{tool(module, "github.com/crdloom/crdloom/test/bench/floor"), input}}
}

func BenchmarkAgainstTheFloor(b *testing.B) {
	module := testenv.NewModule(b)
	for _, run := range []struct {
		set, flag string
		limit     float64
	}{{"catalog", "", 1.7}, {"catalog", "--reuse-k8s=false", 1.7}, {"catalog", "--naming=path", 4}, {"gcp", "", 4}} {
		parsing, types := inTurns(b, floor(module, crds(b, run.set)), fresh(b, module, "types", crds(b, run.set), strings.Fields(run.flag)...))
		atMost("gen types on "+run.set+" "+run.flag+", against the floor", types, parsing, types.per(parsing), run.limit)
		atMost("  its memory", types, "800 MiB", types.mebibytes/800, 1)
	}
	gcp := crds(b, "gcp")
	parsing, docs := inTurns(b, floor(module, gcp), fresh(b, module, "docs", gcp))
	atMost("gen docs on gcp, against the floor", docs, parsing, docs.per(parsing), 3)
	module.Copy(gcp, "same")
	for _, run := range []job{fresh(b, module, "terraform", gcp), gen(b, module, "diff", gcp, "same")} {
		got := run.measure(b)
		atMost("gen "+run.args[1]+" on gcp, against the floor", got, parsing, got.per(parsing), 8)
	}
}

func BenchmarkCache(b *testing.B) {
	for _, run := range []string{"catalog types", "gcp types", "gcp types --clients", "gcp types --naming=upjet --crossplane=v2", "gcp terraform", "gcp docs"} {
		set, command, _ := strings.Cut(run, " ")
		module := testenv.NewModule(b)
		with := func(flags ...string) job {
			return gen(b, module, slices.Concat(strings.Fields(command), []string{crds(b, set), "-o", "out"}, flags)...)
		}
		first := with("--no-cache")
		first.prepare = func() { must(b, os.RemoveAll(module.Path("out"))) }
		cold := first.measure(b)
		with().once(b)
		for _, again := range []struct {
			what string
			job
		}{{"rerun", with()}, {"--check", with("--check")}} {
			got := again.measure(b)
			atLeast(run+": "+again.what+", against a cold run", got, cold, cold.per(got), 20)
		}
	}
}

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
