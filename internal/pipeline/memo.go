package pipeline

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/types"
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/gomod"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
)

// memo is what the cache keeps of a run. It holds fingerprints, never
// content: a file counts as unchanged only if the one on disk has the same.
type memo struct {
	Inputs map[string]inputMemo
	Groups map[string]groupMemo
	// Common are the files, and Notes the diagnostics, of no single group.
	Common []fileMemo
	Notes  []diag.Diagnostic
}

type inputMemo struct {
	Fingerprint cache.Fingerprint
	Kinds       []outline
	Diagnostics []diag.Diagnostic
}

// outline is all that the common files take from a kind.
type outline struct {
	schema.Names
	Served, HasStatus, HasScale bool
}

type groupMemo struct {
	Files []fileMemo
	Notes []diag.Diagnostic
	// Footprints have the types.Footprint of each kind, over all its versions.
	Footprints map[string]cache.Fingerprint
}

type fileMemo struct {
	Path, Kind  string
	Fingerprint cache.Fingerprint
	Imports     []string
}

// memoKey reports false where there is no cache to use.
func (j *Job) memoKey(t target) (cache.Digest, bool) {
	if j.CacheDir == "" || t.dir == "" {
		return cache.Digest{}, false
	}
	build, identified := cache.Build()
	dir, err := filepath.Abs(t.dir)
	if !identified || err != nil {
		return cache.Digest{}, false
	}
	var extras []cache.Digest
	for _, path := range j.Config.ExtraFiles() {
		content, err := os.ReadFile(path)
		if err != nil {
			return cache.Digest{}, false
		}
		extras = append(extras, cache.Sum(content))
	}
	settings, err := json.Marshal([]any{build, dir, t.settings, j.Filter, j.Config, extras})
	return cache.Sum(settings), err == nil
}

func rememberInput(parsed parsedFile) inputMemo {
	input := inputMemo{Fingerprint: parsed.fingerprint}
	for _, kind := range parsed.kinds {
		input.Kinds = append(input.Kinds, outline{kind.Names, kind.Served, kind.HasStatusSubresource, kind.Scale != nil})
	}
	return input
}

func rememberFiles(files []emit.File) []fileMemo {
	return parallel.Map(files, func(file emit.File) fileMemo {
		remembered := fileMemo{Path: file.Path, Kind: file.Kind, Fingerprint: cache.FingerprintOf(file.Content)}
		if path.Ext(file.Path) == ".go" {
			remembered.Imports = gomod.Imports(file.Content)
		}
		return remembered
	})
}

func footprints(group *goapi.Group) map[string]cache.Fingerprint {
	texts := map[string][]byte{}
	for _, pkg := range group.Packages {
		for _, kind := range pkg.Kinds {
			texts[kind.Schema.Name] = append(texts[kind.Schema.Name], types.Footprint(kind)...)
		}
	}
	fingerprints := map[string]cache.Fingerprint{}
	for name, text := range texts {
		fingerprints[name] = cache.FingerprintOf(text)
	}
	return fingerprints
}

// outlines returns those of all inputs, sorted.
func (m memo) outlines() []outline {
	var all []outline
	for _, input := range m.Inputs {
		all = append(all, input.Kinds...)
	}
	slices.SortFunc(all, func(a, b outline) int { return a.Compare(b.Names) })
	return slices.Compact(all)
}
