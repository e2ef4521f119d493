package terraform

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func output(name, expression string) string {
	return fmt.Sprintf("output %q {\n  value = %s\n}\n", name, expression)
}

// asCalls returns an output that calls the function on each object, by its label.
func (p *provider) asCalls(objects []map[string]any) map[string]string {
	files := map[string]string{}
	for i, object := range objects {
		files[label(i)] = output(label(i), p.view.FunctionCall(object))
	}
	return files
}

// outputs applies, and returns the outputs that are strings.
func (w *workspace) outputs() map[string]string {
	w.tb.Helper()
	w.apply()
	var all map[string]struct{ Value any }
	decode(w.tb, w.must("output", "-json"), &all)
	texts := map[string]string{}
	for name, each := range all {
		texts[name], _ = each.Value.(string)
	}
	return texts
}

// checkFunctionRoundTrip holds the function to changing nothing.
func checkFunctionRoundTrip(t *testing.T, p *provider, tool string, objects []map[string]any) {
	t.Helper()
	if len(objects) == 0 {
		t.Fatal("no objects")
	}
	outputs := p.workspace(t, tool, p.asCalls(objects)).outputs()
	for i, object := range objects {
		compare(t, fmt.Sprintf("the function on %s %d", kindName(object), i), object, parseYAML(t, outputs[label(i)]))
	}
}

// gadgetCall calls the function on a Gadget with these keys, and a name unless they have metadata.
func gadgetCall(keys string) string {
	if !strings.HasPrefix(keys, "metadata") {
		keys = `metadata = { name = "g" }, ` + keys
	}
	return `provider::k8s::manifest({ apiVersion = "test.example.com/v1", kind = "Gadget", ` + keys + ` })`
}

const gadgetYAML = `apiVersion: test.example.com/v1
kind: Gadget
metadata:
  finalizers:
  - example.com/drain
  generateName: g-
spec:
  backendRefs:
  - maxWeight: 3
    name: a
  patches:
  - op: 1
  port: "8080"
  slug: null
status:
  replicas: 1
`

func testFunction(t *testing.T, p *provider, tool string) {
	w := p.workspace(t, tool, map[string]string{
		"later":   laterFile,
		"file":    output("file", `provider::k8s::manifest(yamldecode(file("gadget.yaml")))`),
		"part":    output("part", gadgetCall(`metadata = { name = lower(local.later), ownerReferences = [{ apiVersion = "v1", kind = "Pod", name = "p", uid = local.later }] }, spec = { tags = [local.later] }`)),
		"whole":   output("whole", `provider::k8s::manifest(local.later == "" ? null : yamldecode(file("gadget.yaml")))`),
		"kind":    output("kind", `provider::k8s::manifest({ apiVersion = "test.example.com/v1", kind = local.later == "" ? "" : "Aux", metadata = { name = "a" } })`),
		"status":  output("status", `provider::k8s::manifest({ apiVersion = "status.random.example.com/v1", kind = "Prn", metadata = { name = "p" }, status = null })`),
		"example": p.read(t, "examples/functions/manifest/function.tf"),
	})
	if err := os.WriteFile(filepath.Join(w.dir, "gadget.yaml"), []byte(gadgetYAML), 0o644); err != nil {
		t.Fatal(err)
	}
	w.must("fmt", "-check", "-diff", "example.tf")
	got := w.outputs()
	if got["file"] != gadgetYAML || got["whole"] != gadgetYAML {
		t.Errorf("a file comes back as\n%s\nand\n%s", got["file"], got["whole"])
	}
	for name, want := range map[string]string{"part": "uid: LATER\nspec:\n  tags:\n  - LATER\n", "kind": "kind: Aux\n", "status": "status: null\n", "manifest": "name: example\n"} {
		if !strings.Contains(got[name], want) {
			t.Errorf("%s is\n%s\nwant %q in it", name, got[name], want)
		}
	}
}

func testFunctionErrors(t *testing.T, p *provider, tool string) {
	call := func(argument string) string { return "provider::k8s::manifest(" + argument + ")" }
	cases := [][2]string{
		{gadgetCall(`spec = { replcas = 1 }`), `spec.replcas: unknown field. Did you mean "replicas"?`},
		{gadgetCall(`spec = { backend_refs = [] }`), `spec.backend_refs: unknown field. Did you mean "backendRefs"?`},
		{gadgetCall(`spec = { backendRefs = [{ name = "a", maxWieght = 1 }] }`), `spec.backendRefs[0].maxWieght: unknown field. Did you mean "maxWeight"?`},
		{gadgetCall(`spec = { limitsByHost = { "a.b" = { banana = 1 } } }`), `spec.limitsByHost.a.b.banana: unknown field. The nearest names are: maxRate`},
		{gadgetCall(`sepc = {}`), `sepc: unknown field. Did you mean "spec"?`},
		{gadgetCall(`status = { replica = 1 }`), `status.replica: unknown field. Did you mean "replicas"?`},
		{gadgetCall(`metadata = { name = "g", namespce = "a" }`), `metadata.namespce: unknown field. Did you mean "namespace"?`},
		{gadgetCall(`metadata = { name = "g", ownerReferences = [{ uuid = "a" }] }`), `metadata.ownerReferences[0].uuid: unknown field. Did you mean "uid"?`},
		{gadgetCall(`spec = { template = { apiVersion = "v1", kind = "Pod", metadata = { lables = {} } } }`), `spec.template.metadata.lables: unknown field. Did you mean "labels"?`},
		{gadgetCall(`metadata = { name = "g", labels = { a = 1 } }`), "cannot unmarshal number"},
		{gadgetCall(`metadata = {}`), "name or generateName is required"},
		{gadgetCall(`spec = { replicas = "1" }`), `spec.replicas in body must be of type integer: "string"`},
		{gadgetCall(`spec = { minSize = 11 }`), "minSize is above maxSize"},

		// What is known is checked beside what is not.
		{gadgetCall(`spec = { slg = local.later }`), `spec.slg: unknown field. Did you mean "slug"?`},
		{gadgetCall(`metadata = { name = local.later, namespce = local.later }`), "metadata.namespce: unknown field"},
		{gadgetCall(`spec = { slug = local.later, mode = "quick" }`), "supported values"},
		{gadgetCall(`spec = { backendRefs = [{ maxWeight = length(local.later) }] }`), "spec.backendRefs[0].name: Required value"},

		{call(`{ apiVersion = "status.random.example.com/v1", kind = "Prn", metadata = { name = "p" } }`), "status: Required value"},
		{call(`{ apiVersion = "test.example.com/v2", kind = "Gadgte" }`), "no kind Gadgte in test.example.com/v2. The nearest are:\n- Gadget in test.example.com/v1\n"},
		{call(`{ api_version = "test.example.com/v1", kind = "Gadget" }`), `needs the strings "apiVersion" and "kind"`},
		{call(`"kind: Gadget"`), "pass YAML text through yamldecode"},
		{call(`[{}]`), "it must be one object"},
	}
	files := map[string]string{"later": laterFile}
	for i, c := range cases {
		files[label(i)] = output(label(i), c[0])
	}
	errs := p.workspace(t, tool, files).errors("plan")
	for i, c := range cases {
		if !strings.Contains(errs[label(i)], c[1]) {
			t.Errorf("%s: want %q, got %q", c[0], c[1], errs[label(i)])
		}
	}
}
