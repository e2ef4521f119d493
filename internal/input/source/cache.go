package source

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/lock"
)

// cacheLimit is the size past which the least recently used inputs go. Tests lower it.
var cacheLimit int64 = 1 << 30

func (r resolver) cacheFolder() string { return filepath.Join(r.CacheDir, "inputs") }

func (r resolver) cachePath(pin lock.Entry) string {
	return filepath.Join(r.cacheFolder(), strings.Replace(pin.Digest, ":", "-", 1))
}

func (r resolver) supportStore() cache.Store[[]byte] {
	return cache.Store[[]byte]{Dir: r.cacheFolder(), Limit: cacheLimit}
}

// supportVersion goes up whenever charts or kustomizations need files that they did not before.
const supportVersion = "2"

func supportKey(pin lock.Entry) cache.Digest {
	return cache.Sum([]byte(supportVersion + " " + pin.Input + " " + pin.Revision + " " + pin.Digest))
}

// cached returns the pinned content from the cache. A damaged file counts as missing.
func (r resolver) cached(pin lock.Entry) (snapshot, bool) {
	if r.CacheDir == "" || pin.Digest == "" {
		return snapshot{}, false
	}
	content, err := readFile(r.cachePath(pin))
	found := snapshot{content: content, revision: pin.Revision, support: r.supportStore().Load(supportKey(pin))}
	// The date only decides what leaves the cache first.
	_ = os.Chtimes(r.cachePath(pin), time.Now(), time.Now())
	return found, err == nil && found.digest() == pin.Digest
}

func (r resolver) keep(pin lock.Entry, got snapshot) {
	if r.CacheDir == "" {
		return
	}
	err := os.MkdirAll(r.cacheFolder(), 0o755)
	if err == nil {
		err = maybe.WriteFile(r.cachePath(pin), got.content, 0o600)
	}
	if err != nil {
		r.diags.Warnf(diag.Position{File: pin.Input}, "the next run will fetch this again, since the cache cannot keep it: %v", err)
	}
	if got.support != nil && !got.isSupportPartial {
		r.supportStore().Save(supportKey(pin), got.support)
	}
	cache.Trim(r.cacheFolder(), cacheLimit)
}
