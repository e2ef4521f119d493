// Package roundtrip tests the main promise. It compiles generated packages,
// takes objects through decode, deep copy and encode, and fails on any
// difference that the manual does not allow.
package roundtrip

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/roundtrip/driver"
	"github.com/crdloom/crdloom/test/testenv"
)

// Set is the output of one run of gen types, with objects for it.
type Set struct {
	// Dir is the output's folder, relative to the module.
	Dir     string
	API     *schema.API
	Objects []map[string]any
	// Foreign, if set, picks the nodes that have a type of Crossplane or of
	// k8s.io/api. Such types add and drop empty values as they like.
	Foreign func(*schema.Node) bool
}

// Check builds one program for all sets, and takes every object through it.
func Check(t *testing.T, module *testenv.Module, sets ...Set) {
	t.Helper()
	var imports, cases strings.Builder
	for i, set := range sets {
		fmt.Fprintf(&imports, "set%d %q\n", i, testenv.ModulePath+"/"+set.Dir)
		fmt.Fprintf(&cases, "case %q: driver.Main(set%d.AddToScheme)\n", set.Dir, i)
	}
	module.Write("_roundtrip/main.go", fmt.Sprintf(`package main
import ("os"; "github.com/crdloom/crdloom/test/roundtrip/driver"; %s)
func main() { switch os.Args[1] { %s } }`, &imports, &cases))
	// Without optimisation the generated code compiles in half the time.
	module.Go("build", "-p=2", "-ldflags=-w", "-gcflags="+testenv.ModulePath+"/...=-N -l -dwarf=false", "-o", "_roundtrip/run", "./_roundtrip")
	for _, set := range sets {
		set.check(t, module.Path("_roundtrip/run"))
	}
}

func (s Set) check(t *testing.T, program string) {
	t.Helper()
	kinds := map[string]*schema.Kind{}
	for kind := range s.API.Kinds() {
		kinds[kind.String()] = kind
	}
	failures := 0
	// The converter's and yaml's caches of types are copied whole for each new
	// type, so one process for thousands of kinds would take hours.
	var all [][]driver.Outcome
	for batch := range slices.Chunk(s.Objects, 100) {
		all = append(all, s.run(t, program, batch)...)
	}
	if len(all) == 0 {
		t.Fatalf("%s has no objects", s.Dir)
	}
	for i, outcomes := range all {
		want := s.Objects[i]
		name := fmt.Sprint(want["apiVersion"], "/", want["kind"])
		for _, outcome := range outcomes {
			problems := []string{outcome.Error}
			if outcome.Error == "" {
				problems = Differences(kinds[name], want, decode(t, outcome.Object), s.Foreign)
			}
			if len(problems) == 0 {
				continue
			}
			if failures++; failures <= 10 {
				t.Errorf("%s: object %d, a %s, through %s: %s", s.Dir, i, name, outcome.Route, strings.Join(problems[:min(5, len(problems))], "; "))
			}
		}
	}
	t.Logf("%s: %d objects of %d kinds and versions, %d failed round trips", s.Dir, len(s.Objects), len(kinds), failures)
}

func (s Set) run(t *testing.T, program string, objects []map[string]any) [][]driver.Outcome {
	t.Helper()
	input, err := json.Marshal(objects)
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), program, s.Dir)
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", s.Dir, err, &stderr)
	}
	var outcomes [][]driver.Outcome
	if err := json.Unmarshal(output, &outcomes); err != nil || len(outcomes) != len(objects) {
		t.Fatalf("%s: %d outcomes for %d objects: %v", s.Dir, len(outcomes), len(objects), err)
	}
	return outcomes
}
