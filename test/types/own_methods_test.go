package types

import (
	"os"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

const lampCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, scope: Cluster,
  names: {kind: Lamp, plural: lamps}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {
    type: object, properties: {
      watts: {type: integer, default: 40},
      shade: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {colour: {type: string}}}}}}}}}]}}`

const ownLampMethods = "\ufeffpackage v1\r\n" + `
func (l *Lamp) Default() { l.Spec.Watts = new(int64(7)) }

type light = Lamp

func (*light) UnknownPaths() int { return 3 }

func (in LampSpec) GetWatts() string { return "mine" }

func (Shade) MarshalJSON() ([]byte, error) { return []byte("\"hidden\""), nil }
`

const lampProgram = `package main
import ("encoding/json"; "fmt"; v1 "example.com/user/api/example.com/v1")
func main() {
	lamp := &v1.Lamp{Spec: v1.LampSpec{Shade: &v1.Shade{Colour: new("red")}}}
	lamp.Default()
	data, _ := json.Marshal(lamp)
	fmt.Println(string(data), lamp.UnknownPaths(), lamp.Spec.GetWatts())
}`

func TestAMethodOfTheUsersIsNotGenerated(t *testing.T) {
	module := testenv.NewModule(t)
	module.Write("crd.yaml", lampCRD)
	module.Write("main.go", lampProgram)
	module.Write("api/example.com/v1/tool.go", "//go:build ignore\n\npackage main\n\ntype Lamp int\n\nfunc (Lamp) Default() {}\n")
	expect := func(parts ...string) {
		t.Helper()
		module.Gen("types", "crd.yaml", "-o", "api", "--getters")
		module.Gen("types", "crd.yaml", "-o", "api", "--getters", "--check", "--no-cache")
		module.CheckFormat("api/example.com/v1/lamp_types.go")
		got := module.Go("run", "-ldflags=-w", ".").Stdout
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("%s lacks %s", got, part)
			}
		}
	}
	ours := []string{`"watts":40`, `"shade":{"colour":"red"}`, "[] 40"}
	expect(ours...)

	module.Write("api/example.com/v1/defaults.go", ownLampMethods)
	expect(`"watts":7`, `"shade":"hidden"`, "3 mine")
	module.Gen("verify", "crd.yaml", "-o", "api", "--getters")

	if err := os.Remove(module.Path("api/example.com/v1/defaults.go")); err != nil {
		t.Fatal(err)
	}
	expect(ours...)
}
