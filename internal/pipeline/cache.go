package pipeline

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/source"
)

// memo is what the cache keeps of a run of gen types. It holds fingerprints, never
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
	Kinds       []schema.Names
	Diagnostics []diag.Diagnostic
}

type groupMemo struct {
	Files []fileMemo
	Notes []diag.Diagnostic
}

type fileMemo struct {
	Path        string
	Fingerprint cache.Fingerprint
}

// rerun is one attempt to generate only the groups whose inputs, or whose files
// on disk, have changed. A group is the unit because conversion and upjet's
// names tie its packages together.
type rerun struct {
	job     *Job
	options TypesOptions
	// reader parses inputs, and holds what is said of them meanwhile.
	reader    *Job
	old, next memo
	parsed    map[string]parsedFile
	stale     map[string]bool
}

// cachedTypes returns what Types would, or reports that there is no cache to use.
func (j *Job) cachedTypes(ctx context.Context, options TypesOptions) ([]emit.File, bool) {
	key, keyed := j.cacheKey(options)
	if !keyed || j.Diags.HasErrors() {
		return nil, false
	}
	store := cache.Store[memo]{Dir: j.CacheDir, Limit: cache.DefaultLimit}
	r := &rerun{
		job: j, options: options, old: store.Load(key),
		reader: j.branch(),
		next:   memo{Inputs: map[string]inputMemo{}, Groups: map[string]groupMemo{}},
		parsed: map[string]parsedFile{}, stale: map[string]bool{},
	}
	if !r.readChangedInputs() {
		return nil, false
	}
	files, whole := r.keptFiles()
	if !whole {
		made, diags := r.regenerate(ctx)
		// What looks like an error in some inputs may be none in all, and a run lists every error.
		if diags.HasErrors() && len(r.parsed) < len(j.Files) && ctx.Err() == nil {
			r.parseStaleGroups(true)
			files = nil
			made, diags = r.regenerate(ctx)
		}
		if diags.HasErrors() {
			j.Diags.Add(diags.Sorted()...)
			return nil, true
		}
		r.record(made, diags)
		store.Save(key, r.next)
		files = append(files, made.files()...)
	}
	for _, input := range r.next.Inputs {
		j.Diags.Add(input.Diagnostics...)
	}
	for _, group := range r.next.Groups {
		j.Diags.Add(group.Notes...)
	}
	j.Diags.Add(r.next.Notes...)
	return files, true
}

// branch returns a job like this one, with no model or diagnostics yet.
func (j *Job) branch() *Job {
	return &Job{Files: j.Files, Filter: j.Filter, Config: j.Config, Diags: new(diag.List), CacheDir: j.CacheDir, Progress: j.Progress}
}

func (j *Job) cacheKey(options TypesOptions) (cache.Digest, bool) {
	build, identified := cache.Build()
	dir, err := filepath.Abs(options.Dir)
	if j.CacheDir == "" || options.Dir == "" || !identified || err != nil {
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
	settings, err := json.Marshal([]any{build, dir, options, j.Filter, j.Config, extras})
	return cache.Sum(settings), err == nil
}

// readChangedInputs fills in next.Inputs, and marks the groups of every input
// that is new, changed or gone. It fails if two inputs have one name.
func (r *rerun) readChangedInputs() bool {
	for _, file := range r.job.Files {
		r.next.Inputs[file.Name] = r.old.Inputs[file.Name]
	}
	if len(r.next.Inputs) < len(r.job.Files) {
		return false
	}
	changed := r.job.Files
	if len(r.old.Inputs) > 0 {
		changed = parallel.FlatMap(r.job.Files, func(file source.File) []source.File {
			if content, err := file.Read(); err == nil && cache.FingerprintOf(content) == r.old.Inputs[file.Name].Fingerprint {
				return nil
			}
			return []source.File{file}
		})
	}
	r.parse(changed)
	for name, input := range r.old.Inputs {
		if r.next.Inputs[name].Fingerprint != input.Fingerprint {
			r.markStale(input)
		}
	}
	return true
}

func (r *rerun) parse(files []source.File) {
	for i, parsed := range r.reader.parseFiles(files) {
		input := inputMemo{Fingerprint: parsed.fingerprint}
		for _, kind := range parsed.kinds {
			input.Kinds = append(input.Kinds, kind.Names)
		}
		r.parsed[files[i].Name], r.next.Inputs[files[i].Name] = parsed, input
		r.markStale(input)
	}
}

func (r *rerun) markStale(input inputMemo) {
	for _, kind := range input.Kinds {
		r.stale[kind.Group] = true
	}
}

// keptFiles returns the files that are right on disk, and whether those are all.
func (r *rerun) keptFiles() (files []emit.File, whole bool) {
	groups := slices.DeleteFunc(slices.Collect(maps.Keys(r.old.Groups)), func(group string) bool { return r.stale[group] })
	kept := parallel.Map(groups, func(group string) []emit.File { return r.onDisk(r.old.Groups[group].Files) })
	for i, group := range groups {
		if kept[i] == nil {
			r.stale[group] = true
		}
	}
	if len(r.stale)+len(r.parsed) == 0 && len(r.next.Inputs) == len(r.old.Inputs) && len(r.old.Common) > 0 {
		files, r.next.Notes = r.onDisk(r.old.Common), r.old.Notes
	}
	if whole = files != nil; !whole {
		r.parseStaleGroups(r.groupsDependOnEachOther())
	}
	for i, group := range groups {
		if !r.stale[group] {
			files, r.next.Groups[group] = append(files, kept[i]...), r.old.Groups[group]
		}
	}
	return files, whole
}

// onDisk reads files back, and returns nil unless all are as remembered.
func (r *rerun) onDisk(memos []fileMemo) []emit.File {
	files := parallel.Map(memos, func(file fileMemo) emit.File {
		path := filepath.Join(r.options.Dir, filepath.FromSlash(file.Path))
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
			return emit.File{}
		}
		content, err := os.ReadFile(path)
		return emit.File{Path: file.Path, Content: content, OnDisk: err == nil && cache.FingerprintOf(content) == file.Fingerprint}
	})
	if slices.ContainsFunc(files, func(file emit.File) bool { return !file.OnDisk }) {
		return nil
	}
	return files
}

// parseStaleGroups parses every input that has a part of a stale group. Its
// other groups then become stale too, so that its diagnostics are made whole.
func (r *rerun) parseStaleGroups(everything bool) {
	for {
		files := slices.DeleteFunc(slices.Clone(r.job.Files), func(file source.File) bool {
			_, parsed := r.parsed[file.Name]
			return parsed || !everything && !slices.ContainsFunc(r.next.Inputs[file.Name].Kinds, func(k schema.Names) bool { return r.stale[k.Group] })
		})
		if len(files) == 0 {
			return
		}
		r.parse(files)
	}
}

// groupsDependOnEachOther reports whether one group cannot be made alone. The
// clientset spans all groups; references and overrides look up kinds in others.
func (r *rerun) groupsDependOnEachOther() bool {
	looksAcross := len(r.job.Config.Overrides) > 0 || r.options.Naming == "upjet" || r.options.Crossplane == "v1" || r.options.Crossplane == "v2"
	return r.options.Clients || looksAcross && !slices.Equal(r.old.known(), r.next.known())
}

func (m memo) known() []schema.Names {
	var known []schema.Names
	for _, input := range m.Inputs {
		known = append(known, input.Kinds...)
	}
	slices.SortFunc(known, schema.Names.Compare)
	return slices.Compact(known)
}

// regenerate makes the groups that have been parsed, and the common files.
func (r *rerun) regenerate(ctx context.Context) (typesOutput, *diag.List) {
	fresh := r.job.branch()
	fresh.Diags.Add(r.reader.Diags.Sorted()...)
	fresh.load.Do(func() { fresh.api = fresh.merge(slices.Collect(maps.Values(r.parsed)), r.next.known()) })
	if len(r.parsed) == len(r.job.Files) {
		r.job.load.Do(func() { r.job.api = fresh.api })
	}
	return fresh.generateTypes(ctx, r.options), fresh.Diags
}

// record puts what was made, and what was said of each input, in the next memo.
func (r *rerun) record(made typesOutput, diags *diag.List) {
	for _, group := range made.groups {
		r.next.Groups[group.name] = groupMemo{remember(group.files), group.notes}
	}
	r.next.Common, r.next.Notes = remember(made.common), nil
	for _, diagnostic := range diags.Sorted() {
		if _, parsed := r.parsed[diagnostic.Position.File]; !parsed {
			r.next.Notes = append(r.next.Notes, diagnostic)
			continue
		}
		input := r.next.Inputs[diagnostic.Position.File]
		input.Diagnostics = append(input.Diagnostics, diagnostic)
		r.next.Inputs[diagnostic.Position.File] = input
	}
}

func remember(files []emit.File) []fileMemo {
	return parallel.Map(files, func(file emit.File) fileMemo { return fileMemo{file.Path, cache.FingerprintOf(file.Content)} })
}
