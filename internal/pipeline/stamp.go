package pipeline

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
	"github.com/crdloom/crdloom/internal/output/own"
	"github.com/crdloom/crdloom/internal/parallel"
)

// finishedRun is what the cache keeps of a target, under a digest of all that
// its files depend on.
type finishedRun struct {
	Stamp       output.Stamp
	Imports     []string
	Diagnostics []diag.Diagnostic
	// OwnMethods are those that the user had beside the files.
	OwnMethods []own.Method
}

// cachedOrMade returns a plan's files. It makes them unless an earlier run of the
// same inputs and settings has left them in their folder.
func (p *Project) cachedOrMade(ctx context.Context, plan *plan) output.Target {
	target := output.Target{Generator: plan.Generator(), Dir: plan.Dir()}
	if plan.Types != nil {
		target.Settings = plan.goOptions.Remembered()
	}
	store := cache.Store[finishedRun]{Dir: p.outputCache(), Limit: cache.DefaultLimit}
	digest, isCached := p.digestOfInputs(plan)
	// The key is worked out anew for saving, since the next run finds the names file that this one leaves.
	key := func() cache.Digest {
		names, _ := p.Edits.Read(namesPath(plan.goOptions.Types))
		return cache.Sum(slices.Concat(digest[:], asJSON(cache.FingerprintOf(names))))
	}
	if isCached {
		earlier := store.Load(key())
		if slices.Equal(earlier.OwnMethods, plan.ownMethods(earlier.Stamp.Paths())) && earlier.Stamp.Fill(&target, p.options.OmitUnchanged) {
			target.Imports = earlier.Imports
			p.diags.Add(earlier.Diagnostics...)
			return target
		}
	}
	var diags, changes diag.List
	files := p.make(ctx, plan, &diags, &changes)
	ownMethods := plan.ownMethods(emit.Paths(files))
	target.Files, _ = own.Omit(files, ownMethods)
	target.Imports = gomod.ImportsOf(target.Files)
	p.diags.Add(slices.Concat(diags.Sorted(), changes.Sorted())...)
	if plan.Types == nil {
		// Nothing has kept the changes, so the next run has the same to say.
		diags.Add(changes.Sorted()...)
	}
	// An input that was edited meanwhile leaves it open which content these files came from.
	if again, _ := p.digestOfInputs(plan); isCached && again == digest && target.Files != nil {
		store.Save(key(), finishedRun{output.StampOf(target.Files), target.Imports, diags.Sorted(), ownMethods})
	}
	return target
}

func (p *plan) ownMethods(generated []string) []own.Method {
	if p.Types == nil {
		return nil
	}
	return own.Methods(p.Dir(), generated)
}

// digestOfInputs covers all that a plan's files depend on, but for the names file and the user's methods.
// It reports false where there is no cache to use.
func (p *Project) digestOfInputs(plan *plan) (cache.Digest, bool) {
	if p.outputCache() == "" || len(plan.inputs.files) == 0 {
		return cache.Digest{}, false
	}
	files := slices.Concat(plan.inputs.files, plan.otherInputs)
	for _, name := range p.Config.ExtraFiles() {
		files = append(files, source.File{Name: name, Read: func() ([]byte, error) { return os.ReadFile(name) }})
	}
	build, isIdentified := cache.Build()
	dir, err := filepath.Abs(plan.Dir())
	root := ""
	if plan.Types != nil {
		root = rootPackage(plan.goOptions.Types)
	}
	return cache.Sum(asJSON([]any{
		build, dir, root, plan.Generator(), plan.goOptions.Types, plan.docs, plan.terraform, plan.leftOut,
		config.RuntimeVersion(plan.goOptions.Types),
		plan.inputs.filter, plan.inputs.config, len(plan.inputs.files), parallel.Map(files, fingerprint),
	})), isIdentified && err == nil
}

type fingerprinted struct {
	Name        string
	Found       bool
	Ranks       map[string]int
	Fingerprint cache.Fingerprint
}

func fingerprint(file source.File) fingerprinted {
	if file.Path != "" {
		return fingerprinted{file.Name, file.Found, file.Ranks, cache.FingerprintOfFile(file.Path)}
	}
	if content, err := file.Read(); err == nil {
		return fingerprinted{file.Name, file.Found, file.Ranks, cache.FingerprintOf(content)}
	}
	return fingerprinted{Name: file.Name}
}

// asJSON encodes options, which hold nothing that JSON lacks.
func asJSON[Options any](options Options) []byte {
	encoded, _ := json.Marshal(options)
	return encoded
}
