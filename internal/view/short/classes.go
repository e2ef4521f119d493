package short

import (
	"slices"
	"strconv"

	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// Classify puts places of one shape in one class, unless their keys or descriptions show that the authors
// meant different things. A shape includes the classes below it, so the work goes from the leaves upward.
func (c *policy) Classify(places []*resolve.Place) {
	c.findBlocks(places)
	var byHeight [][]*resolve.Place
	for _, p := range places {
		byHeight = append(byHeight, make([][]*resolve.Place, max(p.Height+1-len(byHeight), 0))...)
		byHeight[p.Height] = append(byHeight[p.Height], p)
	}
	var text []byte
	shapeOf := func(p *resolve.Place) string {
		text = appendConstraints(c.appendShape(text[:0], p, classNumber), p)
		if block := c.blocks[p]; block != nil {
			text = append(append(text, variantOf(p)...), block.shape...)
		}
		return string(text)
	}
	classes := make([][]*resolve.Class, len(byHeight))
	for height, level := range byHeight {
		for _, alike := range resolve.Partition(level, shapeOf) {
			for _, part := range c.separate(alike) {
				classes[height] = append(classes[height], c.newClass(part))
			}
		}
	}
	if !c.keepsApart.Constraints {
		c.mergeAcrossConstraints(classes)
	}
}

func (c *policy) newClass(places []*resolve.Place) *resolve.Class {
	c.classCount++
	class := &resolve.Class{Number: c.classCount, Places: places}
	for _, p := range places {
		p.Class = class
	}
	return class
}

func classNumber(p *resolve.Place) int { return p.Class.Number }

// appendShape describes a place by its Go: the values of an enum, or the keys, types and tags of a struct's fields.
func (c *policy) appendShape(text []byte, p *resolve.Place, numberOf func(*resolve.Place) int) []byte {
	text = strconv.AppendBool(append(text, byte(p.Form)), p.Node.Open)
	for _, value := range slices.Sorted(slices.Values(p.Values)) {
		// strconv.AppendQuote would copy the text for each value, since it grows a full buffer by that value alone.
		text = append(append(text, strconv.Quote(value)...), c.Overrides[p.Node].Constants[value]...)
	}
	text = append(text, p.HeaderShape()...)
	for _, slot := range p.Slots {
		text = append(strconv.AppendInt(append(text, '|'), int64(len(slot.Node.Key)), 10), ':')
		text = append(append(append(text, slot.Node.Key...), byte(slot.Presence), byte(slot.Flag)), slot.ExtraTags...)
		t := slot.Type
		for ; t.Elem != nil; t = t.Elem {
			text = append(text, byte(t.Form))
		}
		text = append(append(text, t.ImportPath...), t.Name...)
		if slot.Child != nil {
			text = strconv.AppendInt(text, int64(numberOf(slot.Child)), 10)
		}
		text = append(append(text, '|'), c.Overrides[slot.Node].FieldName...)
	}
	return text
}

// appendConstraints adds the keywords of a struct's fields. Those of the place itself belong to the field that holds it.
func appendConstraints(text []byte, p *resolve.Place) []byte {
	for _, slot := range p.Slots {
		text = goapi.AppendKeywords(append(text, '|'), slot.Node)
	}
	return text
}
