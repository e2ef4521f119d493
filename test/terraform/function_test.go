package terraform

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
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

// checkFunctionRoundTrip holds manifest and object to changing nothing but the nulls that a schema does not allow.
func checkFunctionRoundTrip(t *testing.T, p *provider, tool string, objects []map[string]any) {
	t.Helper()
	if len(objects) == 0 {
		t.Fatal("no objects")
	}
	files := p.asCalls(objects)
	for i, object := range objects {
		files[label(i)] += output("json_"+label(i), "jsonencode("+asObject(p.view.FunctionCall(object))+")")
	}
	outputs := p.workspace(t, tool, files).outputs()
	for i, object := range objects {
		want := withoutRefusedNulls(p.kindOf(t, object).Schema, object, false)
		compare(t, fmt.Sprintf("manifest on %s %d", kindName(object), i), want, parseYAML(t, outputs[label(i)]))
		compare(t, fmt.Sprintf("object on %s %d", kindName(object), i), want, parseJSON(t, outputs["json_"+label(i)]))
	}
}

// withoutRefusedNulls is for valid objects, whose lists hold no null that is refused.
func withoutRefusedNulls(node *schema.Node, value any, inMetadata bool) any {
	var elem *schema.Node
	if node != nil {
		elem = node.Elem
	}
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = withoutRefusedNulls(elem, item, inMetadata)
		}
		return items
	case map[string]any:
		object := map[string]any{}
		for key, item := range value {
			below := cmp.Or(elem, node.Find(key))
			isMetadata := inMetadata || key == "metadata" && node != nil && (node.Parent == nil || node.EmbeddedResource)
			if item != nil || !isMetadata && (below == nil || below.Nullable) {
				object[key] = withoutRefusedNulls(below, item, isMetadata)
			}
		}
		return object
	}
	return value
}

// gadgetCall calls the function on a Gadget with these keys, and a name unless they have metadata.
func gadgetCall(keys string) string {
	if !strings.HasPrefix(keys, "metadata") {
		keys = `metadata = { name = "g" }, ` + keys
	}
	return `provider::k8s::manifest({ apiVersion = "test.example.com/v1", kind = "Gadget", ` + keys + ` })`
}

func asObject(call string) string { return strings.Replace(call, "::manifest(", "::object(", 1) }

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
  - op: null
  port: "8080"
status:
  replicas: 1
`

// withNulls has a null at each sort of place. The schema allows those that are in withAllowedNulls.
const (
	withNulls = `metadata = { name = "g", namespace = null, labels = tomap({ a = null, b = "c" }), finalizers = [null],
			ownerReferences = [{ apiVersion = "v1", kind = "Pod", name = "p", uid = "1", controller = null }] },
		status = null, spec = { slug = tostring(null), maxSize = null, texts = [null, "a"], textByKey = { a = null }, lease = { owner = null },
			backendRefs = tolist([{ name = "a", maxWeight = null }, { name = "b", maxWeight = 1 }]), slots = [null, { size = 1, extra = null }],
			values = { a = null, b = [null] }, open = { knownKey = null, other = null },
			template = { apiVersion = "v1", kind = "Pod", data = null, metadata = { name = "p", labels = null } } }`
	withAllowedNulls = `{"apiVersion": "test.example.com/v1", "kind": "Gadget",
		"metadata": {"name": "g", "labels": {"b": "c"}, "finalizers": [], "ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "name": "p", "uid": "1"}]},
		"spec": {"texts": ["a"], "textByKey": {}, "lease": {"owner": null},
			"backendRefs": [{"name": "a"}, {"name": "b", "maxWeight": 1}], "slots": [null, {"size": 1, "extra": null}],
			"values": {"a": null, "b": [null]}, "open": {"other": null},
			"template": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}}}}`
)

func testFunctions(t *testing.T, p *provider, tool string) {
	w := p.workspace(t, tool, map[string]string{
		"later": laterFile,
		"file":  output("file", `provider::k8s::manifest(file("gadget.yaml"))`),
		"text":  output("text", `provider::k8s::manifest(local.later == "" ? "" : file("gadget.yaml"))`),
		"none":  output("none", `jsonencode(provider::k8s::objects("# nothing"))`),
		"nulls": output("nulls", "jsonencode("+asObject(gadgetCall(withNulls))+")") + output("nullsInYAML", gadgetCall(withNulls)),
		"unknown": output("unknown", "jsonencode("+asObject(gadgetCall(`spec = { tags = toset(["a", local.later]) }`))+".spec)") +
			output("unknownKind", `provider::k8s::object(jsondecode(local.later == "" ? "" : "{\"apiVersion\": \"v1\", \"kind\": \"Namespace\", \"metadata\": {\"name\": \"a\"}}")).kind`),
		// A count must be known in the plan.
		"known": `resource "terraform_data" "known" { count = ` + asObject(gadgetCall(`spec = { slug = lower(local.later), backendRefs = [{ name = terraform_data.later.output, maxWeight = 1 }] }`)) +
			".spec.backendRefs[0].maxWeight }",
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
	for name, want := range map[string]string{
		"file": gadgetYAML, "text": gadgetYAML, "whole": gadgetYAML, "none": "[]", "unknown": `{"tags":["LATER","a"]}`, "unknownKind": "Namespace",
	} {
		if got[name] != want {
			t.Errorf("%s is\n%s\nwant\n%s", name, got[name], want)
		}
	}
	compare(t, "nulls in object", parseJSON(t, withAllowedNulls), parseJSON(t, got["nulls"]))
	compare(t, "nulls in manifest", parseJSON(t, withAllowedNulls), parseYAML(t, got["nullsInYAML"]))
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
		{gadgetCall(`metadata = { name = "g", labels = { a = 1 } }`), "metadata.labels[a]: Invalid value: must be a string"},
		{gadgetCall(`spec = { slg = null }`), `spec.slg: unknown field`},
		{gadgetCall(`metadata = { name = "g", lables = null }`), `metadata.lables: unknown field`},
		{asObject(gadgetCall(`spec = { backendRefs = [{ name = null }] }`)), "refuse the Gadget g:\n- spec.backendRefs[0].name: Required value"},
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
		{call(`""`), "the text has 0 objects, and must have one"},
		{call(strconv.Quote(gadgetText("a") + "---\n" + gadgetText("b"))), "the text has 2 objects"},
		{asObject(call(`"kind: Gadget"`)), "the function objects takes text"},
		{asObject(call(`{ apiVersion = "batch/v1", kind = "Job", metadata = { name = "j" } }`)), "cannot check the Job j, since this provider has no kind Job in batch/v1"},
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
