package migrate_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestMadeUpProgramsPrintTheSameOrAreListed(t *testing.T) {
	t.Parallel()
	checkMadeUp(t, makeUp(t, testenv.Seed(), 1, setsIt, passesItOn, neverMeetsIt))
}

func TestMadeUpProgramsAtCorpusLength(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("make corpus runs this")
	}
	for seed := testenv.Seed() + 1; seed <= testenv.Seed()+5; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			checkMadeUp(t, makeUp(t, seed, 12, setsIt, passesItOn, passesItOn, neverMeetsIt), "--getters", "--validation")
		})
	}
}

// checkMadeUp migrates all callers at once. Each listed line is in a file that is named after its kind.
func checkMadeUp(t *testing.T, made *madeUp, flags ...string) {
	m, authors := testenv.NewModule(t), t.TempDir()
	testenv.WriteTree(t, authors, made.authors)
	testenv.WriteTree(t, m.Dir, made.user)
	m.Go("mod", "edit", "-require=example.com/madeup@v0.0.0", "-replace=example.com/madeup="+authors)
	before := printedByKind(m)

	result := m.TryGen(append([]string{"migrate", "--from", "example.com/madeup/apis/...", "-o", "api"}, flags...)...)
	if result.ExitCode != 1 {
		t.Fatalf("exit %d:\n%s%s", result.ExitCode, result.Stdout, result.Stderr)
	}
	hasWorkLeft := checkListedLines(t, result.Stdout, m.Dir, authors)
	for kind := range hasWorkLeft {
		m.Write(kind+".go", "package main\n")
	}
	m.CheckFormat("api")
	m.Go("mod", "edit", "-droprequire=example.com/madeup", "-dropreplace=example.com/madeup")
	m.Gen("run", "--check", "--no-cache")

	after, lines := printedByKind(m), 0
	for _, kind := range slices.DeleteFunc(slices.Clone(made.kinds), func(kind string) bool { return hasWorkLeft[kind] }) {
		lines += len(before[kind])
		if len(before[kind]) == 0 || len(before[kind]) != len(after[kind]) {
			t.Errorf("%s printed %d lines, and now %d", kind, len(before[kind]), len(after[kind]))
			continue
		}
		for i, line := range after[kind] {
			if line != before[kind][i] && !isWrittenBackAsRead(line) {
				t.Errorf("line %d of %s:\nbefore: %s\nafter:  %s\n%s", i+1, kind, before[kind][i], line, made.sourceOf(kind))
				break
			}
		}
	}
	t.Logf("of %d callers, %d have work left; the others print %d lines", len(made.kinds), len(hasWorkLeft), lines)
}

func printedByKind(m *testenv.Module) map[string][]string {
	printed := map[string][]string{}
	for _, section := range strings.Split("\n"+m.Go("run", "-gcflags=example.com/...=-N -l -dwarf=false", "-ldflags=-w", ".").Stdout, "\n# ")[1:] {
		lines := strings.Split(strings.TrimSpace(section), "\n")
		printed[lines[0]] = lines[1:]
	}
	return printed
}

var listedLine = regexp.MustCompile(`(?m)^(\S+\.go):(\d+):.*$`)

// checkListedLines demands that the listed lines are those with the mark. It returns their kinds.
func checkListedLines(t *testing.T, output, user, authors string) map[string]bool {
	listed, kinds := map[string]string{}, map[string]bool{}
	for _, match := range listedLine.FindAllStringSubmatch(output, -1) {
		listed[strings.TrimPrefix(match[1], authors+"/")+":"+match[2]] = match[0]
		kinds[strings.TrimSuffix(filepath.Base(match[1]), ".go")] = true
	}
	for _, dir := range []string{user, authors} {
		for name, content := range testenv.ReadTree(t, dir) {
			for i, line := range strings.Split(content, "\n") {
				at := fmt.Sprintf("%s:%d", name, i+1)
				if isMarked := strings.HasSuffix(line, leftMark); isMarked && listed[at] == "" {
					t.Errorf("%s is not listed: %s", at, line)
				} else if !isMarked && listed[at] != "" {
					t.Errorf("%s\nis listed for no reason: %s", listed[at], line)
				}
				delete(listed, at)
			}
		}
	}
	for _, message := range listed {
		t.Errorf("there is no such line: %s", message)
	}
	return kinds
}

// isWrittenBackAsRead reports whether a line that the callers' decode prints has the same JSON twice.
func isWrittenBackAsRead(line string) bool {
	read, written, _ := strings.Cut(line, "\t")
	var readValue, writtenValue any
	return json.Unmarshal([]byte(read), &readValue) == nil && json.Unmarshal([]byte(written), &writtenValue) == nil && reflect.DeepEqual(readValue, writtenValue)
}

func (m *madeUp) sourceOf(kind string) (source string) {
	for name, content := range m.authors {
		if _, declarations, _ := strings.Cut(content, "Spec struct"); filepath.Base(name) == kind+".go" {
			source += declarations
		}
	}
	return source
}
