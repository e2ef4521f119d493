package docs_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// hostile texts mean something in HTML or in Markdown.
var hostile = []string{
	"<script>alert(1)</script>", "</noscript></details>", `<img src=x onerror="alert(1)">`, "<!--", "[x](javascript:alert(1))",
	"<javascript:alert(1)>", "![x](https://example.com/x.png)", "!https://example.com/a_b_c", "[y]: javascript:alert(1)", "a | b", `a \| b`, "|---|---|",
	"`code`", "```", "~~~", "**bold**", "_it_", "~~gone~~", "# Title", "===", "---", "- item", "+ item", "1. item", "> quote", "[ ] task",
	"&amp;", "&#60;", `\`, "$x$", ":smile:", "{{ .Name }}", "    indented", `https://example.com/"onclick="x`, "(https://example.com/a(b))", "words",
}

func hostileText(r *rand.Rand) string {
	text := hostile[r.IntN(len(hostile))]
	for range r.IntN(5) {
		text += []string{"", " ", "\n", "\n\n"}[r.IntN(4)] + hostile[r.IntN(len(hostile))]
	}
	return text
}

// hostileKind puts seeded hostile text wherever a CRD can have any. It returns
// what each field must show.
func hostileKind(tb testing.TB, count int) (request, map[string][]string) {
	r := rand.New(rand.NewPCG(1, 2))
	all := strings.Join(hostile, " ")
	properties, wanted := map[string]any{}, map[string][]string{}
	for i := range count {
		key, description, message := fmt.Sprint("f", i), hostileText(r), squeeze(hostileText(r))
		rule := fmt.Sprintf("self != %q", hostileText(r))
		properties[key] = map[string]any{
			"type": "string", "description": description, "maxLength": 9,
			"x-kubernetes-validations": []any{map[string]any{"rule": rule, "message": message}},
		}
		wanted["spec."+key] = []string{squeeze(description), message, squeeze(rule)}
	}
	properties[all] = map[string]any{"type": "string", "enum": []string{all}, "default": all}
	version := func(name string, spec map[string]any) map[string]any {
		return map[string]any{
			"name": name, "served": true, "storage": name == "v2", "deprecated": true, "deprecationWarning": all[:200],
			"additionalPrinterColumns": []any{map[string]any{"name": all, "type": "string", "jsonPath": ".a|b`", "description": all}},
			"schema": map[string]any{"openAPIV3Schema": map[string]any{
				"type": "object", "description": all, "properties": map[string]any{"spec": spec},
			}},
		}
	}
	plain := map[string]any{}
	for key := range properties {
		plain[key] = map[string]any{"type": "string"}
	}
	return request{inputs: []string{oneKind(tb, "text.example.com", "Note",
		version("v1", map[string]any{"type": "object", "properties": plain}),
		version("v2", map[string]any{"type": "object", "required": []string{all}, "properties": properties}),
	)}}, wanted
}

func TestTextStaysText(t *testing.T) {
	r, wanted := hostileKind(t, 300)
	eachFormat(t, r, func(t *testing.T, s *site) {
		page := s.page(t, "text.example.com/v2/note")
		ids, changes := page.ids(), strings.Join(rowsOf(page), "\n")
		for id, texts := range wanted {
			wantAll(t, id, ids[id].field(), texts...)
			wantAll(t, "the table of changes", changes, strings.ReplaceAll(texts[1]+" "+texts[2], " · ", " "))
		}
		wantAll(t, "the page", squeeze(page.text()), squeeze(strings.Join(hostile, " ")))
		wantAll(t, "the index", s.page(t, "index").text(), hostile[0])
		for _, stem := range []string{"index", "text.example.com/v2/note"} {
			for e := range s.page(t, stem).all("") {
				checkHarmless(t, e)
			}
		}
	})
}

func checkHarmless(t *testing.T, e element) {
	t.Helper()
	address := e.attribute("href") + e.attribute("src")
	isOwnAsset := strings.Contains(address, "assets/")
	if slices.Contains([]string{"script", "img", "em", "del"}, e.Data) && !isOwnAsset {
		t.Errorf("text became a <%s>: %s", e.Data, e.text())
	}
	if scheme, _, found := strings.Cut(address, ":"); found && scheme != "https" {
		t.Errorf("text became a link to %s", address)
	}
	for _, attribute := range e.Attr {
		if strings.HasPrefix(attribute.Key, "on") {
			t.Errorf("text became the attribute %s", attribute.Key)
		}
	}
}
