package terraform

import (
	"bytes"
	"fmt"
	"html"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/crdloom/crdloom"
	emitter "github.com/crdloom/crdloom/internal/emit/terraform"
	"github.com/crdloom/crdloom/test/testenv"
)

// inMemory returns the files and the diagnostics for some CRDs on standard input.
func inMemory(t *testing.T, providerName string, crds ...string) (files map[string]string, diagnostics string) {
	t.Helper()
	inputs := crdloom.Options{Inputs: []string{"-"}, Stdin: strings.NewReader(strings.Join(crds, "\n---\n")), NoCache: true}
	result, err := crdloom.Terraform(t.Context(), inputs, crdloom.TerraformOptions{Dir: t.TempDir(), Module: "example.com/p", Provider: providerName})
	if err != nil {
		return nil, err.Error()
	}
	files = map[string]string{}
	for _, file := range result.Outputs[0].Files {
		if _, twice := files[file.Path]; twice {
			t.Errorf("%s is written twice", file.Path)
		}
		files[file.Path] = string(file.Content)
	}
	return files, fmt.Sprint(result.Diagnostics)
}

func widgetCRD(served, root string) string {
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, scope: Cluster, names: {kind: Widget, plural: widgets},
  versions: [{name: v1, served: ` + served + `, storage: true, schema: {openAPIV3Schema: {type: object, ` + root + `}}}]}}`
}

func TestDiagnostics(t *testing.T) {
	for _, c := range []struct{ provider, crd, want string }{
		{"my_k8s", widgetCRD("true", ""), `"my_k8s" is no name for a Terraform provider`},
		{"terraform-provider-k8s", widgetCRD("true", ""), "give only what follows terraform-provider-"},
		{"k8s", widgetCRD("false", ""), "no selected version of any kind is served"},
		{
			"k8s", widgetCRD("true", `x-kubernetes-validations: [{rule: "false", message: never}]`),
			":2:14: warning: found no valid example for k8s_example_com_widget_v1_manifest",
		},
	} {
		if _, got := inMemory(t, c.provider, c.crd); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestStrictIsTheDefaultEverywhere(t *testing.T) {
	module := testenv.NewModule(t)
	module.Write("crd.yaml", widgetCRD("true", ""))
	module.Write("crdloom.yaml", `{version: 1, inputs: [crd.yaml], targets: [
		{terraform: {output: unset}}, {terraform: {output: strict, strict: true}}, {terraform: {output: typed, strict: false}}]}`)
	const attributes = "example_com_v1/widget.attributes.json"
	check := func(folder string, want bool) {
		t.Helper()
		if got := strings.Contains(testenv.ReadFile(t, module.Path(folder+"/"+attributes)), `"strict": true`); got != want {
			t.Errorf("%s is strict: %v", folder, got)
		}
	}
	module.Gen("run")
	check("unset", true)
	check("strict", true)
	check("typed", false)
	module.Gen("terraform", "--config", "crdloom.yaml", "-o", "typed", "--strict")
	check("typed", true)

	if files, _ := inMemory(t, "k8s", widgetCRD("true", "")); !strings.Contains(files[attributes], `"strict": true`) {
		t.Error("the zero options are not strict")
	}
	options := crdloom.TerraformOptions{Dir: module.Path("library")}
	if err := options.Set("strict", "false"); err != nil {
		t.Fatal(err)
	}
	result, err := crdloom.Terraform(t.Context(), crdloom.Options{Inputs: []string{module.Path("crd.yaml")}, NoCache: true}, options)
	if err != nil || !strings.Contains(fmt.Sprint(result.Diagnostics), "with --strict=false") {
		t.Errorf("Set gives %v, %v", result, err)
	}
}

func TestPagesSayHowABuiltInKindIsChecked(t *testing.T) {
	module := testenv.NewModule(t)
	module.Write("crd.yaml", widgetCRD("true", ""))
	module.Gen("terraform", "crd.yaml", builtInDocuments(t)[0], "-o", "provider", "--include", "Secret", "--include", "Widget")
	files := testenv.ReadTree(t, module.Path("provider/docs"))
	secret := files["data-sources/secret_v1_manifest.md"]
	for page, want := range map[string]bool{files["index.md"]: true, secret: true, files["data-sources/example_com_widget_v1_manifest.md"]: false} {
		if page == "" || strings.Contains(page, "checked by its schema alone") != want {
			t.Errorf("want the notice: %v, in\n%s", want, page)
		}
	}
	if !strings.Contains(secret, `subcategory: "core"`) || !strings.Contains(secret, "`string_data` (map of string, sensitive)") {
		t.Errorf("the page of Secret is\n%s", secret)
	}
}

func TestABadAddress(t *testing.T) {
	module := testenv.NewModule(t)
	result := module.TryGen("terraform", testdata("gadgets.yaml"), "-o", "provider", "--address", "acme/k8s")
	if result.ExitCode != 2 || !strings.Contains(result.Stderr, "write HOST/NAMESPACE/k8s") || len(testenv.ReadTree(t, module.Path("provider"))) > 0 {
		t.Errorf("got %+v", result)
	}
}

func TestOrderOfInputsChangesNothing(t *testing.T) {
	paths, err := filepath.Glob(testenv.Repo("crds", "*.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	var crds []string
	for _, path := range paths {
		crds = append(crds, testenv.ReadFile(t, path))
	}
	first, _ := inMemory(t, "k8s", crds...)
	slices.Reverse(crds)
	if second, _ := inMemory(t, "k8s", crds...); len(first) == 0 || !maps.Equal(first, second) {
		t.Errorf("the %d files differ from the %d of the other order", len(first), len(second))
	}
}

func TestTextStaysTextInPages(t *testing.T) {
	const text = "# <script>a</script> *b* _c_ [d](e) `f` ~~g~~ &amp; \\ ![h](i)"
	described := "description: " + encode(t, text+"\n\n```\n- item")
	files, _ := inMemory(t, "k8s", widgetCRD("true", described+", properties: {a: {type: string, pattern: '`<b>`', "+described+"}}"))
	var page bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(files["docs/data-sources/example_com_widget_v1_manifest.md"]), &page); err != nil {
		t.Fatal(err)
	}
	if strings.Count(page.String(), html.EscapeString(text)+" ``` - item") != 2 || !strings.Contains(page.String(), "<code>`&lt;b&gt;`</code>") {
		t.Errorf("a description or the pattern became markup:\n%s", &page)
	}
}

func TestReleaseFilesOfTheUserStay(t *testing.T) {
	module := testenv.NewModule(t)
	module.Write("crd.yaml", widgetCRD("true", ""))
	module.Write("provider/terraform-registry-manifest.json", "mine")
	module.Write("provider/.goreleaser.yml", "mine")
	module.Gen("terraform", "crd.yaml", "-o", "provider")
	if files := testenv.ReadTree(t, module.Path("provider")); files["terraform-registry-manifest.json"] != "mine" || files[".goreleaser.yaml"] != "" {
		t.Errorf("the list is\n%s", files[".crdloom-files"])
	}
	for _, name := range []string{"terraform-registry-manifest.json", ".goreleaser.yml"} {
		if err := os.Remove(module.Path("provider/" + name)); err != nil {
			t.Fatal(err)
		}
	}
	module.Gen("terraform", "crd.yaml", "-o", "provider")
	module.Gen("terraform", "crd.yaml", "-o", "provider", "--check")
	if files := testenv.ReadTree(t, module.Path("provider")); !strings.Contains(files["terraform-registry-manifest.json"], "6.0") || files[".goreleaser.yaml"] == "" {
		t.Errorf("once they are gone, the list is\n%s", files[".crdloom-files"])
	}
}

func TestREADMENamesTheVersionsThatAreTested(t *testing.T) {
	goMod := testenv.ReadFile(t, testenv.Repo("test", "go.mod"))
	files, _ := inMemory(t, "k8s", widgetCRD("true", ""))
	for _, requirement := range emitter.Requirements {
		tested := regexp.MustCompile(`(?m)\s` + regexp.QuoteMeta(strings.Replace(requirement, "@", " ", 1)) + `( //.*)?$`)
		if !tested.MatchString(goMod) || !strings.Contains(files["README.md"], requirement) {
			t.Errorf("%s is not in both test/go.mod and the README", requirement)
		}
	}
}
