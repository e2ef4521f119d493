package pipeline

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/lock"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// baseline is the old side of a gen diff without inputs: the lock for remote inputs, and a git revision for the rest.
type baseline struct {
	*Project
	// revision is nil if local inputs count as they are now.
	revision *source.Revision
	// config is the revision's, or else today's.
	config *config.Config
	// ownLock is the lock of a revision that the user has named. Otherwise today's lock counts.
	ownLock *lock.Lock
	// isEmpty stays true until an input is found that has an earlier state.
	isEmpty bool
}

func hasLocalInput(t target) bool {
	return slices.ContainsFunc(config.Values(t.selection.Inputs), source.IsLocal)
}

// openBaseline reports an error if there is nothing to compare with. name is empty unless the user gave one.
func (p *Project) openBaseline(ctx context.Context, name string, targets []target) *baseline {
	b := &baseline{Project: p, config: p.Config, isEmpty: p.lock.IsEmpty()}
	if name == "" && !slices.ContainsFunc(targets, hasLocalInput) {
		if b.isEmpty {
			b.failAsEmpty("")
		}
		return b
	}
	var err error
	b.revision, err = source.OpenRevision(ctx, p.Config.Path("."), cmp.Or(name, "HEAD"))
	switch {
	case err == nil:
		b.readConfig(ctx)
	case name != "":
		p.diags.Errorf(diag.Position{}, "--revision %s: %v", name, err)
	case b.isEmpty:
		b.failAsEmpty(err.Error())
	default:
		p.diags.Warnf(diag.Position{}, "local inputs count as unchanged, since %v", err)
	}
	if err == nil && name != "" {
		b.ownLock = lock.Read(b.checkOut(ctx, p.lockPath()), false, p.diags)
		// No entry of it must be taken for an input that the config has dropped.
		b.ownLock.KeepUnused()
		b.isEmpty = b.ownLock.IsEmpty()
	}
	return b
}

func (b *baseline) close() {
	if b.revision != nil {
		b.revision.Close()
	}
}

// failAsEmpty takes the reason why git is of no help, if there are local inputs.
func (b *baseline) failAsEmpty(ofGit string) {
	cause, advice := b.lockPath()+" pins no remote input", "run gen run first"
	if ofGit != "" {
		cause, advice = cause+", and "+ofGit, "commit the CRDs before you change them"
	}
	b.diags.Errorf(diag.Position{}, "%s, so there is nothing to compare with; %s, or name both sides: gen diff OLD NEW", cause, advice)
}

// checkOut returns "" for a file that the revision lacks.
func (b *baseline) checkOut(ctx context.Context, name string) string {
	place, err := b.revision.CheckOut(ctx, name)
	if err != nil {
		b.diags.Errorf(diag.Position{File: name}, "%v", err)
	}
	return place
}

// read returns nil for a file that the revision lacks.
func (b *baseline) read(ctx context.Context, name string) []byte {
	if name == "" {
		return nil
	}
	content, err := b.revision.Read(ctx, name)
	if err != nil {
		b.diags.Errorf(diag.Position{File: name}, "reading it as it was at %s: %v", b.revision.Name, err)
	}
	return content
}

func (b *baseline) readConfig(ctx context.Context) {
	content := b.read(ctx, b.options.Config)
	if content == nil {
		return
	}
	var faults diag.List
	if earlier := config.Parse(b.options.Config, content, &faults); !faults.HasErrors() {
		b.config = earlier
	} else {
		b.diags.Warnf(diag.Position{File: b.options.Config}, "the config was not valid at %s, so today's selects the old CRDs too", b.revision.Name)
	}
}

// earlierTarget returns a target as the revision's config has it, or else as it is.
func (b *baseline) earlierTarget(t target) target {
	earlier := &Project{Config: b.config, options: b.options}
	if len(b.config.Targets)+len(b.Config.Targets) == 0 {
		t.selection = earlier.selection(config.Selection{Kubernetes: t.selection.Kubernetes})
	}
	for _, candidate := range earlier.configTargets() {
		if candidate.Generator() == t.Generator() && output.RealPath(candidate.Dir()) == output.RealPath(t.Dir()) {
			return candidate
		}
	}
	return t
}

// inputsBefore returns what a target's inputs were. options are those of the Go that is compared.
func (b *baseline) inputsBefore(ctx context.Context, t target, options GoOptions) *inputs {
	if b.revision == nil {
		return b.inputsIn(source.ResolveLocked(ctx, config.Values(t.selection.Inputs), b.crdOptions(t.selection), b.diags), t.selection)
	}
	earlier := b.earlierTarget(t)
	older := b.inputsIn(b.filesBefore(ctx, earlier.selection, t.selection), earlier.selection)
	names := namesPath(options.Types)
	if earlier.Types != nil && earlier.Types.Options.Dir == options.Dir {
		names = cmp.Or(earlier.Types.Options.Names, names)
	}
	if older.earlierNames = b.read(ctx, names); older.earlierNames == nil {
		older.earlierNames = b.read(ctx, options.EarlierNames)
	}
	if facts := b.config.Crossplane.Facts.Value; facts != "" {
		older.earlierFacts = b.read(ctx, b.config.Path(facts))
	}
	return older
}

func (b *baseline) inputsIn(files []source.File, selection config.Selection) *inputs {
	return b.inputsFrom(files, func() []load.File { return b.parse(files) }, selection)
}

func (b *baseline) filesBefore(ctx context.Context, earlier, now config.Selection) []source.File {
	earlier.HelmValues = slices.Clone(earlier.HelmValues)
	for i, file := range earlier.HelmValues {
		if file.Pos.File != "" {
			earlier.HelmValues[i].Value = cmp.Or(b.checkOut(ctx, b.config.Path(file.Value)), file.Value)
		}
	}
	options, isRemote := b.crdOptions(earlier), func(input string) bool { return !source.IsLocal(input) }
	local := slices.DeleteFunc(config.Values(earlier.Inputs), isRemote)
	files, untracked := b.revision.Resolve(ctx, local, options, b.diags)
	b.isEmpty = b.isEmpty && len(untracked) == len(local)

	// Today's lock has the remote inputs of today's config, and those that it has dropped.
	remote := now.Inputs
	if b.ownLock != nil {
		remote, options.Lock = earlier.Inputs, b.ownLock
	}
	others := slices.DeleteFunc(config.Values(remote), source.IsLocal)
	for _, input := range untracked {
		if _, err := os.Lstat(b.config.Path(input)); err == nil || slices.Contains(config.Values(now.Inputs), input) {
			others = append(others, input)
			b.diags.Warnf(diag.Position{File: input}, "%s does not have this input, so it counts as unchanged", b.revision.Name)
		}
	}
	return append(files, source.ResolveLocked(ctx, others, options, b.diags)...)
}
