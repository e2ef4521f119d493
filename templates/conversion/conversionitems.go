package conversion

import (
	"slices"
)

// conversionItem recognises an item of a list that may since have been
// reordered, shortened or edited. All but Patch are digests.
type conversionItem struct {
	Content string `json:"is"`
	// ID is that of the list's keys. An item without any has Marks, one for each
	// field that is not empty.
	ID    string           `json:"id,omitempty"`
	Marks []string         `json:"marks,omitempty"`
	Patch *conversionPatch `json:"patch,omitempty"`
}

func (p *conversionPlan) listPatch(original, returned []any, toHub bool) *conversionPatch {
	patches := make([]*conversionPatch, len(original))
	for i := range original {
		patches[i] = p.elem.patch(original[i], returned[i], toHub)
	}
	if !slices.ContainsFunc(patches, func(patch *conversionPatch) bool { return patch != nil }) {
		return nil
	}
	items := conversionItems(returned, p.itemKeys)
	for i := range items {
		items[i].Patch = patches[i]
	}
	return &conversionPatch{Items: items, Keys: p.itemKeys}
}

func conversionItems(values []any, keys []string) []conversionItem {
	if len(keys) == 0 {
		keys = []string{"name"}
	}
	items := make([]conversionItem, len(values))
	for i, value := range values {
		items[i].Content = conversionDigest(value)
		fields, _ := value.(map[string]any)
		identity := map[string]any{}
		for _, key := range keys {
			if !conversionIsEmpty(fields[key]) {
				identity[key] = fields[key]
			}
		}
		if len(identity) > 0 {
			items[i].ID = conversionDigest(identity)
			continue
		}
		for key, field := range fields {
			if !conversionIsEmpty(field) {
				items[i].Marks = append(items[i].Marks, conversionDigest([]any{key, field}))
			}
		}
		slices.Sort(items[i].Marks)
	}
	return items
}

// conversionIsEmpty finds what Go writes for a required field that was never
// set, which says nothing about an item.
func conversionIsEmpty(value any) bool {
	if fields, isObject := value.(map[string]any); isObject {
		for _, field := range fields {
			if !conversionIsEmpty(field) {
				return false
			}
		}
		return true
	}
	return slices.Contains([]string{`null`, `""`, `0`, `false`, `[]`}, string(conversionJSON(value)))
}

func (p *conversionPatch) applyToList(values []any) {
	match := conversionMatch{before: p.Items, now: conversionItems(values, p.Keys), origin: map[int]int{}, taken: map[int]bool{}}
	match.unchanged()
	match.byID()
	match.byMarks()
	for now, before := range match.origin {
		values[now], _ = p.Items[before].Patch.apply(values[now], true)
	}
}

// conversionMatch pairs the items that a list had with those that it has. In
// doubt it pairs none: data on the wrong item is worse than none.
type conversionMatch struct {
	before, now []conversionItem
	// origin maps an index of now to one of before, which is then taken.
	origin map[int]int
	taken  map[int]bool
}

func (m *conversionMatch) pair(before, now int) {
	if _, paired := m.origin[now]; !paired && !m.taken[before] {
		m.origin[now], m.taken[before] = before, true
	}
}

// index lists the items on each side by their labels.
func (m *conversionMatch) index(labels func(conversionItem) []string) (before, now map[string][]int) {
	side := func(items []conversionItem) map[string][]int {
		indices := map[string][]int{}
		for i, item := range items {
			for _, label := range labels(item) {
				indices[label] = append(indices[label], i)
			}
		}
		return indices
	}
	return side(m.before), side(m.now)
}

// unchanged pairs the items whose content is the same. Several equal items are
// paired in order, or by their index if one of them has been edited.
func (m *conversionMatch) unchanged() {
	before, now := m.index(func(item conversionItem) []string { return []string{item.Content} })
	for content, olds := range before {
		if len(olds) != len(now[content]) && len(m.before) == len(m.now) {
			for _, i := range olds {
				if m.now[i].Content == content {
					m.pair(i, i)
				}
			}
		}
		olds, news := m.unpaired(olds, now[content])
		for i := range min(len(olds), len(news)) {
			m.pair(olds[i], news[i])
		}
	}
}

func (m *conversionMatch) unpaired(olds, news []int) (freeOlds, freeNews []int) {
	return slices.DeleteFunc(olds, func(i int) bool { return m.taken[i] }),
		slices.DeleteFunc(news, func(i int) bool { _, paired := m.origin[i]; return paired })
}

func (m *conversionMatch) byID() {
	before, now := m.index(func(item conversionItem) []string { return []string{item.ID} })
	for id, olds := range before {
		if olds, news := m.unpaired(olds, now[id]); id != "" && len(olds) == 1 && len(news) == 1 {
			m.pair(olds[0], news[0])
		}
	}
}

// byMarks recognises an edited item that has no keys. It must still have half of
// its fields, and one of those must be in no other item.
func (m *conversionMatch) byMarks() {
	before, now := m.index(func(item conversionItem) []string { return item.Marks })
	heirs, claims := map[int][]int{}, map[int]int{}
	for mark, olds := range before {
		if len(olds) != 1 || len(now[mark]) != 1 {
			continue
		}
		old, heir := olds[0], now[mark][0]
		kept := 0
		for _, other := range m.before[old].Marks {
			if slices.Contains(m.now[heir].Marks, other) {
				kept++
			}
		}
		if 2*kept >= len(m.before[old].Marks) && !slices.Contains(heirs[old], heir) {
			heirs[old] = append(heirs[old], heir)
			claims[heir]++
		}
	}
	for old, candidates := range heirs {
		if len(candidates) == 1 && claims[candidates[0]] == 1 {
			m.pair(old, candidates[0])
		}
	}
}
