package validation

import (
	"go/parser"
	"go/token"
	"regexp"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema/crdtest"
	"github.com/crdloom/crdloom/internal/view/viewtest"
)

func emitted(t *testing.T, crd crdtest.CRD) (code string, diags *diag.List) {
	t.Helper()
	diags = new(diag.List)
	pkg := viewtest.Groups(t, crdtest.API(t, crd), config.Types{Module: "example.org/api"})[0].Packages[0]
	return string(Package(pkg, diags)[0].Content), diags
}

func TestMethods(t *testing.T) {
	method := regexp.MustCompile(`(?m)^func \(in \*Widget\) (\w+)`)
	for _, c := range []struct {
		crd           crdtest.CRD
		want, warning string
	}{
		{crdtest.CRD{}, "Validate ValidateUpdate", ""},
		{crdtest.CRD{Subresources: "status: {}"}, "Validate ValidateUpdate ValidateStatusUpdate", ""},
		{crdtest.CRD{Root: "properties: {validateUpdate: {type: boolean}}"}, "Validate ValidateUpdate_", "so the method is called ValidateUpdate_"},
	} {
		code, diags := emitted(t, c.crd)
		var names []string
		for _, match := range method.FindAllStringSubmatch(code, -1) {
			names = append(names, match[1])
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.crd, got, c.want)
		}
		if got := diags.Sorted(); (len(got) > 0) != (c.warning != "") || len(got) > 0 && !strings.Contains(got[0].String(), c.warning) {
			t.Errorf("%+v: got %v, want %q", c.crd, got, c.warning)
		}
	}
}

func TestTheSchemaStaysTextAndLosesItsProse(t *testing.T) {
	code, _ := emitted(t, crdtest.CRD{Root: "properties: {a: {type: string, pattern: '`\"<', description: Prose.}}"})
	if _, err := parser.ParseFile(token.NewFileSet(), "", code, 0); err != nil || strings.Contains(code, "Prose.") || !strings.Contains(code, "`\\\\\\\"<") {
		t.Errorf("%v in\n%s", err, code)
	}
}

func TestMethodsImportTheRuntime(t *testing.T) {
	code, _ := emitted(t, crdtest.CRD{})
	for _, file := range Runtime() {
		folder := file.Path[:strings.LastIndex(file.Path, "/")]
		if !strings.Contains(code, `"example.org/api/`+folder+`"`) || strings.Contains(string(file.Content), "crdloom/crdloom") {
			t.Errorf("%s is not imported, or imports the generator", file.Path)
		}
	}
}
