package short

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// Finish implements resolve.Policy.
func (c *policy) Finish() {
	for _, e := range c.Entries {
		e.Doc = typeComment(e)
	}
}

// typeComment starts with the type's name. It goes on with a description, if one
// is about the type and not about one of many fields that have it.
func typeComment(e *resolve.Entry) string {
	uses := e.Uses
	isOneDescription := !slices.ContainsFunc(uses, func(node *schema.Node) bool { return node.Description != uses[0].Description })
	isAboutType := func(node *schema.Node) bool {
		return isOneDescription || node.Role != schema.Property || nameInDescription(node) != ""
	}
	for _, node := range uses {
		if first, _, _ := opening(node.Description); first == e.Name && strings.HasPrefix(node.Description, e.Name+" ") && isAboutType(node) {
			return aboutType(node)
		}
	}
	if e.Form == goapi.Alias {
		return e.Name + " is another name for " + e.Target.String() + "."
	}
	if len(uses) == 0 {
		return e.Name + " is kept from the package that this one replaces."
	}
	i := slices.IndexFunc(uses, func(node *schema.Node) bool { return node.Description != "" && isAboutType(node) })
	if i < 0 {
		return whatItIs(e)
	}
	description := aboutType(uses[i])
	first, next, hasArticle := opening(description)
	isOtherName := strings.EqualFold(first, letters(uses[i].Key)) || first == nameInDescription(uses[i])
	if rest, found := strings.CutPrefix(description, first+" "); found && !hasArticle && isOtherName && verbs[next] {
		return e.Name + " " + rest
	}
	return whatItIs(e) + "\n\n" + description
}

// aboutType returns a node's description. Of a property's it takes only the first paragraph, since the field has all of it.
func aboutType(node *schema.Node) string {
	if node.Role != schema.Property {
		return node.Description
	}
	paragraph, _, _ := strings.Cut(strings.TrimSpace(node.Description), "\n\n")
	return paragraph
}

func whatItIs(e *resolve.Entry) string {
	if len(e.Places) > 0 && e.Places[0].Holder == nil {
		return e.Name + " is a kind of " + e.Places[0].PackageKey() + "."
	}
	var fields []string
	for _, p := range e.Places {
		if m := p.Holder.Member; m != nil {
			fields = append(fields, m.Owner.Name+"."+m.Name)
		}
	}
	switch {
	case len(fields) == 0:
		return e.Name + " is the type of " + schema.JoinPath("", e.Uses[0].Outermost().Key) + "."
	case e.Form == goapi.Enum:
		return e.Name + " is a value of " + resolve.Enumerate(fields) + "."
	case !slices.ContainsFunc(e.Uses, func(node *schema.Node) bool { return node.Role == schema.Property }):
		return e.Name + " is one element of " + resolve.Enumerate(fields) + "."
	default:
		return e.Name + " is the type of " + resolve.Enumerate(fields) + "."
	}
}
