// Package cli tests the gen command as users meet it: its flags, messages and
// exit codes, what it leaves on disk, and how it is installed.
package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/crdloom/crdloom/test/testenv"
)

// crd returns a CRD whose spec has the given string fields.
func crd(group, kind string, fields ...string) string {
	properties := ""
	for _, field := range fields {
		properties += fmt.Sprintf("%s: {type: string}, ", field)
	}
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[3]ss.%[1]s}
spec:
  group: %[1]s
  names: {kind: %[2]s, plural: %[3]ss}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%[4]s}}}}
`, group, kind, strings.ToLower(kind), properties)
}

// TestScripts runs testdata/*.txtar. A server at $URL serves each script's folder www.
func TestScripts(t *testing.T) {
	gen, builtIn := testenv.Gen(t), testenv.BuiltInDocuments(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(env.WorkDir, "www"))))
			env.Defer(server.Close)
			env.Setenv("URL", server.URL)
			env.Setenv("BUILT_IN", builtIn)
			env.Setenv("CRDLOOM_CACHE", filepath.Join(env.WorkDir, ".cache"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// gen ARG... must exit 0.
			"gen": func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(ts.Exec(gen, args...)) },
			// exits CODE ARG... runs gen, which must exit with CODE.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec(gen, args[1:]...); fmt.Sprint(err) != "exit status "+args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
			},
			// crd FILE GROUP KIND FIELD... writes a CRD.
			"crd": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(crd(args[1], args[2], args[3:]...)), 0o644))
			},
			// replace FILE OLD NEW edits the first place in a file that has OLD.
			"replace": func(ts *testscript.TestScript, _ bool, args []string) {
				before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
				if !found {
					ts.Fatalf("%s has no %q", args[0], args[1])
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o644))
			},
			// expand FROM TO copies a file, and fills in its variables.
			"expand": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o644))
			},
		},
	})
}
