package source

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/lock"
)

// snapshot is all that counts of a remote input, as the bytes that the lock's
// digest is taken of and the cache keeps.
type snapshot struct {
	content  []byte
	revision string
}

func (s snapshot) digest() string { return fmt.Sprintf("sha256:%x", sha256.Sum256(s.content)) }

// origin is where a remote input comes from.
type origin interface {
	// fetch gets a locked revision, or the present content if revision is empty.
	fetch(ctx context.Context, revision string) (snapshot, error)
	// files lists what a snapshot holds.
	files(content []byte, diags *diag.List) ([]entry, error)
}

func (r resolver) origin(input string) (origin, error) {
	scheme, _, _ := strings.Cut(input, ":")
	switch scheme = strings.ToLower(scheme); {
	case scheme == "cluster":
		return cluster{context: strings.TrimPrefix(input, "cluster:")}, nil
	case scheme == "oci":
		return newImage(input)
	case isGit(input):
		return newRepository(input, r.BaseDir, r.diags)
	case scheme == "https" || scheme == "http":
		return newDownload(input, r.diags)
	default:
		return nil, fmt.Errorf("inputs cannot start with %s://; use a path, https://, git+https://, oci:// or cluster:CONTEXT", scheme)
	}
}

func (r resolver) remote(ctx context.Context, input string) ([]entry, error) {
	from, err := r.origin(input)
	if err != nil {
		return nil, err
	}
	name := Redact(input)
	pin, isPinned := r.pin(name)
	if r.lockedOnly && !isPinned {
		return nil, nil
	}
	got, isCached := r.cached(pin)
	if !isCached {
		ctx, cancel := context.WithTimeoutCause(ctx, fetchTimeout, fmt.Errorf("the fetch took longer than %v", fetchTimeout))
		defer cancel()
		if got, err = from.fetch(ctx, pin.Revision); err != nil {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			return nil, r.explainFetch(err, pin)
		}
		digest := got.digest()
		if isPinned && digest != pin.Digest {
			return nil, r.changed(pin, digest)
		}
		if !isPinned {
			pin = lock.Entry{Input: name, Revision: got.revision, Digest: digest}
		}
	}
	files, err := from.files(got.content, r.diags)
	if err != nil || r.Lock == nil {
		return files, err
	}
	if !isCached && r.CacheDir != "" {
		if err := writeWhole(r.cachePath(pin), got.content); err != nil {
			r.diags.Warnf(diag.Position{File: name}, "the next run will fetch this again, since the cache cannot keep it: %v", err)
		}
	}
	if !r.lockedOnly {
		r.Lock.Record(pin)
	}
	return files, nil
}

// pin returns the content that an input must have, if that is settled. Within one
// run it is fetched once, so that all targets see the same.
func (r resolver) pin(name string) (lock.Entry, bool) {
	if r.Lock == nil {
		return lock.Entry{}, false
	}
	if r.lockedOnly {
		return r.Lock.Pinned(name)
	}
	if entry, ok := r.Lock.Resolved(name); ok || r.Update {
		return entry, ok
	}
	return r.Lock.Pinned(name)
}

func (r resolver) explainFetch(err error, pin lock.Entry) error {
	switch {
	case pin.Digest == "":
		return err
	case pin.Revision != "" && !r.lockedOnly:
		return fmt.Errorf("the locked content is not in the cache, and fetching %s failed (if it is gone, run `gen run --update`): %w", pin.Revision, err)
	default:
		return fmt.Errorf("the locked content is not in the cache, and fetching it failed: %w", err)
	}
}

func (r resolver) changed(pin lock.Entry, digest string) error {
	if r.lockedOnly {
		return errors.New("the content has changed, and the locked content is no longer in the cache, so there is nothing to compare it with; give gen diff a saved copy as OLD")
	}
	return fmt.Errorf("the content has changed: %s has %s, and it is now %s; run `gen run --update` to accept it", lock.FileName, pin.Digest, digest)
}

func (r resolver) cachePath(pin lock.Entry) string {
	return filepath.Join(r.CacheDir, "inputs", strings.Replace(pin.Digest, ":", "-", 1))
}

// cached takes a damaged file for a missing one.
func (r resolver) cached(pin lock.Entry) (snapshot, bool) {
	if r.CacheDir == "" || pin.Digest == "" {
		return snapshot{}, false
	}
	content, err := readFile(r.cachePath(pin))
	found := snapshot{content: content, revision: pin.Revision}
	return found, err == nil && found.digest() == pin.Digest
}

// writeWhole lets concurrent runs see all of a file or none of it.
func writeWhole(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(name), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}
