package docs_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/test/testenv"
)

func pumpsWithHistory() request {
	r := pumps()
	r.history = config.History{
		{Label: "1.0", Inputs: []string{"testdata/releases/1.0.yaml"}},
		{Label: "1.1", Inputs: []string{"testdata/releases/1.1.yaml"}},
	}
	return r
}

func TestEachFieldSaysWhenItCame(t *testing.T) {
	eachFormat(t, pumpsWithHistory(), func(t *testing.T, s *site) {
		for place, want := range map[string]string{
			"v1/pump#spec.mode": "Since 1.0 or earlier", "v1/pump#spec.site": "Since 1.1", "v1/pump#spec.valves": "Since latest",
			"v1/pump#spec.rate": "Since latest", "v2alpha1/pump#spec.rate": "Since latest",
		} {
			stem, id, _ := strings.Cut(place, "#")
			text := strings.ReplaceAll(s.page(t, "plant.example.com/"+stem).ids()[id].field(), "Since:", "Since")
			wantAll(t, place, text, want)
			// Only a field that is younger than its parent is marked.
			if isMarked := strings.Contains(text, "since "); isMarked != (stem == "v1/pump" && id != "spec.mode") {
				t.Errorf("%s is marked: %v, in %q", place, isMarked, text)
			}
		}
	})
}

func TestReleasesListBreakingChangesFirst(t *testing.T) {
	eachFormat(t, pumpsWithHistory(), func(t *testing.T, s *site) {
		withoutHeadings := func(stem string) []string {
			return slices.DeleteFunc(rowsOf(s.page(t, stem)), func(row string) bool { return strings.HasPrefix(row, "Change") })
		}
		want := []string{
			"breaking spec.rate field removed for example, 1 is pruned", "breaking (the kind) kind removed",
			`added spec.mode enum values added: "fast"`, "added spec.site new field",
		}
		got := withoutHeadings("releases/1.1")
		if len(got) <= len(want) || !slices.Equal(slices.Concat(got[:2], got[len(got)-2:]), want) {
			t.Errorf("the release has\n%q, want the changes to Go in the middle of\n%q", got, want)
		}
		wantAll(t, "the changes to Go", strings.Join(got, "\n"), "breaking PumpSpec.Rate ")
		wantAll(t, "the release", squeeze(s.page(t, "releases/latest").text()), "Changes from 1.1", "2 breaking", "Pump v1beta1, Pump v2alpha1")

		want = []string{
			"breaking spec.noise field removed for example, 1 is pruned", "breaking spec.site now required for example, a missing value is refused",
			"possible spec.mode the served version v2alpha1 lacks this field, and no webhook converts",
			"possible spec.site the served version v2alpha1 lacks this field, and no webhook converts",
			"added spec.rate new field", "added spec.valves new field",
			"breaking spec.rate field removed for example, 1 is pruned", `added spec.mode enum values added: "fast"`, "added spec.site new field",
		}
		if got := withoutHeadings("plant.example.com/v1/pump"); !slices.Equal(got[len(got)-len(want):], want) {
			t.Errorf("the kind's tables have\n%q, want them to end in\n%q", got, want)
		}
	})
}

func TestNewVersionsSayIfTheyAreNotServed(t *testing.T) {
	unserved := emptyVersion("v1alpha1")
	unserved["served"], unserved["storage"] = false, false
	older := oneKind(t, "example.com", "Route", emptyVersion("v1"))
	r := request{inputs: []string{older, oneKind(t, "example.com", "Bucket", unserved, emptyVersion("v1"))}, history: config.History{{Label: "1", Inputs: []string{older}}}}
	eachFormat(t, r, func(t *testing.T, s *site) {
		text := squeeze(s.page(t, "releases/latest").text())
		wantAll(t, "the release", text, "Bucket v1, Bucket v1alpha1 (not served)", "new kind, not served")
		if count := strings.Count(text, "not served"); count != 2 {
			t.Errorf("the release says not served %d times, want 2: %s", count, text)
		}
	})
}

// releasesAreFound has 40 fields change alike, so that they share a folded row.
func releasesAreFound(t *testing.T, browser *rod.Browser) {
	version := func(format string) string {
		fields := map[string]any{}
		for i := range 40 {
			fields[fmt.Sprint("field", i)] = map[string]any{"type": "string", "description": "Came in v1.2.0.", "format": format}
		}
		v1 := emptyVersion("v1")
		v1["schema"] = map[string]any{"openAPIV3Schema": map[string]any{"type": "object", "properties": fields}}
		return oneKind(t, "example.com", "Latest", v1)
	}
	r := request{inputs: []string{version("")}, history: config.History{{Label: "v1.1.0", Inputs: []string{version("")}}, {Label: "v1.2.0", Inputs: []string{version("uri")}}}}
	tab := newTab(t, browser, fileURL(r.generate(t).write(t)))
	tab.open("index.html")
	tab.finds("releases/v1.2.0.html", "v1.2.0", "1.2.0", "Release v1.2.0", "v1.2", "v1.1.0")
	tab.finds("releases/latest.html", "latest")
	tab.open("releases/v1.2.0.html")
	followAndGoBack(tab, "td .fold", `td .fold a[href$="field9"]`)
}

// Names that a later release would choose otherwise, if it started afresh, are no break.
func TestHistoryUnderShortNamesReportsOnlyRealBreaks(t *testing.T) {
	kind := func(name, key string) string {
		block := map[string]any{"type": "object", "properties": map[string]any{key: map[string]any{"type": "string"}}}
		version := emptyVersion("v1")
		version["schema"] = map[string]any{"openAPIV3Schema": map[string]any{"type": "object", "properties": map[string]any{
			"spec": map[string]any{"type": "object", "properties": map[string]any{"backend": block}},
		}}}
		return oneKind(t, "example.com", name, version)
	}
	older := kind("Route", "host")
	s := request{inputs: []string{older, kind("Bucket", "region")}, history: config.History{{Label: "1", Inputs: []string{older}}}}.generate(t)
	if rows := rowsOf(s.page(t, "releases/latest")); !slices.Equal(rows[1:], []string{"added (the kind) new kind"}) {
		t.Errorf("the release has %q", rows)
	}
}

func TestHistoryFromFlagsAndFromTheConfig(t *testing.T) {
	root := t.TempDir()
	files := testenv.ReadTree(t, "testdata")
	files["crdloom.yaml"] = `version: 1
inputs: [pumps.yaml]
targets:
- docs:
    output: site
    release: "2.0"
    history:
    - {release: 1.0, inputs: [releases/1.0.yaml]}
    - {release: 1.1, inputs: [releases/1.1.yaml]}
`
	testenv.WriteTree(t, root, files)
	env := []string{"CRDLOOM_CACHE=" + t.TempDir()}
	gen := func(dir, line string) testenv.Result {
		return testenv.Run(t, dir, env, testenv.Gen(t), strings.Fields(line)...)
	}
	fromConfig := "run --config " + filepath.Join(root, "crdloom.yaml")
	gen(t.TempDir(), fromConfig)
	gen(root, "docs pumps.yaml -o flags --release 2.0 --history 1.0=releases/1.0.yaml --history 1.1=releases/1.1.yaml")
	for _, name := range []string{"releases/1.1.html", "releases/2.0.html", "plant.example.com/v1/pump.html"} {
		if testenv.ReadFile(t, filepath.Join(root, "site", name)) != testenv.ReadFile(t, filepath.Join(root, "flags", name)) {
			t.Errorf("%s differs between the config and the flags", name)
		}
	}

	writeFile(t, filepath.Join(root, "releases/1.0.yaml"), strings.ReplaceAll(files["releases/1.0.yaml"], "noise", "hum"))
	if result := gen(root, fromConfig+" --check"); result.ExitCode != 1 {
		t.Errorf("--check missed a change to an earlier release: %+v", result)
	}
	for flags, want := range map[string]string{
		"--history releases/1.0.yaml":                    "write a label, an equals sign and an input",
		"--history https://example.com/crds.yaml?ref=v1": "write a label, an equals sign and an input",
		"--history 1=releases/1.0.yaml --release 1":      "two releases are called 1",
		"--release 2":                "the release 2 has nothing to be compared with",
		"--history 1=overrides.yaml": "in the release 1: no CustomResourceDefinition found",
		"--history 1=releases/1.0.yaml --history 2=gone.yml": "gone.yml",
	} {
		if result := gen(root, "docs pumps.yaml -o bad "+flags); result.ExitCode != 2 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s: exit %d with %q, want 2 with %q", flags, result.ExitCode, result.Stderr, want)
		}
	}
}

// Whatever gen diff calls breaking is on the release's page, under the same certainty.
func TestHistoryAgreesWithDiffOnSharedBumps(t *testing.T) {
	for _, bump := range []string{"gateway-api", "gke", "prometheus"} {
		older, newer := []string{testenv.Shared(t, "corpus/bumps", bump, "old")}, []string{testenv.Shared(t, "corpus/bumps", bump, "new")}
		report, err := crdloom.Diff(t.Context(), crdloom.Options{Inputs: newer}, crdloom.DiffOptions{Old: older, Format: "json"})
		if err != nil {
			t.Fatal(err)
		}
		var diff struct {
			Objects []struct{ Path, Message, Certainty string }
		}
		if err := json.Unmarshal(report.Content, &diff); err != nil || len(diff.Objects) == 0 {
			t.Fatalf("%s: %d breaking changes: %v", bump, len(diff.Objects), err)
		}
		s := request{inputs: newer, history: config.History{{Label: "old", Inputs: older}}}.generate(t)
		rows := map[string][]string{}
		for certainty, id := range map[string]string{"certain": "_breaking", "possible": "_possible"} {
			if section, isThere := s.page(t, "releases/latest").ids()[id]; isThere {
				rows[certainty] = rowsOf(section)
			}
		}
		for _, change := range diff.Objects {
			if !slices.ContainsFunc(rows[change.Certainty], func(row string) bool {
				return strings.Contains(row, change.Path) && strings.Contains(row, change.Message)
			}) {
				t.Errorf("%s: the page lacks %v", bump, change)
			}
		}
		checkLinks(t, s)
	}
}
