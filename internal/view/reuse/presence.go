package reuse

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
)

// presenceObstacle says why a member must not confuse its zero value with no value, or returns
// "". Kubernetes' own types never mind, but a CRD may have added a default or a rule.
func presenceObstacle(property *schema.Node, m *member) string {
	switch {
	case m.dropsZero() && allowsZero(property):
		switch {
		case hasDefault(property) && ownDefaults[m.name] != string(property.Default):
			return "has a default, which would replace an explicit empty value that the type drops"
		case property.Required && property.Default == nil && !ownRequired[m.name]:
			return "is required and may be empty, but the type drops an empty value"
		case property.Default == nil && presenceIsChecked(property):
			return "is checked for presence, but the type drops an empty value"
		}
	// A server drops a null, or puts the default in its place, unless it allows null.
	case m.isAlwaysWritten() && !m.canBeNil() && (!property.Required || property.Default != nil):
		switch {
		case hasDefault(property) || slices.ContainsFunc(property.Properties, hasDefault):
			return "has a default, but the type always writes an empty value for it"
		case !allowsZero(property):
			return "is optional, but the type always writes an empty value for it, which the CRD refuses"
		case property.Default == nil && presenceIsChecked(property):
			return "is checked for presence, but the type always writes it"
		}
	}
	return ""
}

// hasDefault ignores a default that is the zero value anyway.
func hasDefault(node *schema.Node) bool { return node.Default != nil && !schema.IsZero(node.Default) }

// allowsZero reports whether a node's own limits let "", 0, false, [] or {} pass.
func allowsZero(node *schema.Node) bool {
	positive := func(limit *int64) bool { return limit != nil && *limit > 0 }
	switch {
	case positive(node.MinLength), positive(node.MinItems), positive(node.MinProperties):
		return false
	case len(node.Enum) > 0:
		return slices.ContainsFunc(node.Enum, schema.IsZero)
	case node.Minimum != nil && (*node.Minimum > 0 || *node.Minimum == 0 && node.ExclusiveMinimum):
		return false
	case node.Type == schema.String && node.Pattern != "":
		matches, err := regexp.MatchString(node.Pattern, "")
		return matches || err != nil
	default:
		return true
	}
}

// presenceIsChecked reports whether a rule at or above the parent may tell that a property is absent.
func presenceIsChecked(property *schema.Node) bool {
	if property.Parent.MinProperties != nil || property.Parent.MaxProperties != nil {
		return true
	}
	for above := property.Parent; above != nil; above = above.Parent {
		if slices.ContainsFunc(above.Branches(), func(branch *schema.Node) bool { return requires(branch, above, property) }) ||
			slices.ContainsFunc(above.Rules, func(rule schema.Rule) bool { return asksFor(rule.Rule, above, property) }) {
			return true
		}
	}
	return false
}

// requires reports whether a branch that constrains node requires a property below it.
func requires(branch, node, property *schema.Node) bool {
	if branch == nil {
		return false
	}
	if slices.ContainsFunc(branch.Branches(), func(inner *schema.Node) bool { return requires(inner, node, property) }) {
		return true
	}
	next := property
	for next.Parent != node {
		next = next.Parent
	}
	switch {
	case next == property:
		return slices.Contains(branch.RequiredKeys, property.Key)
	case next.Role == schema.Property:
		return requires(branch.Property(next.Key), next, property)
	default:
		return requires(branch.Elem, next, property)
	}
}

// asksFor reports whether a CEL rule of node seems to ask if a property is set.
// One that compares with oldSelf does not count: k8s.io/api has those itself.
func asksFor(rule string, node, property *schema.Node) bool {
	asks := strings.Contains(rule, "has(") && strings.Contains(rule, "."+property.Key+")") || strings.Contains(rule, ".?"+property.Key)
	if !asks || strings.Contains(rule, "oldSelf") {
		return false
	}
	for ; property != node; property = property.Parent {
		if property.Role == schema.Property && !strings.Contains(rule, property.Key) {
			return false
		}
	}
	return true
}
