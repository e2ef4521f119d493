package pipeline

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/parallel"
)

// finishedRun is what the cache keeps of a target, under a digest of all that
// its files depend on.
type finishedRun struct {
	Stamp       output.Stamp
	Imports     []string
	Diagnostics []diag.Diagnostic
}

// target returns a plan's files. It generates them unless an earlier run of the
// same inputs and settings has left them in their folder.
func (j *Job) target(ctx context.Context, p *plan) (output.Target, []output.Update) {
	target := output.Target{Generator: p.generator, Dir: p.dir}
	store := cache.Store[finishedRun]{Dir: j.CacheDir, Limit: cache.DefaultLimit}
	key, isCached := j.runKey(ctx, p, nil)
	if isCached {
		earlier := store.Load(key)
		if earlier.Stamp.Fill(&target, j.OmitUnchanged) {
			target.Imports = earlier.Imports
			j.Diags.Add(earlier.Diagnostics...)
			return target, nil
		}
	}
	files, own := j.run(ctx, p)
	target.Files, target.Imports = files, gomod.ImportsOf(files)
	diagnostics := own.Diags.Sorted()
	j.Diags.Add(diagnostics...)
	if !isCached || own.Diags.HasErrors() {
		return target, own.Updates
	}
	// An input that was edited meanwhile leaves it open which content these files came from.
	if again, _ := j.runKey(ctx, p, nil); again == key {
		if len(own.Updates) > 0 {
			// The next run finds the updated files, and has nothing more to say of the change.
			key, _ = j.runKey(ctx, p, own.Updates)
			diagnostics = slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool { return slices.Contains(own.saidOfUpdates, d) })
		}
		store.Save(key, finishedRun{output.StampOf(files), target.Imports, diagnostics})
	}
	return target, own.Updates
}

// runKey digests all that a plan's files depend on, as it will be after some
// updates. It reports false where there is no cache to use.
func (j *Job) runKey(ctx context.Context, p *plan, updates []output.Update) (cache.Digest, bool) {
	if j.CacheDir == "" {
		return cache.Digest{}, false
	}
	type fingerprinted struct {
		Name        string
		Found       bool
		Ranks       map[string]int
		Fingerprint cache.Fingerprint
	}
	fingerprints := func(files []source.File) []fingerprinted {
		return parallel.Map(files, func(file source.File) fingerprinted {
			if file.Path != "" {
				return fingerprinted{file.Name, file.Found, file.Ranks, cache.FingerprintOfFile(file.Path)}
			}
			if content, err := file.Read(); err == nil {
				return fingerprinted{file.Name, file.Found, file.Ranks, cache.FingerprintOf(content)}
			}
			return fingerprinted{Name: file.Name}
		})
	}
	var local []source.File
	for _, name := range slices.Concat(j.Config.ExtraFiles(), p.localFiles) {
		local = append(local, source.File{Name: name, Read: func() ([]byte, error) {
			if i := slices.IndexFunc(updates, func(u output.Update) bool { return u.Path == name }); i >= 0 {
				return updates[i].Content, nil
			}
			return j.readKept(name)
		}})
	}
	build, identified := cache.Build()
	dir, dirErr := filepath.Abs(p.dir)
	encoded, err := json.Marshal([]any{
		build, dir, p.generator, p.settings, j.Filter, j.Config,
		fingerprints(j.Files), fingerprints(p.otherFiles(ctx, j.ResolveObjects, j.Resolve)), fingerprints(local),
	})
	return cache.Sum(encoded), identified && dirErr == nil && err == nil
}

// asJSON encodes options, which hold nothing that JSON lacks.
func asJSON[Options any](options Options) []byte {
	encoded, _ := json.Marshal(options)
	return encoded
}
