package short

import (
	"slices"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// KeepsApart lists the differences that keep two places from sharing a new type, though its Go would suit both.
type KeepsApart struct {
	// Constraints is for output whose markers must be exact in every place. Defaults are among them.
	Constraints bool
	// Defaults is for output that has one default for each field.
	Defaults bool
}

// mergeAcrossConstraints merges the classes that are one thing, and differ only in what a server checks or defaults.
// It is a second pass because the types of Kubernetes are chosen by constraints too, so each class must first have one set of them.
//
// Only classes that meet in a package are merged. Between versions, each is better served by its own markers.
func (c *policy) mergeAcrossConstraints(byHeight [][]*resolve.Class) {
	var text []byte
	shapeOf := func(class *resolve.Class) string {
		p := class.Places[0]
		text = c.appendShape(text[:0], p, classNumber)
		for _, slot := range p.Slots {
			for node := slot.Node; node != nil && c.keepsApart.Defaults; node = node.Elem {
				text = append(append(text, '|'), node.Default...)
			}
		}
		return string(text)
	}
	for height, level := range byHeight {
		// The three variants of a block share all their types or none.
		level = slices.DeleteFunc(level, func(class *resolve.Class) bool {
			return class.Places[0].Holder == nil || variantOf(class.Places[0]) != ""
		})
		for _, alike := range resolve.Partition(level, shapeOf) {
			if len(alike) > 1 {
				c.mergeAlike(alike)
			}
		}
		if height == 0 {
			c.mergeNarrowedEnums(level)
		}
	}
}

// mergeAlike weighs the same evidence as separate does, for classes of one shape.
func (c *policy) mergeAlike(classes []*resolve.Class) {
	var places []*resolve.Place
	for _, class := range classes {
		places = append(places, class.Places...)
	}
	sets := c.newSets(places)
	own := slices.Clone(sets.identities)
	for i := 1; i < len(places); i++ {
		if places[i].Class == places[i-1].Class {
			sets.join(i-1, i)
		}
	}
	inPackage := func(i int, text string) string {
		// With neither descriptions nor constraints in common, a shape alone is too little.
		if text == "" || text == undescribed {
			return ""
		}
		return places[i].Kind.Schema.Version + " " + text
	}
	sets.mergeEqual(func(i int) string { return own[i].pin })
	sets.mergeEqual(func(i int) string { return inPackage(i, own[i].name) })
	sets.mergeEqual(func(i int) string { return inPackage(i, typeDescriptions(places[i])) })
	sets.mergeEqual(func(i int) string {
		// The options of one kind need not be those of another.
		if vagueWords[naming.Capitalize(places[i].Holder.Node.Key)] {
			return ""
		}
		return inPackage(i, keyEnding(places[i]))
	})
	for _, part := range sets.parts() {
		if resolve.IsOneClass(part) {
			continue
		}
		// A default or a rule can rule out a type of Kubernetes for one place alone.
		for _, same := range resolve.Partition(part, c.borrowedName) {
			if !resolve.IsOneClass(same) {
				c.newClass(same).MixesConstraints = true
			}
		}
	}
}

func (c *policy) borrowedName(p *resolve.Place) string {
	if borrowed := c.Borrow(p.Class); borrowed != nil {
		return borrowed.String()
	}
	return ""
}

// mergeNarrowedEnums merges an enum into one that has its key, its description, and all its values and more.
func (c *policy) mergeNarrowedEnums(level []*resolve.Class) {
	var enums []*resolve.Place
	isOverridden := map[*resolve.Class]bool{}
	for _, class := range level {
		for _, p := range class.Places {
			if override := c.Overrides[p.Node]; override.TypeName != "" || override.Constants != nil {
				isOverridden[p.Class] = true
			}
			if p.Form == goapi.Enum && p.Holder.Node.Description != "" {
				enums = append(enums, p)
			}
		}
	}
	type field struct{ version, key, description string }
	fieldOf := func(p *resolve.Place) field {
		return field{p.Kind.Schema.Version, p.Holder.Node.Key, p.Holder.Node.Description}
	}
	for _, part := range resolve.Partition(enums, fieldOf) {
		wide := slices.MaxFunc(part, func(a, b *resolve.Place) int { return len(a.Values) - len(b.Values) })
		isAllowed := map[string]bool{}
		for _, value := range wide.Values {
			isAllowed[value] = true
		}
		for _, p := range part {
			isNarrowed := len(p.Values) < len(wide.Values) && !slices.ContainsFunc(p.Values, func(value string) bool { return !isAllowed[value] })
			if isNarrowed && p.Class != wide.Class && !isOverridden[p.Class] && !isOverridden[wide.Class] {
				for _, moved := range p.Class.Places {
					moved.Class, wide.Class.Places = wide.Class, append(wide.Class.Places, moved)
				}
			}
		}
	}
}
