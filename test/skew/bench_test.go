package skew

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// BenchmarkKeepUnknown prints what the flag costs. Decoding and encoding should
// take at most twice as long, and no longer for a byte that lies deeper.
func BenchmarkKeepUnknown(b *testing.B) {
	module := testenv.NewModule(b)
	inputs, files := []string{"types", "_chain.yaml", "--include", "Chain,HTTPRoute,Gateway,ServiceMonitor,PrometheusRule,Alertmanager"}, []string{}
	for _, set := range []string{"gateway-api", "prometheus"} {
		inputs = append(inputs, testenv.Shared(b, "corpus", "operators", set, "crds"))
		objects := slices.DeleteFunc(roundtrip.ReadObjects(b, testenv.Shared(b, "corpus", "operators", set, "objects.yaml")), func(object map[string]any) bool {
			return !slices.Contains(strings.Split(inputs[3], ","), fmt.Sprint(object["kind"]))
		})
		module.Write(set, encode(b, objects))
		files = append(files, set)
	}

	const deepest = 144
	module.Write("_chain.yaml", `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, scope: Cluster,
  names: {kind: Chain, plural: chains}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: `+
		strings.Repeat("{type: object, properties: {name: {type: string}, size: {type: integer}, x: ", deepest)+"{type: string}"+strings.Repeat("}}", deepest)+`}}]}}`)
	for depth := 4; depth <= deepest; depth *= 6 {
		name := fmt.Sprint("depth-", depth)
		module.Write(name, `[{"apiVersion":"example.com/v1","kind":"Chain"`+strings.Repeat(`,"x":{"name":"a link","size":12`, depth-1)+strings.Repeat("}", depth)+"]")
		files = append(files, name)
	}

	module.Gen(append(inputs, "-o", "plain")...)
	module.Gen(append(inputs, "-o", "kept", "--keep-unknown")...)
	module.Copy(testdata("cost"), "cost")
	module.Go("build", "-ldflags=-w", "-o", "_cost", "./cost")
	for b.Loop() {
		fmt.Print(testenv.MustRun(b, module.Dir, []string{"GOMAXPROCS=1"}, module.Path("_cost"), files...).Stdout)
	}
}
