package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

func TestWrappersAndOddDocuments(t *testing.T) {
	const a, b = `{"kind": "K", "metadata": {"name": "a"}}`, `{"kind": "K", "metadata": {"name": "b"}}`
	for _, content := range []string{
		"apiVersion: v1\nitems:\n- " + a + "\n- " + b + "\nkind: List\nmetadata: {resourceVersion: ''}",
		`{"kind": "List", "items": [` + a + `, {"kind": "List", "items": [` + b + `]}]}`,
		"[" + a + "," + b + "]", a + b, a + "\n---\n" + b,
		"---\n# only a comment\n---\n\n---\n" + crd("a") + "---\nnull\n---\ntext\n---\nkind: List\n---\n" + crd("b") + "...\n",
		"\ufeff" + crd("a") + "\ufeff---\n\ufeff" + crd("b"),
		"\ufeff" + crd("a") + "\ufeff# A licence.\r\n---\r\n" + crd("b"), "\ufeff" + a + "\n\ufeff" + b,
		crd("a") + "---\nkind: AllowList\nmetadata: {name: b}\nitems: [{kind: K}]",
		crd("a") + "---\non: push\n---\n" + crd("b"),
	} {
		loadBytes(t, content).want(t, "a b", "")
	}
}

func TestItemsOfATypedListGetItsKind(t *testing.T) {
	var got string
	Documents("f", []byte(`{"kind": "WidgetList", "apiVersion": "a.io/v1", "items": [{"spec": 1}]}`), new(diag.List), func(object *yaml.Node) {
		encoded, err := yamltree.JSON(object)
		must(t, err)
		got += string(encoded)
	})
	if want := `{"apiVersion":"a.io/v1","kind":"Widget","spec":1}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheDocumentLimitHoldsForEachItemOfAList(t *testing.T) {
	text := strings.Repeat("x", yamltree.MaxDocumentSize/2)
	item := `{"metadata": {"name": "a"}, "text": "` + text + `"}`
	loadBytes(t, `{"items": [`+item+","+item+`], "kind": "KList"}`).want(t, "a a", "")
	loadBytes(t, crd("a")+"---\nkind: K\na: "+text+text).want(t, "a", "<stdin>:6:1: the document is larger than the limit of 32 MiB")
	item = "- kind: K\n  metadata: {name: a}\n  # " + text[:largeDocument/2] + "\n"
	loadBytes(t, "items:\n"+item+item+"- a: b: c\nkind: List\n").want(t, "a a", "<stdin>:8: invalid YAML")
	loadBytes(t, "items:\n- &first {kind: K, metadata: {name: b}}\n"+item+item+"- *first\nkind: List\n").want(t, "a a b b", "")
}

func TestItemsOfALargeListShareAnAnchorHoweverItIsWritten(t *testing.T) {
	padding := "- kind: K\n  metadata: {name: a}\n  # " + strings.Repeat("x", largeDocument) + "\n"
	for _, anchor := range []string{"[&n b]", "\n    &n b", " &n b", "{k: [1,&n b]}", "!!str\t&n b"} {
		list := "kind: List\nitems:\n" + padding + "  other: " + anchor + "\n- {kind: K, metadata: {name: *n}}\n"
		loadBytes(t, list).want(t, "a b", "")
	}
}

func TestADenseDocumentIsRefusedBeforeItIsParsed(t *testing.T) {
	const refusal = "<stdin>:1:1: the document has more values than the limit of 1000000"
	// The parser would stop at the last character.
	for _, dense := range [][2]string{{"x: [", "1,"}, {"", "- 1\n"}, {"", "-\n"}, {"", "? a\n"}, {"", "a: 1\n"}, {"x: [", "[[[[]]]],"}} {
		loadBytes(t, dense[0]+strings.Repeat(dense[1], yamltree.MaxIndicators+1)+"@").want(t, "", refusal)
	}
	loadBytes(t, "["+strings.Repeat("1,", yamltree.MaxIndicators)+"1]").want(t, "", refusal)

	// In a List, the limit holds for each item.
	item := "- {kind: K, metadata: {name: a}, text: '" + strings.Repeat(",", yamltree.MaxIndicators/2) + "'}\n"
	loadBytes(t, "kind: List\nitems:\n"+item+item).want(t, "a a", "")
	loadBytes(t, "kind: List\nitems:\n"+item+item+"- &x {}\n- *x\n").want(t, "a a", ":6:3: the alias has no anchor in its own item, and the List is too large")
}

func TestUnrenderedTemplates(t *testing.T) {
	const refusal = ": this is an unrendered Helm template; name the chart's own folder"
	for content, want := range map[string]string{
		"{{- if .Values.crds }}\n" + crd("a") + "{{- end }}\n":        ":1" + refusal,
		"{{ if $enabled }}\n# comment\n\n" + crd("a") + "{{ end }}\n": ":1" + refusal,
		crd("{{ $name }}"): ":4" + refusal,
		crd("a") + "  labels:\n    {{- toYaml $labels | nindent 4 }}\nspec: {}\n":   ":6" + refusal,
		crd("a") + "  labels:\n    a: b\n{{ toYaml $labels | indent 4 }}\nspec: {}": ":7" + refusal,
		crd("a") + "spec:\n  group: '{{ .Values.group }}'\n":                        ":6:10" + refusal,
		"kind: Service\nmetadata:\n  name: {{ .Release.Name }}\n":                   ":3: warning: passing over an unrendered Helm template; if you need its objects, run `helm template",
		crd("a") + "description: like {{ if .x }}\nspec: 1\na: b: c\n":              ":7: invalid YAML",
		"\n<!DOCTYPE html>\n<html>":                                                 ": this is an HTML page",
	} {
		got := loadBytes(t, content)
		got.want(t, "", "<stdin>"+want)
		if strings.Contains(got.messages, "\n") {
			t.Errorf("more than one message: %s", got.messages)
		}
	}
	loadBytes(t, crd("a")+"description: |\n  {{ .Values.x }}\ndefault: '{{ .name }}'\n").want(t, "a", "")
}

// BenchmarkBundle compares reading one large file with a bare parse of it.
func BenchmarkBundle(b *testing.B) {
	var document strings.Builder
	document.WriteString("---\n" + crd("a") + "properties:\n")
	for i := range 500 {
		fmt.Fprintf(&document, "  field%04d:\n    description: %s\n    type: string\n", i, strings.Repeat("some words ", 10))
	}
	bundle := []byte(strings.Repeat(document.String(), 100))
	b.Run("Documents", func(b *testing.B) {
		b.SetBytes(int64(len(bundle)))
		for b.Loop() {
			Documents("f", bundle, new(diag.List), func(*yaml.Node) {})
		}
	})
	b.Run("BareParse", func(b *testing.B) {
		b.SetBytes(int64(len(bundle)))
		for b.Loop() {
			for decoder := yaml.NewDecoder(bytes.NewReader(bundle)); ; {
				if err := decoder.Decode(new(yaml.Node)); errors.Is(err, io.EOF) {
					break
				} else if err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
