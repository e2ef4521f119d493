package resolve

import (
	"errors"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/reuse"
)

// The functions here say which fields get a type of Kubernetes, and which change theirs with --reuse-k8s.

// Borrow returns the type of Kubernetes that can stand in for a whole class, or nil.
func (r *Resolver) Borrow(class *Class) *goapi.Type {
	if class.triedToBorrow {
		return class.borrowed
	}
	class.triedToBorrow = true
	if slices.ContainsFunc(class.Places, func(p *Place) bool { return !p.IsReplaceable }) {
		return nil
	}
	class.borrowed = reuse.MetaTypeFor(class.Places[0].Node)
	for _, p := range class.Places {
		if class.borrowed == nil && r.ReuseK8s && !r.RefinesReuse {
			class.borrowed = r.matcher.Find(p.Node, r.Diags)
		}
	}
	return class.borrowed
}

// borrowedByAll returns the type of Kubernetes for the places of one field, or nil.
func (r *Resolver) borrowedByAll(places []*Place) *goapi.Type {
	borrowed := r.Borrow(places[0].Class)
	if borrowed == nil || slices.ContainsFunc(places, func(p *Place) bool { return r.Borrow(p.Class) == nil || !r.Borrow(p.Class).Is(borrowed) }) {
		return r.recognize(places)
	}
	return borrowed
}

func (o *Options) hasRefinedReuse() bool { return o.ReuseK8s && o.RefinesReuse }

// recognize returns the type that the places of one field were made from, or nil. It does not go by their
// class, since one shape may be a SecretKeySelector under one key and a ConfigMapKeySelector under another.
func (r *Resolver) recognize(places []*Place) (found *goapi.Type) {
	if !r.hasRefinedReuse() || slices.ContainsFunc(places, func(p *Place) bool { return !p.IsReplaceable }) {
		return nil
	}
	for _, p := range places {
		switch likeness := r.likenessOf(p); {
		case found == nil:
			found = likeness
		case likeness != nil && !likeness.Is(found):
			r.Diags.Detailf(p.Node.Pos, "%s: not reusing %s after all: it shares its field with a place that looks like %s", p.Node.Path(), likeness, found)
			return nil
		}
	}
	// A place with no evidence of its own goes with the others, if the type holds it.
	isLeftOut := func(p *Place) bool {
		return p.likeness == nil && (found.Is(goapi.Condition) || p.IsManaged || r.matcher.Holds(found, p.Node) != nil)
	}
	if found == nil || slices.ContainsFunc(places, isLeftOut) {
		return nil
	}
	return found
}

func (r *Resolver) likenessOf(p *Place) *goapi.Type {
	if p.isCompared {
		return p.likeness
	}
	p.isCompared = true
	switch meta := reuse.MetaTypeFor(p.Node); {
	case meta != nil:
		p.likeness = meta
	case p.IsManaged:
		// Its blocks are those of another API, and are like Kubernetes' only by chance. Its conditions are Crossplane's.
	case reuse.HasFieldsOfCondition(p.Node):
		// Under a Crossplane runtime a composite has a SetConditions, which would clash with that of a []metav1.Condition.
		if r.KeepUnknown && p.Kind.Schema.CompositionSettings() == nil {
			p.likeness = r.matcher.Condition(p.Node, r.Diags)
		}
	default:
		p.likeness = r.matcher.Find(p.Node, r.Diags)
	}
	return p.likeness
}

// isResourceList reports whether a Map node, whose values have the type elem, gets corev1.ResourceList.
func (b *builder) isResourceList(slot *Slot, node *schema.Node, elem *goapi.Type) bool {
	return b.hasRefinedReuse() && elem.Is(goapi.Quantity) && !slot.isForced && (node == slot.Node || !node.Nullable)
}

// isDuration reports whether a String node gets metav1.Duration. That needs KeepUnknown, or 90m would be written back as 1h30m0s.
func (b *builder) isDuration(node *schema.Node) bool {
	return b.hasRefinedReuse() && b.KeepUnknown && reuse.IsDuration(node) && !reuse.IsTextToItsParents(node)
}

// adaptEncoding marks a field whose schema would refuse what its type of Kubernetes writes by itself.
func adaptEncoding(field *goapi.Field, m *Member) {
	anySlot := func(t *goapi.Type, test func(*schema.Node) bool) bool {
		return field.Type.Innermost().Is(t) && slices.ContainsFunc(m.Slots, func(slot *Slot) bool { return !slot.isForced && test(slot.Node.Innermost()) })
	}
	field.HasWholeUnits = anySlot(goapi.Duration, reuse.RefusesFraction)
	field.OmitsUnsetTime = anySlot(goapi.Condition, func(node *schema.Node) bool { return !slices.Contains(node.RequiredKeys, "lastTransitionTime") })
}

// unfolded is definition, which also looks inside a corev1.ResourceList.
func unfolded(t *goapi.Type) *goapi.Type {
	if t = definition(t); t.Is(goapi.ResourceList) {
		return goapi.MapOf(goapi.Quantity)
	}
	return t
}

var errReuseChanged = errors.New("--reuse-k8s has changed")

// needsReuse reports whether a struct is one that only --reuse-k8s brings.
func needsReuse(t *goapi.Type) bool {
	return t != nil && !t.Is(goapi.Condition) && !t.Is(goapi.LabelSelector)
}

// forgetForReuse forgets the types of the fields that change because --reuse-k8s was turned on or off, and reports whether there
// were any. It leaves alone what is inside those types, so that they return as they were.
func (r *Resolver) forgetForReuse() (hasForgotten bool) {
	if !r.ReuseChanged || !r.RefinesReuse {
		return false
	}
	isAsked := map[*Member]bool{}
	var visit func(*Place)
	visit = func(p *Place) {
		for _, slot := range p.Slots {
			m := slot.Member
			if m != nil && m.Type != nil && !isAsked[m] && r.changesWithReuse(m) {
				r.forget(m, errReuseChanged)
				hasForgotten = true
			}
			isAsked[m] = true
			if m != nil && m.Type != nil && slot.Child != nil {
				visit(slot.Child)
			}
		}
	}
	for _, root := range r.Roots {
		visit(root)
	}
	return hasForgotten
}

// changesWithReuse reports whether a known field gains or loses a type of Kubernetes under today's --reuse-k8s.
func (r *Resolver) changesWithReuse(m *Member) bool {
	isForced := func(slot *Slot) bool { return slot.isForced && slot.Child == nil }
	if m.HasAuthorsTag || len(m.Slots) == 0 || slices.ContainsFunc(m.Slots, isForced) {
		return false
	}
	had, children := m.Type.Innermost(), childrenOf(m.Slots)
	// Folders that were made with --reuse-k8s may lack the types that it has gained since, and must not get them now.
	isSwitched := !r.FolderKeepsReuse
	switch {
	case had.Decl != nil && (had.Decl.IsAuthors || len(children) < len(m.Slots)):
		return false
	case had.Decl != nil:
		found := r.recognize(children)
		return found != nil && reuse.MetaTypeFor(children[0].Node) == nil && (isSwitched || found.ImportPath != goapi.MetaPath)
	case !isSwitched:
		return false
	case had.Is(goapi.Condition):
		return !r.ReuseK8s && slices.ContainsFunc(children, func(p *Place) bool { return reuse.MetaTypeFor(p.Node) == nil })
	case r.ReuseK8s:
		return !isReusedLeaf(had) && !slices.ContainsFunc(m.Slots, func(slot *Slot) bool { return !isReusedLeaf(slot.Type.Innermost()) })
	default:
		return isReusedLeaf(had)
	}
}

func isReusedLeaf(t *goapi.Type) bool { return t.Is(goapi.ResourceList) || t.Is(goapi.Duration) }

func childrenOf(slots []*Slot) (children []*Place) {
	for _, slot := range slots {
		if slot.Child != nil {
			children = append(children, slot.Child)
		}
	}
	return children
}
