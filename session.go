package crdloom

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/lock"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/source"
)

// session is what the targets of one call share.
type session struct {
	options Options
	diags   *diag.List
	config  *config.Config
	// lock is nil without a config.
	lock *lock.Lock
	// readsAllInputs says that lock entries which this call does not use are out of date.
	readsAllInputs bool
	readStdin      bool
	// files and jobs are keyed by the lists that they were made of.
	files map[string][]source.File
	jobs  map[string]*pipeline.Job
}

func newSession(options Options) *session {
	s := &session{
		options: options, diags: new(diag.List), config: new(config.Config),
		files: map[string][]source.File{}, jobs: map[string]*pipeline.Job{},
	}
	if s.options.Stdin == nil {
		s.options.Stdin = os.Stdin
	}
	if options.Config != "" {
		s.config = config.Load(options.Config, s.diags)
		s.lock = lock.Read(s.lockPath(), s.diags)
	}
	return s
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

// texts gives the caller's strings the form of the config's, with no position.
func texts(values []string) []config.Text {
	var result []config.Text
	for _, value := range values {
		result = append(result, config.Text{Value: value})
	}
	return result
}

// selection puts the caller's lists before a target's, and those before the config's.
func (s *session) selection(ofTarget ...config.Selection) config.Selection {
	selection := config.Selection{Inputs: texts(s.options.Inputs), Include: texts(s.options.Include), Exclude: texts(s.options.Exclude)}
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

func (s *session) sourceOptions(inputs []config.Text) source.Options {
	options := source.Options{Stdin: s.options.Stdin, CacheDir: cacheDir(), Lock: s.lock, Update: s.options.Update}
	if len(inputs) > 0 && inputs[0].Pos.File != "" {
		options.BaseDir = s.config.Dir
	}
	return options
}

// resolve finds the files of a list of inputs, once.
func (s *session) resolve(ctx context.Context, inputs []config.Text) []source.File {
	options, values := s.sourceOptions(inputs), config.Values(inputs)
	key := options.BaseDir + listKey(inputs)
	if files, known := s.files[key]; known || len(inputs) == 0 {
		return files
	}
	if i := slices.Index(values, "-"); i >= 0 {
		if s.readStdin {
			s.diags.Errorf(inputs[i].Pos, "standard input can be read only once, but \"-\" is in two lists of inputs")
			return nil
		}
		s.readStdin = true
	}
	s.files[key] = source.Resolve(ctx, values, options, s.diags)
	return s.files[key]
}

// job returns the one Job of a selection, so that its inputs are parsed once.
func (s *session) job(ctx context.Context, selection config.Selection) *pipeline.Job {
	key := listKey(selection.Inputs, selection.Include, selection.Exclude)
	if s.jobs[key] == nil {
		s.jobs[key] = s.newJob(s.resolve(ctx, selection.Inputs), selection)
	}
	return s.jobs[key]
}

func (s *session) newJob(files []source.File, selection config.Selection) *pipeline.Job {
	job := &pipeline.Job{
		Files: files, Config: s.config, Diags: s.diags, Progress: s.options.Progress, OmitUnchanged: s.options.OmitUnchanged,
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

// shareOutConfig is for jobs with different inputs. It takes from each job's
// config the entries that are about the others' kinds, and leaves
// those that match nothing at all, for the job to report.
func shareOutConfig(jobs []*pipeline.Job) {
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
func (s *session) jobsOf(ctx context.Context, targets []target) []*pipeline.Job {
	var jobs []*pipeline.Job
	inputLists := map[string]bool{}
	for _, t := range targets {
		if len(t.selection.Inputs) == 0 {
			s.diags.Errorf(t.pos, "there is no input; name the files, folders or URLs that hold the CRDs")
		}
		jobs = append(jobs, s.job(ctx, t.selection))
		inputLists[listKey(t.selection.Inputs)] = true
	}
	// Sharing out parses every input, which the cache might have spared.
	entries := len(s.config.Overrides) + len(s.config.Groups) + len(s.config.Crossplane.Resources) + len(s.config.Crossplane.References)
	if len(inputLists) > 1 && entries > 0 && !s.diags.HasErrors() {
		shareOutConfig(jobs)
	}
	return jobs
}
