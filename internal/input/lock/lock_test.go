package lock

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/crdloom/crdloom/internal/diag"
)

var digest = "sha256:" + strings.Repeat("ab", 32)

func read(t *testing.T, content string, repair bool) (*Lock, []diag.Diagnostic) {
	t.Helper()
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	var diags diag.List
	return Read(path, repair, &diags), diags.Sorted()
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

	second, problems := read(t, strings.ReplaceAll(want, "\n", "\r\n"), false)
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
		"<<<<<<< HEAD\nversion: 1\n": "crdloom.lock:1: the lock has a merge conflict; run `gen run --update`",
		"version: 1\n\tinputs:":      "the lock is damaged (yaml: line 2",
		"version: 2\ninputs: {}":     "the lock has format 2, and this crdloom reads format 1; upgrade crdloom",
		"version: 1\ninputs:\n- {input: a, digest: ../../x}":                                                        "crdloom.lock:3: the entry needs",
		"version: 1\ninputs:\n- {input: a, revision: --all, digest: '" + digest + "'}":                              "crdloom.lock:3: the entry needs",
		"version: 1\ninputs:\n- {input: a, digest: '" + digest + "'}\n- {input: a, digest: '" + digest[:70] + "0'}": "crdloom.lock:4: the input is pinned twice",
	} {
		if _, problems := read(t, content, false); len(problems) != 1 || !strings.Contains(problems[0].String(), want) {
			t.Errorf("%q: got %v, want %s", content, problems, want)
		}
	}
}

func TestRepairKeepsWhatIsNotInDispute(t *testing.T) {
	input := func(name string) string { return "  - input: " + name + "\n" }
	sum := func(digit string) string { return "    digest: sha256:" + strings.Repeat(digit, 64) + "\n" }
	const ours, base, theirs, end = "<<<<<<< HEAD\n", "||||||| base\n", "=======\n", ">>>>>>> other\n"
	for name, test := range map[string]struct{ middle, kept string }{
		"one digest":        {input("b") + ours + sum("1") + theirs + sum("2") + end, "a z"},
		"diff3":             {input("b") + ours + sum("1") + base + sum("0") + theirs + sum("2") + end, "a z"},
		"only in the base":  {ours + input("b") + sum("1") + base + input("old") + sum("0") + theirs + end, "a b z"},
		"two new inputs":    {ours + input("b") + theirs + input("c") + end + sum("1"), "a b c z"},
		"both sides agree":  {ours + input("b") + sum("1") + theirs + input("b") + sum("1") + end, "a b z"},
		"a conflicted base": {ours + base + "<<<<<<<<< 1\n=========\n" + input("old") + sum("0") + ">>>>>>>>> 2\n" + theirs + end, "a z"},
		"a forgotten line":  {input("b") + sum("1") + end, "a b z"},
		"kept both digests": {input("b") + sum("1") + sum("2"), "a z"},
		"kept both entries": {input("b") + sum("1") + input("b") + sum("2") + input("b") + sum("1"), "a z"},
	} {
		text := header + "version: 1\ninputs:\n" + input("a") + sum("a") + test.middle + input("z") + sum("f")
		fromWindows, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		for _, content := range []string{text, fromWindows} {
			if _, problems := read(t, content, false); len(problems) != 1 || problems[0].Position.Line == 0 || !strings.Contains(problems[0].Message, "gen run --update") {
				t.Errorf("%s, without repair: got %v", name, problems)
			}
			repaired, problems := read(t, content, true)
			var kept []string
			for _, entry := range repaired.Unused() {
				kept = append(kept, entry.Input)
			}
			repaired.KeepUnused()
			if !slices.Equal(kept, strings.Fields(test.kept)) || len(problems) > 0 || !repaired.Changed() || string(repaired.Content()) != content {
				t.Errorf("%s: kept %v, want %s; changed: %t; %v", name, kept, test.kept, repaired.Changed(), problems)
			}
		}
	}
}

func TestRepairLeavesOtherLocksAlone(t *testing.T) {
	if _, problems := read(t, "<<<<<<< HEAD\nversion: 1\n=======\nversion: 2\n>>>>>>> other\n", true); len(problems) != 1 || !strings.Contains(problems[0].Message, "upgrade crdloom") {
		t.Errorf("a newer format: got %v", problems)
	}
	sound, _ := read(t, "version: 1\ninputs: [{input: a, digest: '"+digest+"'}]", true)
	sound.KeepUnused()
	if sound.Changed() {
		t.Error("a sound lock has changed")
	}
	if missing := Read(filepath.Join(t.TempDir(), FileName), true, new(diag.List)); missing.Content() != nil || missing.Changed() {
		t.Errorf("a missing lock has the content %q, or has changed", missing.Content())
	}
}
