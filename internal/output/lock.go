package output

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/crdloom/crdloom/internal/cache"
)

const lockRetryDelay = 20 * time.Millisecond

// Lock keeps other runs out of some folders. The system frees it if the process dies.
type Lock struct {
	// inUse makes Release wait for a Write or Check that is under way.
	inUse sync.Mutex
	since time.Time
	// dirs are real paths. There are none after Release.
	dirs   []string
	flocks []*flock.Flock
	// created are the folders that were made in order to be locked, parents first.
	created []string
}

// Acquire waits until no other run holds any of the folders, and holds them until
// Release is called or ctx is done. A run must name all its folders in one call.
//
// A missing folder is created, and Release removes it if it is still empty. A
// folder that cannot be created or locked, as on a read-only disk, goes without a lock.
func Acquire(ctx context.Context, dirs ...string) (*Lock, error) {
	l, err := acquire(ctx, dirs)
	if err == nil {
		// Interrupted work may never return, as when it is reading standard input.
		context.AfterFunc(ctx, l.Release)
	}
	return l, err
}

func acquire(ctx context.Context, dirs []string) (*Lock, error) {
	l := new(Lock)
	for _, dir := range dirs {
		l.dirs = append(l.dirs, RealPath(dir))
	}
	// Runs that lock in one order cannot deadlock. Some file systems ignore case.
	slices.SortFunc(l.dirs, func(a, b string) int {
		return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
	})
	l.dirs = slices.Compact(l.dirs)
	for _, dir := range l.dirs {
		if err := l.waitFor(ctx, dir); err != nil {
			l.Release()
			return nil, err
		}
	}
	l.since = time.Now()
	return l, nil
}

func (l *Lock) waitFor(ctx context.Context, dir string) error {
	for {
		// This is repeated because the run that we wait for may remove the folder.
		created, err := makeDirs(dir)
		l.created = append(l.created, created...)
		if err != nil || l.tryLock(dir) {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lockRetryDelay):
		}
	}
}

// tryLock reports false if another run holds the folder, or has just removed it.
func (l *Lock) tryLock(dir string) bool {
	candidate := flockOf(dir)
	if slices.ContainsFunc(l.flocks, func(held *flock.Flock) bool { return isLockOn(held, candidate.Path()) }) {
		return true
	}
	locked, err := candidate.TryLock()
	if err != nil {
		// Any other error says that the file system has no locks.
		return candidate.Path() != dir || !errors.Is(err, fs.ErrNotExist)
	}
	if !locked || !isLockOn(candidate, candidate.Path()) {
		_ = candidate.Unlock()
		return false
	}
	l.flocks = append(l.flocks, candidate)
	return true
}

// flockOf locks the folder itself, which leaves no file behind and is the same
// for every user. Windows can lock only files, so there one stands for the folder.
func flockOf(dir string) *flock.Flock {
	if runtime.GOOS == "windows" {
		name := fmt.Sprintf("crdloom-%x.lock", cache.FingerprintOf([]byte(strings.ToLower(dir))).Hash)
		return flock.New(filepath.Join(os.TempDir(), name))
	}
	return flock.New(dir, flock.SetFlag(os.O_RDONLY))
}

func isLockOn(held *flock.Flock, path string) bool {
	locked, lockedErr := held.Stat()
	current, currentErr := os.Stat(path)
	return lockedErr == nil && currentErr == nil && os.SameFile(locked, current)
}

// Release lets other runs in. It may be called on nil, and more than once.
func (l *Lock) Release() {
	if l == nil {
		return
	}
	l.inUse.Lock()
	defer l.inUse.Unlock()
	for _, dir := range slices.Backward(l.created) {
		// A parent that we created may be the folder of another run by now.
		if l.tryLock(dir) {
			_ = os.Remove(dir) // It fails on a folder that holds anything.
		}
	}
	for _, held := range l.flocks {
		_ = held.Unlock()
	}
	l.dirs, l.flocks, l.created = nil, nil, nil
}

// useOrAcquire returns l if it holds every target's folder. Otherwise it releases l, since
// adding to a lock could deadlock, and acquires dirs. The caller must call done.
func (l *Lock) useOrAcquire(ctx context.Context, targets []Target, dirs []string) (held *Lock, done func(), err error) {
	if l != nil {
		l.inUse.Lock()
		isUnlocked := func(target Target) bool { return !slices.Contains(l.dirs, RealPath(target.Dir)) }
		if len(l.dirs) > 0 && !slices.ContainsFunc(targets, isUnlocked) {
			return l, l.inUse.Unlock, nil
		}
		l.inUse.Unlock()
		l.Release()
	}
	held, err = acquire(ctx, dirs)
	return held, held.Release, err
}
