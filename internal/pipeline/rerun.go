package pipeline

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/cache"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/source"
)

// rerun is one attempt to generate only what has changed, in the inputs or on disk.
type rerun struct {
	job       *Job
	target    target
	old, next memo
	parsed    map[string]parsedFile
	// intact has the old files that are on disk as they were generated, by path.
	intact map[string]emit.File
	stale  staleness
}

// cachedFiles returns a target's files, or reports that there is no cache to use.
func (j *Job) cachedFiles(ctx context.Context, t target) ([]emit.File, bool) {
	key, keyed := j.memoKey(t)
	if !keyed || j.Diags.HasErrors() {
		return nil, false
	}
	store := cache.Store[memo]{Dir: j.CacheDir, Limit: cache.DefaultLimit}
	r := &rerun{
		job: j, target: t,
		old: store.Load(key), next: memo{Inputs: map[string]inputMemo{}},
		parsed: map[string]parsedFile{}, intact: map[string]emit.File{}, stale: staleness{parts: map[part]bool{}},
	}
	if !r.checkInputs() {
		return nil, false
	}
	r.checkOutput()

	var made targetOutput
	if len(r.parsed) == 0 && len(r.next.Inputs) == len(r.old.Inputs) && r.stale.isEmpty() {
		r.next = r.old
	} else {
		var diags *diag.List
		if made, diags = r.regenerate(ctx); diags.HasErrors() {
			j.Diags.Add(diags.Sorted()...)
			return nil, true
		}
		r.record(made, diags)
		store.Save(key, r.next)
	}
	r.repeatDiagnostics()
	return r.files(made), true
}

// branch returns a job like this one, with no model or diagnostics yet.
func (j *Job) branch() *Job {
	return &Job{Files: j.Files, Filter: j.Filter, Config: j.Config, Diags: new(diag.List), CacheDir: j.CacheDir, Progress: j.Progress}
}

// checkInputs fills in next.Inputs, and marks the kinds of every input that is
// new, changed or gone. It fails if two inputs have one name.
func (r *rerun) checkInputs() bool {
	for _, file := range r.job.Files {
		r.next.Inputs[file.Name] = r.old.Inputs[file.Name]
	}
	if len(r.next.Inputs) < len(r.job.Files) {
		return false
	}
	r.parse(parallel.FlatMap(r.job.Files, func(file source.File) []source.File {
		if old, known := r.old.Inputs[file.Name]; known && hasFingerprint(file, old.Fingerprint) {
			return nil
		}
		return []source.File{file}
	}))
	for name, input := range r.old.Inputs {
		if r.next.Inputs[name].Fingerprint != input.Fingerprint {
			r.stale.markKinds(input.Kinds)
		}
	}
	return true
}

func hasFingerprint(file source.File, fingerprint cache.Fingerprint) bool {
	if file.Path != "" {
		return fingerprint.MatchesFile(file.Path)
	}
	content, err := file.Read()
	return err == nil && cache.FingerprintOf(content) == fingerprint
}

func (r *rerun) parse(files []source.File) {
	if r.job.parsed == nil {
		r.job.parsed = map[string]parsedFile{}
	}
	unread := slices.DeleteFunc(slices.Clone(files), func(file source.File) bool {
		_, isParsed := r.job.parsed[file.Name]
		return isParsed
	})
	for i, parsed := range r.job.parseFiles(unread) {
		r.job.parsed[unread[i].Name] = parsed
	}
	for _, file := range files {
		input := rememberInput(r.job.parsed[file.Name])
		r.parsed[file.Name], r.next.Inputs[file.Name] = r.job.parsed[file.Name], input
		r.stale.markKinds(input.Kinds)
	}
}

// checkOutput marks what has a file that is not on disk as it was generated.
func (r *rerun) checkOutput() {
	all := slices.Clone(r.old.Common)
	for _, group := range r.old.Groups {
		all = append(all, group.Files...)
	}
	for _, file := range parallel.Map(all, r.onDisk) {
		if file.OnDisk {
			r.intact[file.Path] = file
		}
	}
	isDamaged := func(file fileMemo) bool { return !r.intact[file.Path].OnDisk }
	r.stale.common = len(r.old.Common) == 0 || slices.ContainsFunc(r.old.Common, isDamaged)
	for name, group := range r.old.Groups {
		for _, file := range group.Files {
			if isDamaged(file) {
				r.stale.parts[part{name, file.Kind}] = true
			}
		}
	}
}

// onDisk returns a file whose OnDisk says whether it is as remembered.
func (r *rerun) onDisk(remembered fileMemo) emit.File {
	file := emit.File{Path: remembered.Path, Kind: remembered.Kind, Imports: remembered.Imports}
	path := filepath.Join(r.target.dir, filepath.FromSlash(file.Path))
	switch info, err := os.Lstat(path); {
	case err != nil || !info.Mode().IsRegular():
	case r.job.OmitUnchanged:
		file.OnDisk = remembered.Fingerprint.MatchesFile(path)
	default:
		file.Content, err = os.ReadFile(path)
		file.OnDisk = err == nil && cache.FingerprintOf(file.Content) == remembered.Fingerprint
	}
	return file
}

// regenerate makes what is stale, and more if that turns out not to stand alone.
func (r *rerun) regenerate(ctx context.Context) (targetOutput, *diag.List) {
	for {
		r.spreadStaleness()
		fresh := r.job.branch()
		fresh.load.Do(func() { fresh.api = fresh.merge(slices.Collect(maps.Values(r.parsed)), namesOf(r.next.outlines())) })
		made := r.target.generate(ctx, fresh, r.stale.common)
		switch failed := fresh.Diags.HasErrors(); {
		case failed && len(r.parsed) < len(r.job.Files) && ctx.Err() == nil:
			// What looks like an error in some inputs may be none in all, and a run lists every error.
			r.stale.everything = true
		case failed || !r.markChangedFootprints(made):
			return made, fresh.Diags
		}
	}
}

// record makes the next memo of what was kept, what was made, and what was said of each input.
func (r *rerun) record(made targetOutput, diags *diag.List) {
	r.next.Groups = map[string]groupMemo{}
	for name, group := range r.old.Groups {
		if !r.stale.hasAll(name) {
			group.Files = slices.DeleteFunc(group.Files, func(file fileMemo) bool { return r.stale.has(name, file.Kind) })
			r.next.Groups[name] = group
		}
	}
	for _, group := range made.groups {
		next := r.next.Groups[group.name]
		if r.stale.hasAll(group.name) {
			next.Notes = group.notes
			if r.target.splitsGroups {
				next.Footprints = footprints(group.model)
			}
		}
		next.Files = append(next.Files, rememberFiles(r.wanted(group))...)
		r.next.Groups[group.name] = next
	}
	if r.next.Common = r.old.Common; r.stale.common {
		r.next.Common = rememberFiles(made.common)
	}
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

// wanted leaves out the files of a package as a whole, where it was made of only some of its kinds.
func (r *rerun) wanted(group groupOutput) []emit.File {
	return slices.DeleteFunc(slices.Clone(group.files), func(file emit.File) bool { return !r.stale.has(group.name, file.Kind) })
}

func (r *rerun) repeatDiagnostics() {
	for _, input := range r.next.Inputs {
		r.job.Diags.Add(input.Diagnostics...)
	}
	for _, group := range r.next.Groups {
		r.job.Diags.Add(group.Notes...)
	}
	r.job.Diags.Add(r.next.Notes...)
}

// files returns all files of the next memo, as just made or else as found on disk.
func (r *rerun) files(made targetOutput) []emit.File {
	files := slices.Clone(made.common)
	for _, group := range made.groups {
		files = append(files, r.wanted(group)...)
	}
	if !r.stale.common {
		for _, file := range r.next.Common {
			files = append(files, r.intact[file.Path])
		}
	}
	for name, group := range r.next.Groups {
		for _, file := range group.Files {
			if !r.stale.has(name, file.Kind) {
				files = append(files, r.intact[file.Path])
			}
		}
	}
	return files
}
