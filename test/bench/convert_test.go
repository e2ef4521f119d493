//go:build unix

package bench

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// BenchmarkScalingOfConvert converts objects that all have one name, so that each needs a number.
func BenchmarkScalingOfConvert(b *testing.B) {
	const queue = "---\napiVersion: messaging.example.com/v1\nkind: Queue\nmetadata: {name: orders, namespace: shop}\nspec: {brokerName: main}\n"
	module := testenv.NewModule(b)
	for _, to := range []string{"go", "hcl"} {
		run := func(size int) cost {
			module.Write("queues.yaml", strings.Repeat(queue, size))
			return gen(b, module, "convert", "queues.yaml", "--crds", testenv.Repo("crds"), "--to", to, "-o", "api").measure(b)
		}
		small, large := run(2000), run(20_000)
		atMost("gen convert --to "+to+", ten times the objects of one name: time", large, small, large.per(small), 12)
	}
}
