package goapi

import (
	"cmp"
	"slices"

	"github.com/crdloom/crdloom/internal/managed"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
)

// block is one place in a managed resource, with its struct in forProvider,
// initProvider and atProvider. At least one of them is there.
type block struct {
	nodes [3]*schema.Node
	// order sorts siblings, and name is the Go name of the field.
	order, name string
}

var blockSuffixes = [3]string{"Parameters", "InitParameters", "Observation"}

// blockNamer names the blocks of one kind.
type blockNamer struct {
	*namer
	facts *managed.Facts
	// kind is nil for one that the filter left out, which only uses up names.
	kind  *Kind
	decls map[*schema.Node]*Decl
}

// upjetBlocks names the blocks of all kinds from one scope, in upjet's order.
func (n *namer) upjetBlocks() {
	kinds := slices.Concat(n.pkg.Schema.Kinds, n.pkg.Schema.Excluded)
	for _, excluded := range n.pkg.Schema.Excluded {
		n.scope.Reserve(naming.Kind(excluded.Name))
	}
	slices.SortFunc(kinds, func(a, b *schema.Kind) int {
		return cmp.Or(cmp.Compare(naming.Snake(a.Name), naming.Snake(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	for _, kind := range kinds {
		if !kind.IsManaged() {
			continue
		}
		names := &blockNamer{namer: n, kind: n.pkg.Kind(kind.Name), decls: map[*schema.Node]*Decl{}}
		base := naming.Kind(kind.Name)
		if names.kind == nil {
			names.facts = n.Facts(kind)
		} else {
			names.facts, base = names.kind.Facts, names.kind.Base
			for _, decl := range names.kind.Nested {
				names.decls[decl.Node] = decl
			}
		}
		names.visit(block{nodes: managed.Sections(kind)}, []string{base})
	}
}

func (n *blockNamer) visit(at block, path []string) {
	// A block that the config gave another type declares nothing.
	isDeclared := slices.ContainsFunc(at.nodes[:], func(node *schema.Node) bool { return n.decls[node] != nil })
	for i, suffix := range blockSuffixes {
		switch decl := n.decls[at.nodes[i]]; {
		case decl == nil:
			if name := n.scope.TakeUpjetName(path, suffix); isDeclared {
				n.kind.Nested = append(n.kind.Nested, emptyVariant(name, at))
			}
		case decl.Name == "":
			decl.Name = n.scope.TakeUpjetName(path, suffix)
		}
	}
	for _, child := range n.children(at) {
		n.visit(child, append(slices.Clip(path), child.name))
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
			if property.Innermost().Type != schema.Struct || property.IsObjectHeader() || managed.PartOf(property) != managed.ValuePart {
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

// emptyVariant is a type that upjet declares, and that no field has.
func emptyVariant(name string, at block) *Decl {
	like := cmp.Or(at.nodes[:]...)
	node := &schema.Node{Pos: like.Pos, Parent: like.Parent, Role: like.Role, Key: like.Key, Type: schema.Struct, Constraints: new(schema.Constraints)}
	return &Decl{Name: name, Node: node, Doc: name + " is declared for every block, and has no fields for this one.", isPlainData: true}
}
