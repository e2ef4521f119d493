package reuse

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
)

// The tables repeat comments in k8s.io/api, so a new release may need new rows.
func TestTablesAgreeWithTheSourceOfKubernetes(t *testing.T) {
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "k8s.io/api").Output()
	if err != nil {
		t.Fatal(err)
	}
	comments := map[string]map[string]string{}
	defaults, required := map[string]string{}, map[string]bool{}
	for _, s := range known().all {
		folder, isAPI := strings.CutPrefix(s.goType.ImportPath, "k8s.io/api/")
		if !isAPI {
			continue
		}
		if comments[folder] == nil {
			comments[folder] = fieldComments(t, filepath.Join(strings.TrimSpace(string(dir)), folder, "types.go"))
		}
		for _, m := range s.members {
			if !m.dropsZero() {
				continue
			}
			for line := range strings.SplitSeq(comments[folder][m.name], "\n") {
				if value, isDefault := strings.CutPrefix(line, "+default="); isDefault && !schema.IsZero([]byte(value)) {
					defaults[m.name] = value
				}
				if line == "+required" || line == "+k8s:required" {
					required[m.name] = true
				}
			}
		}
	}
	if !maps.Equal(defaults, ownDefaults) {
		t.Errorf("ownDefaults should be %#v", defaults)
	}
	if !maps.Equal(required, ownRequired) {
		t.Errorf("ownRequired should be %#v", required)
	}
}

// fieldComments returns the comment of each field, by Type.key.
func fieldComments(t *testing.T, path string) map[string]string {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	comments := map[string]string{}
	var typeName string
	for node := range ast.Preorder(file) {
		if spec, isType := node.(*ast.TypeSpec); isType {
			typeName = spec.Name.Name
		}
		if field, isField := node.(*ast.Field); isField && field.Tag != nil {
			key, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
			comments[typeName+"."+key] = field.Doc.Text()
		}
	}
	return comments
}
