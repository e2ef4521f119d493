// Package reuse finds the types of k8s.io/api that a CRD embeds, for
// --reuse-k8s. A struct's schema goes in; the real type that has its structure
// and holds all its values comes out, with a note on why, or why not.
package reuse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/schema"
)

// Find returns the type to use for a Struct node, or nil.
func Find(node *schema.Node, diags *diag.List) *goapi.Type {
	candidates := resembling(node)
	var nearMiss *obstacle
	for _, candidate := range candidates {
		found := fitStruct(node, candidate.structure)
		if found == nil {
			diags.Detailf(node.Pos, "%s: reusing %s%s", node.Path(), candidate.goType, candidate.extraFields(node))
			return candidate.goType
		}
		nearMiss = cmp.Or(nearMiss, found)
	}
	if nearMiss != nil {
		diags.Detailf(node.Pos, "%s: not reusing %s: %s", node.Path(), candidates[0].goType, nearMiss)
	}
	return nil
}

// extraFields names the type's fields that the CRD lacks, which a server would drop.
func (s *structure) extraFields(node *schema.Node) string {
	var extra []string
	for _, m := range s.members {
		if node.Property(m.key) == nil {
			extra = append(extra, m.key)
		}
	}
	if len(extra) == 0 {
		return ""
	}
	return ", which also has " + strings.Join(slices.Sorted(slices.Values(extra)), ", ")
}
