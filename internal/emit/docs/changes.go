package docs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/example"
)

// comparison collects how a kind differs from its previous version.
type comparison struct {
	previous *page
	// byRule has the fields, of either version, that a CEL rule requires.
	byRule  map[*schema.Node]bool
	changes []change
}

// changesFrom compares what two pages say of each field, descriptions aside. A
// list that became an object is one change, and its fields are still compared.
func changesFrom(previous, p *page) *changeList {
	c := &comparison{previous: previous, byRule: map[*schema.Node]bool{}}
	c.compare(previous.Schema, p.Schema)
	return listChanges("_changes", c.changes)
}

func (c *comparison) add(sort string, field link, details []span) {
	c.changes = append(c.changes, change{Sort: sort, Fields: []link{field}, Details: details})
}

func (c *comparison) compare(before, after *schema.Node) {
	if details := c.differences(before, after); len(details) > 0 {
		field := link{cmp.Or(after.Path(), "(the object)"), "#" + cmp.Or(anchorOf(after), "_fields")}
		c.add(changed, field, details)
	}
	before, after = before.Innermost(), after.Innermost()
	for _, node := range append(example.RequiredByRules(before), example.RequiredByRules(after)...) {
		c.byRule[node] = true
	}
	for _, node := range before.Properties {
		if after.Property(node.Key) == nil && !node.IsObjectHeader() {
			c.add(removed, link{node.Path(), c.previous.Href() + "#" + anchorOf(node)}, []span{code(typeOf(node))})
		}
	}
	for _, node := range after.Properties {
		if old := before.Property(node.Key); old != nil {
			c.compare(old, node)
		} else if !node.IsObjectHeader() {
			details := []span{code(typeOf(node))}
			if c.isRequired(node) {
				details = append(details, plain(", required"))
			}
			c.add(added, link{node.Path(), "#" + anchorOf(node)}, details)
		}
	}
}

func (c *comparison) isRequired(node *schema.Node) bool { return node.Required || c.byRule[node] }

func (c *comparison) differences(before, after *schema.Node) []span {
	var spans []span
	line := func(parts ...[]span) {
		if len(spans) > 0 {
			spans = append(spans, span{isBreak: true})
		}
		spans = append(spans, slices.Concat(parts...)...)
	}
	words := func(text string) []span { return []span{plain(text)} }
	if typeOf(before) != typeOf(after) {
		line([]span{plain("Type: "), code(typeOf(before)), plain(" → "), code(typeOf(after))})
	}
	if c.isRequired(before) != c.isRequired(after) {
		line(words(map[bool]string{true: "Now required", false: "Now optional"}[c.isRequired(after)]))
	}
	old, now := factsOf(before), factsOf(after)
	lost, gained := without(old, now), without(now, old)
	for _, f := range lost {
		i := slices.IndexFunc(gained, func(other fact) bool { return other.Label == f.Label })
		if i < 0 || strings.EqualFold(f.Label[max(0, len(f.Label)-len("rule")):], "rule") {
			line(words(f.Label+" removed: "), f.Spans)
			continue
		}
		line(words(f.Label+": "), f.Spans, words(" → "), gained[i].Spans)
		gained = slices.Delete(gained, i, i+1)
	}
	for _, f := range gained {
		line(words(f.Label+" added: "), f.Spans)
	}
	return spans
}

// without returns the facts that are not among others. The order of an enum's values does not count.
func without(facts, others []fact) []fact {
	sorted := func(f fact) []span {
		return slices.SortedFunc(slices.Values(f.Spans), func(a, b span) int { return cmp.Compare(a.text, b.text) })
	}
	return slices.DeleteFunc(slices.Clone(facts), func(f fact) bool {
		return slices.ContainsFunc(others, func(other fact) bool { return f.Label == other.Label && slices.Equal(sorted(f), sorted(other)) })
	})
}
