package validate

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/diag"
)

func TestTextOfSchemasAndManifestsStaysText(t *testing.T) {
	const awkward = `"<b>]]>%0A\n::warning::\e[31m\u202e"`
	api := widgets(t, v1(`a: {type: string, x-kubernetes-validations: [{rule: "false", message: `+strings.Replace(awkward, `\n`, "", 1)+`}]}`))
	files := file("apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec: {a: x, "+awkward+": 1}\n---\napiVersion: v1\nkind: "+awkward, false)
	files[0].Name = "a,b:c%\n.yaml"
	report := Run(files, api, false, new(diag.List))
	rendered := map[string]string{}
	for _, format := range []string{"text", "github", "junit"} {
		content, err := report.Render(format)
		if rendered[format] = string(content); err != nil || strings.ContainsAny(rendered[format], "\x1b\u202e") {
			t.Errorf("%s: %v\n%q", format, err, content)
		}
	}
	// There are two findings and the totals.
	if strings.Count(rendered["text"], "\n") != 3 || strings.Count(rendered["github"], "\n") != 3 || strings.Contains(rendered["github"], "%0A") ||
		!strings.HasPrefix(rendered["github"], `::error file=a%2Cb%3Ac%25\n.yaml,line=4,col=8::`) {
		t.Errorf("got\n%s%s", rendered["text"], rendered["github"])
	}
	var parsed junitReport
	if err := xml.Unmarshal([]byte(rendered["junit"]), &parsed); err != nil || !strings.HasPrefix(rendered["text"], parsed.Suites[0].Cases[0].Failure.Text+"\n") {
		t.Errorf("%v\n%s", err, rendered["junit"])
	}
}
