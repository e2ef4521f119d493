package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/lock"
)

// origin is where a remote input comes from.
type origin interface {
	// fetch gets a locked revision, or the present content if revision is empty.
	fetch(ctx context.Context, revision string) (snapshot, error)
	// list returns what a snapshot holds.
	list(got snapshot, diags *diag.List) (listing, error)
}

func (r resolver) origin(ctx context.Context, input string) (origin, error) {
	scheme, _, _ := strings.Cut(input, ":")
	scheme = strings.ToLower(scheme)
	switch {
	case scheme == "cluster" && strings.HasSuffix(input, "//"+openAPIPath):
		return clusterOpenAPI{cluster{context: strings.TrimSuffix(strings.TrimPrefix(input, "cluster:"), "//"+openAPIPath)}}, nil
	case scheme == "cluster":
		return cluster{context: strings.TrimPrefix(input, "cluster:")}, nil
	case scheme == "oci":
		return newImage(input, r.diags)
	case scheme == "go":
		return newGoModule(ctx, input, r.BaseDir, r.engines, r.diags)
	case scheme == "helm+https" || scheme == "helm+http":
		return newListedChart(input, r.diags)
	case isGit(input):
		return newRepository(input, r.BaseDir, r.engines, r.diags)
	case scheme == "https" || scheme == "http":
		return newDownload(input, r.diags)
	default:
		return nil, fmt.Errorf("inputs cannot start with %s://; use a path, https://, git+https://, oci://, helm+https://, go:MODULE or cluster:CONTEXT", scheme)
	}
}

func (r resolver) remote(ctx context.Context, input string) (listing, error) {
	name := Redact(input)
	pin, isPinned := r.pin(name)
	from, err := r.origin(ctx, input)
	if errors.Is(err, errWorkspace) && isPinned {
		// A locked run needs neither the go command nor a network.
		r.diags.Warnf(diag.Position{File: name}, "keeping the locked %s: %s", pin.Revision, withoutSecrets(err.Error(), input))
	} else if err != nil {
		return listing{}, err
	}
	if module, isModule := from.(goModule); isModule {
		if module.dir != "" && (!r.lockedOnly || !isPinned) {
			return r.named(ctx, filepath.Join(module.dir, module.subpath), "")
		}
		// A new version in go.mod or go.work moves the pin, without --update.
		if module.required != "" && module.required != pin.Revision && !r.lockedOnly {
			pin, isPinned = lock.Entry{}, false
		}
	}
	if r.lockedOnly && !isPinned {
		return listing{}, nil
	}
	var found listing
	got, isCached := r.cached(pin)
	if isCached {
		found, err = from.list(got, r.diags)
	}
	// The cache drops files one at a time, so it may have only a part of a snapshot.
	if !isCached || err != nil {
		if got, err = r.fetch(ctx, from, pin); err != nil {
			return listing{}, err
		}
		pin = lock.Entry{Input: name, Revision: cmp.Or(pin.Revision, got.revision), Digest: got.digest()}
		if found, err = from.list(got, r.diags); err == nil && r.Lock != nil {
			r.keep(pin, got)
		}
	}
	if err == nil && r.Lock != nil && !r.lockedOnly {
		r.Lock.Record(pin)
	}
	return found, err
}

// fetch gets the pinned content, or the present content if pin is empty.
func (r resolver) fetch(ctx context.Context, from origin, pin lock.Entry) (snapshot, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, fetchTimeout, fmt.Errorf("the fetch took longer than %v", fetchTimeout))
	defer cancel()
	got, err := from.fetch(ctx, pin.Revision)
	switch {
	case err != nil && ctx.Err() != nil:
		return got, context.Cause(ctx)
	case err != nil:
		return got, r.explainFetch(err, pin)
	case pin.Digest != "" && got.digest() != pin.Digest && got.earlierDigest != pin.Digest:
		return got, r.changed(pin, got.digest())
	}
	return got, nil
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
