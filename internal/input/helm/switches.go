package helm

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxSwitches bounds the values that are tried for one template.
const maxSwitches = 16

// setting is a value that may switch a CRD on. Its keys start from the top chart.
type setting struct {
	keys  []string
	value any
}

// String is as --helm-set takes it.
func (s setting) String() string {
	return fmt.Sprintf("%s=%v", strings.NewReplacer(".", `\.`, "\x00", ".").Replace(strings.Join(s.keys, "\x00")), s.value)
}

// switchesOf returns the changes of values that could turn a template's
// conditions. What the user has set is never changed.
func (l *library) switchesOf(t *template, found reach) []setting {
	guards := l.guardsOf(found)
	var switches []setting
	add := func(keys []string, value any) {
		candidate := setting{keys: keys, value: value}
		if keys[0] != "global" {
			candidate.keys = slices.Concat(t.chart.lineage(), keys)
		}
		isNew := !slices.ContainsFunc(switches, func(s setting) bool { return s.String() == candidate.String() })
		if isNew && lookup(t.chart.given, keys...) == nil && len(switches) < maxSwitches {
			switches = append(switches, candidate)
		}
	}
	for _, keys := range valuesIn(guards) {
		switch value := lookup(t.chart.values, keys...).(type) {
		case bool:
			add(keys, !value)
		case nil:
			add(keys, true)
		}
	}
	for _, match := range patterns().comparison.FindAllSubmatch(guards, -1) {
		keys, wanted := keysOf(slices.Concat(match[1], match[4])), string(match[2])+string(match[3])
		if lookup(t.chart.values, keys...) != wanted {
			add(keys, wanted)
		}
	}
	// This finds the values that are reached through with, a variable, index or dig.
	words := patterns().word.FindAllString(string(guards), -1)
	var visit func(values Values, above []string)
	visit = func(values Values, above []string) {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if !slices.Contains(words, key) {
				continue
			}
			switch value := values[key].(type) {
			case bool:
				add(append(slices.Clone(above), key), !value)
			case Values:
				visit(value, append(slices.Clone(above), key))
			}
		}
	}
	visit(t.chart.values, nil)
	return switches
}

// valuesIn returns the keys of each value that actions name in full.
func valuesIn(actions []byte) [][]string {
	var all [][]string
	for _, match := range patterns().value.FindAllSubmatch(actions, -1) {
		all = append(all, keysOf(match[1]))
	}
	for _, match := range patterns().entry.FindAllSubmatch(actions, -1) {
		keys := strings.Split(string(match[1]), ".")[1:]
		for _, quoted := range patterns().literal.FindAllSubmatch(match[2], -1) {
			keys = append(keys, string(quoted[1]))
		}
		all = append(all, keys)
	}
	return all
}

// guardsOf returns the conditions in a template and in the texts with its CRDs,
// and then the named templates that those conditions ask.
func (l *library) guardsOf(found reach) []byte {
	var guards [][]byte
	for i, text := range found.texts {
		if i == 0 || hasDefinition(text) {
			guards = append(guards, slices.DeleteFunc(patterns().action.FindAll(text, -1), func(action []byte) bool { return !patterns().guard.Match(action) })...)
		}
	}
	asked := map[string]bool{}
	for i := 0; i < len(guards); i++ {
		for _, match := range patterns().include.FindAllSubmatch(guards[i], -1) {
			if name := string(match[1]); !asked[name] {
				asked[name], guards = true, append(guards, patterns().action.FindAll(l.named[name], -1)...)
			}
		}
	}
	return bytes.Join(guards, nil)
}

// combinations returns each switch alone, then each pair, then all that turn something on.
func combinations(switches []setting) [][]setting {
	var all [][]setting
	for _, s := range switches {
		all = append(all, []setting{s})
	}
	for i, first := range switches {
		for _, second := range switches[i+1:] {
			all = append(all, []setting{first, second})
		}
	}
	if on := slices.DeleteFunc(slices.Clone(switches), func(s setting) bool { return s.value != true }); len(on) > 2 {
		all = append(all, on)
	}
	return all
}

// pluralsIn tells the CRDs in a text apart, though the text need not parse.
func pluralsIn(text []byte) []string {
	var plurals []string
	for _, match := range patterns().plural.FindAllSubmatch(text, -1) {
		plurals = append(plurals, string(match[1]))
	}
	return plurals
}

// isSetByUser reports whether the user has given a value that a template's conditions ask for.
func (l *library) isSetByUser(j *job) bool {
	return slices.ContainsFunc(valuesIn(l.guardsOf(j.reach)), func(keys []string) bool { return lookup(j.chart.given, keys...) != nil })
}
