package terraform

import (
	"strings"
	"testing"
)

func testUnknownKeys(t *testing.T, p *provider, tool string) {
	cases := []refusal{
		{`spec = { replcas = 1 }`, "", `Unknown attribute spec.replcas: There is no attribute "replcas" here. Did you mean "replicas"?`},
		{`spec = { backendRefs = [] }`, "", `Did you mean "backend_refs"? Only the provider's functions take keys as Kubernetes spells them.`},
		{`spec = yamldecode("hostIP: 10.0.0.1")`, "", `Did you mean "host_ip"?`},
		{`spec = { backend_refs = [{ name = "a" }, { name = "b", max_wieght = 1 }] }`, "", "Unknown attribute spec.backend_refs[1].max_wieght"},
		{`spec = { limits_by_host = { a = { banana = 1 } } }`, "", `spec.limits_by_host["a"].banana: There is no attribute "banana" here. The nearest names are: max_rate.`},
		{`spec = { grid = [[{ row = 1, cell = "a" }]] }`, "", "Unknown attribute spec.grid[0][0].cell"},
		{`spec = { open = { other = 1 } }`, "", "go in additional_properties"},
		{`spec = { slg = null }`, "", `Did you mean "slug"?`},
		{`spec = { slg = local.later }`, "", `Did you mean "slug"?`},
		{`spec = tomap({ slg = "a" })`, "", `Did you mean "slug"?`},
		{`metadata = { name = "g", namespce = "a" }`, "", `Did you mean "namespace"?`},
		{`metadata = { name = "g", owner_references = [{ uuid = "a" }] }`, "", `Did you mean "uid"?`},
		{`spec = { template = { api_version = "v1", kind = "Pod", metadata = { lables = {} } } }`, "", `spec.template.metadata.lables. Did you mean "labels"?`},
	}
	errs := p.workspace(t, tool, filesOf(cases)).errors("plan")
	checkRefusals(t, errs, cases)
	if strings.Count(errs[label(0)], "This is in the Gadget g.") != 1 {
		t.Errorf("one misspelling gives %q", errs[label(0)])
	}
}

// testWrongTypes has what Terraform itself refuses for a typed attribute.
func testWrongTypes(t *testing.T, p *provider) {
	cases := []refusal{
		{`spec = "text"`, "spec", "must be an object, not a string"},
		{`spec = { texts = "a" }`, "spec.texts", "must be a list, not a string"},
		{`spec = { texts = [["a"]] }`, "spec.texts[0]", "must be a string, not a list"},
		{`spec = { text_by_key = ["a"] }`, "spec.text_by_key", "must be a map, not a list"},
		{`spec = { replicas = "many" }`, "spec.replicas", "must be a number, not a string"},
		{`spec = { replicas = true }`, "spec.replicas", "must be a number, not a bool"},
		{`spec = { enabled = 1 }`, "spec.enabled", "must be a bool, not a number"},
		{`spec = { backend_refs = [{}] }`, "spec.backend_refs[0].name", "Required value"},
	}
	checkRefusals(t, p.workspace(t, "tofu", filesOf(cases)).errors("plan"), cases)
}
