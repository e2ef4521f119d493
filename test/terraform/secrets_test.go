package terraform

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

const (
	secret       = "hunter2"
	secretNumber = "7654321"
	secretFile   = `variable "secret" {
  default   = "` + secret + `"
  sensitive = true
}
variable "pin" {
  default   = ` + secretNumber + `
  sensitive = true
}
`
)

func stored(name, expression string) string {
	return "resource \"terraform_data\" \"" + name + "\" {\n  triggers_replace = " + expression + "\n}\n"
}

func testSecretsInPlans(t *testing.T, p *provider, tool string) {
	data := "data." + gadgetSource
	text := `"{apiVersion: test.example.com/v1, kind: Gadget, metadata: {name: g}, spec: {frozen: ${var.secret}}}"`
	w := p.workspace(t, tool, map[string]string{
		"secret": secretFile, "later": laterFile,
		"manifest": stored("manifest", gadgetCall(`spec = { frozen = var.secret }`)),
		"object":   stored("object", asObject(gadgetCall(`spec = { frozen = var.secret, slug = lower(local.later) }`))),
		"objects":  stored("objects", "provider::k8s::objects("+text+")"),
		"read":     gadget("read", "spec = { frozen = var.secret }") + stored("read", data+".read"),
		// A plan prints the arguments of a data source that is read at apply.
		"deferred": gadget("deferred", "spec = { texts = [var.secret, local.later], tags = toset([var.secret]), backend_refs = [{ name = var.secret }] }") +
			stored("deferred", data+".deferred"),
		"revealed": output("revealed", "nonsensitive("+data+".read.yaml)"),
	})
	// The output called revealed shows the secret once, on purpose.
	if plan := w.must("plan", "-no-color"); strings.Count(plan, secret) != 1 || !strings.Contains(plan, "frozen: "+secret) {
		t.Errorf("the plan has the secret %d times:\n%s", strings.Count(plan, secret), plan)
	}
}

// testSecretsInErrors has a case for each message of a library that would quote a value.
// Each must depend on a variable, since an error that validation finds without one would end the plan early.
func testSecretsInErrors(t *testing.T, p *provider, tool string) {
	const owner = `{ apiVersion = "v1", kind = "Pod", name = var.secret, uid = "1", controller = true }`
	const template = `spec = { template = { kind = "Pod", `
	// These are the same for a function and, with keys in snake case, for a data source.
	inBoth := [][2]string{
		{`spec = { slug = var.secret }`, "spec.slug: Too long"},
		{`spec = { mode = var.secret }`, `spec.mode: Unsupported value: supported values: "fast", "slow"`},
		{`spec = { hostIP = var.secret }`, "spec.hostIP in body must be of type ipv4"},
		{`spec = { ratio = var.pin }`, "spec.ratio in body should be less than or equal to 1"},
		{`spec = { small = var.pin * 1000 }`, "with format int32 in spec.small"},
		{`spec = { replicas = var.pin + 0.5 }`, "must be of type int64"},
		{`spec = { values = [var.pin * 1e400] }`, "too large for a manifest"},
		{`spec = { tags = [var.secret, var.secret] }`, "spec.tags[1]: Duplicate value"},
		{`spec = { backendRefs = [{ name = var.secret }, { name = var.secret }] }`, "spec.backendRefs[1]: Duplicate value"},
		{`spec = { code = var.secret }`, "failed rule: self.size() < 3, whose message is self + ' is too long'"},
		{`spec = { code = var.secret }`, "keeps this rule from being evaluated: it names a size"},
		{`metadata = { name = "g", labels = { a = "a", b = "${var.secret}!" } }`, "metadata.labels[b]: Invalid value: a valid label"},
		{`metadata = { name = "g", annotations = { "a/b/${var.secret}" = "" } }`, "metadata.annotations: Invalid value"},
		{`metadata = { name = "g", finalizers = ["${var.secret}!"] }`, "metadata.finalizers: Invalid value"},
		{`metadata = { name = "g", ownerReferences = [` + owner + `, ` + owner + `] }`, "Only one reference can have Controller set to true"},
		{template + `apiVersion = "a/b/${var.secret}" } }`, "spec.template.apiVersion: Invalid value: must be <group>/<version>"},
		{template + `apiVersion = "v1", metadata = { creationTimestamp = var.secret } } }`, "spec.template.metadata: Invalid value: a time must be"},
		{template + `apiVersion = "v1", metadata = { generation = var.pin + 0.5 } } }`, "cannot unmarshal number into ObjectMeta.generation"},

		// The object is named, unless its name is what is refused.
		{`metadata = { name = "g", namespace = "shop", labels = { a = "${var.secret}!" } }`, "the Gadget shop/g"},
		{`metadata = { name = "${var.secret}!", namespace = "shop" }`, "the Gadget in shop"},
		{`metadata = { name = "g", namespace = "${var.secret}!" }`, "the Gadget g"},
		{`metadata = { generateName = "${var.secret}!" }`, "metadata.generateName: Invalid value"},
		{`metadata = { name = "forbidden-${var.secret}" }`, "that name is forbidden"},
	}
	inSnakeCase := strings.NewReplacer("hostIP", "host_ip", "backendRefs", "backend_refs", "ownerReferences", "owner_references",
		"apiVersion", "api_version", "generateName", "generate_name")
	text := func(text string) string { return stored("%s", "provider::k8s::objects("+strconv.Quote(text)+")") }
	cases := [][2]string{
		{gadget("%s", `spec = { patches = [var.secret] }`), "must be JSON. Wrap it in jsonencode(...).\n"},
		{gadget("%s", `k8s_count = var.pin + 0.5`), "count in body must be of type integer"},
		{stored("%s", gadgetCall(`metadata = { name = "g", annotations = { a = var.pin } }`)), "metadata.annotations[a]: Invalid value: must be a string"},
		{stored("%s", gadgetCall(`metadata = { name = local.later, creationTimestamp = var.secret }`)), "metadata.creationTimestamp: Invalid value"},
		{stored("%s", gadgetCall(`spec = { replicas = var.secret }`)), `spec.replicas in body must be of type integer: "string"`},
		{stored("%s", gadgetCall(`spec = { code = var.secret, slug = local.later }`)), "keeps this rule from being evaluated: it is a time"},
		{gadget("%s", "metadata = { name = \"${var.secret}!\" }\nspec = { patches = [var.secret] }"), "This is in the Gadget.\n"},
		{text("a: *${var.secret}"), "document 1, at line 1: it is not YAML that converts to JSON"},
		{text("a: !!int ${var.secret}"), "it is not YAML that converts to JSON"},
		{text("a: {{ ${var.secret} }}"), "it is not YAML that converts to JSON"},
		{text("null: ${var.secret}"), "it is not YAML that converts to JSON"},
		{text("\n--- ${var.secret}"), "only a comment may follow ---"},
		{text("{\n\"a\": \"${var.secret}"), "document 1, at line 1: "},
		{text("a: ${var.secret}"), `it must be an object with the strings "apiVersion" and "kind"`},
		{text("${var.secret}"), "it must be an object"},
		{text("{kind: List, items: [${var.secret}]}"), "it must be an object"},
	}
	for _, c := range inBoth {
		cases = append(cases, [2]string{stored("%s", gadgetCall(c[0])), c[1]}, [2]string{gadget("%s", inSnakeCase.Replace(c[0])), c[1]})
	}
	files := map[string]string{"secret": secretFile, "later": laterFile}
	for i, c := range cases {
		files[label(i)] = fmt.Sprintf(c[0], label(i))
	}
	w := p.workspace(t, tool, files)
	errs, printed := w.errorsAndOutput("plan")
	for i, c := range cases {
		if !strings.Contains(errs[label(i)], c[1]) {
			t.Errorf("%s: want %q, got %q", c[0], c[1], errs[label(i)])
		}
	}
	for line := range strings.Lines(printed) {
		if strings.Contains(line, secret) || strings.Contains(line, secretNumber[1:]) {
			t.Errorf("a secret is shown: %s", line)
		}
	}
}

// Even a value that Terraform does not take for sensitive is hidden in a Secret.
func testDataOfASecret(t *testing.T, p *provider, tool string) {
	source := func(label, arguments string) string {
		return fmt.Sprintf("locals { %s = %q }\ndata \"k8s_secret_v1_manifest\" %[1]q {\n%[3]s\n}\n", label, secret+"!", arguments)
	}
	w := p.workspace(t, tool, map[string]string{
		"later":    laterFile,
		"deferred": source("deferred", "metadata = { name = local.later }\nstring_data = { a = local.deferred }"),
		"read":     source("read", "metadata = { name = \"s\" }\nstring_data = { a = local.read }") + stored("read", "data.k8s_secret_v1_manifest.read"),
		"refused":  source("refused", "metadata = { name = \"s\" }\ndata = { a = local.refused }"),
	})
	result := testenv.Run(t, w.dir, w.env, w.tool, "plan", "-no-color")
	if text := result.Stdout + result.Stderr; strings.Contains(text, secret) || !strings.Contains(text, `Invalid value for data["a"]`) || !strings.Contains(text, "base64") {
		t.Errorf("want a refusal of data, and no secret:\n%s", text)
	}
	w.write("refused", "")
	if plan := w.must("plan", "-no-color"); strings.Contains(plan, secret) || strings.Count(plan, "string_data = (sensitive value)") != 2 {
		t.Errorf("want string_data hidden twice:\n%s", plan)
	}
}
