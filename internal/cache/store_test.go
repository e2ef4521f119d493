package cache

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestDamagedRecordReadsAsMissing(t *testing.T) {
	store, key := Store[string]{Dir: filepath.Join(t.TempDir(), "new"), Limit: DefaultLimit}, Sum(nil)
	store.Save(key, "remembered")
	if got := store.Load(key); got != "remembered" {
		t.Fatalf("loaded %q", got)
	}
	whole, err := os.ReadFile(store.path(key))
	if err != nil {
		t.Fatal(err)
	}
	for _, damaged := range []string{"", string(whole[:len(whole)-1]), strings.Replace(string(whole), "remembered", "remodelled", 1)} {
		if err := os.WriteFile(store.path(key), []byte(damaged), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := store.Load(key); got != "" {
			t.Errorf("a damaged record loaded as %q", got)
		}
	}
}

func TestLeastRecentlyUsedRecordsGoFirst(t *testing.T) {
	store, record := Store[string]{Dir: t.TempDir(), Limit: 2500}, strings.Repeat("x", 1000)
	used, unused, latest := Sum([]byte("used")), Sum([]byte("unused")), Sum([]byte("latest"))
	for age, key := range []Digest{unused, used} {
		store.Save(key, record)
		then := time.Now().Add(-time.Duration(age+1) * time.Hour)
		if err := os.Chtimes(store.path(key), then, then); err != nil {
			t.Fatal(err)
		}
	}
	store.Load(used)
	store.Save(latest, record)
	if store.Load(used) != record || store.Load(latest) != record || store.Load(unused) != "" {
		t.Error("the record that went was not the least recently used one")
	}
}

func TestProgramsWithoutBuildIDDifferByAllTheirBytes(t *testing.T) {
	var digests []Digest
	for _, end := range []string{"a", "b"} {
		path := filepath.Join(t.TempDir(), "gen")
		if err := os.WriteFile(path, []byte(strings.Repeat("\x00", 100<<10)+end), 0o600); err != nil {
			t.Fatal(err)
		}
		digest, _ := identify(path)
		digests = append(digests, digest)
	}
	if digests[0] == digests[1] {
		t.Error("two programs have one digest")
	}
}

func TestAFingerprintMatchesOnlyItsOwnContent(t *testing.T) {
	content, path := strings.Repeat("x", 300<<10), filepath.Join(t.TempDir(), "file")
	fingerprint := FingerprintOf([]byte(content))
	if FingerprintOfFile(path) != (Fingerprint{}) || FingerprintOfFile(filepath.Dir(path)) != (Fingerprint{}) {
		t.Error("a missing file or a folder matches")
	}
	for _, written := range []string{content, "", content[1:], content + "x", content[1:] + "y"} {
		if err := os.WriteFile(path, []byte(written), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := FingerprintOfFile(path) == fingerprint; got != (written == content) {
			t.Errorf("for %d bytes, got %t", len(written), got)
		}
	}
}
