package terraform

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func gadgetText(name string) string {
	return "apiVersion: test.example.com/v1\nkind: Gadget\nmetadata: {name: " + name + ", namespace: default}\n"
}

func gadgetJSON(name string) string {
	return `{"apiVersion": "test.example.com/v1", "kind": "Gadget", "metadata": {"name": "` + name + `", "namespace": "default"},` +
		"\n\t" + `"spec": {"replicas": 1.0, "values": [1e3, 9007199254740993, 0.1, "\/\ud83d\ude00", null]}}` + "\n"
}

const scalarsOfYAML = `spec:
  values:
    numbers: [0400, 0o17, 0x1F, 0b11, 089, 1_000, +1, 1e3, 1.0, .5, 0.1, 1:30, 1.10, 9007199254740993, 9223372036854775807, -1e-7]
    words: [yes, No, on, OFF, y, n, True, ~, null, "", "yes", =, !!str 1, !!binary aGk=]
    times: [2024-01-15, 2024-01-15T10:00:00+02:00, 2024-01-15 10:00:00]
    keys: {1: a, on: b, 1.5: c, twice: 1, twice: 2}
    base: &base {a: 1, b: 2}
    merged: {<<: *base, b: 3}
    block: |
      a
      ---
      # b
    folded: >-
      a
      b
`

// testDocuments holds objects to what the real kubectl reads from the same file.
func testDocuments(t *testing.T, p *provider, server server) {
	a, b := gadgetText("a"), gadgetText("b")
	list := func(items ...string) string {
		return `{"apiVersion": "v1", "kind": "List", "items": [` + strings.Join(items, ", ") + "]}"
	}
	texts := map[string]string{
		"scalars":        a + scalarsOfYAML,
		"crlf":           strings.ReplaceAll(a+scalarsOfYAML+"---\n"+b, "\n", "\r\n"),
		"bom":            "\uFEFF---\n" + a + "---\n" + b,
		"markers":        "# header\n---\n" + a + "--- # second\n" + b + "---\n",
		"empty":          "---\n---\n" + a + "---\n# nothing\n\n---\nnull\n---  \n" + strings.TrimSpace(b),
		"end_markers":    a + "...\n---\n" + b + "...\n",
		"after_the_end":  a + "...\n" + b,
		"json":           "\uFEFF" + gadgetJSON("a") + gadgetJSON("b") + gadgetJSON("c"),
		"json_then_yaml": gadgetJSON("a") + "---\n" + b,
		"flow":           "{apiVersion: test.example.com/v1, kind: Gadget, metadata: {name: a, namespace: default}}\n---\n" + b,
		"lists":          list(gadgetJSON("a"), gadgetJSON("b")) + list(),
		"typed_list":     a + "---\napiVersion: test.example.com/v1\nkind: GadgetList\nitems:\n- metadata: {name: b, namespace: default}\n",
	}
	w := p.workspace(t, "tofu", nil)
	for name, text := range texts {
		testenv.WriteTree(t, w.dir, map[string]string{name + ".yaml": text})
		w.write(name, output(name, `jsonencode(provider::k8s::objects(file("`+name+`.yaml")))`))
	}
	outputs := w.outputs()
	for name := range texts {
		printed := server.kubectl(t, w.dir, "create", "--dry-run=client", "--validate=false", "-o", "json", "-f", name+".yaml")
		var want []any
		for decoder := json.NewDecoder(strings.NewReader(printed)); decoder.More(); {
			var object json.RawMessage
			if err := decoder.Decode(&object); err != nil {
				t.Fatal(err)
			}
			want = append(want, parseJSON(t, string(object)))
		}
		compare(t, name, map[string]any{"objects": want}, parseJSON(t, `{"objects": `+outputs[name]+"}"))
	}
}

func testErrorsOfDocuments(t *testing.T, p *provider) {
	a, b := gadgetText("a"), gadgetText("b")
	cases := [][2]string{
		{"# header\n---\n" + a + "---\n\n# second\n" + b + "spec: {slg: a}\n", "document 2, at line 9: an API server would refuse the Gadget default/b:\n- spec.slg: unknown"},
		{a + "count: a\n---\n" + b + "count: b\n", "must be of type integer: \"string\"\ndocument 2, at line 6: "},
		{a + "---\n" + b + "spec:\n  slug: a: b\n", "document 2, at line 5: invalid YAML near line 9: mapping values are not allowed"},
		{strings.ReplaceAll(a+"---\n"+b, "\n", "\r"), "lines that end in CR alone"},
		{gadgetJSON("a") + "\n" + gadgetJSON("b!"), "document 2, at line 4: an API server would refuse the Gadget in default:"},
		{gadgetJSON("a") + "{\n\"a\": ]}", "document 2, at line 3: invalid JSON at line 4"},
		{"kind: List\nitems: [{}, {kind: List, items: [{kind: Gadget}]}]", `document 1, at line 1, item 2, item 1: it needs the strings "apiVersion"`},
		{a + "---\napiVersion: v2\nkind: Banana\nmetadata: {name: b}\n", "document 2, at line 5: cannot check the Banana b, since this provider has no kind Banana in v2"},
	}
	files := map[string]string{}
	for i, c := range cases {
		files[label(i)] = output(label(i), fmt.Sprintf("provider::k8s::objects(%s)", strconv.Quote(c[0])))
	}
	errs := p.workspace(t, "terraform", files).errors("plan")
	for i, c := range cases {
		if !strings.Contains(errs[label(i)], c[1]) {
			t.Errorf("%q: want %q, got %q", c[0], c[1], errs[label(i)])
		}
	}
}
