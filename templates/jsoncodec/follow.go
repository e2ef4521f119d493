package jsoncodec

import (
	"reflect"
	"slices"
)

// Follow returns, for each JSON value that a list has now, what was kept for that
// item. In doubt that is nil: data on the wrong item is worse than none.
func Follow[Kept any](before []Item[Kept], values [][]byte, keys []string) []*Kept {
	m := matching[Kept]{before: before, now: make([]Item[Kept], len(values)), origin: make([]int, len(values)), isTaken: make([]bool, len(before))}
	for i, value := range values {
		m.now[i].Content, m.origin[i] = Digest(value), unpaired
	}
	m.unchangedEnds()
	if slices.Contains(m.origin, unpaired) && slices.Contains(m.isTaken, false) {
		for i, value := range values {
			m.now[i].ID = identity(value, keys)
			m.now[i].addMarks(value)
		}
		m.unchanged()
		m.byID()
		m.byLabels(func(item *Item[Kept]) []string { return item.Marks }, keepsHalfItsFields)
		m.byLabels((*Item[Kept]).leaves, keepsMostLeaves)
		m.byIndex()
	}
	kept := make([]*Kept, len(values))
	for i, origin := range m.origin {
		if origin != unpaired {
			kept[i] = before[origin].Patch
		}
	}
	return kept
}

const unpaired = -1

// matching pairs the items that a list had with those that it has.
type matching[Kept any] struct {
	before, now []Item[Kept]
	// origin has an index of before for each item of now. That one is then taken.
	origin  []int
	isTaken []bool
}

func (m *matching[Kept]) pair(before, now int) {
	if m.origin[now] == unpaired && !m.isTaken[before] {
		m.origin[now], m.isTaken[before] = before, true
	}
}

// label is one digest of the items that have one ID.
type label struct{ id, digest string }

// index lists the items on each side by their labels.
func (m *matching[Kept]) index(digests func(*Item[Kept]) []string) (before, now map[label][]int) {
	side := func(items []Item[Kept]) map[label][]int {
		indices := map[label][]int{}
		for i := range items {
			for _, digest := range digests(&items[i]) {
				indices[label{items[i].ID, digest}] = append(indices[label{items[i].ID, digest}], i)
			}
		}
		return indices
	}
	return side(m.before), side(m.now)
}

func (m *matching[Kept]) free(olds, news []int) (freeOlds, freeNews []int) {
	return slices.DeleteFunc(olds, func(i int) bool { return m.isTaken[i] }),
		slices.DeleteFunc(news, func(i int) bool { return m.origin[i] != unpaired })
}

// unchangedEnds pairs the items with which both lists start, and those with which both end. If the
// length has changed, an item that could be of either run is left.
func (m *matching[Kept]) unchangedEnds() {
	olds, news := len(m.before), len(m.now)
	both, head, tail := min(olds, news), 0, 0
	for head < both && m.before[head].Content == m.now[head].Content {
		head++
	}
	for tail < both && m.before[olds-1-tail].Content == m.now[news-1-tail].Content {
		tail++
	}
	if olds != news {
		head, tail = min(head, both-tail), min(tail, both-head)
	}
	for i := range head {
		m.pair(i, i)
	}
	for i := range tail {
		m.pair(olds-1-i, news-1-i)
	}
}

// unchanged pairs the items whose content is the same. Several equal items are paired in order, or by
// their index if one has been edited. If some are gone, nothing tells which, so it must not matter.
func (m *matching[Kept]) unchanged() {
	before, now := m.index(func(item *Item[Kept]) []string { return []string{item.Content} })
	for content, olds := range before {
		olds, news := m.free(olds, now[content])
		if len(olds) != len(news) && len(m.before) == len(m.now) {
			for _, i := range olds {
				if m.now[i].Content == content.digest {
					m.pair(i, i)
				}
			}
			olds, news = m.free(olds, news)
		}
		differs := func(i int) bool { return !reflect.DeepEqual(m.before[i].Patch, m.before[olds[0]].Patch) }
		if len(olds) > len(news) && slices.ContainsFunc(olds, differs) {
			continue
		}
		for i := range min(len(olds), len(news)) {
			m.pair(olds[i], news[i])
		}
	}
}

func (m *matching[Kept]) byID() {
	before, now := m.index(func(item *Item[Kept]) []string { return []string{item.ID} })
	for id, olds := range before {
		if olds, news := m.free(olds, now[id]); id.digest != "" && len(olds) == 1 && len(news) == 1 {
			m.pair(olds[0], news[0])
		}
	}
}

func keepsHalfItsFields[Kept any](old, heir *Item[Kept]) bool {
	return 2*len(lost(old.Marks, heir.Marks)) <= len(old.Marks)
}

// keepsMostLeaves asks for more than half where several fields have changed, since
// unrelated items often have the same defaults deep inside.
func keepsMostLeaves[Kept any](old, heir *Item[Kept]) bool {
	had, has := len(old.leaves()), len(heir.leaves())
	kept := had - len(lost(old.leaves(), heir.leaves()))
	hasNothingNew, isOneField := kept == has, len(lost(old.Marks, heir.Marks)) <= 1
	return hasNothingNew || had-kept <= max(1, had/4) || isOneField && 2*kept >= min(had, has)
}

// byLabels recognises an edited item that its ID does not. It must resemble what it was,
// and one of the labels that it has kept must be on no other item.
func (m *matching[Kept]) byLabels(digests func(*Item[Kept]) []string, resembles func(old, heir *Item[Kept]) bool) {
	before, now := m.index(digests)
	isTried, heirs, claims := map[[2]int]bool{}, map[int][]int{}, map[int]int{}
	for unique, olds := range before {
		if len(olds) != 1 || len(now[unique]) != 1 || isTried[[2]int{olds[0], now[unique][0]}] {
			continue
		}
		old, heir := olds[0], now[unique][0]
		isTried[[2]int{old, heir}] = true
		if resembles(&m.before[old], &m.now[heir]) {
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

// byIndex recognises an item that was edited in its place, in a list where nothing has moved. More than
// half of its fields must be unchanged, and no other edited item may have one of those that it has lost.
func (m *matching[Kept]) byIndex() {
	edited := map[string]bool{}
	for i, origin := range m.origin {
		if origin != unpaired && origin != i || len(m.before) != len(m.now) {
			return
		}
		for _, mark := range m.now[i].Marks {
			edited[mark] = edited[mark] || origin == unpaired
		}
	}
	for i := range m.now {
		old, heir := &m.before[i], &m.now[i]
		gone := lost(old.Marks, heir.Marks)
		mayHaveMoved := slices.ContainsFunc(gone, func(mark string) bool { return edited[mark] })
		if (old.ID == "" || old.ID == heir.ID) && 2*len(gone) < len(old.Marks) && !mayHaveMoved {
			m.pair(i, i)
		}
	}
}

// lost returns the digests that a sorted list lacks.
func lost(had, has []string) []string {
	return slices.DeleteFunc(slices.Clone(had), func(digest string) bool {
		_, found := slices.BinarySearch(has, digest)
		return found
	})
}
