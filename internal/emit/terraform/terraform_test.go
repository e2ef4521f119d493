package terraform

import (
	"encoding/json"
	"fmt"
	"go/format"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema/crdtest"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

var object = map[string]any{"metadata": map[string]any{"name": "a"}}

func emitted(t *testing.T, crd crdtest.CRD, strict bool) map[string]string {
	t.Helper()
	provider := tfapi.NewProvider("k8s", crdtest.API(t, crd))
	provider.Address, provider.Strict = "example.com/acme/k8s", strict
	source := provider.DataSource(provider.Kinds[0])
	files := map[string]string{}
	for _, file := range slices.Concat(
		Package([]*tfapi.DataSource{source}, "example.org/p", naming.NewSpeller()), Docs("k8s", source, object), Provider(provider, "example.org/p", object),
	) {
		if _, twice := files[file.Path]; twice {
			t.Errorf("%s is written twice", file.Path)
		}
		files[file.Path] = string(file.Content)
	}
	return files
}

func TestEverySystemCanHoldEveryFile(t *testing.T) {
	longGroup, longVersion := strings.Repeat(strings.Repeat("g", 59)+".", 4)+"com", "v"+strings.Repeat("1", 62)
	for _, crd := range []crdtest.CRD{
		{Kind: "Aux"}, {Kind: "CON"}, {Kind: "Nul"}, {Kind: "Prn"}, {Kind: "Com1"}, {Group: "aux.io"}, {Group: "main.go"},
		{Group: longGroup}, {Group: longGroup, Version: longVersion, Kind: strings.Repeat("Ab", 29)},
	} {
		for name, content := range emitted(t, crd, false) {
			if err := module.CheckFilePath(name); err != nil || slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return len(part) > 255 }) {
				t.Errorf("%s is too long, or %v", name, err)
			}
			if formatted, err := format.Source([]byte(content)); path.Ext(name) == ".go" && (err != nil || string(formatted) != content) {
				t.Errorf("%s is not gofmt-clean: %v", name, err)
			}
			if path.Ext(name) == ".json" && !json.Valid([]byte(content)) {
				t.Errorf("%s is not JSON", name)
			}
		}
	}
}

func TestTheDangerIsStatedUnlessStrict(t *testing.T) {
	for _, strict := range []bool{false, true} {
		files := emitted(t, crdtest.CRD{}, strict)
		for _, name := range []string{"README.md", "docs/index.md", "docs/data-sources/example_com_widget_v1_manifest.md", "example_com_v1/widget.attributes.json"} {
			if strings.Contains(files[name], "misspelled key") == strict {
				t.Errorf("with strict %v, %s is\n%s", strict, name, files[name])
			}
		}
	}
}

func TestWhatARegistryReads(t *testing.T) {
	files := emitted(t, crdtest.CRD{}, false)
	for name, want := range map[string]string{
		"terraform-registry-manifest.json": `"protocol_versions": ["6.0"]`,
		".goreleaser.yaml":                 `name_template: "terraform-provider-k8s_{{ .Version }}_manifest.json"`,
		"main.go":                          `const address = "example.com/acme/k8s"`,
		"examples/provider/provider.tf":    `source = "example.com/acme/k8s"`,
	} {
		if !strings.Contains(files[name], want) {
			t.Errorf("%s lacks %s:\n%s", name, want, files[name])
		}
	}
}

func TestALargePageGoesOnInGuides(t *testing.T) {
	const count = 300
	properties := []string{"huge: {type: string, description: " + strings.Repeat("word ", 150_000) + "}"}
	for i := range count {
		properties = append(properties, fmt.Sprintf("o%d: {type: object, properties: {leaf: {type: string, description: %s}}}", i, strings.Repeat("text ", 800)))
	}
	files := emitted(t, crdtest.CRD{Root: "properties: {" + strings.Join(properties, ", ") + "}"}, false)
	link := regexp.MustCompile(`\]\(([^#)]*)#?([^)]*)\)`)
	guides, leaves := 0, 0
	for name, content := range files {
		if !strings.HasPrefix(name, "docs/") {
			continue
		}
		if len(content) > pageLimit {
			t.Errorf("%s has %d bytes", name, len(content))
		}
		guides, leaves = guides+strings.Count(name, "guides/"), leaves+strings.Count(content, "- `leaf` ")
		for _, match := range link.FindAllStringSubmatch(content, -1) {
			target := content
			if match[1] != "" {
				target = files[path.Join(path.Dir(name), match[1])]
			}
			if target == "" || match[2] != "" && !strings.Contains(target, `<a id="`+match[2]+`">`) {
				t.Errorf("%s: %s leads nowhere", name, match[0])
			}
		}
	}
	if guides != 2 || leaves != count {
		t.Errorf("%d guides, and %d of %d attributes", guides, leaves, count)
	}
}

func TestAnIndexOfTooManyKindsHasNoTable(t *testing.T) {
	provider := tfapi.NewProvider("k8s", crdtest.API(t, crdtest.CRD{}))
	provider.Kinds = slices.Repeat(provider.Kinds, 5000)
	files := Provider(provider, "example.org/p", object)
	index := string(files[slices.IndexFunc(files, func(file emit.File) bool { return file.Path == "docs/index.md" })].Content)
	if len(index) > pageLimit || !strings.Contains(index, "## Example Usage") {
		t.Errorf("the index has %d bytes", len(index))
	}
}
