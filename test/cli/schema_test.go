package cli

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/test/testenv"
)

// An editor goes by the JSON Schema, and must say what gen will.
func TestSchemaAndGenAgree(t *testing.T) {
	m := testenv.NewModuleFrom(t, testenv.Repo("test"))
	m.Write("schema.json", m.Gen("schema").Stdout)
	schema, err := jsonschema.NewCompiler().Compile(m.Path("schema.json"))
	check(t, err)

	valid := map[string]bool{
		string(config.Starter(config.Options{Inputs: []string{"crds"}}.Selection(), "api", nil)): true,

		"inputs: [crds]":                    false,
		"version: 2":                        false,
		"version: 1\ninput: [crds]":         false,
		"version: 1\ntargets: [{}]":         false,
		"version: 1\ntargets: [{docs: {}}]": false,
		"version: 1\ntargets: [{docs: {output: a, format: pdf}}]":        false,
		"version: 1\ntargets: [{docs: {output: a, clients: true}}]":      false,
		"version: 1\ntargets: [{docs: {output: a}, types: {output: b}}]": false,
	}
	pages, _ := filepath.Glob(testenv.Repo("docs", "*.md"))
	fromManual := 0
	for _, page := range pages {
		for _, block := range regexp.MustCompile("(?s)```yaml\n((?:# crdloom.yaml\n)?version: 1\n.*?)```").FindAllStringSubmatch(testenv.ReadFile(t, page), -1) {
			if !strings.Contains(block[1], "sha256:") {
				valid[block[1]] = true
				fromManual++
			}
		}
	}
	if fromManual == 0 {
		t.Error("the manual shows no config")
	}
	for content, want := range valid {
		var document any
		check(t, yaml.Unmarshal([]byte(content), &document))
		m.Write("crdloom.yaml", content)
		var diags diag.List
		config.Load(m.Path("crdloom.yaml"), &diags)
		if err := schema.Validate(document); (err == nil) != want || diags.HasErrors() == want {
			t.Errorf("%s\nshould be valid: %t\nthe schema says: %v\ngen says: %v", content, want, err, diags.Sorted())
		}
	}
}
