package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/reuse"
)

// listUnheld gives each kind the properties that its types do not hold, and the remedy for each.
func (r *Resolver) listUnheld() {
	if !r.KeepUnknown {
		return
	}
	r.answers = map[question]bool{}
	var visit func(*Place)
	visit = func(p *Place) {
		for _, slot := range p.Slots {
			if unheld := r.unheld(slot); unheld.Reason != "" {
				unheld.Property = slot.Node
				p.Kind.Unheld = append(p.Kind.Unheld, unheld)
			}
			if slot.Child != nil && slot.Child.Entry != nil {
				visit(slot.Child)
			}
		}
	}
	for _, root := range r.Roots {
		visit(root)
	}
}

// unheld returns a value without a Reason for a slot that is held whole.
func (r *Resolver) unheld(slot *Slot) goapi.Unheld {
	m := slot.Member
	switch {
	case m == nil:
		return r.unheldByInline(slot)
	case slot.leftOutOf != nil:
		reason := fmt.Sprintf("has no Go field, since %s.%s has the type %s for %s", m.Owner.Name, m.Name, m.Type, m.Slots[0].Owner)
		return goapi.Unheld{Fieldless: []*schema.Node{slot.Node}, Reason: reason, Remedy: r.remedyFor(slot)}
	// The authors' imported types are never a misfit, so nothing has marked them.
	case !slot.hasOutgrown && (!m.HasAuthorsTag || slot.isForced):
		return goapi.Unheld{}
	}
	leaf, node := leafOf(m.Type, slot.Node)
	fieldless := r.matcher.Fieldless(leaf, node)
	switch {
	case len(fieldless) > 0:
		return goapi.Unheld{Fieldless: fieldless, Reason: lacks(leaf, node, fieldless), Remedy: r.remedyFor(slot)}
	case !slot.hasOutgrown:
		return goapi.Unheld{}
	case reuse.Knows(leaf):
		return goapi.Unheld{Reason: fmt.Sprintf("has outgrown %s, since %v", leaf, r.misfit(m.Type, slot, false)), Remedy: r.remedyFor(slot)}
	default:
		return goapi.Unheld{Reason: fmt.Sprintf("has outgrown %s, which holds only some of its values", leaf), Remedy: r.remedyFor(slot)}
	}
}

// unheldByInline is for a slot whose key belongs to a type of another module, which the authors' struct embeds.
func (r *Resolver) unheldByInline(slot *Slot) goapi.Unheld {
	for _, holder := range r.withEmbedded(r.underlying(slot.Owner.Entry)) {
		for _, field := range holder.KnownFields {
			if !slices.Contains(field.InlineKeys, slot.Node.Key) {
				continue
			}
			inline, onlySlot := field.Type.Innermost(), *slot.Owner.Node
			onlySlot.Properties = []*schema.Node{slot.Node}
			if fieldless := r.matcher.Fieldless(inline, &onlySlot); len(fieldless) > 0 {
				remedy := goapi.Remedy{Decl: holder.Decl, Field: field, InlineKey: slot.Node.Key}
				return goapi.Unheld{Fieldless: fieldless, Reason: lacks(inline, slot.Owner.Node, fieldless), Remedy: remedy}
			}
		}
	}
	return goapi.Unheld{}
}

func lacks(t *goapi.Type, node *schema.Node, fieldless []*schema.Node) string {
	var paths []string
	for _, property := range fieldless {
		paths = append(paths, strings.TrimPrefix(strings.TrimPrefix(property.Path(), node.Path()), "."))
	}
	return fmt.Sprintf("has outgrown %s, which has no Go field for %s", t, strings.Join(paths, ", "))
}

// remedyFor finds the lowest field, at or above a slot, that would hold the slot if its type were chosen afresh.
// The types above that field then stay as they are.
func (r *Resolver) remedyFor(slot *Slot) goapi.Remedy {
	for route := []*Slot{slot}; ; route = slices.Insert(route, 0, route[0].Owner.Holder) {
		m, owner := route[0].Member, route[0].Owner
		if r.wouldHoldAfresh(route) {
			return goapi.Remedy{Decl: m.Owner.Decl, Group: m.Owner.Group, Field: m.Field}
		}
		// Two kinds have the same fields only where the authors declare one as the other.
		if owner.Holder == nil {
			return r.remedyForKind(owner, m)
		}
	}
}

// question is what wouldHoldAfresh depends on: a field, and the keys and demands along a route from it.
type question struct {
	member *Member
	route  string
}

// wouldHoldAfresh is wouldHold for the field at the start of a route. Thousands of its slots may ask the same, so it keeps the answers.
func (r *Resolver) wouldHoldAfresh(route []*Slot) bool {
	q := question{member: route[0].Member}
	for _, slot := range route {
		q.route += fmt.Sprintf("%q %s\n", slot.Node.Key, r.demandOf(slot))
	}
	if _, isKnown := r.answers[q]; !isKnown {
		r.answers[q] = r.wouldHold(slices.Concat(q.member.Slots, q.member.leftOut), route)
	}
	return r.answers[q]
}

// remedyForKind parts a kind from one that it is declared as, or that is declared as it.
func (r *Resolver) remedyForKind(root *Place, m *Member) goapi.Remedy {
	e := root.Entry
	for _, slot := range m.Slots {
		if e.Target == nil && slot.Owner.Entry.Target != nil {
			e = slot.Owner.Entry
		}
	}
	if e.Target == nil {
		return goapi.Remedy{Decl: m.Owner.Decl, Group: m.Owner.Group, Field: m.Field}
	}
	return goapi.Remedy{Decl: e.Decl, Group: e.Group}
}

// wouldHold reports whether a new type for the slots of one field would hold the last slot of
// a route, which starts among them. It must not turn a typed field into raw JSON to do so.
func (r *Resolver) wouldHold(slots, route []*Slot) bool {
	isRawJSON := func(slot *Slot) bool { return isRaw(slot.Type.Innermost()) }
	var below []*Slot
	for _, slot := range slots {
		if slot != route[0] && (!r.couldHold(route[0], slot) || isRawJSON(route[0]) && !isRawJSON(slot)) {
			return false
		}
		if len(route) > 1 && slot.Child != nil {
			if next := slot.Child.slot(route[1].Node.Key); next != nil {
				below = append(below, next)
			}
		}
	}
	return len(route) == 1 || r.wouldHold(below, route[1:])
}
