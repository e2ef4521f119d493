package output

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func isFree(t *testing.T, dirs ...string) bool {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*lockRetryDelay)
	defer cancel()
	held, err := Acquire(ctx, dirs...)
	held.Release()
	if !errors.Is(err, context.DeadlineExceeded) {
		must(t, err)
	}
	return err == nil
}

func TestALockHoldsOnlyItsOwnFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("new/api", "link"))
	before := read(t, ".")
	held, err := Acquire(t.Context(), "new/api", "link", "new/../new/api")
	must(t, err)
	for dir, want := range map[string]bool{"new/api": false, "link": false, "new/docs": true, "new": true, ".": true, "new/api/site": true} {
		if got := isFree(t, "first", dir); got != want {
			t.Errorf("%s is free: %v", dir, got)
		}
	}
	held.Release()
	held.Release()
	if !isFree(t, "new/api") {
		t.Error("the lock is still held")
	}
	wantTree(t, ".", before)
}

// Each holder removes the folders that the others are waiting for.
func TestLocksOnMissingFoldersTakeTurns(t *testing.T) {
	top := t.TempDir()
	dirs := []string{filepath.Join(top, "a", "api"), filepath.Join(top, "b")}
	var holders atomic.Int32
	var runs sync.WaitGroup
	for run := range 8 {
		runs.Go(func() {
			for range 10 {
				held, err := Acquire(t.Context(), dirs[run%2], dirs[1-run%2])
				if err != nil || holders.Add(1) > 1 {
					t.Errorf("the lock is not ours alone: %v", err)
				}
				time.Sleep(time.Millisecond)
				holders.Add(-1)
				held.Release()
			}
		})
	}
	runs.Wait()
}

func TestAHeldLockDoesNotWaitForTheFoldersOfUpdates(t *testing.T) {
	t.Chdir(t.TempDir())
	other, err := Acquire(t.Context(), "pkg")
	must(t, err)
	defer other.Release()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	held, err := Acquire(ctx, "api")
	must(t, err)
	defer held.Release()
	_, err = Write(ctx, held, newer.in("api"), []Update{{Path: "pkg/user.go", Content: []byte("new"), Last: true}})
	must(t, err)
	if isFree(t, "api") {
		t.Error("Write gave up the caller's lock")
	}
}
