package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/lock"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/schema"
)

// session is what the targets of one call share.
type session struct {
	options config.Options
	diags   *diag.List
	config  *config.Config
	// lock is nil without a config.
	lock *lock.Lock
	// lockAsRead is nil if the file did not exist.
	lockAsRead []byte
	// readsAllInputs says that lock entries which this call does not use are out of date.
	readsAllInputs bool
	// runsConfigTargets says that inputs among the options start from the config's folder.
	runsConfigTargets bool
	// updates are the changes that the targets so far make to files that users keep.
	updates   []output.Update
	readStdin bool
	// files and jobs are keyed by the lists that they were made of.
	files map[string][]source.File
	jobs  map[string]*Job
}

func newSession(options config.Options, diags *diag.List) *session {
	s := &session{
		options: options, diags: diags, config: new(config.Config),
		files: map[string][]source.File{}, jobs: map[string]*Job{},
	}
	if s.options.Stdin == nil {
		s.options.Stdin = os.Stdin
	}
	if options.Config != "" {
		s.config = config.Load(options.Config, s.diags)
		s.readLock()
	}
	return s
}

func (s *session) readLock() {
	s.lockAsRead, _ = os.ReadFile(s.lockPath())
	s.lock = lock.Read(s.lockPath(), s.options.Update, s.diags)
}

// holdLock locks the output folders, and those of the files that runs go by.
func holdLock(ctx context.Context, options config.Options, dirs, files []string) *output.Lock {
	if !options.HoldLock {
		return nil
	}
	for _, file := range files {
		if file != "" {
			dirs = append(dirs, filepath.Dir(output.RealPath(file)))
		}
	}
	held, _ := output.Acquire(ctx, dirs...) // It fails only once ctx is done, which stops the run.
	return held
}

func (s *session) lockPath() string { return s.config.Path(lock.FileName) }

// cacheDir is "" on a machine that has no place for one.
func cacheDir() string {
	if dir := os.Getenv("CRDLOOM_CACHE"); dir != "" {
		return dir
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "crdloom")
	}
	return ""
}

// selection puts the caller's lists before a target's, and those before the config's.
func (s *session) selection(ofTarget ...config.Selection) config.Selection {
	selection := s.options.Selection()
	for _, fallback := range append(ofTarget, s.config.Selection) {
		selection = selection.Or(fallback)
	}
	return selection
}

func listKey(lists ...[]config.Text) string {
	key := ""
	for _, list := range lists {
		key += fmt.Sprintf("%q", config.Values(list))
	}
	return key
}

// job returns the one Job of a selection, so that its inputs are parsed once.
func (s *session) job(ctx context.Context, selection config.Selection) *Job {
	key := readingKey(selection) + listKey(selection.Include, selection.Exclude)
	if s.jobs[key] == nil {
		s.jobs[key] = s.newJob(s.resolveSelection(ctx, selection), selection)
	}
	return s.jobs[key]
}

func (s *session) newJob(files []source.File, selection config.Selection) *Job {
	job := &Job{
		session: s, Files: files, Config: s.config, Diags: s.diags, Progress: s.options.Progress, OmitUnchanged: s.options.OmitUnchanged,
		Filter: schema.Filter{Include: config.Values(selection.Include), Exclude: config.Values(selection.Exclude)},
	}
	job.Filter.Positions = map[string]diag.Position{}
	for _, pattern := range slices.Concat(selection.Include, selection.Exclude) {
		job.Filter.Positions[pattern.Value] = pattern.Pos
	}
	if dir := cacheDir(); dir != "" && !s.options.NoCache {
		job.CacheDir = filepath.Join(dir, "output")
	}
	return job
}

// dropOtherJobsEntries is for jobs with different inputs. From each job's config it
// removes the entries about kinds that only other jobs have. An entry that matches
// no kind at all stays, for the job to report.
func dropOtherJobsEntries(jobs []*Job) {
	var all []schema.Names
	for _, job := range jobs {
		all = append(all, job.API().Known...)
	}
	for _, job := range jobs {
		isOthers := func(matches func(schema.Names) bool) bool {
			return !slices.ContainsFunc(job.API().Known, matches) && slices.ContainsFunc(all, matches)
		}
		namesOthers := func(pattern string) bool {
			return isOthers(func(kind schema.Names) bool { return kind.Matches(pattern) })
		}
		own := *job.Config
		own.Overrides = without(own.Overrides, func(o config.Override) bool { return namesOthers(o.Kind) })
		own.Crossplane.Resources = without(own.Crossplane.Resources, func(r config.CrossplaneResource) bool { return namesOthers(r.Kind) })
		own.Crossplane.References = without(own.Crossplane.References, func(r config.CrossplaneReference) bool { return namesOthers(r.Kind) })
		own.Groups = without(own.Groups, func(group config.Group) bool {
			return isOthers(func(kind schema.Names) bool { return kind.Group == group.Name })
		})
		job.Config = &own
	}
}

func without[Entry any](entries []Entry, drop func(Entry) bool) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), drop)
}

// jobsOf returns each target's job.
func (s *session) jobsOf(ctx context.Context, targets []target) []*Job {
	var jobs []*Job
	inputLists := map[string]bool{}
	for _, t := range targets {
		if len(t.selection.Inputs) == 0 {
			s.diags.Errorf(t.pos, "there is no input; name the files, folders or URLs that hold the CRDs")
		}
		jobs = append(jobs, s.job(ctx, t.selection))
		inputLists[readingKey(t.selection)] = true
	}
	// This parses every input, which a rerun could otherwise skip.
	entries := len(s.config.Overrides) + len(s.config.Groups) + len(s.config.Crossplane.Resources) + len(s.config.Crossplane.References)
	if len(inputLists) > 1 && entries > 0 && !s.diags.HasErrors() {
		dropOtherJobsEntries(jobs)
	}
	return jobs
}
