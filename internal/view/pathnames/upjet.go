package pathnames

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// block is one path in a managed resource, with its struct in forProvider,
// initProvider and atProvider. At least one of them is there.
type block struct {
	nodes [3]*schema.Node
	// order sorts siblings. keys lead to it from those three, and names are the Go names of the fields on the way.
	order       string
	keys, names []string
}

// sectionKeys lead from a kind to the three parts that have blocks.
var sectionKeys = [3][]string{{"spec", "forProvider"}, {"spec", "initProvider"}, {"status", "atProvider"}}

// blockType is one of a block's three types.
type blockType struct {
	*resolve.Entry
	kind *blockKind
	// names and variant are what upjet's rule makes a name from.
	names   []string
	variant string
	// recorded is the provider's own name, where the facts file has one.
	recorded string
	pos      diag.Position
}

// blockKind is a managed resource whose blocks are listed.
type blockKind struct {
	schema *schema.Kind
	facts  *crossplane.Facts
	// kind is nil for one that the filter left out, which only uses up names.
	kind *goapi.Kind
	// places are those that have a name of their own, by node.
	places map[*schema.Node]*resolve.Place
}

// listBlocks lists the types of all blocks in upjet's order, and declares those that no schema has.
func (n *namer) listBlocks() {
	var kinds []*blockKind
	for _, root := range n.roots {
		k := &blockKind{schema: root.Kind.Schema, facts: root.Kind.Facts, kind: root.Kind, places: map[*schema.Node]*resolve.Place{}}
		eachPlace(root, func(p *resolve.Place) {
			if p.Twin == nil {
				k.places[p.Node] = p
			}
		})
		kinds = append(kinds, k)
	}
	for _, excluded := range n.pkg.Schema.Excluded {
		kinds = append(kinds, &blockKind{schema: excluded})
	}
	kinds = slices.DeleteFunc(kinds, func(k *blockKind) bool { return !k.schema.IsManaged() })
	for _, k := range kinds {
		if k.kind == nil {
			k.facts = n.Facts(k.schema)
		} else {
			k.kind.Blocks = map[string][3]*goapi.Decl{}
		}
	}
	sortAsUpjet(kinds)
	for _, k := range kinds {
		n.listBlock(k, block{nodes: crossplane.Sections(k.schema)})
	}
	n.yieldToRecordedNames()
}

// sortAsUpjet puts kinds in the order of their Terraform types. A kind whose type
// is not known keeps the place that its name gives it.
func sortAsUpjet(kinds []*blockKind) {
	slices.SortFunc(kinds, func(a, b *blockKind) int {
		return cmp.Or(cmp.Compare(naming.Snake(a.schema.Name), naming.Snake(b.schema.Name)), cmp.Compare(a.schema.Name, b.schema.Name))
	})
	known := slices.DeleteFunc(slices.Clone(kinds), func(k *blockKind) bool { return k.facts.TerraformType == "" })
	slices.SortStableFunc(known, func(a, b *blockKind) int { return cmp.Compare(a.facts.TerraformType, b.facts.TerraformType) })
	for i, k := range kinds {
		if k.facts.TerraformType != "" {
			kinds[i], known = known[0], known[1:]
		}
	}
}

func (n *namer) listBlock(k *blockKind, at block) {
	// A block that the config gave another type declares nothing.
	isDeclared := slices.ContainsFunc(at.nodes[:], func(node *schema.Node) bool { return k.places[node] != nil })
	property := cmp.Or(at.nodes[:]...).Outermost()
	spelling := k.facts.Spellings[property]
	var decls [3]*goapi.Decl
	for i, variant := range crossplane.Variants {
		t := blockType{kind: k, names: at.names, variant: variant, pos: spelling.Pos}
		switch p := k.places[at.nodes[i]]; {
		case p != nil:
			t.Entry = p.Named()
		case isDeclared:
			t.Entry = n.emptyVariant(k.kind, resolve.KeyOf(k.kind, slices.Concat(sectionKeys[i], at.keys)))
		default:
			t.Entry = &resolve.Entry{Decl: new(goapi.Decl)}
		}
		if spelling.TypeNames != nil && n.Overrides[at.nodes[i]].TypeName == "" {
			t.recorded = spelling.TypeNames[i]
		}
		n.blocks, decls[i] = append(n.blocks, t), t.Decl
	}
	if isDeclared {
		k.kind.Blocks[crossplane.FieldPath(property)] = decls
	}
	for _, child := range n.blocksIn(k, at) {
		n.listBlock(k, child)
	}
}

func (n *namer) blocksIn(k *blockKind, parent block) []block {
	var children []block
	index := map[string]int{}
	for variant, node := range parent.nodes {
		if node == nil {
			continue
		}
		for _, property := range node.Properties {
			if property.Innermost().Type != schema.Struct || property.IsObjectHeader() || crossplane.PartOf(property) != crossplane.ValuePart {
				continue
			}
			if _, known := index[property.Key]; !known {
				index[property.Key] = len(children)
				children = append(children, block{
					order: k.facts.TerraformName(property) + " " + property.Key,
					keys:  append(slices.Clip(parent.keys), property.Key),
					names: append(slices.Clip(parent.names), upjetFieldName(n.UpjetSpeller, k.facts, property)),
				})
			}
			children[index[property.Key]].nodes[variant] = property.Innermost()
		}
	}
	slices.SortFunc(children, func(a, b block) int { return cmp.Compare(a.order, b.order) })
	return children
}

const emptyVariantDoc = " is declared for every block, and has no fields for this one."

// emptyVariant returns the type for a section that lacks a block, since upjet declares all
// three anyway. If the section later gains the block, it gets this type.
func (n *namer) emptyVariant(kind *goapi.Kind, key string) *resolve.Entry {
	e := n.entryFor(key)
	if e == nil {
		e = n.NewEntry(kind, key)
		n.Scope(e, n.pkg.Key)
	}
	n.DeclareWith(kind, e)
	return e
}

// yieldToRecordedNames forgets the known names that the provider's facts contradict.
func (n *namer) yieldToRecordedNames() {
	isRecorded := map[string]bool{}
	for _, t := range n.blocks {
		isRecorded[t.recorded] = true
	}
	for _, t := range n.blocks {
		if t.Name != t.recorded && (t.recorded != "" || isRecorded[t.Name]) {
			t.Name = ""
		}
	}
}

// nameBlocks names every new block by upjet's rule, and only then gives out the recorded
// names. That way a recorded name displaces only a block that got that very name.
func (n *namer) nameBlocks() {
	if n.UpjetSpeller == nil {
		return
	}
	for _, excluded := range n.pkg.Schema.Excluded {
		n.scope.Reserve(naming.Kind(excluded.Name))
	}
	takenBefore := maps.Clone(n.scope)
	unnamed := slices.DeleteFunc(slices.Clone(n.blocks), func(t blockType) bool { return t.Name != "" })
	for _, t := range unnamed {
		t.Name = n.scope.TakeUpjetName(t.path(), t.variant)
	}
	taken := maps.Clone(takenBefore)
	for _, t := range unnamed {
		if t.recorded == "" {
			continue
		}
		if taken[t.recorded] {
			n.Diags.Errorf(t.pos, "the name %s is reserved, or already in use in this package; choose another, or run gen migrate again", t.recorded)
		}
		t.Name = t.recorded
		taken.Reserve(t.Name)
		n.scope.Reserve(t.Name)
	}
	for _, t := range unnamed {
		if t.recorded == "" && taken[t.Name] {
			t.Name = n.scope.TakeUpjetName(t.path(), t.variant)
		}
	}
	n.listUnused(takenBefore)
}

// path has the kind's name, and then those of the fields that lead to the block.
func (t blockType) path() []string {
	base := naming.Kind(t.kind.schema.Name)
	if t.kind.kind != nil {
		base = t.kind.kind.Base
	}
	return append([]string{base}, t.names...)
}
