// Package sources tests that the gen command makes the same output of a CRD
// wherever it comes from and however it was saved.
package sources

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/test/testenv"
)

const widget = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: |
          A café's widget 😀.
          It has two lines.
        properties:
          first: {type: string, maxLength: 16}
          second: {type: string, maxLength: 8}
`

const legacyWidget = `apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  version: v1
  names: {kind: Widget, plural: widgets}
  preserveUnknownFields: false
  validation:
    openAPIV3Schema:
      type: object
      description: "A café's widget 😀.\nIt has two lines.\n"
      properties:
        first: {type: string, maxLength: 16}
        second: {type: string, maxLength: 8}
`

// generate returns the files that gen types makes of some inputs, without a warning.
func generate(t *testing.T, m *testenv.Module, inputs ...string) map[string]string {
	t.Helper()
	if err := os.RemoveAll(m.Path("api")); err != nil {
		t.Fatal(err)
	}
	if result := m.Gen(append([]string{"types", "-o", "api"}, inputs...)...); strings.Contains(result.Stderr, "warning") {
		t.Errorf("%v: %s", inputs, result.Stderr)
	}
	return filesBelow(t, m.Path("api"))
}

func filesBelow(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, dir)] = testenv.ReadFile(t, path)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("%d files: %v", len(files), err)
	}
	return files
}

func checkSame(t *testing.T, what string, got, want map[string]string) {
	t.Helper()
	for path := range want {
		if got[path] != want[path] {
			t.Errorf("%s: %s is\n%s\nwant\n%s", what, path, got[path], want[path])
			return
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("%s: %d files, want %d", what, len(got), len(want))
	}
}

func asUTF16(order binary.AppendByteOrder, text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func TestAFileAsPeopleSaveItGivesTheSameOutput(t *testing.T) {
	m := testenv.NewModule(t)
	m.Write("clean.yaml", widget)
	want := generate(t, m, "clean.yaml")
	asJSON, err := yaml.YAMLToJSON([]byte(widget))
	if err != nil {
		t.Fatal(err)
	}
	crlf := strings.ReplaceAll(widget, "\n", "\r\n")
	for name, content := range map[string]string{
		"bom.yaml":        "\ufeff" + widget,
		"powershell.yaml": asUTF16(binary.LittleEndian, crlf),
		"big-endian.json": asUTF16(binary.BigEndian, string(asJSON)),
		"crlf.YML":        crlf,
		"comments.yaml":   "# licence\n---\n# Source: a\n---\n" + widget + "---\nkind: Namespace\n---\n",
		"anchors.yaml":    strings.NewReplacer("first: {", "first: &text {", "second: {type: string", "second: {<<: *text", "true", "yes", "16", "0x10").Replace(widget),
		"escaped.json":    "\t" + strings.ReplaceAll(string(asJSON), "😀", `\ud83d\ude00`),
		"list.yaml":       "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(widget, "\n", "\n  "),
		"v1beta1.yaml":    legacyWidget,
	} {
		folder := "in-" + name
		m.Write(filepath.Join(folder, name), content)
		checkSame(t, name, generate(t, m, folder), want)
	}
}

func TestBadInputIsRefusedAndWritesNothing(t *testing.T) {
	m := testenv.NewModule(t)
	for content, want := range map[string]string{
		"kind: Service\n---\nkind: Service\n---\nkind: Role\n": "in.yaml holds only other objects (1 Role, 2 Service)",
		"# nothing\n": "in.yaml holds no Kubernetes objects",
		"{{- if .Values.crds }}\n" + widget + "{{- end }}\n":             "in.yaml:1: this is an unrendered Helm template; name the chart's own folder",
		strings.Replace(widget, "group: example.com", "group: ../..", 1): `in.yaml:6:10: spec.group "../.." is not valid`,
		strings.Replace(widget, "name: v1", "name: ../../v1", 1):         `in.yaml:10:11: spec.versions[].name "../../v1" is not valid`,
		strings.Replace(widget, "kind: Widget", "kind: ../Widget", 1):    `in.yaml:8:17: spec.names.kind "../Widget" is not valid`,
	} {
		m.Write("in.yaml", content)
		result := m.TryGen("types", "in.yaml", "-o", "api")
		if _, err := os.Stat(m.Path("api")); result.ExitCode != 2 || !strings.Contains(result.Stderr, want) || err == nil {
			t.Errorf("exit %d, folder: %v, message: %s\nwant %s", result.ExitCode, err, result.Stderr, want)
		}
	}
}

func numberedWidget(number int) string {
	return strings.NewReplacer("widgets", fmt.Sprintf("widget%ds", number), "Widget", fmt.Sprintf("Widget%d", number)).Replace(widget)
}
