// Package reuse finds the types of Kubernetes that a CRD embeds, for
// --reuse-k8s. A schema goes in; the real type that has its structure
// and holds all its values comes out, with a note on why, or why not.
package reuse

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// Matcher says which types may be reused. Its zero value is for the newest Kubernetes.
type Matcher struct {
	// Release is that of the user's k8s.io/api.
	Release skew.Release
	// Refined is for short names. It also matches a small type that has gained optional fields since the CRD
	// copied it, and it refuses a match that may be a coincidence or a guess between two types of one shape.
	Refined bool
}

// Find returns the type to use for a Struct node, or nil.
func (m Matcher) Find(node *schema.Node, diags *diag.List) *goapi.Type {
	var nearMiss string
	candidates := m.resembling(node)
	for i, candidate := range candidates {
		var reason string
		switch found := m.fitStruct(node, candidate.structure); {
		case found != nil:
			reason = found.String()
		case candidate.evidence == tooLittle:
			reason = "it lacks " + m.extraFields(node, candidate.structure) + ", and what is left may be alike by chance"
		case candidate.evidence == olderCopy && !m.Refined:
			reason = "it lacks the type's newer " + Matcher{}.extraFields(node, candidate.structure) + ", which only --naming short allows in so small a type"
		default:
			if doubt := m.doubt(node, candidate, candidates[i+1:]); doubt != "" {
				diags.Detailf(node.Pos, "%s: not reusing %s: %s", node.Path(), candidate.goType, doubt)
				return nil
			}
			note := "reusing " + candidate.goType.String()
			if extra := m.extraFields(node, candidate.structure); extra != "" {
				note += ", which also has " + extra
			}
			diags.Detailf(node.Pos, "%s: %s", node.Path(), note)
			return candidate.goType
		}
		nearMiss = cmp.Or(nearMiss, fmt.Sprintf("not reusing %s: %s", candidate.goType, reason))
	}
	if nearMiss != "" {
		diags.Detailf(node.Pos, "%s: %s", node.Path(), nearMiss)
	}
	return nil
}

// Holds returns nil if a type that was chosen earlier still holds every value of
// a node, and else the reason why not. It does not ask whether the two look alike.
func (m Matcher) Holds(t *goapi.Type, node *schema.Node) error {
	s := structureOf(t)
	switch {
	case s == nil:
		return fmt.Errorf("no override gives it the type %s, and it is not known what that type holds", t)
	case node.Type != schema.Struct:
		return fmt.Errorf("%s is of type %s, with values that %s cannot hold", node.Path(), node.Type, t)
	}
	if found := m.fitStruct(node, s); found != nil {
		return errors.New(found.String())
	}
	return nil
}

// Knows reports whether a type is one of the structs of Kubernetes whose fields are known here.
func Knows(t *goapi.Type) bool { return structureOf(t) != nil }

func structureOf(t *goapi.Type) *structure {
	if !strings.HasPrefix(t.ImportPath, "k8s.io/") {
		return nil
	}
	if i := slices.IndexFunc(known().all, func(s *structure) bool { return s.goType.Is(t) }); i >= 0 {
		return known().all[i]
	}
	return nil
}

// extraFields names the type's fields that the CRD lacks, which a server would drop.
func (m Matcher) extraFields(node *schema.Node, s *structure) string {
	var extra []string
	for _, member := range s.members {
		if node.Property(member.key) == nil && member.isIn(m.Release) {
			extra = append(extra, member.key)
		}
	}
	return strings.Join(slices.Sorted(slices.Values(extra)), ", ")
}
