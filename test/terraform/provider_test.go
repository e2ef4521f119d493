// Package terraform tests gen terraform: it builds providers, and has OpenTofu,
// Terraform and kube-apiserver use them.
package terraform

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/tfapi"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// provider is a generated provider called k8s, in the folder provider of a module.
type provider struct {
	module *testenv.Module
	view   *tfapi.Provider
	kinds  map[string]*schema.Kind
	// warnings are those of gen.
	warnings string
}

func generate(tb testing.TB, module *testenv.Module, inputs ...string) *provider {
	tb.Helper()
	return generateWith(tb, module, nil, inputs...)
}

var sourceLine = regexp.MustCompile(`source = "(.*)"`)

func generateWith(tb testing.TB, module *testenv.Module, flags []string, inputs ...string) *provider {
	tb.Helper()
	result := module.Gen(slices.Concat([]string{"terraform", "-o", "provider", "--module", testenv.ModulePath + "/provider"}, flags, inputs)...)
	p := &provider{module: module, view: tfapi.NewProvider("k8s", roundtrip.Load(tb, inputs...)), kinds: map[string]*schema.Kind{}, warnings: result.Stderr}
	p.view.Strict, p.view.Address = !slices.Contains(flags, "--strict=false"), sourceLine.FindStringSubmatch(p.read(tb, "examples/provider/provider.tf"))[1]
	for _, kind := range p.view.Kinds {
		p.kinds[kind.String()] = kind
	}
	// With dev_overrides, a workspace needs no init.
	module.Write("cli.tfrc", fmt.Sprintf("provider_installation {\n  dev_overrides {\n    %q = %q\n  }\n}\n", p.view.Address, filepath.Dir(p.binary())))
	return p
}

const platform = runtime.GOOS + "_" + runtime.GOARCH

func (p *provider) binary() string {
	return p.module.Path(filepath.Join("mirror", p.view.Address, "0.1.0", platform, "terraform-provider-k8s_v0.1.0"))
}

// build runs the command of the provider's README.
func (p *provider) build() *provider {
	p.module.Go("run", "./provider", "install", "-mirror", "mirror")
	return p
}

func (p *provider) read(tb testing.TB, name string) string {
	tb.Helper()
	return testenv.ReadFile(tb, p.module.Path("provider/"+name))
}

func testdata(name string) string { return testenv.Repo("test", "terraform", "testdata", name) }

func kindName(object map[string]any) string {
	return fmt.Sprint(object["apiVersion"], "/", object["kind"])
}

func (p *provider) kindOf(tb testing.TB, object map[string]any) *schema.Kind {
	tb.Helper()
	kind := p.kinds[kindName(object)]
	if kind == nil {
		tb.Fatalf("no data source for %s", kindName(object))
	}
	return kind
}

// examples returns the generated example of each data source, by its name.
func (p *provider) examples(tb testing.TB) map[string]string {
	tb.Helper()
	files := map[string]string{}
	for _, kind := range p.view.Kinds {
		name := p.view.Names(kind).ExampleFolder
		files[tfapi.FileName(name, ".tf")] = p.read(tb, "examples/data-sources/"+name+"/data-source.tf")
	}
	return files
}

func label(index int) string { return fmt.Sprintf("o%d", index) }

// asHCL returns a data block for each object, by its label.
func (p *provider) asHCL(tb testing.TB, objects []map[string]any) map[string]string {
	tb.Helper()
	files := map[string]string{}
	for i, object := range objects {
		files[label(i)] = p.view.DataSource(p.kindOf(tb, object)).HCL(label(i), object)
	}
	return files
}

// workspace is a configuration for tofu or terraform.
type workspace struct {
	tb        testing.TB
	dir, tool string
	env       []string
}

// workspace writes each file as its name and .tf.
func (p *provider) workspace(tb testing.TB, tool string, files map[string]string) *workspace {
	tb.Helper()
	w := &workspace{
		tb: tb, dir: tb.TempDir(), tool: testenv.Tool(tb, tool),
		env: []string{"TF_CLI_CONFIG_FILE=" + p.module.Path("cli.tfrc"), "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1"},
	}
	w.write("provider", p.read(tb, "examples/provider/provider.tf"))
	for name, content := range files {
		w.write(name, content)
	}
	return w
}

func (w *workspace) write(name, content string) {
	w.tb.Helper()
	if err := os.WriteFile(filepath.Join(w.dir, name+".tf"), []byte(content), 0o644); err != nil {
		w.tb.Fatal(err)
	}
}

func (w *workspace) must(args ...string) string {
	w.tb.Helper()
	return testenv.MustRun(w.tb, w.dir, w.env, w.tool, args...).Stdout
}

// manifest is what a data source returned.
type manifest struct{ YAML, JSON string }

// apply plans and applies, and returns each manifest by its data source's type and label.
func (w *workspace) apply() map[string]manifest {
	w.tb.Helper()
	if errs := w.errors("apply", "-auto-approve"); len(errs) > 0 {
		w.tb.Fatalf("%d files have errors: %.6000s", len(errs), fmt.Sprint(errs))
	}
	var state struct {
		Resources []struct {
			Mode, Type, Name string
			Instances        []struct{ Attributes manifest }
		}
	}
	decode(w.tb, testenv.ReadFile(w.tb, filepath.Join(w.dir, "terraform.tfstate")), &state)
	manifests := map[string]manifest{}
	for _, resource := range state.Resources {
		if resource.Mode == "data" {
			manifests[resource.Type+"."+resource.Name] = resource.Instances[0].Attributes
		}
	}
	return manifests
}

// errors runs a command, and returns the errors of each file, one a line.
func (w *workspace) errors(args ...string) map[string]string {
	w.tb.Helper()
	byFile, _ := w.errorsAndOutput(args...)
	return byFile
}

// errorsAndOutput also returns all that the command printed.
func (w *workspace) errorsAndOutput(args ...string) (byFile map[string]string, printed string) {
	w.tb.Helper()
	result := testenv.Run(w.tb, w.dir, w.env, w.tool, append(args, "-json", "-input=false")...)
	byFile = map[string]string{}
	for line := range strings.Lines(result.Stdout) {
		var message struct {
			Diagnostic struct {
				Severity, Summary, Detail string
				Range                     struct{ Filename string }
			}
		}
		if decode(w.tb, line, &message); message.Diagnostic.Severity == "error" {
			byFile[strings.TrimSuffix(message.Diagnostic.Range.Filename, ".tf")] += message.Diagnostic.Summary + ": " + message.Diagnostic.Detail + "\n"
		}
	}
	if (result.ExitCode == 0) != (len(byFile) == 0) {
		w.tb.Fatalf("%v: exit %d with errors %v\n%s", args, result.ExitCode, byFile, result.Stderr)
	}
	return byFile, result.Stdout + result.Stderr
}

func decode(tb testing.TB, text string, target any) {
	tb.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(target); err != nil {
		tb.Fatalf("%v in %.500s", err, text)
	}
}

func encode(tb testing.TB, value any) string {
	tb.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func forBothTools(t *testing.T, p *provider, test func(t *testing.T, p *provider, tool string)) {
	for _, tool := range []string{"tofu", "terraform"} {
		t.Run(tool, func(t *testing.T) { test(t, p, tool) })
	}
}

func (p *provider) checkClean(t *testing.T) {
	t.Helper()
	// The one warning says what --strict=false costs.
	want := map[bool]int{false: 1}[p.view.Strict]
	if strings.Count(p.warnings, "warning") != want || strings.Count(p.warnings, "silently drops a misspelled key") != want {
		t.Errorf("unexpected warnings:\n%s", p.warnings)
	}
	p.module.CheckFormat("provider")
}

// TestProvider shares one provider among its subtests, since linking one is their largest cost.
func TestProvider(t *testing.T) {
	installed := []string{testenv.Repo("crds"), testdata("gadgets.yaml"), testdata("awkward.yaml")}
	module := testenv.NewModule(t)
	writeRandomCRDs(t, module)
	p := generate(t, module, slices.Concat([]string{module.Path("random")}, installed, builtInDocuments(t))...).build()
	p.checkClean(t)
	server := startServer(t, installed...)

	t.Run("examples", func(t *testing.T) { testExamples(t, p, server) })
	t.Run("values", func(t *testing.T) { testValues(t, p) })
	t.Run("errors", func(t *testing.T) { testErrors(t, p) })
	t.Run("unknown keys", func(t *testing.T) { forBothTools(t, p, testUnknownKeys) })
	t.Run("wrong types", func(t *testing.T) { testWrongTypes(t, p) })
	t.Run("unknown values", func(t *testing.T) { testUnknownValues(t, p) })
	t.Run("random objects", func(t *testing.T) { testRandomObjects(t, p) })
	t.Run("functions", func(t *testing.T) { forBothTools(t, p, testFunctions) })
	t.Run("errors of functions", func(t *testing.T) { forBothTools(t, p, testFunctionErrors) })
	t.Run("documents", func(t *testing.T) { testDocuments(t, p, server) })
	t.Run("errors of documents", func(t *testing.T) { testErrorsOfDocuments(t, p) })
	t.Run("recipes in tofu", func(t *testing.T) { testRecipes(t, p, "tofu", server) })
	t.Run("recipes in terraform", func(t *testing.T) { testRecipes(t, p, "terraform", startServer(t, testenv.Repo("crds"))) })
	t.Run("secrets in plans", func(t *testing.T) { forBothTools(t, p, testSecretsInPlans) })
	t.Run("secrets in errors", func(t *testing.T) { forBothTools(t, p, testSecretsInErrors) })
	t.Run("data of a Secret", func(t *testing.T) { forBothTools(t, p, testDataOfASecret) })
	t.Run("install", func(t *testing.T) { testInstall(t, p) })
	t.Run("install for another platform", func(t *testing.T) { testInstallForAnotherPlatform(t, p) })
}

// builtInDocuments returns client-go's OpenAPI documents of the groups core and apps.
func builtInDocuments(t *testing.T) []string {
	folder := testenv.BuiltInDocuments(t)
	return []string{filepath.Join(folder, "api__v1_openapi.json"), filepath.Join(folder, "apis__apps__v1_openapi.json")}
}

// A provider with typed attributes must give the same results for what it takes.
func TestTypedProvider(t *testing.T) {
	module := testenv.NewModule(t)
	writeRandomCRDs(t, module)
	flags := []string{"--strict=false", "--address", "Registry.example.com/Acme/k8s"}
	p := generateWith(t, module, flags, module.Path("random"), testdata("gadgets.yaml"), testdata("awkward.yaml")).build()
	p.checkClean(t)

	t.Run("values", func(t *testing.T) { testValues(t, p) })
	t.Run("errors", func(t *testing.T) { testErrors(t, p) })
	t.Run("unknown values", func(t *testing.T) { testUnknownValues(t, p) })
	t.Run("random objects", func(t *testing.T) { testRandomObjects(t, p) })
	t.Run("secrets in plans", func(t *testing.T) { forBothTools(t, p, testSecretsInPlans) })
	t.Run("secrets in errors", func(t *testing.T) { testSecretsInErrors(t, p, "tofu") })
	t.Run("install", func(t *testing.T) { forBothTools(t, p, testInitFromANamedMirror) })
}

func TestProviderOfSharedCRDs(t *testing.T) {
	var inputs []string
	for _, set := range []string{"cases", "reference/ocm", gatewayAPI} {
		inputs = append(inputs, testenv.Shared(t, set, "crds"))
	}
	// Only typed attributes show their names to Terraform.
	p := generateWith(t, testenv.NewModule(t), []string{"--strict=false"}, inputs...).build()
	p.checkClean(t)
	server := startServer(t, inputs...)

	t.Run("examples", func(t *testing.T) { testExamples(t, p, server) })
	t.Run("cases", func(t *testing.T) {
		objects := roundtrip.ReadObjects(t, testenv.Shared(t, "cases/objects.yaml"))
		checkRoundTrip(t, p, "terraform", objects, expected)
		checkFunctionRoundTrip(t, p, "terraform", objects)
		checkDataStructs(t, p, append(objects, randomObjects(p)...))
	})
	t.Run("names of metio's provider", func(t *testing.T) { testReferenceNames(t, p) })
	t.Run("invalid Gateway API objects", func(t *testing.T) { testInvalidObjects(t, p, server) })
}
