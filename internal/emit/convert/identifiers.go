package convert

import "strconv"

// identifiers are those that are taken. Each has the last number that was put after it, so that a search resumes there.
type identifiers map[string]int

// take returns an identifier for a manifest that is not yet taken: its name, else
// its namespace and name, else its name and a number.
func (taken identifiers) take(m *checked, separator string, spell func(words string) string) string {
	plain := spell(m.name)
	name := plain
	if taken[name] > 0 && m.namespace != "" {
		name = spell(m.namespace + "-" + m.name)
	}
	for taken[name] > 0 {
		taken[plain]++
		name = plain + separator + strconv.Itoa(taken[plain])
	}
	taken[name] = 1
	return name
}
