package output

import (
	"maps"
	"strings"
	"testing"
)

func TestAFolderRemembersItsSettings(t *testing.T) {
	dir := t.TempDir()
	targets := tree{"a.go": goFile("a")}.in(dir)
	if got := ReadSettings(dir); got != nil {
		t.Errorf("a folder without a list has %v", got)
	}
	write(t, targets)
	if got := ReadSettings(dir); got == nil || len(got) > 0 {
		t.Errorf("a list without settings has %#v", got)
	}
	targets[0].Settings = map[string]string{"naming": "short", "names": "../my  names.yaml", "empty": ""}
	if got := listing(write(t, targets)); got != "changed "+ListName {
		t.Errorf("new settings gave %q", got)
	}
	want := listComment + "\nversion 1\ntarget types\nempty\nnames ../my  names.yaml\nnaming short\n\na.go\n"
	for name, list := range map[string]string{
		"as written": want,
		"Windows":    "\uFEFF" + strings.ReplaceAll(strings.TrimPrefix(want, listComment+"\n"), "\n", "\r\n"),
		"both sides": strings.Replace(want, "naming short\n", "naming short\nnaming path\nempty\n", 1),
		"markers":    strings.Replace(want, "naming short\n", "<<<<<<< HEAD\nnaming short\n=======\nnaming path\n>>>>>>> other\n", 1),
		"twice":      want + strings.Replace(want, "short", "path", 1),
	} {
		put(t, dir, tree{ListName: list})
		if got := ReadSettings(dir); !maps.Equal(got, targets[0].Settings) {
			t.Errorf("%s: got %q", name, got)
		}
		write(t, targets)
		wantTree(t, dir, tree{"./": "", "a.go": goFile("a"), ListName: want})
	}
	for _, list := range []string{"notes", "version 2\ntarget types\nnaming short\n\n"} {
		put(t, dir, tree{ListName: list})
		if got := ReadSettings(dir); got != nil {
			t.Errorf("%q has %v", list, got)
		}
	}
}

func TestSettingsThatDoNotFitALineAreRefused(t *testing.T) {
	for message, settings := range map[string]map[string]string{
		`the setting names is "a\nb", and cannot hold a line break`: {"names": "a\nb"},
		`the setting names is "a\r", and cannot hold a line break`:  {"names": "a\r"},
		`"a b" cannot be the name of a setting`:                     {"a b": "c"},
		`"target" cannot be the name of a setting`:                  {"target": "docs"},
	} {
		top := t.TempDir()
		targets := older.in(top + "/api")
		targets[0].Settings = settings
		wantRefusal(t, top, targets, message)
	}
}
