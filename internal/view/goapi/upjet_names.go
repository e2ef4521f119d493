package goapi

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// block is one place in a managed resource, with its struct in forProvider,
// initProvider and atProvider. At least one of them is there.
type block struct {
	nodes [3]*schema.Node
	// order sorts siblings, and name is the Go name of the field.
	order, name string
}

// blockNamer names the blocks of one kind.
type blockNamer struct {
	*namer
	schema *schema.Kind
	base   string
	facts  *crossplane.Facts
	// kind is nil for one that the filter left out, which only uses up names.
	kind  *Kind
	decls map[*schema.Node]*Decl
	named []namedBlock
}

// namedBlock is one of a block's three types, with the name that upjet's rule gave it.
type namedBlock struct {
	*Decl
	// path and variant are what the rule made the name from.
	path    []string
	variant string
	// recorded is the provider's own name, where the facts file has one.
	recorded string
	pos      diag.Position
}

// upjetBlocks names the blocks of all kinds from one scope, in upjet's order.
func (n *namer) upjetBlocks() {
	var namers []*blockNamer
	kinds := slices.Concat(n.pkg.Schema.Kinds, n.pkg.Schema.Excluded)
	for _, excluded := range n.pkg.Schema.Excluded {
		n.scope.Reserve(naming.Kind(excluded.Name))
	}
	kinds = slices.DeleteFunc(kinds, func(kind *schema.Kind) bool { return !kind.IsManaged() })
	slices.SortFunc(kinds, func(a, b *schema.Kind) int {
		return cmp.Or(cmp.Compare(naming.Snake(a.Name), naming.Snake(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	for _, kind := range kinds {
		namers = append(namers, n.blockNamerFor(kind))
	}
	sortByTerraformType(namers)

	takenBefore := maps.Clone(n.scope)
	var named []namedBlock
	for _, names := range namers {
		names.visit(block{nodes: crossplane.Sections(names.schema)}, []string{names.base})
		named = append(named, names.named...)
	}
	n.useRecordedNames(named, maps.Clone(takenBefore))
	n.unusedTypes(takenBefore)
}

func (n *namer) blockNamerFor(kind *schema.Kind) *blockNamer {
	names := &blockNamer{namer: n, schema: kind, kind: n.pkg.Kind(kind.Name), base: naming.Kind(kind.Name), decls: map[*schema.Node]*Decl{}}
	if names.kind == nil {
		names.facts = n.Facts(kind)
		return names
	}
	names.facts, names.base, names.kind.Blocks = names.kind.Facts, names.kind.Base, map[string][3]*Decl{}
	for _, decl := range names.kind.Nested {
		names.decls[decl.Node] = decl
	}
	return names
}

// sortByTerraformType puts kinds in the order in which upjet visits them. A kind
// whose Terraform type is not known keeps its place.
func sortByTerraformType(kinds []*blockNamer) {
	known := slices.DeleteFunc(slices.Clone(kinds), func(kind *blockNamer) bool { return kind.facts.TerraformType == "" })
	slices.SortStableFunc(known, func(a, b *blockNamer) int { return cmp.Compare(a.facts.TerraformType, b.facts.TerraformType) })
	for i, kind := range kinds {
		if kind.facts.TerraformType != "" {
			kinds[i], known = known[0], known[1:]
		}
	}
}

func (n *blockNamer) visit(at block, path []string) {
	// A block that the config gave another type declares nothing.
	isDeclared := slices.ContainsFunc(at.nodes[:], func(node *schema.Node) bool { return n.decls[node] != nil })
	property := cmp.Or(at.nodes[:]...)
	for property.Role != schema.Property {
		property = property.Parent
	}
	spelling := n.facts.Spellings[property]
	var decls [3]*Decl
	for i, variant := range crossplane.Variants {
		if decls[i] = n.decls[at.nodes[i]]; decls[i] == nil {
			if decls[i] = emptyVariant(at); isDeclared {
				n.kind.Nested = append(n.kind.Nested, decls[i])
			}
		}
		if decls[i].Name != "" {
			continue
		}
		decls[i].Name = n.scope.TakeUpjetName(path, variant)
		named := namedBlock{Decl: decls[i], path: path, variant: variant, pos: spelling.Pos}
		if spelling.TypeNames != nil {
			named.recorded = spelling.TypeNames[i]
		}
		n.named = append(n.named, named)
	}
	if isDeclared {
		n.kind.Blocks[crossplane.FieldPath(property)] = decls
	}
	for _, child := range n.children(at) {
		n.visit(child, append(slices.Clip(path), child.name))
	}
}

// useRecordedNames comes after upjet's rule has named every type, so that one
// recorded name changes no other, unless it is the very name that the other got.
func (n *namer) useRecordedNames(types []namedBlock, taken naming.Scope) {
	for _, t := range types {
		if t.recorded == "" {
			continue
		}
		if taken[t.recorded] {
			n.diags.Errorf(t.pos, "the name %s is reserved, or already in use in this package; choose another, or run gen migrate again", t.recorded)
		}
		t.Name = t.recorded
		taken.Reserve(t.Name)
		n.scope.Reserve(t.Name)
	}
	for _, t := range types {
		if t.recorded == "" && taken[t.Name] {
			t.Name = n.scope.TakeUpjetName(t.path, t.variant)
		}
		if t.Doc == emptyVariantDoc {
			t.Doc = t.Name + emptyVariantDoc
		}
	}
}

func (n *blockNamer) children(parent block) []block {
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
					order: n.facts.TerraformName(property) + " " + property.Key, name: upjetFieldName(n.Upjet, n.facts, property),
				})
			}
			children[index[property.Key]].nodes[variant] = property.Innermost()
		}
	}
	slices.SortFunc(children, func(a, b block) int { return cmp.Compare(a.order, b.order) })
	return children
}

const emptyVariantDoc = " is declared for every block, and has no fields for this one."

// emptyVariant is a type that upjet declares, and that no field has.
func emptyVariant(at block) *Decl {
	like := cmp.Or(at.nodes[:]...)
	node := &schema.Node{Pos: like.Pos, Parent: like.Parent, Role: like.Role, Key: like.Key, Type: schema.Struct, Constraints: new(schema.Constraints)}
	return &Decl{Node: node, Doc: emptyVariantDoc, isPlainData: true}
}
