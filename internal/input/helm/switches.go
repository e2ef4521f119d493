package helm

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// These bound the search: the values that are tried for one template, alone and in pairs, and the renderings of one chart.
const maxSwitches, maxPaired, maxTried = 16, 8, 200

// suspect is a template that has CRDs within its reach.
type suspect struct {
	*template
	reach
	// hasOwn says that a CRD is in the template itself.
	hasOwn bool
	// fault is why it first failed with some value switched.
	fault string
}

func (r *installer) suspectsAmong(made *rendering, templates []*template) (suspects []*suspect) {
	for _, t := range templates {
		if body := r.parsed(t)[""]; !t.loaded.IsPartial && len(t.loaded.Dropped) == 0 {
			if found := r.reachOf(made, t, body); len(found.definitions) > 0 {
				suspects = append(suspects, &suspect{template: t, reach: found, hasOwn: hasDefinition(body)})
			}
		}
	}
	return suspects
}

func (r *installer) hasOutput(s *suspect) bool {
	return slices.ContainsFunc(r.outputs, func(o output) bool { return o.from == s.key && len(r.crdsIn(o.text)) > 0 })
}

// search tries the values that the suspects' conditions ask for: each alone, then in pairs, then all that turn something on.
func (r *installer) search(ctx context.Context, base *rendering, suspects []*suspect) {
	for _, isAlone := range []bool{true, false} {
		for _, s := range suspects {
			plurals, isComputed := pluralsIn(s.definitions...)
			switches, _ := s.switches(base.Given)
			for _, set := range combinations(switches, isAlone) {
				mayHaveMore := len(r.lacking(plurals)) > 0 || s.hasOwn && !r.hasOutput(s) || isComputed && isAlone
				if _, isLost := base.lost[s.key]; !mayHaveMore || isLost {
					break
				}
				made, _ := r.try(ctx, base, set...)
				if made == nil || r.renames(base, made) {
					continue
				}
				r.take(made)
				for _, other := range suspects {
					other.fault = cmp.Or(other.fault, made.lost[other.key].Message)
				}
			}
		}
	}
}

// renames reports whether a template gives a CRD in the place of one that it gave before, such as under another group.
func (r *installer) renames(base, made *rendering) bool {
	names := func(t *template) (all []crdName) {
		for _, document := range t.loaded.Documents {
			all = append(all, r.crdsIn([]byte(document))...)
		}
		return all
	}
	return slices.ContainsFunc(base.templates, func(t *template) bool {
		after := made.template(t.key)
		return after != nil && slices.ContainsFunc(names(t), func(name crdName) bool { return !slices.Contains(names(after), name) && len(names(after)) > 0 })
	})
}

// try returns nothing for switches that it has tried before.
func (r *installer) try(ctx context.Context, base *rendering, switches ...string) (*rendering, *diag.Diagnostic) {
	key := strings.Join(slices.Sorted(slices.Values(slices.Concat(base.Switches, switches))), "\n")
	if r.tried[key] || r.isStopped {
		return nil, nil
	} else if len(r.tried) == maxTried {
		r.isStopped = true
		r.diags.Warnf(diag.Position{File: r.name}, "CRDs that are off by default may be missing, since %d sets of values is the limit to try; switch them on with --helm-set", maxTried)
		return nil, nil
	}
	r.tried[key] = true
	made, fault := r.render(ctx, base, switches...)
	if r.isStopped {
		r.diags.Add(*fault)
	}
	return made, fault
}

// switchOn renders the chart with a subchart that is off by default.
func (r *installer) switchOn(ctx context.Context, base *rendering, parent source, d dependency) {
	if len(d.Keys) == 0 {
		return
	}
	if made, fault := r.try(ctx, base, d.Keys[0]+"=true"); made != nil {
		r.take(made)
		r.visit(ctx, made)
	} else if fault != nil {
		r.diags.Warnf(diag.Position{File: parent.Name}, "the dependency %s cannot be switched on, so any CRDs of its own are missing: %s", d.Name, fault.Message)
	}
}

// switches returns the settings that could turn a template's conditions, and whether the user has set one of their keys.
func (s *suspect) switches(given map[string]bool) (settings []string, isGiven bool) {
	var conditions, others []string
	for _, action := range s.actions {
		word, _, _ := strings.Cut(strings.TrimPrefix(action, "else "), " ")
		if word == "if" || word == "with" || word == "range" || strings.HasPrefix(word, "$") && strings.Contains(action, ":=") {
			conditions = append(conditions, action)
		}
		if word != "if" {
			others = append(others, action)
		}
	}
	add := func(key, value string) {
		if !strings.HasPrefix(key, "global.") {
			key = s.chart.Prefix + key
		}
		if _, isSet := given[key]; isSet {
			isGiven = true
		} else if !slices.Contains(settings, key+"="+value) && len(settings) < maxSwitches {
			settings = append(settings, key+"="+value)
		}
	}
	code, printed := strings.Join(conditions, "\n"), strings.Join(others, "\n")
	opposite := map[bool]string{true: "false", false: "true"}
	for _, match := range patterns().value.FindAllStringSubmatch(code, -1) {
		key, literals := strings.TrimPrefix(strings.ReplaceAll(match[2], ")", ""), "."), patterns().literal.FindAllStringSubmatch(match[3], -1)
		switch flag, isFlag := s.chart.Flags[key]; {
		case isFlag:
			add(key, opposite[flag])
		case match[1] != "":
			add(key, escapeKey(match[1]))
		case len(literals) > 0:
			// This is a comparison, or else an entry of a map.
			add(key, escapeKey(literals[0][1]))
			for _, literal := range literals {
				key = strings.TrimPrefix(key+"."+escapeKey(literal[1]), ".")
			}
			add(key, opposite[s.chart.Flags[key]])
		case key != "" && !strings.Contains(printed, match[2]):
			// A value that is also printed would put a made-up true into the CRD.
			add(key, "true")
		}
	}
	// This finds the flags that are reached through with, range, a variable or dig.
	for _, key := range slices.Sorted(maps.Keys(s.chart.Flags)) {
		if names := strings.Split(key, "."); strings.Contains(code, names[0]) && strings.Contains(code, names[len(names)-1]) {
			add(key, opposite[s.chart.Flags[key]])
		}
	}
	return settings, isGiven
}

func combinations(switches []string, isAlone bool) (all [][]string) {
	if isAlone {
		return slices.Collect(slices.Chunk(switches, 1))
	}
	paired := switches[:min(len(switches), maxPaired)]
	for i, first := range paired {
		for _, second := range paired[i+1:] {
			all = append(all, []string{first, second})
		}
	}
	if on := slices.DeleteFunc(slices.Clone(switches), func(s string) bool { return !strings.HasSuffix(s, "=true") }); len(on) > 2 {
		all = append(all, on)
	}
	return all
}

// reportLacking names the CRDs that are in templates, and that no switch has brought out.
func (r *installer) reportLacking(base *rendering, suspects []*suspect) {
	reported := map[string]bool{}
	for _, s := range suspects {
		plurals, _ := pluralsIn(s.templated()...)
		lacking := slices.DeleteFunc(r.lacking(slices.Compact(plurals)), func(plural string) bool { return reported[plural] })
		if s.hasOwn && len(plurals) == 0 && !r.hasOutput(s) {
			lacking = []string{"in this template"}
		}
		if _, isLost := base.lost[s.key]; isLost || len(lacking) == 0 {
			continue
		}
		at, names := diag.Position{File: s.Name}, strings.Join(lacking, ", ")
		switch _, isGiven := s.switches(base.Given); {
		case isGiven:
			r.diags.Notef(at, "the values that were given leave out the CRD %s", names)
		case s.fault != "":
			r.diags.Warnf(at, "the CRD %s is off by default, and is missing; switched on, %s", names, s.fault)
		default:
			r.diags.Warnf(at, "found no value that switches on the CRD %s, so it is missing; give the chart's values with --helm-set or --helm-values", names)
		}
		for _, plural := range plurals {
			reported[plural] = true
		}
	}
}
