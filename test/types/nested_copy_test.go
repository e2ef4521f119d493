package types_test

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// Deep nesting is copied by other code than the usual loops.
func TestDeeplyNestedCollectionsAreCopied(t *testing.T) {
	const pairs = 30
	module := testenv.NewModule(t)
	module.Write("deep.yaml", `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: deeps.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Deep, plural: deeps}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, properties: {cells: `+
		strings.Repeat("{type: array, items: {type: object, nullable: true, additionalProperties: ", pairs)+
		"{type: object, properties: {size: {type: integer}}}"+strings.Repeat("}}", pairs)+"}}\n")
	module.Gen("types", "deep.yaml", "-o", "api")
	if size := len(testenv.ReadFile(t, module.Path("api/example.com/v1/deep_deepcopy.go"))); size > 600*pairs+3000 {
		t.Errorf("the deep copy of %d levels takes %d bytes", 2*pairs, size)
	}
	cells := strings.Repeat(`[null,{},{"k":`, pairs) + `{"size":1}` + strings.Repeat("}]", pairs)
	module.Write("main.go", `package main
import ("encoding/json"; "os"; v1 "`+testenv.ModulePath+`/api/example.com/v1")
func main() {
	var original v1.Deep
	if err := json.Unmarshal([]byte(`+"`"+`{"cells":`+cells+"}`"+`), &original); err != nil { panic(err) }
	copied := original.DeepCopy()
	*original.Cells`+strings.Repeat(`[2]["k"]`, pairs)+`.Size = 2
	json.NewEncoder(os.Stdout).Encode(copied.Cells)
}`)
	if got := strings.TrimSpace(module.Go("run", "-ldflags=-w", ".").Stdout); got != cells {
		t.Errorf("the copy is\n%s, want\n%s", got, cells)
	}
}
