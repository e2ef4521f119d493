package diff

import (
	"iter"
	"slices"

	"github.com/crdloom/crdloom/internal/compare/diff/witness"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/example"
)

// finding is a change to objects. It breaks unless it was shown to be harmless.
type finding struct {
	ObjectChange
	breaks bool
	// node is the new schema at the path, if there is one.
	node *schema.Node
	// trials may lead to a witness.
	trials []witness.Trial
	// parts are the breaks that this one stands for, if it sums up several.
	parts []finding
	// needsWitness says that the change is not worth a line without one.
	needsWitness bool
}

// kindDiff collects the changes to one version of a kind.
type kindDiff struct {
	resource Resource
	results
	// route leads, in an old object, to the value whose schemas are being compared.
	route example.Route
	// filledIn has the new schema of each value so far that old objects gain: a new default, or a null that used to be dropped.
	filledIn []*schema.Node
}

type results struct {
	findings         []finding
	added            Addition
	descriptionEdits int
}

func (d *kindDiff) report(breaks bool, path string, change Change, trials ...witness.Trial) *finding {
	placed := ObjectChange{Resource: d.resource, Path: path, Change: change}
	d.findings = append(d.findings, finding{ObjectChange: placed, breaks: breaks, trials: trials})
	return &d.findings[len(d.findings)-1]
}

// at reports a change at a node. Building a path is costly, so it is done only here.
func (d *kindDiff) at(breaks bool, node *schema.Node, change Change, trials ...witness.Trial) {
	d.report(breaks, node.Path(), change, trials...).node = node
}

func (d *kindDiff) text(was, is string) {
	if was != is {
		d.descriptionEdits++
	}
}

// below makes a comparison one step further down the route.
func (d *kindDiff) below(step example.Step, compare func()) {
	d.route = append(d.route, step)
	compare()
	d.route = d.route[:len(d.route)-1]
}

// breaksOf makes a comparison, and returns its breaks instead of reporting anything.
func (d *kindDiff) breaksOf(compare func()) []finding {
	reported := d.results
	d.results = results{}
	compare()
	found := d.findings
	d.results = reported
	return slices.DeleteFunc(found, func(f finding) bool { return !f.breaks })
}

// asOne reports all that a comparison finds as one change, which breaks if any of it does.
func (d *kindDiff) asOne(path string, change Change, compare func()) {
	breaks := d.breaksOf(compare)
	d.report(len(breaks) > 0, path, change, trialsOf(breaks)...).parts = breaks
}

// partsOf puts its parts in the place of each finding that has some.
func partsOf(findings []finding) (parts []finding) {
	for _, f := range findings {
		if len(f.parts) == 0 {
			parts = append(parts, f)
		}
		parts = append(parts, partsOf(f.parts)...)
	}
	return parts
}

func trialsOf(findings []finding) (trials []witness.Trial) {
	const enough = 12
	for _, f := range findings {
		trials = append(trials, f.trials...)
	}
	return trials[:min(len(trials), enough)]
}

// try returns a trial of some values at the current place.
func (d *kindDiff) try(values ...any) witness.Trial {
	return d.tryEach(func(any) iter.Seq[any] { return slices.Values(values) })
}

// tryUsual returns a trial of the value that a small valid object has, and then of some others.
func (d *kindDiff) tryUsual(others ...any) witness.Trial {
	return d.tryEach(func(usual any) iter.Seq[any] { return slices.Values(append([]any{usual}, others...)) })
}

func (d *kindDiff) tryEach(values func(usual any) iter.Seq[any]) witness.Trial {
	return witness.Trial{Route: slices.Clone(d.route), Values: values}
}

// tryInnermost returns a trial of the first value inside a list or an object that holds no other.
func (d *kindDiff) tryInnermost(node *schema.Node) witness.Trial {
	trial := d.tryUsual()
	for node.Type == schema.List || len(node.Properties) > 0 {
		if node.Type == schema.List {
			trial.Route, node = trial.Route.Item(0), node.Elem
		} else {
			trial.Route, node = trial.Route.Key(node.Properties[0].Key), node.Properties[0]
		}
	}
	return trial
}

// tryAt is try for a key of the object at the current place.
func (d *kindDiff) tryAt(key string, values ...any) witness.Trial {
	trial := d.try(values...)
	trial.Route = trial.Route.Key(key)
	return trial
}

// prove gives each break its certainty. finder is nil for a version that was not served, and so had no objects.
func (d *kindDiff) prove(finder *witness.Finder) {
	for i := range d.findings {
		f := &d.findings[i]
		if !f.breaks || f.Certainty != "" {
			continue
		}
		f.Certainty = possible
		for _, trial := range f.trials {
			if finder != nil && f.Proof == nil {
				f.Proof = finder.Find(trial)
			}
		}
		if f.Proof != nil {
			f.Certainty = certain
		}
	}
	d.findings = slices.DeleteFunc(d.findings, func(f finding) bool { return f.needsWitness && f.Proof == nil })
}
