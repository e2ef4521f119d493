// Package roundtrip tests the main promise. It compiles generated packages,
// takes objects through decode, deep copy and encode, and fails on any
// difference. It also compares their Default with a server's.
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
	// Plain is for output of --keep-unknown=false, which is held to PlainDifferences.
	Plain bool
	// WithoutCBOR leaves that route out.
	WithoutCBOR bool
}

// Check builds one program for all sets, and takes every object through it.
func Check(t *testing.T, module *testenv.Module, sets ...Set) {
	t.Helper()
	program := Build(t, module, "github.com/crdloom/crdloom/test/roundtrip/driver", sets...)
	for _, set := range sets {
		set.check(t, program)
		set.checkDefaults(t, program)
	}
}

// Build links the sets with a package that has a Main like the driver's, and returns the program.
func Build(t *testing.T, module *testenv.Module, driverPath string, sets ...Set) string {
	t.Helper()
	var imports, cases strings.Builder
	for i, set := range sets {
		fmt.Fprintf(&imports, "set%d %q\n", i, testenv.ModulePath+"/"+set.Dir)
		fmt.Fprintf(&cases, "case %q: driver.Main(set%d.AddToScheme)\n", set.Dir, i)
	}
	module.Write("_roundtrip/main.go", fmt.Sprintf(`package main
import ("os"; driver %q; %s)
func main() { switch os.Args[1] { %s } }`, driverPath, &imports, &cases))
	// Without optimisation the generated code compiles in half the time.
	module.Go("build", "-p=2", "-ldflags=-w", "-gcflags="+testenv.ModulePath+"/...=-N -l -dwarf=false", "-o", "_roundtrip/run", "./_roundtrip")
	return module.Path("_roundtrip/run")
}

func (s Set) check(t *testing.T, program string) {
	t.Helper()
	kinds, failures := KindsByName(s.API), 0
	var all [][]driver.Outcome
	for batch := range slices.Chunk(s.Objects, BatchSize) {
		all = append(all, Run[[]driver.Outcome](t, program, s.Dir, batch)...)
	}
	if len(all) == 0 {
		t.Fatalf("%s has no objects", s.Dir)
	}
	for i, outcomes := range all {
		want := s.Objects[i]
		name := KindOf(want)
		for _, outcome := range outcomes {
			problems := []string{outcome.Error}
			switch {
			case s.WithoutCBOR && outcome.Route == "CBOR":
				continue
			case outcome.Error != "":
			case s.Plain:
				problems = PlainDifferences(kinds[name], want, decode(t, outcome.Object), nil)
			default:
				problems = Differences(want, outcome.Object)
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

// BatchSize is how many objects one Run should take. The converter's and yaml's caches of
// types are copied whole for each new type, so one process for thousands of kinds would take hours.
const BatchSize = 100

// Run gives objects of one set to a program of Build, and returns its answer to each.
func Run[Answer any](t *testing.T, program, dir string, objects []map[string]any, mode ...string) []Answer {
	t.Helper()
	input, err := json.Marshal(objects)
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), program, append([]string{dir}, mode...)...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", dir, err, &stderr)
	}
	var answers []Answer
	if err := json.Unmarshal(output, &answers); err != nil || len(answers) != len(objects) {
		t.Fatalf("%s: %d answers for %d objects: %v", dir, len(answers), len(objects), err)
	}
	return answers
}
