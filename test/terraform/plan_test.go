package terraform

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/testenv"
)

const gadgetSource = "k8s_test_example_com_gadget_v1_manifest"

// gadget returns a data block with these arguments, and a name unless they have metadata.
func gadget(label, arguments string) string {
	if !strings.HasPrefix(arguments, "metadata") {
		arguments = "metadata = { name = \"g\" }\n" + arguments
	}
	return fmt.Sprintf("data %q %q {\n%s\n}\n", gadgetSource, label, arguments)
}

// testValues has HCL as people write it, apart from the generator's own.
func testValues(t *testing.T, p *provider) {
	cases := []struct{ hcl, yaml string }{
		{`spec = { enabled = false, replicas = 0, texts = [], text_by_key = {}, frozen = "", slug = null }`,
			"spec:\n  enabled: false\n  frozen: \"\"\n  replicas: 0\n  textByKey: {}\n  texts: []\n"},
		{`spec = { port = 8080 }`, "spec:\n  port: 8080\n"},
		{`spec = { port = "8080" }`, "spec:\n  port: 8080\n"},
		{`spec = { port = -1 }`, "spec:\n  port: -1\n"},
		{`spec = { port = "0755" }`, "spec:\n  port: \"0755\"\n"},
		{`spec = { port = "25%" }`, "spec:\n  port: 25%\n"},
		{`spec = { ratio = 0.0000001, max_size = 9007199254740993 }`, "spec:\n  maxSize: 9007199254740993\n  ratio: 0.0000001\n"},
		{`spec = { texts = ["yes", "no", "1e3", "0755", "1:30", "a\nb\n"] }`,
			"spec:\n  texts:\n  - \"yes\"\n  - \"no\"\n  - \"1e3\"\n  - \"0755\"\n  - \"1:30\"\n  - |\n    a\n    b\n"},
		{`spec = { text_by_key = { "<<" = "a", unset = null } }`, "spec:\n  textByKey:\n    \"<<\": a\n"},
		{`spec = { lease = {} }`, "spec:\n  lease:\n    owner: null\n"},
		{`spec = { values = { a = [1, "b", null], s = toset(["x"]), m = tomap({ k = true }) } }`,
			"spec:\n  values:\n    a:\n    - 1\n    - b\n    - null\n    m:\n      k: true\n    s:\n    - x\n"},
		{`spec = { patches = [jsonencode({ op = 1 }), jsonencode("a")] }`, "spec:\n  patches:\n  - op: 1\n  - a\n"},
		{`spec = { open = { known_key = 1, additional_properties = { otherKey = 2 } } }`, "spec:\n  open:\n    knownKey: 1\n    otherKey: 2\n"},
		{`spec = { grid = [[{ row = 1 }, { row = 2, cell_text = "a" }], []] }`, "spec:\n  grid:\n  - - row: 1\n    - cellText: a\n      row: 2\n  - []\n"},
		{`spec = { template = { api_version = "v1", kind = "Pod", metadata = { name = "p", namespace = null } } }`,
			"spec:\n  template:\n    apiVersion: v1\n    kind: Pod\n    metadata:\n      name: p\n"},
		{`spec = { min_size = 10 }`, "spec:\n  minSize: 10\n"},
		{`spec = { replicas = "3", enabled = "true", frozen = 0.1, texts = [false], tags = toset(["b", "a"]) }`,
			"spec:\n  enabled: true\n  frozen: \"0.1\"\n  replicas: 3\n  tags:\n  - a\n  - b\n  texts:\n  - \"false\"\n"},
		{`spec = { backend_refs = tolist([{ name = "a", max_weight = null }]), limits_by_host = tomap({}), texts = tolist([]) }`,
			"spec:\n  backendRefs:\n  - name: a\n  limitsByHost: {}\n  texts: []\n"},
		{`spec = { slots = [null] }`, "spec:\n  slots:\n  - null\n"},
	}
	files := map[string]string{"count": gadget("count", "k8s_count = 3")}
	for i, c := range cases {
		files[label(i)] = gadget(label(i), c.hcl)
	}
	for _, tool := range []string{"tofu", "terraform"} {
		manifests := p.workspace(t, tool, files).apply()
		for i, c := range cases {
			want := "apiVersion: test.example.com/v1\nkind: Gadget\nmetadata:\n  name: g\n" + c.yaml
			if got := manifests[gadgetSource+"."+label(i)].YAML; got != want {
				t.Errorf("%s: %s gives\n%s\nwant\n%s", tool, c.hcl, got, want)
			}
		}
		if got := manifests[gadgetSource+".count"].JSON; got != `{"apiVersion":"test.example.com/v1","count":3,"kind":"Gadget","metadata":{"name":"g"}}` {
			t.Errorf("%s: k8s_count gives %s", tool, got)
		}
	}
	checkRoundTrip(t, p, "tofu", []map[string]any{gadgetOfRandomTexts()}, expected)
}

// gadgetOfRandomTexts has keys and values made of what means something in HCL or YAML.
func gadgetOfRandomTexts() map[string]any {
	pieces := strings.Split("$|%|{|}|${|\"|'|\\|\n|\r|\t| |#|:|-|---|.|0|1|_|e|x|o|b|+|y|No|null|~|<<|=|*|&|!|>|2001-01-01|T|inf|\x00|\x7f|\u0085|\u2028|\ufeff|é|😀", "|")
	source := random.New(testenv.Seed())
	texts, byKey := []any{}, map[string]any{}
	for range 1500 {
		text := ""
		for range source.IntN(6) {
			text += pieces[source.IntN(len(pieces))]
		}
		texts, byKey[text] = append(texts, text), text
	}
	return map[string]any{
		"apiVersion": "test.example.com/v1", "kind": "Gadget", "metadata": map[string]any{"name": "g"},
		"spec": map[string]any{"values": map[string]any{"list": texts, "map": byKey}},
	}
}

// refusal is a configuration, the attribute that its error is on, and a part of the message.
type refusal struct{ hcl, attribute, message string }

func checkRefusals(t *testing.T, errs map[string]string, cases []refusal) {
	t.Helper()
	for i, c := range cases {
		found := false
		for line := range strings.Lines(errs[label(i)]) {
			found = found || strings.Contains(line, c.message) && (c.attribute == "" || strings.HasPrefix(line, "Invalid value for "+c.attribute+": "))
		}
		if !found {
			t.Errorf("%s: want %q on %q, got %s", c.hcl, c.message, c.attribute, strconv.Quote(errs[label(i)]))
		}
	}
}

// laterFile gives local.later, which is not known until apply.
const laterFile = `resource "terraform_data" "later" { input = "LATER" }` + "\nlocals { later = tostring(terraform_data.later.output) }\n"

func filesOf(cases []refusal) map[string]string {
	files := map[string]string{"later": laterFile}
	for i, c := range cases {
		files[label(i)] = gadget(label(i), c.hcl)
	}
	return files
}

func testErrors(t *testing.T, p *provider) {
	cases := []refusal{
		{`metadata = {}`, "metadata.name", "name or generateName is required"},
		{`metadata = { generate_name = "Not_DNS" }`, "metadata.generate_name", "RFC 1123 subdomain"},
		{`metadata = { name = "g", finalizers = ["a b"] }`, "metadata.finalizers", "name part must consist of"},
		{`metadata = { name = "g", owner_references = [{ api_version = "v1", kind = "Pod", name = "p", uid = null }] }`, "", "uid"},
		{`spec = { backend_refs = [{ name = null }] }`, "spec.backend_refs[0].name", "Required value"},
		{`spec = { backend_refs = [{ name = null, max_weight = length(local.later) }] }`, "spec.backend_refs[0].name", "Required value"},
		{`spec = { backend_refs = [null] }`, "spec.backend_refs[0]", "must be of type object"},
		{`metadata = { name = "Not_DNS" }`, "metadata.name", "RFC 1123 subdomain"},
		{`metadata = { name = "g", namespace = "a.b" }`, "metadata.namespace", "must not contain dots"},
		{`metadata = { name = "g", labels = { a = "b c" } }`, `metadata.labels["a"]`, "a valid label must"},
		{`metadata = { name = "g", annotations = { "a/b/c" = "" } }`, "metadata.annotations", "with an optional DNS subdomain prefix"},
		{`metadata = { name = "forbidden" }`, "", "Invalid Gadget: that name is forbidden"},
		{`spec = { grid = [[{ cell_text = "a" }]] }`, "spec.grid[0][0].row", "Required value"},
		{`spec = { mode = "quick" }`, "spec.mode", `supported values: "fast", "slow"`},
		{`spec = { slug = "A" }`, "spec.slug", "should match '^[a-z]+$'"},
		{`spec = { slug = "abcdef" }`, "spec.slug", "Too long"},
		{`spec = { ratio = 1.5 }`, "spec.ratio", "less than or equal to 1"},
		{`spec = { small = 3000000000 }`, "spec.small", "int32"},
		{`spec = { replicas = 1.5 }`, "spec.replicas", "must be of type integer"},
		{`spec = { replicas = -1 }`, "spec.replicas", "non-negative"},
		{`spec = { host_ip = "nowhere" }`, "spec.host_ip", "ipv4"},
		{`spec = { tags = ["a", "b", "c"] }`, "spec.tags", "at most 2 items"},
		{`spec = { tags = ["a", "a"] }`, "spec.tags[1]", "Duplicate value"},
		{`spec = { tags = ["a", ""] }`, "spec.tags[1]", "at least 1 chars"},
		{`spec = { texts = [null] }`, "spec.texts[0]", "must be of type string"},
		{`spec = { backend_refs = [{ name = "a" }, { name = "a" }] }`, "spec.backend_refs[1]", "Duplicate value"},
		{`spec = { backend_refs = [{ name = "a", max_weight = 101 }] }`, "spec.backend_refs[0].max_weight", "less than or equal to 100"},
		{`spec = { backend_refs = [{ name = "a" }, { name = "self" }] }`, "spec.backend_refs[1]", "no backend may be called self"},
		{`spec = { limits_by_host = { a = {}, "a.b" = { max_rate = 0 } } }`, `spec.limits_by_host["a.b"].max_rate`, "greater than or equal to 1"},
		{`spec = { data_source = { git = "a", bucket = "b" } }`, "spec.data_source", "one and only one schema"},
		{`spec = { min_size = 11 }`, "spec.min_size", "minSize is above maxSize"},
		{`spec = { patches = ["text"] }`, "spec.patches[0]", "jsonencode"},
		{`spec = { open = { additional_properties = { knownKey = 1 } } }`, "spec.open.additional_properties", "Set it with the attribute known_key"},
		{`spec = { open = { additional_properties = [] } }`, "spec.open.additional_properties", "must be an object"},
		{`spec = { template = { api_version = "a/b/c", kind = "Pod" } }`, "spec.template.api_version", "must be <group>/<version>"},

		// What is known is checked beside what is not.
		{`spec = { slug = local.later, mode = "quick" }`, "spec.mode", "supported values"},
		{`spec = { backend_refs = [{ name = local.later }, { name = "self" }] }`, "spec.backend_refs[1]", "no backend may be called self"},
		{`spec = { backend_refs = [{ name = local.later, max_weight = 101 }] }`, "spec.backend_refs[0].max_weight", "spec.backendRefs[0].maxWeight in body"},
		{`spec = { slug = local.later, data_source = {} }`, "spec.data_source", "one and only one schema"},
		{`spec = { tags = [local.later, "a", "b"] }`, "spec.tags", "at most 2 items"},
		{`metadata = { name = local.later, labels = { "a b" = local.later } }`, "metadata.labels", "name part must consist of"},
	}
	if !p.view.Strict {
		cases = append(cases, refusal{`spec = { backend_refs = [{}] }`, "", `attribute "name" is required`})
	}
	checkRefusals(t, p.workspace(t, "tofu", filesOf(cases)).errors("plan"), cases)
}

func testUnknownValues(t *testing.T, p *provider) {
	cases := []refusal{
		{`metadata = { name = local.later }`, "metadata.name", "RFC 1123 subdomain"},
		{`spec = { slug = local.later }`, "spec.slug", "should match"},
		{`spec = { min_size = 11, max_size = length(local.later) }`, "spec.min_size", "minSize is above maxSize"},
		{`spec = { data_source = { git = "a", bucket = local.later } }`, "spec.data_source", "one and only one schema"},
		{`spec = { open = { additional_properties = { (local.later) = 1, knownKey = 1 } } }`, "spec.open.additional_properties", "known_key"},
	}
	files := filesOf(cases)
	files["valid"] = gadget("valid", `spec = {
		min_size = 40, max_size = 10 * length(local.later), tags = [local.later, lower(local.later)], values = { a = [local.later] }
		data_source = { git = "a", bucket = local.later == "" ? "b" : null }, patches = [jsonencode(local.later)]
		backend_refs = [{ name = local.later }, { name = lower(local.later) }, local.later == "" ? { name = "a" } : { name = "b" }]
	}`)
	w := p.workspace(t, "terraform", files)
	if errs := w.errors("plan"); len(errs) > 0 {
		t.Fatalf("the plan refuses what it cannot know yet: %v", errs)
	}
	errs := w.errors("apply", "-auto-approve")
	checkRefusals(t, errs, cases)
	if errs["valid"] != "" {
		t.Error(errs["valid"])
	}
}
