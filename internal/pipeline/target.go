package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/goapi"
)

// target is one output folder, with what the cache must know of how it is made.
type target struct {
	dir string
	// settings are all that the files depend on besides the job, in a form that encodes as JSON.
	settings any
	// generate makes the files of the job's groups, and if asked those of no single group.
	generate func(ctx context.Context, job *Job, withCommon bool) targetOutput
	// needsAllGroups reports whether no group can be made alone, given the inputs'
	// kinds and whether the common files are to be made too.
	needsAllGroups func(kinds []outline, withCommon bool) bool
	// splitsGroups says that a kind's files depend on no more than its goapi.Family,
	// and those of its package on no more than its types.Footprint.
	splitsGroups bool
}

// targetOutput keeps apart what only one group's inputs decide.
type targetOutput struct {
	groups []groupOutput
	common []emit.File
}

type groupOutput struct {
	name  string
	files []emit.File
	// notes say what the config lacks. They stop nothing.
	notes []diag.Diagnostic
	// model is set by a target that splitsGroups.
	model *goapi.Group
}

// files returns those of a target, sorted by path.
func (j *Job) files(ctx context.Context, t target) []emit.File {
	files, cached := j.cachedFiles(ctx, t)
	if !cached {
		output := t.generate(ctx, j, true)
		files = output.common
		for _, group := range output.groups {
			files = append(files, group.files...)
			j.Diags.Add(group.notes...)
		}
	}
	slices.SortFunc(files, func(a, b emit.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// stopped records an error if the run was cancelled, since its output is then not whole.
func (j *Job) stopped(ctx context.Context) bool {
	if err := ctx.Err(); err != nil {
		j.Diags.Errorf(diag.Position{}, "stopped: %v", err)
	}
	return ctx.Err() != nil
}
