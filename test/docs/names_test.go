package docs_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func emptyVersion(name string) map[string]any {
	return map[string]any{"name": name, "served": true, "storage": true, "schema": map[string]any{"openAPIV3Schema": map[string]any{"type": "object"}}}
}

func TestEveryFileCanBeCheckedOutOnWindows(t *testing.T) {
	r := request{inputs: []string{oneKind(t, "aux.example.com", "Widget", emptyVersion("con"))}}
	for _, kind := range []string{"Aux", "Con", "Nul", "Prn", "COM1"} {
		r.inputs = append(r.inputs, oneKind(t, "example.com", kind, emptyVersion("v1")))
	}
	device := regexp.MustCompile(`(?i)(^|/)(aux|con|nul|prn|com1)([./]|$)`)
	eachFormat(t, r, func(t *testing.T, s *site) {
		for name := range s.files {
			if device.MatchString(name) {
				t.Errorf("Windows cannot have the file %s", name)
			}
		}
		wantAll(t, "the example", s.files["example.com/v1/aux_.example.yaml"], "kind: Aux")
		checkLinks(t, s)
	})
}

func TestTheLongestNamesAndThoseOfOtherFilesGenerate(t *testing.T) {
	longest := "aux." + strings.Repeat(strings.Repeat("g", 61)+".", 4) + "x"
	args := []string{"docs", "-o", "site", oneKind(t, longest, "K"+strings.Repeat("k", 57), emptyVersion("v"+strings.Repeat("1", 62)))}
	for _, group := range []string{"index.html", "index.md", "addtoscheme.go"} {
		args = append(args, oneKind(t, group, "Widget", emptyVersion("v1")))
	}
	for _, format := range formats {
		dir := t.TempDir()
		testenv.MustRun(t, dir, []string{"CRDLOOM_CACHE=" + t.TempDir()}, testenv.Gen(t), append(args, "--format", format)...)
		s := &site{request: request{format: format}, files: testenv.ReadTree(t, dir+"/site")}
		if got := len(s.kindPages()); got != 4 {
			t.Errorf("there are %d pages, want 4", got)
		}
		checkLinks(t, s)
	}
}

func TestASiteGrowsInStepWithItsInput(t *testing.T) {
	for what, inputs := range map[string]func(scale int) []string{
		"kinds": func(scale int) (files []string) {
			for i := range 60 * scale {
				files = append(files, oneKind(t, "example.com", fmt.Sprint("Kind", i), emptyVersion("v1")))
			}
			return files
		},
		"versions": func(scale int) []string {
			var versions []map[string]any
			for i := range 20 * scale {
				versions = append(versions, emptyVersion(fmt.Sprint("v", i+1)))
				versions[i]["storage"] = i == 0
			}
			return []string{oneKind(t, "example.com", "Widget", versions...)}
		},
	} {
		largestPage := func(s *site) (size int) {
			for _, stem := range s.kindPages() {
				size = max(size, len(s.files[stem+".html"]))
			}
			return size
		}
		small, large := request{inputs: inputs(1)}.generate(t), request{inputs: inputs(4)}.generate(t)
		if largestPage(large) > largestPage(small)*105/100 {
			t.Errorf("with four times the %s, a page grows from %d to %d bytes", what, largestPage(small), largestPage(large))
		}
		checkLinks(t, large)
	}
}
