package docs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/emit/literal"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/schema/example"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// field is one property in a page's tree. A list or map is shown as one field with its items or values.
type field struct {
	node   *schema.Node
	anchor string
	// path is that of the node.
	path string
	// description has that of the items or values too.
	description string
	tags        []tag
	facts       []fact
	spellings   []spelling
	// standard are Crossplane's own fields, which are folded away.
	children, standard []*field
	// size counts the fields below.
	size       int
	startsOpen bool
	isRequired bool

	inGo        literal.Place
	inTerraform string
	// otherNames are the key as Go and Terraform write it.
	otherNames []string
	lineage    lineage
}

// spelling is how one language names a field.
type spelling struct{ language, path, typeName string }

var standardKeys = map[string][]string{
	"spec": {
		"deletionPolicy", "managementPolicies", "managementPolicy", "providerConfigRef", "providerRef",
		"publishConnectionDetailsTo", "writeConnectionSecretToRef",
	},
	"status": {"conditions", "lastHandledReconcileAt", "observedGeneration"},
}

type treeBuilder struct {
	page      *page
	isManaged bool
	source    *tfapi.DataSource
	// releases are newest first.
	releases []*release
	// requiredBy has, for each field, the text of the CEL rules above it that require it.
	requiredBy map[*schema.Node][]fact
}

// children builds the fields below parent, required ones first.
func (b *treeBuilder) children(parent *field) []*field {
	holder := parent.node.Innermost()
	for _, rule := range holder.Rules {
		for _, required := range example.RequiredBy(holder, rule) {
			b.require(required, parent, rule)
		}
	}
	if len(holder.Properties) == 0 {
		return nil
	}
	fields := make([]*field, 0, len(holder.Properties))
	inGo := parent.inGo.Fields()
	for _, node := range holder.Properties {
		if b.page.goKind != nil && b.page.goKind.LacksField(node) {
			delete(inGo, node.Key)
		}
		fields = append(fields, b.field(parent, node, inGo[node.Key]))
	}
	slices.SortStableFunc(fields, func(a, b *field) int { return cmp.Compare(a.rank(), b.rank()) })
	return fields
}

// require shows a rule at the field that it requires. A managed resource has many
// such rules, which would bury its fields if they stayed at spec as well.
func (b *treeBuilder) require(node *schema.Node, holder *field, rule schema.Rule) {
	where := plain("the object")
	if holder.anchor != "" {
		where = span{text: holder.node.Path(), isCode: true, href: "#" + holder.anchor}
	}
	own := ruleFact(rule)
	b.requiredBy[node] = append(b.requiredBy[node], fact{"Required", append([]span{plain("by a rule of "), where, plain(": ")}, own.Spans...), own.terms})
	if b.isManaged {
		holder.facts = slices.DeleteFunc(holder.facts, func(f fact) bool { return slices.Equal(f.Spans, own.Spans) })
	}
}

func (f *field) rank() int {
	isTop := f.node.Parent.Role == schema.Root
	switch {
	case f.node.IsObjectHeader():
		return 0
	case isTop && f.node.Key == "status":
		return 3
	case f.isRequired || isTop && f.node.Key == "spec":
		return 1
	default:
		return 2
	}
}

func (b *treeBuilder) field(parent *field, node *schema.Node, inGo literal.Place) *field {
	f := &field{
		node:        node,
		anchor:      strings.TrimPrefix(parent.anchor+"."+anchorPart(node.Key), "."),
		path:        node.PathBelow(parent.node, parent.path),
		description: descriptionOf(node),
		isRequired:  node.Required || b.requiredBy[node] != nil,
		inGo:        inGo,
		lineage:     parent.lineage.field(node),
	}
	b.describe(f)
	b.addSince(parent, f)
	b.spell(parent, f)
	children := b.children(f)
	f.children = children[:0]
	for _, child := range children {
		f.size += 1 + child.size
		if b.isManaged && slices.Contains(standardKeys[f.anchor], child.node.Key) {
			f.standard = append(f.standard, child)
		} else {
			f.children = append(f.children, child)
		}
	}
	f.startsOpen = f.size > 0 && (f.anchor == "spec" || b.isManaged && f.anchor == "spec.forProvider")
	return f
}

func descriptionOf(node *schema.Node) string {
	description := node.Description
	for ; node.Elem != nil; node = node.Elem {
		if inner := node.Elem.Description; !strings.Contains(description, inner) {
			description += "\n\n" + inner
		}
	}
	return strings.TrimSpace(description)
}

// describe gives a field its tags and facts.
func (b *treeBuilder) describe(f *field) {
	facts := factList(b.requiredBy[f.node])
	if f.isRequired {
		f.tags = append(f.tags, mark("required"))
	}
	if slices.ContainsFunc(f.node.Rules, forbidsChange) {
		f.tags = append(f.tags, mark("immutable"))
	}
	if b.isManaged && crossplane.PartOf(f.node) == crossplane.SecretPart {
		f.tags = append(f.tags, mark("secret"))
	}
	if target := b.page.targets[f.node]; target != nil {
		f.tags = append(f.tags, tag{class: "reference", text: "→ " + target.Kind, href: target.Href()})
		facts.add("Refers to", span{text: target.Kind, href: target.Href()}, plain(" in "+target.Group))
	}
	f.facts = factsOf(f.node)
	if len(facts) > 0 {
		f.facts = slices.Concat(facts, f.facts)
	}
}

// addSince adds the release in which a field appeared, and a tag if that is later than its parent's.
func (b *treeBuilder) addSince(parent, f *field) {
	if len(f.lineage) == 0 {
		return
	}
	first := b.releases[len(f.lineage)-1]
	f.facts = append(f.facts, fact{Label: "Since", Spans: first.since()})
	if len(f.lineage) < len(parent.lineage) {
		f.tags = append(f.tags, tag{class: "since", text: "since " + first.Label})
	}
}

func forbidsChange(rule schema.Rule) bool {
	compact := strings.Join(strings.Fields(rule.Rule), "")
	return compact == "self==oldSelf" || compact == "oldSelf==self"
}

func (b *treeBuilder) spell(parent, f *field) {
	f.spellings, f.otherNames = make([]spelling, 0, 3), make([]string, 0, 2)
	f.spellings = append(f.spellings, spelling{language: "YAML", path: f.path})
	if f.inGo.Type != nil {
		f.otherNames = append(f.otherNames, f.inGo.Name)
		f.spellings = append(f.spellings, spelling{"Go", f.inGo.Selector, f.inGo.TypeName()})
	}
	if b.source == nil {
		return
	}
	if attribute := b.source.Attribute(f.node); attribute != nil {
		f.otherNames = append(f.otherNames, attribute.Name)
		path := parent.inTerraform + attribute.Name
		f.spellings = append(f.spellings, spelling{"Terraform", path, attribute.Type.String()})
		for t := attribute.Type; t.Elem != nil; t = t.Elem {
			if t.Sort == tfapi.List {
				path += "[0]"
			} else {
				path += `["key"]`
			}
		}
		f.inTerraform = path + "."
	}
}

// typeOf describes a node's type for a reader of manifests.
func typeOf(node *schema.Node) string {
	switch {
	case node.Type == schema.List:
		return "[]" + typeOf(node.Elem)
	case node.Type == schema.Map:
		return "map[string]" + typeOf(node.Elem)
	case node.IsQuantity():
		return "quantity"
	case node.IsObjectHeader() && node.Key == "metadata":
		return "ObjectMeta"
	default:
		return node.Type.String()
	}
}

// anchorOf returns the id of the field that shows a node: spec.ports.name.
func anchorOf(node *schema.Node) string {
	keys := node.Keys()
	for i, key := range keys {
		keys[i] = anchorPart(key)
	}
	return strings.Join(keys, ".")
}

// anchorPart spells a key for a URL fragment, so that it needs no escaping and no two keys are alike.
// It never starts with an underscore, which is kept for the page's own ids, such as _fields.
func anchorPart(key string) string {
	part := make([]byte, 0, 64)
	for i, c := range []byte(key) {
		if c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '-' || c == '_' && i > 0 {
			part = append(part, c)
		} else {
			part = append(part, fmt.Sprintf("~%02X", c)...)
		}
	}
	if len(part) == len(key) {
		return cmp.Or(key, "~")
	}
	return string(part)
}

const standardTitle = "Standard Crossplane fields"

func keysOf(fields []*field) string {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.node.Key
	}
	return strings.Join(keys, ", ")
}

// shownKey quotes a key that would otherwise be hard to see.
func shownKey(key string) string {
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }) {
		return strconv.Quote(key)
	}
	return key
}
