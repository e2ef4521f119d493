package docs

import (
	"cmp"
	"fmt"
	"slices"
)

// The sorts of change, in the order that lists have them. Versions of a kind
// differ by the last three. What a release removes is breaking.
const (
	breaking = "breaking"
	possible = "possible"
	removed  = "removed"
	changed  = "changed"
	added    = "added"
)

var changeSorts = []string{breaking, possible, removed, changed, added}

// change is one row in a list of changes.
type change struct {
	Sort string
	// Fields has several where all of them changed alike. One that is gone may have no Href.
	Fields  []link
	Details []span
	// isRemoval puts a breaking change before the others.
	isRemoval bool
}

// changeList is what differs between two versions of a kind, or two releases.
type changeList struct {
	// ID starts the ids of its parts.
	ID   string
	Rows []change
}

// manyAlike is how many fields must change in one way to share a row.
const manyAlike = 10

// listChanges sorts changes of one field each. A change that many fields share
// becomes one row, so that it does not bury the rest.
func listChanges(id string, changes []change) *changeList {
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.Fields[0].Text, b.Fields[0].Text) })
	list, alike := &changeList{ID: id}, map[string][]link{}
	keys := make([]string, len(changes))
	for i, c := range changes {
		keys[i] = fmt.Sprint(c.Sort, c.Details)
		alike[keys[i]] = append(alike[keys[i]], c.Fields...)
	}
	for i, c := range changes {
		fields, isPending := alike[keys[i]]
		if len(fields) >= manyAlike && (c.Sort == changed || c.Sort == possible || c.Sort == breaking && !c.isRemoval) {
			c.Fields = fields
			delete(alike, keys[i])
		}
		if isPending {
			list.Rows = append(list.Rows, c)
		}
	}
	slices.SortStableFunc(list.Rows, func(a, b change) int { return cmp.Compare(a.rank(), b.rank()) })
	return list
}

func (c change) rank() int {
	rank := 3 * slices.Index(changeSorts, c.Sort)
	switch {
	case c.isRemoval:
		return rank
	case len(c.Fields) == 1:
		return rank + 1
	default:
		return rank + 2
	}
}

// Counts says how many changes there are of each sort.
func (l *changeList) Counts() []tag { return countChanges(l) }

func countChanges(lists ...*changeList) []tag {
	counts := map[string]int{}
	for _, list := range lists {
		for _, row := range list.Rows {
			counts[row.Sort] += len(row.Fields)
		}
	}
	var tags []tag
	for _, sort := range changeSorts {
		if counts[sort] > 0 {
			tags = append(tags, tag{class: sort, text: fmt.Sprint(counts[sort], " ", sort)})
		}
	}
	return tags
}
