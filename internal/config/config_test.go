package config

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/crdloom/crdloom/internal/diag"
)

var update = flag.Bool("update", false, "rewrite crdloom.schema.json")

func loadText(t *testing.T, content string) (*Config, string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("c.yaml", []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	diags, messages := new(diag.List), ""
	config := Load("c.yaml", diags)
	for _, d := range diags.Sorted() {
		messages += fmt.Sprintln(d)
	}
	return config, messages
}

func TestFaultsNameTheirLineAndCause(t *testing.T) {
	const v1 = "version: 1\n"
	for content, want := range map[string]string{
		"":                              `c.yaml:1: the config has no version; start it with "version: 1"`,
		"- version: 1":                  "c.yaml:1:1: the config is a list; it must be a mapping",
		v1 + "inputs: a: b":             "c.yaml:2",
		v1 + "inputs: [a]\ninputs: [b]": "c.yaml:3:1: ",
		"version: 2":                    "c.yaml:1:10: version 2 is not known; this crdloom reads version 1",
		"version: \"1\"":                "c.yaml:1:10: version is a string; write it as \"version: 1\"",
		v1 + "---\ninputs: [a]":         "c.yaml:3:1: a second document starts here",
		v1 + "input: [a]":               `c.yaml:2:1: unknown key "input"; did you mean "inputs"?`,
		v1 + "banana: [a]":              "c.yaml:2:1: unknown key \"banana\"\n",
		v1 + "inputs: crds":             "c.yaml:2:9: inputs is a string; it must be a list",
		v1 + "inputs:\n- a\n-\n":        "an item of inputs is empty",
		v1 + "inputs: ['']":             "c.yaml:2:10: an input is empty",
		v1 + "inputs:\n- cluster:":      `c.yaml:3:3: an item of inputs is a mapping; it must be a string, so write "cluster:" in quotes`,
		v1 + "initialisms: [oidc]":      `c.yaml:2:15: the initialism "oidc" must be letters and digits that start with a capital`,

		v1 + "targets: [{type: {output: a}}]":                     `c.yaml:2:12: unknown key "type"; did you mean "types"?`,
		v1 + "targets: [{types: }]":                               "c.yaml:2:11: the target needs one of types, terraform, docs and jsonschema",
		v1 + "targets: [{types: {output: a}, docs: {output: b}}]": "c.yaml:2:11: a target is only one of",
		v1 + "targets: [{types: {clients: true}}]":                `c.yaml:2:19: the key "output" is missing`,
		v1 + "targets: [{types: {output: ''}}]":                   "c.yaml:2:28: output is empty",
		v1 + "targets: [{types: {output: a, naming: up}}]":        `c.yaml:2:39: naming is "up"; it must be one of short, path, upjet`,
		v1 + "targets: [{types: {output: a, clients: 1}}]":        "c.yaml:2:40: clients is a number; it must be true or false",
		v1 + "targets: [{types: {output: a, reuse-k8s: true}}]":   `unknown key "reuse-k8s"; did you mean "reuseK8s"?`,

		v1 + "overrides: [{path: spec, name: A}]":                    `c.yaml:2:13: the key "kind" is missing`,
		v1 + "overrides: [{kind: A}]":                                "c.yaml:2:13: the override changes nothing",
		v1 + "overrides: [{kind: A, name: lower}]":                   `"lower" is no exported Go identifier`,
		v1 + "overrides: [{kind: A, constants: {a: 1x}}]":            `"1x" is no exported Go identifier`,
		v1 + "overrides: [{kind: A, constants: {a: ''}}]":            `the constant for "a" has no name`,
		v1 + "overrides: [{kind: A, type: string}]":                  "type needs a path",
		v1 + "overrides: [{kind: A, path: a, type: b, typeName: C}]": "type replaces the generated type",
		v1 + "overrides: [{kind: A, name: B, plainData: true}]":      "plainData says how a type is copied",
		v1 + "groups: [{name: a, folder: b}, {name: a, folder: c}]":  "c.yaml:2:32: the group a is listed twice",
		v1 + "groups: [{name: a, folder: ../b}]":                     "the folder of a must be a relative path",
		v1 + "groups: [{name: a, folder: /b}]":                       "the folder of a must be a relative path",
		v1 + "groups: [{name: a, folder: b/vendor}]":                 `a folder called "vendor" a meaning of its own`,
	} {
		if _, got := loadText(t, content); !strings.Contains(got, want) || strings.Count(got, "\n") != 1 {
			t.Errorf("%s\ngave %swant %s", content, got, want)
		}
	}
}

func TestATargetsListsReplaceTheFiles(t *testing.T) {
	config, faults := loadText(t, "\ufeff---\r\nversion: 1\r\ninputs: [a]\r\ninclude: [b]\r\nexclude: [c]\r\ntargets: [{docs: {output: x, include: [], exclude: [d]}}]\r\n---\r\n")
	if faults != "" {
		t.Fatal(faults)
	}
	s := config.Targets[0].Docs.Or(config.Selection)
	if got := fmt.Sprint(Values(s.Inputs), Values(s.Include), Values(s.Exclude)); got != "[a] [] [d]" {
		t.Error(got)
	}
}

func TestUTF16(t *testing.T) {
	content, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("version: 1\r\ninputs: [é]\r\n")
	if config, faults := loadText(t, content); err != nil || faults != "" || !slices.Equal(Values(config.Inputs), []string{"é"}) {
		t.Errorf("got %v, %v, %s", config.Inputs, err, faults)
	}
}

func TestStarterReadsBack(t *testing.T) {
	inputs := []string{"crds", "cluster:", "*.yaml", "-", "no", "1.0", "a #b", "git+https://example.com/r.git//crds?ref=v1", "x\ny"}
	config, faults := loadText(t, string(Starter(Selection{Inputs: Texts(inputs)}, "on", Types{Module: "example.com/api", Kubernetes: "1.30"}.Keys("."))))
	if faults != "" {
		t.Fatal(faults)
	}
	if types := config.Targets[0].Types; !slices.Equal(Values(config.Inputs), inputs) || types.Output.Value != "on" ||
		types.Options.Module != "example.com/api" || types.Options.Kubernetes != "1.30" {
		t.Errorf("got %q and %+v", Values(config.Inputs), types)
	}
}

func TestSchemaFileIsCurrent(t *testing.T) {
	const file = "../../crdloom.schema.json"
	schema, err := Schema()
	if err == nil && *update {
		err = os.WriteFile(file, schema, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	if committed, _ := os.ReadFile(file); !bytes.Equal(committed, schema) {
		t.Error("crdloom.schema.json is out of date; run: go test ./internal/config -update")
	}
}
