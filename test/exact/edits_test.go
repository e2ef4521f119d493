// Package exact tests that whatever a program did not change is written back as it was read.
package exact

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/exact/editor"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

const editorPath = "github.com/crdloom/crdloom/test/exact/editor"

func newSource() *random.Source {
	source := random.New(testenv.Seed())
	source.Awkward, source.LongLists = true, true
	return source
}

func TestRandomEditsChangeNothingElse(t *testing.T) {
	module, source := testenv.NewModule(t), newSource()
	generate := func(dir, objectsFrom, typesFrom string, perKind int, flags ...string) roundtrip.Set {
		module.Gen(append([]string{"types", typesFrom, "-o", dir}, flags...)...)
		module.CheckFormat(dir)
		return roundtrip.Set{Dir: dir, API: roundtrip.Load(t, typesFrom), Objects: roundtrip.ObjectsFrom(source, roundtrip.Load(t, objectsFrom), perKind)}
	}
	some, others := writeRandomCRDs(t, module, "_some", source, 8), writeRandomCRDs(t, module, "_others", source, 8)
	workloads := testenv.Repo("test", "exact", "testdata", "workloads.yaml")
	sets := []roundtrip.Set{
		generate("short", some, some, 20),
		generate("path", others, others, 20, "--naming", "path", "--kubernetes", "1.30"),
		generate("upjet", some, some, 20, "--naming", "upjet", "--share-types"),
		generate("halved", others, writeHalvedCRDs(module, "_halved", source, roundtrip.Load(t, others)), 20),
		generate("reused", workloads, workloads, 150, "--reuse-k8s"),
	}
	reused := roundtrip.Text(testenv.ReadTree(t, module.Path("reused")))
	for _, name := range []string{"corev1.Container", "corev1.Toleration", "metav1.LabelSelector", "metav1.Condition"} {
		if !strings.Contains(reused, name) {
			t.Errorf("no field is a %s", name)
		}
	}
	forgetful := generate("plain", others, others, 20, "--keep-unknown=false")
	program := roundtrip.Build(t, module, editorPath, append(sets, forgetful)...)

	for _, set := range sets {
		result := checkEdits(t, program, set)
		for _, action := range editor.Actions {
			if result.actions[action] == 0 {
				t.Errorf("%s: no trial did this: %s", set.Dir, action)
			}
		}
		if 2*result.followed <= result.doubted {
			t.Errorf("%s: the model leaves two thirds of the items in doubt", set.Dir)
		}
		result.report(t)
	}

	// Plain structs need objects that they can decode. Even those must fail the model.
	source.Awkward = false
	forgetful.Objects, forgetful.Plain = roundtrip.ObjectsFrom(source, forgetful.API, 20), true
	if result := checkEdits(t, program, forgetful); len(result.failures) == result.errors {
		t.Error("plain structs satisfy the model, so it demands too little")
	}
	// In CBOR, apimachinery's own Quantity refuses a number.
	forgetful.WithoutCBOR = true
	roundtrip.Check(t, module, append(sets, forgetful)...)
}

type result struct {
	model
	actions  map[string]int
	failures []string
	// errors counts the failures to decode or encode.
	errors int
}

// report shows the shortest failures, which are the easiest to read.
func (r result) report(t *testing.T) {
	t.Helper()
	slices.SortStableFunc(r.failures, func(a, b string) int { return len(a) - len(b) })
	for _, failure := range r.failures[:min(3, len(r.failures))] {
		t.Error(failure)
	}
}

// checkEdits has the editor change each object of a set, and holds what it writes to the model.
func checkEdits(t *testing.T, program string, set roundtrip.Set) result {
	t.Helper()
	r, kinds := result{actions: map[string]int{}}, roundtrip.KindsByName(set.API)
	trials, edits := 0, 0
	for batch := range slices.Chunk(set.Objects, roundtrip.BatchSize) {
		for i, answer := range roundtrip.Run[[]editor.Trial](t, program, set.Dir, batch) {
			for _, trial := range answer {
				trials, edits = trials+1, edits+len(trial.Edits)
				for _, edit := range trial.Edits {
					r.actions[edit.Action]++
				}
				problems := []string{trial.Error}
				if trial.Error != "" {
					r.errors++
				} else {
					after, written := roundtrip.Exact(trial.After), roundtrip.Exact(trial.Written)
					want := r.expect(change{roundtrip.Exact(batch[i]), roundtrip.Exact(trial.Before), after, kinds[roundtrip.KindOf(batch[i])].Schema, trial.History})
					problems = mismatches("", want, written)
					if !set.Plain {
						problems = append(problems, checkUnknownPaths(trial.UnknownPaths, after, written)...)
					}
				}
				if len(problems) > 0 {
					r.failures = append(r.failures, describe(set.Dir, batch[i], trial, problems))
				}
			}
		}
	}
	t.Logf("%s: %d objects, %d trials, %d edits; %d items had to keep their own, %d were in doubt; %d trials failed",
		set.Dir, len(set.Objects), trials, edits, r.followed, r.doubted, len(r.failures))
	return r
}

func describe(dir string, read map[string]any, trial editor.Trial, problems []string) string {
	return fmt.Sprintf("%s, through %s: %s\nedits    %v\nread     %s\nGo had   %s\nGo has   %s\nwritten  %s", dir, trial.Route, strings.Join(problems, "; "),
		trial.Edits, roundtrip.Text(read), sorted(trial.Before), sorted(trial.After), sorted(trial.Written))
}

func sorted(data json.RawMessage) string { return roundtrip.Text(roundtrip.Exact(data)) }
