package migrate_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdloom/crdloom/test/testenv"
)

var lossWarning = regexp.MustCompile("(?m)^crdloom-names.yaml:(\\d+): warning: Timer (\\S+): .*; for no loss, (?:delete this line|change this line to `(.*)`)")

func TestAnUnsetValueThatDefeatsADefaultHasAnEditThatWorks(t *testing.T) {
	t.Parallel()
	m, authors := testenv.NewModule(t), t.TempDir()
	testenv.WriteTree(t, authors, filesOf(t, "unset.txtar"))
	m.Go("mod", "edit", "-require=example.com/beat@v0.0.0", "-replace=example.com/beat="+authors)
	// Default does what a server would.
	m.Write("main.go", `package main

import (
	"encoding/json"
	"os"
	"slices"

	v1 "example.com/beat/api/v1"
)

func main() {
	var timer v1.Timer
	timer.Spec.Steps = slices.Grow(timer.Spec.Steps, 1)[:1]
	timer.Default()
	json.NewEncoder(os.Stdout).Encode(timer.Spec)
}
`)
	warnings := m.Gen("migrate", "--from", "example.com/beat/api/...", "-o", "api").Stderr
	contains(t, warnings, `spec.wait: unset is written as "0s", so the default "10m" never applies`,
		`spec.audit: unset is written as {}, so the default {"level":"full"} never applies`, `spec.grace: "0s" is dropped`)

	var paths []string
	lines := strings.Split(testenv.ReadFile(t, m.Path(names)), "\n")
	for _, warning := range lossWarning.FindAllStringSubmatch(warnings, -1) {
		line, _ := strconv.Atoi(warning[1])
		paths, lines[line-1] = append(paths, strings.TrimPrefix(warning[2], "spec.")), strings.Repeat(" ", 10)+warning[3]
	}
	want := strings.Fields("audit days end every grace jitter labels least log mode port rest retry review service.targetPort size start steps[].delay tries wait")
	if diff := cmp.Diff(want, slices.Sorted(slices.Values(paths))); diff != "" {
		t.Errorf("warnings (-want +got):\n%s%s", diff, warnings)
	}

	m.Write(names, strings.Join(lines, "\n"))
	if stderr := m.Gen("run").Stderr; strings.Contains(stderr, "warning") {
		t.Errorf("an edit does not stand:\n%s", stderr)
	}
	var got, defaulted any
	if err := json.Unmarshal([]byte(m.Go("run", "-ldflags=-w", ".").Stdout), &got); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(`{"every": "10m0s", "wait": "10m0s", "rest": "10m0s", "retry": "10m0s", "jitter": "10m0s", "grace": "10m0s",
		"timeout": "10m0s", "steps": [{"delay": "10m0s"}], "offset": "0s", "size": "1Gi", "port": 80, "least": 1, "mode": "once", "tries": 3,
		"start": "2030-01-01T00:00:00Z", "since": "2030-01-01T00:00:00Z", "end": "2030-01-01T00:00:00Z",
		"audit": {"level": "full"}, "review": {"level": "full"}, "log": {"level": "full"}, "usual": {"level": "full"}, "empty": {},
		"days": ["monday"], "hours": ["noon"], "labels": {"a": "b"}}`), &defaulted); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(defaulted, got); diff != "" {
		t.Errorf("after the edits (-want +got):\n%s", diff)
	}
}
