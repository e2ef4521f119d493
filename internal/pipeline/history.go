package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/compare/diff"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/docs"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/schema"
)

func checkHistory(target diag.Position, options config.Docs, diags *diag.List) {
	if len(options.History) == 0 && options.Release != "" {
		diags.Errorf(target, "the release %s has nothing to be compared with; name earlier ones with --history, or under history in the config", options.Release)
	}
	taken := map[string]bool{cmp.Or(options.Release, config.DefaultRelease): true}
	for _, release := range options.History {
		switch {
		case strings.TrimSpace(release.Label) == "":
			diags.Errorf(release.Pos, "a release of the history has no label")
		case taken[release.Label]:
			diags.Errorf(release.Pos, "two releases are called %s; the history lists only earlier releases, each once", release.Label)
		case len(release.Inputs) == 0:
			diags.Errorf(release.Pos, "the release %s has no inputs", release.Label)
		}
		taken[release.Label] = true
	}
}

// releases compares each release with the one before, as gen diff does. The last
// is the job's own. There are none without a history.
func (j *Job) releases(ctx context.Context, options config.Docs) []docs.Release {
	if len(options.History) == 0 {
		return nil
	}
	types := *options.Types
	var releases []docs.Release
	var previous diff.Side
	// Under short names, each release goes by the names that those before it have chosen.
	var names []output.Update
	for _, entry := range append(slices.Clone(options.History), config.Release{Label: cmp.Or(options.Release, config.DefaultRelease)}) {
		job := &Job{Filter: j.Filter, Config: j.Config, Progress: j.Progress, Diags: new(diag.List), Updates: names, session: j.session}
		side := j.sideOf(ctx, job, entry, types)
		if job.names != nil {
			names = []output.Update{*job.names}
		}
		if j.Diags.HasErrors() || j.stopped(ctx) {
			return nil
		}
		release := docs.Release{Label: entry.Label, API: side.API}
		if previous.API != nil {
			report := diff.Compare(previous, side, diff.Options{Conversion: types.Converts(), ShareTypes: types.SharesTypes()})
			release.Changes, release.GoChanges = objectChanges(report), goChanges(report)
		}
		releases, previous = append(releases, release), side
	}
	return releases
}

// sideOf reads a release with a job of its own, or takes j's CRDs for one without inputs.
// Only errors are reported: an old release cannot be mended, and the config was
// not written for it.
func (j *Job) sideOf(ctx context.Context, job *Job, release config.Release, types config.Types) (side diff.Side) {
	var api *schema.API
	if len(release.Inputs) == 0 {
		api = j.API()
		job.load.Do(func() { job.api = api })
	} else if job.Files = j.Resolve(ctx, release.Inputs); !j.Diags.HasErrors() {
		api = job.loadForDiff()
	}
	if api != nil && !job.Diags.HasErrors() {
		side = job.diffSide(api, job.configureDiff(api, types).built, types)
	}
	for _, d := range job.Diags.Sorted() {
		if d.Severity == diag.Error {
			j.Diags.Errorf(cmp.Or(d.Position, release.Pos), "in the release %s: %s", release.Label, d.Message)
		}
	}
	return side
}

func wordingOf(change diff.Change) docs.Wording {
	return docs.Wording{Message: change.Message, Old: change.Old, New: change.New}
}

func objectChanges(report *diff.Report) []docs.Change {
	var changes []docs.Change
	add := func(effect docs.Effect, resource diff.Resource, path string, change diff.Change) {
		changes = append(changes, docs.Change{Resource: docs.Resource(resource), Path: path, Effect: effect, Wording: wordingOf(change)})
	}
	// A field that is new and required is one change, and a breaking one.
	type place struct {
		diff.Resource
		path string
	}
	isListed := map[place]bool{}
	for _, c := range report.Objects {
		effect := docs.Breaking
		if strings.HasSuffix(c.Code, "-removed") {
			effect = docs.Removal
		}
		add(effect, c.Resource, c.Path, c.Change)
		isListed[place{c.Resource, c.Path}] = true
	}
	for _, c := range report.Compatible {
		add(docs.Compatible, c.Resource, c.Path, c.Change)
	}
	for _, addition := range report.Added {
		if addition.New != "" {
			add(docs.Addition, addition.Resource, "", diff.Change{Message: "new " + addition.New})
		}
		for _, path := range addition.Fields {
			if !isListed[place{addition.Resource, path}] {
				add(docs.Addition, addition.Resource, path, diff.Change{Message: "new field"})
			}
		}
		for _, c := range addition.Allowed {
			add(docs.Addition, c.Resource, c.Path, c.Change)
		}
	}
	return changes
}

func goChanges(report *diff.Report) []docs.GoChange {
	var changes []docs.GoChange
	for _, c := range report.Go {
		changes = append(changes, docs.GoChange{Package: c.Package, Identifier: c.Identifier, Wording: wordingOf(c.Change)})
	}
	return changes
}
