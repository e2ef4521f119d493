package lock

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/diag"
)

var digest = "sha256:" + strings.Repeat("ab", 32)

func read(t *testing.T, content string) (*Lock, []diag.Diagnostic) {
	t.Helper()
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	var diags diag.List
	return Read(path, &diags), diags.Sorted()
}

func TestALockReadsBackAndDropsWhatIsUnused(t *testing.T) {
	git := Entry{Input: `git::repo//a "b"?ref=é`, Revision: strings.Repeat("1", 40), Digest: digest}
	cluster := Entry{Input: "cluster:", Digest: digest}
	var first Lock
	if first.Encode() != nil || first.Changed() {
		t.Error("a run without remote inputs wants a lock")
	}
	first.Record(git)
	first.Record(cluster)
	want := header + `version: 1
inputs:
  - input: "cluster:"
    digest: "` + digest + `"
  - input: "git::repo//a \"b\"?ref=é"
    revision: "1111111111111111111111111111111111111111"
    digest: "` + digest + "\"\n"
	if got := string(first.Encode()); got != want {
		t.Fatalf("got\n%s\nwant\n%s", got, want)
	}

	second, problems := read(t, strings.ReplaceAll(want, "\n", "\r\n"))
	if got, _ := second.Pinned(git.Input); got != git || len(problems) > 0 {
		t.Fatalf("got %v, %v", got, problems)
	}
	second.Record(git)
	if unused := second.Unused(); len(unused) != 1 || unused[0] != cluster || !second.Changed() || strings.Contains(string(second.Encode()), "cluster") {
		t.Errorf("unused: %v, file:\n%s", unused, second.Encode())
	}
	if second.KeepUnused(); second.Changed() || string(second.Encode()) != want {
		t.Errorf("after KeepUnused:\n%s", second.Encode())
	}
}

func TestABadLockIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"":                           "the lock is damaged (it has no version)",
		"<<<<<<< HEAD\nversion: 1\n": "the lock is damaged (yaml: line 2",
		"version: 2\ninputs: {}":     "the lock has format 2, and this crdloom reads format 1; upgrade crdloom",
		"version: 1\ninputs:\n- {input: a, digest: ../../x}":                                                        "crdloom.lock:3: the entry needs",
		"version: 1\ninputs:\n- {input: a, revision: --all, digest: '" + digest + "'}":                              "crdloom.lock:3: the entry needs",
		"version: 1\ninputs:\n- {input: a, digest: '" + digest + "'}\n- {input: a, digest: '" + digest[:70] + "0'}": "crdloom.lock:4: the input is pinned twice",
	} {
		if _, problems := read(t, content); len(problems) != 1 || !strings.Contains(problems[0].String(), want) {
			t.Errorf("%q: got %v, want %s", content, problems, want)
		}
	}
}
