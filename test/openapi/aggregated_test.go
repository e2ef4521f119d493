package openapi_test

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

func TestAggregatedKindsComeBackUnchanged(t *testing.T) {
	m := testenv.NewModule(t)
	m.Write("aggregated.yaml", testenv.ReadFile(t, "testdata/aggregated.yaml"))
	if result := m.Gen("types", "aggregated.yaml", "-o", "api"); strings.Contains(result.Stderr, "warning") {
		t.Error(result.Stderr)
	}
	m.Write("use/use.go", `package use
import ("k8s.io/apimachinery/pkg/api/resource"; "k8s.io/apimachinery/pkg/util/intstr"; v1 "`+testenv.ModulePath+`/api/orchard.example.com/v1")
var _ = v1.TreeSpec{Variety: "Boskoop", Water: new(resource.MustParse("1")), Row: new(intstr.FromInt32(1)), Photo: []byte{1}}
var _ v1.SurveyList`)
	m.Go("build", "./use")
	m.Write("tree.yaml", `{apiVersion: orchard.example.com/v1, kind: Tree, metadata: {name: a},
  spec: {variety: a, water: 0.5, notes: {a: 1}, tags: {a: {b: 1}}, row: 1, trunk: {branches: [{length: 1.5, branches: [{length: 2}]}]}}}`)
	m.Gen("validate", "tree.yaml", "--crds", "aggregated.yaml")
	api := roundtrip.Load(t, "testdata/aggregated.yaml")
	roundtrip.Check(t, m, roundtrip.Set{Dir: "api", API: api, Objects: append(roundtrip.RandomObjects(api, 30), roundtrip.ReadObjects(t, m.Path("tree.yaml"))...)})
}
