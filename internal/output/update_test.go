package output

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// watcher is a context that calls a function between the steps of a Write.
type watcher struct {
	context.Context
	mu          sync.Mutex
	betweenStep func()
}

func (w *watcher) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.betweenStep()
	return nil
}

func TestAnEditDuringTheWriteIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, ".", tree{"a.go": "old", "b.go": "old"})
	editOnceAIsPlaced := func() {
		if content, _ := os.ReadFile("a.go"); string(content) == "new" {
			put(t, ".", tree{"b.go": "edited"})
		}
	}
	_, err := Write(&watcher{Context: t.Context(), betweenStep: editOnceAIsPlaced}, nil, newer.in("api"), []Update{
		{Path: "names", Content: []byte("new")},
		{Path: "a.go", Content: []byte("new"), Old: []byte("old"), Last: true},
		{Path: "b.go", Content: []byte("new"), Old: []byte("old"), Last: true},
	})
	if err == nil || !strings.HasPrefix(err.Error(), "b.go: this file was edited") {
		t.Errorf("got the error %v", err)
	}
	wantTree(t, ".", tree{"./": "", "a.go": "old", "b.go": "edited"})
}

func TestUpdatesThatReachOneFile(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, ".", tree{"file": "old"})
	must(t, os.Symlink("file", "link"))
	must(t, os.Symlink("loop", "loop"))
	before := read(t, ".")
	update := func(path, content string) Update {
		return Update{Path: path, Content: []byte(content), Old: []byte("old")}
	}
	for message, updates := range map[string][]Update{
		"file and link are one file, but need different content": {update("file", "a"), update("link", "b")},
		"api/a.go is also a generated file of api":               {update("api/a.go", "a")},
		"loop: too many levels of symbolic links":                {update("loop", "a")},
	} {
		if _, err := Write(t.Context(), nil, newer.in("api"), updates); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got the error %v, want one with %q", err, message)
		}
		wantTree(t, ".", before)
	}
	_, err := Write(t.Context(), nil, nil, []Update{update("file", "new"), update("link", "new")})
	must(t, err)
	wantTree(t, ".", tree{"./": "", "file": "new", "link/": "", "loop/": ""})
}

func TestDotDotAfterALinkIsTheRealParent(t *testing.T) {
	top := t.TempDir()
	put(t, top, tree{"real/work/keep": ""})
	must(t, os.Symlink("real/work", filepath.Join(top, "link")))
	t.Chdir(filepath.Join(top, "link"))
	_, err := Write(t.Context(), nil, nil, []Update{{Path: "../names", Content: []byte("new")}})
	must(t, err)
	if got := read(t, top); got["real/names"] != "new" {
		t.Errorf("got %q", got)
	}
}
