package short

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// typeComment starts with the type's name. It goes on with a description, if one
// is about the type and not about one of many fields that have it.
func (d *declarer) typeComment(e *entry) string {
	uses := e.decl.Uses
	for _, node := range uses {
		if first, _, _ := opening(node.Description); first == e.Name && strings.HasPrefix(node.Description, e.Name+" ") && isAboutType(node, uses) {
			return aboutType(node)
		}
	}
	if len(uses) == 0 {
		return e.Name + " is kept from the package that this one replaces."
	}
	i := slices.IndexFunc(uses, func(node *schema.Node) bool { return node.Description != "" && isAboutType(node, uses) })
	if i < 0 {
		return d.whatItIs(e)
	}
	description := aboutType(uses[i])
	first, next, hasArticle := opening(description)
	isOtherName := strings.EqualFold(first, letters(uses[i].Key)) || first == nameInDescription(uses[i])
	if rest, found := strings.CutPrefix(description, first+" "); found && !hasArticle && isOtherName && verbs[next] {
		return e.Name + " " + rest
	}
	return d.whatItIs(e) + "\n\n" + description
}

func isAboutType(node *schema.Node, uses []*schema.Node) bool {
	return node.Role != schema.Property || nameInDescription(node) != "" ||
		!slices.ContainsFunc(uses, func(other *schema.Node) bool { return other.Description != node.Description })
}

// aboutType takes only the first paragraph of a description that a field also has.
func aboutType(node *schema.Node) string {
	if node.Role != schema.Property {
		return node.Description
	}
	paragraph, _, _ := strings.Cut(strings.TrimSpace(node.Description), "\n\n")
	return paragraph
}

func (d *declarer) whatItIs(e *entry) string {
	if len(e.sites) > 0 && e.sites[0].holder == nil {
		return e.Name + " is a kind of " + e.sites[0].place() + "."
	}
	var fields []string
	for _, s := range e.sites {
		if m := s.holder.member; m != nil {
			fields = append(fields, m.owner.Name+"."+m.Name)
		}
	}
	switch {
	case len(fields) == 0:
		return e.Name + " is the type of " + schema.JoinPath("", keyAbove(e.decl.Uses[0])) + "."
	case e.decl.Form == goapi.Enum:
		return e.Name + " is a value of " + enumerate(fields) + "."
	case !slices.ContainsFunc(e.decl.Uses, func(node *schema.Node) bool { return node.Role == schema.Property }):
		return e.Name + " is one element of " + enumerate(fields) + "."
	default:
		return e.Name + " is the type of " + enumerate(fields) + "."
	}
}

func keyAbove(node *schema.Node) string {
	for node.Role != schema.Property {
		node = node.Parent
	}
	return node.Key
}

// enumerate lists the first few distinct texts, as a sentence would.
func enumerate(texts []string) string {
	const most = 3
	var distinct []string
	for _, part := range partition(texts, func(text string) string { return text }) {
		distinct = append(distinct, part[0])
	}
	if len(distinct) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(distinct[:most-1], ", "), len(distinct)-most+1)
	}
	if last := len(distinct) - 1; last > 0 {
		return strings.Join(distinct[:last], ", ") + " and " + distinct[last]
	}
	return distinct[0]
}

// whereItApplies names the places that have a field, if other uses of its struct lack it.
func whereItApplies(m *member) string {
	if len(m.slots) == 0 && m.owner.reach > 0 {
		return "The CRDs lack this field, so a server drops it."
	}
	if !m.isPartial() {
		return ""
	}
	var places []string
	for _, held := range m.slots {
		places = append(places, held.owner.String())
	}
	return "Only in " + enumerate(places) + "."
}
