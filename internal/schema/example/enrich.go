package example

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/checker"
)

const (
	// maxLines is how long further fields may make an example, in lines of YAML.
	maxLines = 20
	// spareLines is how much a longer example may still grow, to fill its empty objects.
	spareLines = 10
	// maxTrials bounds the fields that are tried, and maxTrialChecks the repair of each.
	maxTrials, maxTrialChecks = 40, 12
)

// ForReaders is Make for an example that people read. Where Make leaves an object empty,
// since it requires nothing, this one has a few of its main fields, as far as they are valid.
func ForReaders(kind *schema.Kind) (map[string]any, field.ErrorList) {
	check := checker.New(kind, checker.Options{}).ErrorsOfOne
	object, errs := Repair(kind.Schema, smallest(kind), check)
	// The schema of a native kind does not tell which further fields its server would accept.
	if len(errs) > 0 || kind.Native {
		return object, errs
	}
	e := &enricher{kind: kind, object: object, check: check, tried: map[string]bool{}}
	if all := e.parts(nil); slices.ContainsFunc(all, part.isBlank) || !slices.ContainsFunc(all, part.isScalar) {
		e.ranker = newRanker(kind)
		e.enrich()
	}
	return e.object, nil
}

// enricher adds fields to an object one by one, and keeps it valid.
type enricher struct {
	kind   *schema.Kind
	object map[string]any
	check  func(map[string]any) field.ErrorList
	ranker *ranker
	// tried has the route of each field that was tried.
	tried map[string]bool
}

// offer is a field that an object of the example lacks.
type offer struct {
	node  *schema.Node
	route Route
	score float64
}

// enrich first gives each empty object a field. Then it adds the best further ones, while there is room.
func (e *enricher) enrich() {
	// open leads to the objects in which nothing is required. Only those grow.
	var open []Route
	limit := max(maxLines, lines(e.object)+spareLines)
	body := bodyOf(e.kind, e.object)
	if !slices.ContainsFunc(e.parts(body), part.isScalar) {
		open = append(open, body)
	}
	for _, p := range e.parts(nil) {
		if p.isBlank() {
			e.fill(p.route, limit)
			open = append(open, p.route)
		}
	}
	// A kind without a spec, or with a free-form one, has its fields at the root.
	if !slices.ContainsFunc(e.parts(nil), part.isScalar) && !e.kind.IsManaged() {
		e.fill(nil, limit)
		open = append(open, nil)
	}
	for len(e.tried) < maxTrials && lines(e.object) < maxLines {
		best, found := e.bestOffer(open...)
		if !found || best.score < minScore {
			return
		}
		e.add(best, maxLines)
	}
}

// bodyOf returns the route to the object that has a kind's own fields.
func bodyOf(kind *schema.Kind, object map[string]any) (route Route) {
	for _, key := range []string{"spec", "forProvider"} {
		if route.Key(key).In(object) != (Missing{}) && (key == "spec" || kind.IsManaged()) {
			route = route.Key(key)
		}
	}
	return route
}

// fill gives an empty object the best field that it can have, however weak the evidence.
func (e *enricher) fill(route Route, limit int) bool {
	const choices = 4
	for range choices {
		if best, found := e.bestOffer(route); found && e.add(best, limit) {
			return true
		}
	}
	return false
}

// bestOffer chooses among the untried fields of all objects at or below some routes.
func (e *enricher) bestOffer(routes ...Route) (best offer, found bool) {
	for _, route := range routes {
		for _, p := range e.parts(route) {
			fields, isObject := p.value.(map[string]any)
			// A name is all that a reference needs to show.
			if !isObject || fields["name"] != nil && isReference(p.node.Outermost()) {
				continue
			}
			for _, c := range e.ranker.candidates(p.node) {
				if _, isPresent := fields[c.node.Key]; isPresent || e.tried[p.route.Key(c.node.Key).String()] || conflicts(c.node, fields) {
					continue
				}
				score := c.score - crowding*float64(len(fields)) - nesting*float64(len(p.route.keys())-len(route.keys()))
				if !found || score > best.score {
					best, found = offer{c.node, p.route.Key(c.node.Key), score}, true
				}
				break
			}
		}
	}
	return best, found
}

// add gives the example a field, with what that requires and no new empty value. If
// the example would then be invalid or longer than limit, it stays as it was.
func (e *enricher) add(o offer, limit int) bool {
	if len(e.tried) >= maxTrials {
		return false
	}
	e.tried[o.route.String()] = true
	before, blanks := e.object, e.blanks()
	drafted := o.route.With(before, plausible(o.node, valueOf(o.node, nil, 0)))
	if lines(drafted) > limit {
		return false
	}
	repaired, errs := e.repair(drafted)
	// A repair may add fields, but must not undo this field or an earlier one.
	if len(errs) > 0 || !includes(repaired, drafted) || lines(repaired) > limit {
		return false
	}
	e.object = repaired
	for _, p := range e.parts(nil) {
		if p.isBlank() && !blanks[p.route.String()] && !e.fill(p.route, limit) {
			e.object = before
			return false
		}
	}
	return true
}

// repair leaves defaults alone. To override one often silences a rule, but the field that the rule asks for teaches more.
func (e *enricher) repair(drafted map[string]any) (map[string]any, field.ErrorList) {
	return repair(e.kind.Schema, drafted, func(object map[string]any) field.ErrorList {
		for _, p := range partsOf(part{node: e.kind.Schema, value: object}) {
			if p.node.Default != nil && p.isScalar() && p.value != decode(p.node.Default) && p.route.In(drafted) == (Missing{}) {
				return field.ErrorList{field.Forbidden(field.NewPath(p.route.String()), "overrides a default")}
			}
		}
		return e.check(object)
	}, maxTrialChecks)
}

func (e *enricher) blanks() map[string]bool {
	blanks := map[string]bool{}
	for _, p := range e.parts(nil) {
		blanks[p.route.String()] = p.isBlank()
	}
	return blanks
}

// parts returns the value at a route and all inside it.
func (e *enricher) parts(route Route) []part {
	return slices.DeleteFunc(partsOf(part{node: e.kind.Schema, value: e.object}), func(p part) bool {
		return len(p.route) < len(route) || !slices.Equal(p.route[:len(route)], route)
	})
}
