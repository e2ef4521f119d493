package validation

import (
	"regexp"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

const holderCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: old.example.com, scope: Cluster,
  names: {kind: Holder, plural: holders}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
  properties: {held: {type: object, x-kubernetes-embedded-resource: true, properties: {data: {type: string}}}}}}}]}}`

// It compiles a second Kubernetes, so it is left to make corpus.
func TestCorpusCasesOnTheOldestKubernetes(t *testing.T) {
	cases := testenv.Shared(t, "cases", "crds")
	if !testenv.FullCorpus() {
		t.Skip("make corpus runs this test")
	}
	module := testenv.NewModule(t)
	module.Write("go.mod", "module "+testenv.ModulePath+"\n\ngo 1.24.0\n\nrequire k8s.io/apimachinery v0.34.0\n")
	module.Write("holder.yaml", holderCRD)
	module.Write("main.go", `package main
import ("fmt"; _ "example.com/user/api"; v1 "example.com/user/api/old.example.com/v1")
func main() {
	holder := v1.Holder{Held: &v1.HolderHeld{}}
	holder.Name, holder.Held.APIVersion = "a", "v1"
	fmt.Println(holder.Validate())
}`)
	followAdvice := func(args ...string) {
		advice := regexp.MustCompile(`(?m)^  go (get .*)$`).FindStringSubmatch(module.Gen(append(args, cases, "holder.yaml")...).Stderr)
		if advice == nil {
			t.Fatalf("gen %s gave no go get line", args[0])
		}
		module.Go(strings.Fields(advice[1])...)
	}
	followAdvice("types", "-o", "api", "--validation")
	if got := module.Go("run", ".").Stdout; !strings.Contains(got, "held.kind: Required value") {
		t.Errorf("Validate gives %s", got)
	}
	if goMod := testenv.ReadFile(t, module.Path("go.mod")); !strings.Contains(goMod, "go 1.24.0") {
		t.Errorf("the types needed a newer Go:\n%s", goMod)
	}
	followAdvice("terraform", "-o", "provider")
	module.Go("build", "-o", "terraform-provider-k8s", "./provider")
	if got := module.Go("list", "-m", "k8s.io/apimachinery").Stdout; !strings.Contains(got, "v0.34.0") {
		t.Errorf("the output needed %s", got)
	}
}
