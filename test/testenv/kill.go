package testenv

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Snapshot has the files below a folder as ReadTree does, and each folder too, with a slash after its path.
type Snapshot map[string]string

// SnapshotOf may be called while the folder is being written.
func SnapshotOf(dir string) Snapshot {
	snapshot := Snapshot{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			snapshot[name+"/"] = ""
		} else if content, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			snapshot[name] = string(content)
		}
		return nil
	})
	return snapshot
}

// Restore makes a folder hold the snapshot, and nothing else.
func (s Snapshot) Restore(tb testing.TB, dir string) {
	tb.Helper()
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if err := os.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
			tb.Fatal(err)
		}
	}
	for name, content := range s {
		if !strings.HasSuffix(name, "/") {
			WriteTree(tb, dir, map[string]string{name: content})
		} else if err := os.MkdirAll(filepath.Join(dir, name), 0o755); err != nil {
			tb.Fatal(err)
		}
	}
}

// KillStates returns what a kill would leave in a folder at each step of a write.
// A write asks its context between any two steps, which is when the folder is read.
func KillStates(tb testing.TB, dir string, write func(context.Context) error) []Snapshot {
	tb.Helper()
	recorder := &stepRecorder{Context: tb.Context(), dir: dir}
	if err := write(recorder); err != nil {
		tb.Fatal(err)
	}
	return slices.CompactFunc(recorder.states, maps.Equal)
}

type stepRecorder struct {
	context.Context
	dir    string
	mu     sync.Mutex
	states []Snapshot
}

func (r *stepRecorder) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.states = append(r.states, SnapshotOf(r.dir))
	return r.Context.Err()
}
