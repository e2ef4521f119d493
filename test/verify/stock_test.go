package verify

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/packages"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/genall"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/test/testenv"
)

// This uses neither the model nor gen verify's comparison, so as not to share their faults.
func TestControllerGenWritesTheSameCRD(t *testing.T) {
	module := testenv.NewModule(t)
	input := testenv.Repo("test", "verify", "testdata", "everything.yaml")
	module.Gen("types", input, "-o", "api", "--naming", "path", "--make-crds")
	module.CheckFormat("api")

	var generator genall.Generator = crd.Generator{AllowDangerousTypes: new(true)}
	runtime, err := genall.Generators{&generator}.ForRootsWithConfig(&packages.Config{Dir: module.Dir}, "./api/...")
	if err != nil {
		t.Fatal(err)
	}
	var errs bytes.Buffer
	runtime.ErrorWriter, runtime.OutputRules.Default = &errs, genall.OutputToDirectory(module.Path("crds"))
	if failed := runtime.Run(); failed {
		t.Fatalf("controller-gen failed: %s", &errs)
	}
	if diff := cmp.Diff(readSpec(t, input), readSpec(t, module.Path("crds/3d-print.example.com_octopodes.yaml"))); diff != "" {
		t.Errorf("the CRD changed (-input +output):\n%s", diff)
	}
}

func readSpec(t *testing.T, path string) string {
	t.Helper()
	var definition apiextensionsv1.CustomResourceDefinition
	if err := yaml.UnmarshalStrict([]byte(testenv.ReadFile(t, path)), &definition); err != nil {
		t.Fatal(err)
	}
	for _, version := range definition.Spec.Versions {
		for _, header := range []string{"apiVersion", "kind", "metadata"} {
			delete(version.Schema.OpenAPIV3Schema.Properties, header)
		}
	}
	spec, err := json.MarshalIndent(definition.Spec, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(spec)
}
