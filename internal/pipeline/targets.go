package pipeline

import (
	"cmp"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
)

// target is one output, from the caller or the config.
type target struct {
	config.Target
	// pos is that of its output key, if the config has it.
	pos       diag.Position
	selection config.Selection
	// examples are those of a docs target. Like all inputs, they have a position if they are the config's.
	examples []config.Text
}

// plan is a target whose options are checked and complete.
type plan struct {
	target
	inputs *inputs
	// otherInputs are the files that it reads besides the CRDs, such as examples.
	otherInputs []source.File
	// goOptions are those of the Go that it writes or describes.
	goOptions GoOptions
	docs      config.Docs
	terraform config.Terraform
	// leftOut are the files of a provider that the user has their own of.
	leftOut []string
}

func (p *plan) writtenTypes() *config.Types {
	if p.Types == nil {
		return nil
	}
	return &p.goOptions.Types
}

// selection puts the caller's lists before a target's, and those before the config's.
func (p *Project) selection(ofTarget config.Selection) config.Selection {
	selection := p.options.Selection().Or(ofTarget).Or(p.Config.Selection)
	// Only a types target names a release, and pages and schemas must show the CRDs that its Go is of.
	for _, entry := range p.Config.Targets {
		if entry.Types != nil {
			selection.Kubernetes = cmp.Or(selection.Kubernetes, entry.Types.Options.Kubernetes)
		}
	}
	return selection
}

func (p *Project) configTargets() []target {
	var targets []target
	for _, entry := range p.Config.Targets {
		destination := entry.Destination()
		t := target{Target: entry, pos: destination.Output.Pos, selection: p.selection(destination.Selection)}
		if entry.Docs != nil {
			t.examples = textsAt(t.pos, entry.Docs.Options.Examples)
		}
		targets = append(targets, t.withRelease())
	}
	return targets
}

// withRelease has the target's charts rendered for the release that its options name.
func (t target) withRelease() target {
	if t.Types != nil {
		t.selection.Kubernetes = cmp.Or(t.Types.Options.Kubernetes, t.selection.Kubernetes)
	}
	return t
}

func textsAt(pos diag.Position, values []string) []config.Text {
	texts := config.Texts(values)
	for i := range texts {
		texts[i].Pos = pos
	}
	return texts
}

// targetFor returns the config's target for the folder that flags name, with the flags laid over it.
func (p *Project) targetFor(flags config.Target) target {
	t := target{Target: flags, selection: p.selection(config.Selection{})}
	for _, entry := range p.configTargets() {
		if entry.Generator() == flags.Generator() && flags.Dir() != "" && output.RealPath(entry.Dir()) == output.RealPath(flags.Dir()) {
			t, t.Target = entry, entry.Overlay(flags)
		}
	}
	if flags.Docs != nil && len(flags.Docs.Options.Examples) > 0 {
		t.examples = config.Texts(flags.Docs.Options.Examples)
	}
	return t.withRelease()
}

// nearest returns the config's target of a generator that best fits a selection: with
// the same kinds, else the same inputs, else any. It reports whether there is one.
func (p *Project) nearest(generator string, selection config.Selection) (target, bool) {
	targets := slices.DeleteFunc(p.configTargets(), func(t target) bool { return t.Generator() != generator })
	if len(targets) == 0 {
		return target{}, false
	}
	return slices.MinFunc(targets, func(a, b target) int { return p.distance(a, selection) - p.distance(b, selection) }), true
}

// distance is 0 if a selection has the kinds that the config gives a target, 1 if only its inputs, and else 2.
func (p *Project) distance(t target, selection config.Selection) int {
	places := func(inputs []config.Text) (places []string) {
		for _, input := range inputs {
			if source.IsLocal(input.Value) && input.Pos.File != "" {
				input.Value = p.Config.Path(input.Value)
			}
			places = append(places, output.RealPath(input.Value))
		}
		return places
	}
	switch own := t.Destination().Or(p.Config.Selection); {
	case !slices.Equal(places(own.Inputs), places(selection.Inputs)):
		return 2
	case listKey(own.Include, own.Exclude) != listKey(selection.Include, selection.Exclude):
		return 1
	default:
		return 0
	}
}

// describedTarget returns the Go that a command only shows or compares: the config's target
// for the folder that flags name, or else the nearest, with the flags laid over it. flags may be nil.
func (p *Project) describedTarget(flags *config.Types, selection config.Selection) target {
	given := typesTarget(flags)
	if given.Dir() != "" {
		return p.targetFor(given)
	}
	t, found := p.nearest("types", selection)
	if !found {
		return target{Target: given, selection: selection}.withRelease()
	}
	t.Target = t.Overlay(given)
	// The target's patterns were not written for other inputs.
	if len(p.options.Inputs) > 0 && p.distance(t, selection) == 2 {
		t.selection = selection
	}
	return t.withRelease()
}

func typesTarget(flags *config.Types) config.Target {
	return config.Target{Types: &config.Command[config.Types]{Options: *cmp.Or(flags, new(config.Types))}}
}

// providerName returns the name that was given, or else that of the nearest terraform target.
func (p *Project) providerName(given string, selection config.Selection) string {
	if t, found := p.nearest("terraform", selection); found {
		given = cmp.Or(given, t.Terraform.Options.Provider)
	}
	return cmp.Or(given, config.DefaultProvider)
}

func (p *Project) plans(targets []target) []*plan {
	var plans []*plan
	owners := map[string]target{}
	for _, t := range targets {
		place := output.RealPath(t.Dir())
		if t.Dir() == "" {
			p.diags.Errorf(t.pos, "there is no output folder; name one with -o DIR")
			continue
		} else if owner, isTaken := owners[place]; isTaken {
			p.diags.Errorf(t.pos, "%s is also the output of the target on line %d; give each target a folder of its own", t.Dir(), owner.pos.Line)
		}
		owners[place] = t
		plans = append(plans, p.plan(t))
	}
	return plans
}

func (p *Project) plan(t target) *plan {
	made := &plan{target: t}
	switch {
	case t.Types != nil:
		made.goOptions = p.GoOptions(t.pos, t.Types.Options)
	case t.Terraform != nil:
		made.terraform, made.leftOut = config.WithDefaults(t.Terraform.Options, p.diags), releaseFilesOfTheUser(t.Dir())
		made.terraform.Module = gomod.ImportPath(t.pos, t.Dir(), made.terraform.Module, "", p.diags)
		made.terraform.Provider = cmp.Or(made.terraform.Provider, config.DefaultProvider)
	case t.Docs != nil:
		made.docs = config.WithDefaults(t.Docs.Options, p.diags)
		made.docs.Provider = p.providerName(made.docs.Provider, t.selection)
		made.docs.CheckHistory(t.pos, p.diags)
		made.goOptions = p.describedOptions(p.describedTarget(made.docs.Types, t.selection)).withoutMarkers()
	}
	return made
}
