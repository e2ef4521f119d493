package terraform

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

const (
	secret     = "hunter2"
	secretFile = "variable \"secret\" {\n  default = \"" + secret + "\"\n  sensitive = true\n}\n"
)

func stored(name, expression string) string {
	return "resource \"terraform_data\" \"" + name + "\" {\n  triggers_replace = " + expression + "\n}\n"
}

func testSecrets(t *testing.T, p *provider, tool string) {
	data := "data." + gadgetSource
	w := p.workspace(t, tool, map[string]string{
		"secret": secretFile, "later": laterFile,
		"function": stored("function", gadgetCall(`spec = { frozen = var.secret }`)),
		"hidden":   gadget("hidden", "spec = { frozen = var.secret }\nsensitive = true") + stored("hidden", data+".hidden"),
		"deferred": gadget("deferred", "spec = { frozen = var.secret, texts = [local.later] }\nsensitive = true") + stored("deferred", data+".deferred.sensitive_result.json"),
		// Terraform refuses this if any part of the data source is marked.
		"whole": gadget("whole", "") + output("whole", data+".whole"),
		"aux": `data "k8s_test_example_com_aux_v1_manifest" "own" {
			metadata = { name = "a" }
			sensitive = "a field"
			sensitive_ = true
		}` + "\n" + output("aux", "nonsensitive(data.k8s_test_example_com_aux_v1_manifest.own.sensitive_result_.yaml)"),
		"revealed": output("revealed", "nonsensitive("+data+".hidden.sensitive_result.yaml)") + output("isNull", "tostring("+data+".hidden.yaml == null)"),
	})
	// The output called revealed shows the secret once, on purpose.
	if plan := w.must("plan", "-no-color"); strings.Count(plan, secret) != 1 {
		t.Errorf("the plan has the secret %d times:\n%s", strings.Count(plan, secret), plan)
	}
	got := w.outputs()
	if !strings.Contains(got["revealed"], "frozen: "+secret) || strings.Contains(got["revealed"], "sensitive") || got["isNull"] != "true" || !strings.HasSuffix(got["aux"], "sensitive: a field\n") {
		t.Errorf("the outputs are %q", got)
	}

	const invalid = `slug = var.secret, mode = var.secret, tags = [var.secret, var.secret], `
	w = p.workspace(t, tool, map[string]string{
		"secret":   secretFile,
		"function": stored("function", gadgetCall(`spec = { `+invalid+`hostIP = var.secret }`)),
		"hidden":   gadget("hidden", "spec = { "+invalid+"host_ip = var.secret }\nsensitive = true"),
	})
	result := testenv.Run(t, w.dir, w.env, w.tool, "plan", "-no-color")
	if text := result.Stdout + result.Stderr; strings.Contains(text, secret) || strings.Count(text, "spec.hostIP: ") != 2 {
		t.Errorf("want two refusals of hostIP, and no secret:\n%s", text)
	}
}
