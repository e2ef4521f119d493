package convert_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestHCLGivesTheManifestsBack(t *testing.T) {
	builtIn := newSet(t, testenv.Repo("test/convert/testdata/shipped/app/web.yaml"), filepath.Join(testenv.BuiltInDocuments(t), "api__v1_openapi.json"))
	secret := builtIn.only(t, func(object map[string]any) bool { return builtIn.kindOf(object) != nil })
	sources := checkHCL(t, awkward(t), textSet(t), secret)
	wantAll(t, sources[2], `data "acme_secret_v1_manifest" "keys"`)
	source := sources[0]
	wantAll(t, source, commentsOfAwkward...)
	wantAll(t, source, `"orders" {`, `"archive_orders" {`, `"orders_2" {`, `"_1st_queue" {`)
}

func TestHCLGivesTheManifestsOfCorpusBack(t *testing.T) {
	var sets []set
	for _, s := range append(operators(t), gcpSample(t)) {
		// The others have no data source, or no name that a server would take.
		sets = append(sets, s.only(t, func(object map[string]any) bool {
			metadata, _ := object["metadata"].(map[string]any)
			name, _ := metadata["name"].(string)
			return s.kindOf(object).Served && len(validation.IsDNS1123Subdomain(name)) == 0
		}))
		t.Logf("%s: %d of %d objects", s.crds[0], len(sets[len(sets)-1].objects), len(s.objects))
	}
	checkHCL(t, sets...)
}

var dataBlock = regexp.MustCompile(`(?m)^data "(\S+)" "(\S+)"`)

// checkHCL applies the HCL of each set with one provider for all, and returns the sources.
func checkHCL(t *testing.T, sets ...set) (sources []string) {
	module := testenv.NewModule(t)
	var crds []string
	for _, s := range sets {
		crds = append(crds, s.crds...)
		for _, object := range s.objects {
			crds = append(crds, "--include="+s.kindOf(object).Name)
		}
	}
	module.Gen(slices.Concat([]string{"terraform", "-o", "provider", "--module", testenv.ModulePath + "/provider", "--provider", "acme"}, crds)...)
	module.Go("build", "-ldflags=-w", "-gcflags="+testenv.ModulePath+"/...=-N -l -dwarf=false", "-o", "plugins/terraform-provider-acme", "./provider")
	module.Write("cli.tfrc", fmt.Sprintf("provider_installation {\n  dev_overrides {\n    \"terraform.local/local/acme\" = %q\n  }\n}\n", module.Path("plugins")))
	module.Write("work/provider.tf", testenv.ReadFile(t, module.Path("provider/examples/provider/provider.tf")))
	for i, s := range sets {
		sources = append(sources, s.convert(module, "--to=hcl", "--provider=acme").Stdout)
		module.Write(fmt.Sprintf("work/set%d.tf", i), sources[i])
	}
	for _, program := range []string{"tofu", "terraform"} {
		t.Run(program, func(t *testing.T) { applyHCL(t, module, program, sets, sources) })
	}
	return sources
}

// applyHCL has a program check the layout of the sources in the folder work, and apply them.
func applyHCL(t *testing.T, module *testenv.Module, program string, sets []set, sources []string) {
	env, stateFile := []string{"TF_CLI_CONFIG_FILE=" + module.Path("cli.tfrc"), "CHECKPOINT_DISABLE=1"}, module.Path("work/terraform.tfstate")
	defer os.Remove(stateFile)
	testenv.MustRun(t, module.Path("work"), env, testenv.Tool(t, program), "fmt", "-check", "-diff")
	testenv.MustRun(t, module.Path("work"), env, testenv.Tool(t, program), "apply", "-auto-approve", "-input=false", "-no-color")

	var state struct {
		Resources []struct {
			Type, Name string
			Instances  []struct{ Attributes struct{ JSON string } }
		}
	}
	decode(t, testenv.ReadFile(t, stateFile), &state)
	results := map[string]string{}
	for _, resource := range state.Resources {
		results[resource.Type+"."+resource.Name] = resource.Instances[0].Attributes.JSON
	}
	for i, s := range sets {
		blocks := dataBlock.FindAllStringSubmatch(sources[i], -1)
		if len(blocks) != len(s.objects) || len(blocks) == 0 {
			t.Fatalf("%d data sources for %d objects", len(blocks), len(s.objects))
		}
		for j, block := range blocks {
			encoded, _ := json.Marshal(asWritten(s.objects[j]))
			var want, got any
			decode(t, string(encoded), &want)
			decode(t, results[block[1]+"."+block[2]], &got)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s (-want +got):\n%s", block[0], diff)
			}
		}
	}
}

func decode(tb testing.TB, text string, target any) {
	tb.Helper()
	if err := json.Unmarshal([]byte(text), target); err != nil {
		tb.Fatalf("%v in %.500s", err, text)
	}
}
