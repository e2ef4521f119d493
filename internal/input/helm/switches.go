package helm

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// These bound the search: the switches of one template that are tried in pairs, and the renderings of one chart.
const maxPaired, maxTried = 8, 200

// suspect is a template that has CRDs within its reach.
type suspect struct {
	*template
	reach
	// fault is why it first failed with some value switched.
	fault string
}

// setting is a value that may switch a CRD on. It is a guess if the chart does not show that the key takes a boolean.
type setting struct {
	key, json string
	isGuess   bool
}

func (r *installer) suspectsAmong(made *rendering, templates []*template) (suspects []*suspect) {
	for _, t := range templates {
		if !t.loaded.IsPartial && len(t.loaded.Dropped) == 0 {
			if found := r.reachOf(made, t, r.parsed(t)[""]); len(found.definitions) > 0 {
				suspects = append(suspects, &suspect{template: t, reach: found})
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
			names, isComputed := namesIn(s.definitions...)
			switches, _ := s.switches(base.Given)
			for _, set := range combinations(switches, isAlone) {
				mayHaveMore := len(r.lacking(names)) > 0 || len(s.templated()) > 0 && !r.hasOutput(s) || isComputed && isAlone
				if _, isLost := base.lost[s.key]; !mayHaveMore || isLost {
					break
				}
				made, _ := r.try(ctx, base, set...)
				if made == nil || r.printsGuess(ctx, base, made, set) {
					continue
				}
				r.take(base, made)
				r.visit(ctx, made)
				for _, other := range suspects {
					// A guess may be of the wrong type, which is no fault of the chart.
					if fault := made.lost[other.key].Message; !strings.Contains(fault, "type") {
						other.fault = cmp.Or(other.fault, fault)
					}
				}
			}
		}
	}
}

// printsGuess reports whether a made-up true has got into a CRD. Then another value that counts as true gives another CRD.
func (r *installer) printsGuess(ctx context.Context, base, made *rendering, set []setting) bool {
	others := slices.Clone(set)
	for i := range others {
		if others[i].isGuess {
			others[i].json = `"other"`
		}
	}
	other, _ := r.try(ctx, base, others...)
	return other != nil && slices.ContainsFunc(other.templates, func(t *template) bool {
		return slices.ContainsFunc(t.loaded.Documents, func(document string) bool {
			return !slices.Contains(cmp.Or(made.template(t.key), t).loaded.Documents, document) && r.isNew(output{t.key, []byte(document), len(made.Switches)})
		})
	})
}

// try returns nothing for switches that it has tried before.
func (r *installer) try(ctx context.Context, base *rendering, set ...setting) (*rendering, *diag.Diagnostic) {
	var switches []string
	for _, s := range set {
		switches = append(switches, s.key+"="+s.json)
	}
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
	if made, fault := r.try(ctx, base, setting{key: d.Keys[0], json: "true"}); made != nil {
		r.take(base, made)
		r.visit(ctx, made)
	} else if fault != nil {
		r.diags.Warnf(diag.Position{File: parent.Name}, "the dependency %s cannot be switched on, so any CRDs of its own are missing: %s", d.Name, fault.Message)
	}
}

// switches returns the settings that could turn a template's conditions, and whether the user has set one of their keys.
func (s *suspect) switches(given map[string]bool) (settings []setting, isGiven bool) {
	add := func(candidate setting) {
		candidate.key = fromTop(s.chart.Prefix, candidate.key)
		if _, isSet := given[candidate.key]; isSet {
			isGiven = true
		} else if !slices.Contains(settings, candidate) {
			settings = append(settings, candidate)
		}
	}
	flip := func(key string) {
		flag, isFlag := s.chart.Flags[key]
		add(setting{key, strconv.FormatBool(!flag), !isFlag})
	}
	conditions := slices.DeleteFunc(slices.Clone(s.actions), func(action string) bool {
		word, _, _ := strings.Cut(strings.TrimPrefix(action, "else "), " ")
		return word != "if" && word != "with" && word != "range" && !strings.Contains(action, ":=")
	})
	code := strings.Join(conditions, "\n")
	for _, match := range patterns().value.FindAllStringSubmatch(code, -1) {
		function, key := match[1], strings.TrimPrefix(strings.ReplaceAll(match[3], ")", ""), ".")
		literals := patterns().literal.FindAllStringSubmatch(match[2]+match[4], -1)
		for _, literal := range literals {
			if function == "eq" {
				add(setting{key: key, json: strconv.Quote(literal[1])})
			} else if function != "" {
				key = strings.TrimPrefix(key+"."+escapeKey(literal[1]), ".")
			}
		}
		if key != "" && (function != "eq" || len(literals) == 0) {
			flip(key)
		}
	}
	// This finds the flags that are reached through with, range, a variable, dig or a named template.
	all := strings.Join(s.actions, "\n")
	for _, key := range slices.Sorted(maps.Keys(s.chart.Flags)) {
		names := strings.Split(key, ".")
		if strings.Contains(all, names[0]) && strings.Contains(all, names[len(names)-1]) || len(names) == 2 && strings.Contains(code+" ", ".Values."+names[0]+" ") {
			flip(key)
		}
	}
	return settings, isGiven
}

func combinations(switches []setting, isAlone bool) (all [][]setting) {
	if isAlone {
		return slices.Collect(slices.Chunk(switches, 1))
	}
	paired := switches[:min(len(switches), maxPaired)]
	for i, first := range paired {
		for _, second := range paired[i+1:] {
			all = append(all, []setting{first, second})
		}
	}
	if on := slices.DeleteFunc(slices.Clone(switches), func(s setting) bool { return s.json != "true" || s.isGuess }); len(on) > 2 {
		all = append(all, on)
	}
	return all
}
