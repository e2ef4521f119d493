package migrate_test

import (
	"fmt"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/packages"

	"github.com/crdloom/crdloom/test/testenv"
)

var leftLine = regexp.MustCompile(`types\.go:(\d+):(.*)`)

// The user's kind holds every exported struct of a public API. Each must keep its schema, or be listed.
func TestCorpusStructsKeepTheirSchemas(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this migrates three large APIs; make corpus runs it")
	}
	controllerGen := testenv.ControllerGen(t)
	for _, api := range publicAPIs {
		t.Run(api.name, func(t *testing.T) {
			m := testenv.NewModule(t)
			_, version, _ := strings.Cut(api.module, "@")
			m.Go("get", api.module, api.from+"@"+version)
			lines := holderOfAllStructs(t, m, api.from)
			m.Write("own/v1/types.go", strings.Join(lines, "\n"))
			before := heldSchemas(makeManifests(t, m, controllerGen))

			result := m.TryGen(slices.Concat([]string{"migrate", "--from", api.from, "-o", "api"}, api.inputs)...)
			// A line that is left for another reason, such as a kind without a CRD, may no longer compile.
			isListed, rewritten := map[int]bool{}, strings.Split(testenv.ReadFile(t, m.Path("own/v1/types.go")), "\n")
			for _, left := range leftLine.FindAllStringSubmatch(result.Stdout, -1) {
				line, _ := strconv.Atoi(left[1])
				if isListed[line] = strings.Contains(left[2], "another schema"); !isListed[line] {
					rewritten[line-1] = ""
					delete(before, fmt.Sprint("line", line))
				}
			}
			m.Write("own/v1/types.go", strings.Join(rewritten, "\n"))
			manifests := makeManifests(t, m, controllerGen)
			if len(manifests) != 1 || result.ExitCode > 1 {
				t.Fatalf("controller-gen makes %d files, and gen migrate exits %d:\n%s", len(manifests), result.ExitCode, result.Stderr)
			}
			after, same := heldSchemas(manifests), 0
			for i := range lines {
				key := fmt.Sprint("line", i+1)
				switch diff := cmp.Diff(before[key], after[key]); {
				case before[key] == nil:
				case diff == "" && !isListed[i+1]:
					same++
				case diff == "":
					t.Errorf("%s is listed, and keeps its schema", lines[i])
				case !isListed[i+1]:
					t.Errorf("%s has another schema, and is not listed:\n%s", lines[i], diff)
				}
			}
			if t.Logf("%d of %d structs keep their schema", same, len(before)); same == 0 {
				t.Error("nothing was compared")
			}
		})
	}
}

// holderOfAllStructs returns the lines of a kind's file. Each field has the number of its line in its key.
func holderOfAllStructs(t *testing.T, m *testenv.Module, pattern string) []string {
	loaded, err := packages.Load(&packages.Config{Dir: m.Dir, Env: append(os.Environ(), m.Env...), Mode: packages.NeedName | packages.NeedTypes}, pattern)
	if err != nil {
		t.Fatal(err)
	}
	var imports, fields []string
	for i, pkg := range loaded {
		// Config files have types that no CRD can hold.
		count, isAPI := len(fields), strings.HasPrefix(pkg.Name, "v1") && !strings.Contains(pkg.PkgPath, "/config/")
		for _, name := range pkg.Types.Scope().Names() {
			if object := pkg.Types.Scope().Lookup(name); isAPI && isSchemaStruct(object) {
				fields = append(fields, fmt.Sprintf("P%d%s *p%[1]d.%[2]s", i, name))
			}
		}
		if len(fields) > count {
			imports = append(imports, fmt.Sprintf("import p%d %q", i, pkg.PkgPath))
		}
	}
	lines := slices.Concat([]string{"// +groupName=own.example.com", "package v1", `import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"`}, imports, []string{
		"type Holder struct {", "metav1.TypeMeta `json:\",inline\"`", "metav1.ObjectMeta `json:\"metadata\"`", "Spec Spec `json:\"spec\"`", "}", "type Spec struct {",
	})
	for _, field := range fields {
		lines = append(lines, fmt.Sprintf("%s `json:\"line%d\"`", field, len(lines)+1))
	}
	return append(lines, "}")
}

// isSchemaStruct leaves out the structs that controller-gen refuses, since they lack json tags.
func isSchemaStruct(object types.Object) bool {
	_, isType := object.(*types.TypeName)
	structure, isStruct := object.Type().Underlying().(*types.Struct)
	for i := 0; isStruct && i < structure.NumFields(); i++ {
		isStruct = strings.Contains(structure.Tag(i), "json:")
	}
	return isType && isStruct && object.Exported()
}

func heldSchemas(manifests map[string]any) map[string]any {
	value := manifests["own.example.com_holders.yaml"].(map[string]any)["spec"].(map[string]any)["versions"].([]any)[0].(map[string]any)
	for _, key := range []string{"schema", "openAPIV3Schema", "properties", "spec", "properties"} {
		value = value[key].(map[string]any)
	}
	return value
}
