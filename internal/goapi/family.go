package goapi

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
)

// Family returns the kinds of a group that can take a name from this one, itself
// among them, under path naming with no overrides. A kind's identifiers all start
// with its name, so two kinds can clash only if one name starts with the other.
func Family(kind string, group []schema.Names) []string {
	stem := func(name string) string { return strings.ToLower(naming.Kind(name)) }
	overlap := func(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }
	root := stem(kind)
	for _, other := range group {
		// A list can have any kind's name, and the shared types belong to all.
		if other.ListKind != other.Name+"List" || overlap(stem(other.Name), "crossplanepolicy") {
			root = ""
		} else if strings.HasPrefix(root, stem(other.Name)) {
			root = stem(other.Name)
		}
	}
	var family []string
	for _, other := range group {
		if strings.HasPrefix(stem(other.Name), root) && !slices.Contains(family, other.Name) {
			family = append(family, other.Name)
		}
	}
	return family
}
