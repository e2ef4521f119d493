package terraform

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

var terraformBlock = regexp.MustCompile("(?s)```terraform\n(.*?)```")

// recipesOf returns all the configuration that a page shows.
func recipesOf(t *testing.T, page string) (recipes string) {
	t.Helper()
	for _, block := range terraformBlock.FindAllStringSubmatch(page, -1) {
		recipes += block[1]
	}
	if recipes == "" {
		t.Fatalf("no recipe in\n%s", page)
	}
	return recipes
}

// withKubernetes adds hashicorp/kubernetes to a workspace, configured for a server.
func (w *workspace) withKubernetes(p *provider, server server) *workspace {
	w.tb.Helper()
	const overrides = "provider_installation {\n  dev_overrides {\n    %q = %q\n    \"hashicorp/kubernetes\" = %q\n  }\n}\n"
	folder := filepath.Dir(testenv.Tool(w.tb, "terraform-provider-kubernetes"))
	testenv.WriteTree(w.tb, w.dir, map[string]string{"cli.tfrc": fmt.Sprintf(overrides, p.view.Address, filepath.Dir(p.binary()), folder)})
	w.env = append(w.env, "TF_CLI_CONFIG_FILE="+filepath.Join(w.dir, "cli.tfrc"))
	w.write("kubernetes", fmt.Sprintf("provider \"kubernetes\" {\n  config_path = %q\n}\n", server.kubeconfig))
	return w
}

// testRecipes applies every recipe of the manual and of the functions' pages. It leaves the objects on the server.
func testRecipes(t *testing.T, p *provider, tool string, server server) {
	files := map[string]string{
		"manual": recipesOf(t, testenv.ReadFile(t, testenv.Repo("docs", "terraform.md"))),
		"module": testenv.ReadFile(t, testdata("module.tf")),
	}
	for _, function := range []string{"manifest", "object", "objects"} {
		files[function] = recipesOf(t, p.read(t, "docs/functions/"+function+".md"))
	}
	w := p.workspace(t, tool, files).withKubernetes(p, server)
	// The pages of object and objects have the same example, which a server can hold only once.
	objects := strings.Replace(p.read(t, "examples/functions/objects/objects.yaml"), "name: example", "name: second", 1)
	testenv.WriteTree(t, w.dir, map[string]string{"app.yaml": testenv.ReadFile(t, testdata("app.yaml")), "objects.yaml": objects})
	w.must("fmt", "-check", "-diff")

	// The docs say that kubernetes_manifest prints a secret, and that kubernetes_secret_v1 does not.
	if printed := w.must("apply", "-auto-approve", "-no-color"); strings.Count(printed, "printed-token") != 1 || strings.Contains(printed, "hidden-token") {
		t.Errorf("the docs no longer say where a secret is printed:\n%s", printed)
	}
	w.must("plan", "-detailed-exitcode")
	var outputs map[string]struct{ Value any }
	decode(t, w.must("output", "-json"), &outputs)
	for _, name := range []string{"manifest", "unset", "from_source", "fraction"} {
		testenv.WriteTree(t, w.dir, map[string]string{"outputs/" + name + ".yaml": fmt.Sprint(outputs[name].Value)})
	}
	server.kubectl(t, w.dir, "apply", "--server-side", "-f", "outputs")

	const container = ".spec.template.spec.containers[0]"
	for _, c := range []struct{ object, fields, want string }{
		{"namespace/shop", "{.status.phase}", "Active"},
		{"configmap/app", "{.data.reviewed}", "2024-01-15"},
		{"configmap/printed", "{.data.token}", "printed-token"},
		{"secret/app", "{.data.greeting}", "aGk="},
		{"deployment/app", "{.spec.template.spec.volumes[0].secret.defaultMode}", "256"},
		{"queue/orders", "{.spec.brokerName} {.spec.partitions}", "main 1"},
		{"queue/unset", "{.spec.partitions} {.spec.ttlSeconds} {.metadata.labels}", "1 null "},
		{"deployment/unknowns", "{.metadata.labels} {" + container + ".args} {" + container + ".livenessProbe.tcpSocket.port}", `{"broker":"main"} ["main"] 4`},
		{"deployment/from-source", "{" + container + ".resources}", `{"limits":{"cpu":"1"},"requests":{"cpu":"500m","memory":"1Gi"}}`},
		{"resourcequota/fraction", "{.spec.hard}", `{"cpu":"500m","memory":"1Gi","pods":"1"}`},
	} {
		if got := server.kubectl(t, w.dir, "get", c.object, "-o", "jsonpath="+c.fields); got != c.want {
			t.Errorf("%s has %q, want %q", c.object, got, c.want)
		}
	}

	w.must("apply", "-auto-approve", "-var=broker=other", "-target=kubernetes_manifest.in_a_map", "-target=kubernetes_manifest.unknowns")
	if got := server.kubectl(t, w.dir, "get", "configmap/in-a-map", "-o", "jsonpath={.data}"); got != `{"broker":"other","fixed":"yes"}` {
		t.Errorf("after an update to an unknown value, the map is %s", got)
	}
}
