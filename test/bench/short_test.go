//go:build unix

package bench

import (
	"fmt"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func BenchmarkCompilingShortNames(b *testing.B) {
	const authors = "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring"
	module := testenv.NewModule(b)
	fresh(b, module, "types", crds(b, "operators/prometheus"), "--reuse-k8s").once(b)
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
	atMost("compiling prometheus under --reuse-k8s, against its authors' packages", ours, theirs, ours.per(theirs), 1.5)
}
