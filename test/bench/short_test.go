//go:build unix

package bench

import (
	"fmt"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func BenchmarkShortNames(b *testing.B) {
	module, catalog := testenv.NewModule(b), crds(b, "catalog")
	parsing, got := floor(b, module, catalog), fresh(b, module, "types", catalog, "--naming=short", "--reuse-k8s").measure(b)
	atMost("--naming short --reuse-k8s on catalog, against the floor", got, parsing, got.per(parsing), 2.5)
	atMost("  its memory, against 1 GiB", got, "1024 MiB", got.mebibytes/1024, 1)
}

func BenchmarkCompilingShortNames(b *testing.B) {
	const authors = "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring"
	module := testenv.NewModule(b)
	fresh(b, module, "types", crds(b, "operators/prometheus"), "--naming=short", "--reuse-k8s").once(b)
	module.Go("get", authors+"/...@v0.93.0")
	compile := func(packages string) cost {
		module.Go("build", packages)
		builds := 0
		build := job{module: module, args: []string{"go", "build", "", packages}}
		build.prepare = func() {
			// A flag that is new each time keeps these packages out of Go's cache, and their dependencies in it.
			builds++
			build.args[2] = fmt.Sprintf("-gcflags=%s=-D=%s/%d", packages, module.Dir, builds)
		}
		return build.measure(b)
	}
	ours, theirs := compile(testenv.ModulePath+"/out/..."), compile(authors+"/...")
	atMost("compiling prometheus under --naming short, against its authors' packages", ours, theirs, ours.per(theirs), 1.5)
}
