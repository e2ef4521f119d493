package short

import (
	"fmt"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// site is one place in a schema that needs a struct or an enum.
type site struct {
	// Decl is what the site would be declared as if it were alone.
	*goapi.Decl
	kind *goapi.Kind
	// holder is nil for a kind's own struct.
	holder *slot
	// header has the fields that Kubernetes or Crossplane declare, and slots the others.
	header []*goapi.Field
	slots  []*slot
	// order is its position among all sites, parents first.
	order int
	// height is how many sites lie below, on the longest way down.
	height int
	// variant is the suffix that a managed resource's block gets, or "".
	variant string
	// block has the variants of that block.
	block *block

	class *class
	entry *entry
}

// slot is one property of a site.
type slot struct {
	// Field is what the property would be declared as if its site were alone.
	*goapi.Field
	owner *site
	// child is the struct or enum that it holds through any lists and maps, or nil.
	child *site
	// isForced says that an override or a Crossplane runtime decides its type.
	isForced bool

	member *member
}

// block is one place in a managed resource, with its sites in forProvider,
// initProvider and atProvider.
type block struct {
	sites []*site
	shape string
}

// listSites returns all sites of a group, newest version first and children before parents.
func (c *chooser) listSites(group *goapi.Group) (all []*site) {
	var visit func(s *site, blocks map[string]*block) *site
	visit = func(s *site, blocks map[string]*block) *site {
		c.sites++
		s.order = c.sites
		s.joinBlock(blocks)
		for _, field := range s.Fields {
			if field.Node == nil || field.Node.IsObjectHeader() {
				s.header = append(s.header, field)
				continue
			}
			held := &slot{Field: field, owner: s, isForced: c.isForced(field)}
			switch leaf := field.Type.Innermost(); {
			case leaf.Decl != nil:
				held.child = visit(&site{Decl: leaf.Decl, kind: s.kind, holder: held}, blocks)
				s.height = max(s.height, held.child.height+1)
			case leaf.Form == goapi.Imported:
				c.imported[leaf.ImportPath+"."+leaf.Name] = leaf
			}
			s.slots = append(s.slots, held)
		}
		all = append(all, s)
		return s
	}
	for i := range group.Packages {
		for _, kind := range group.Packages[len(group.Packages)-1-i].Kinds {
			c.roots = append(c.roots, visit(&site{Decl: kind.Root, kind: kind}, map[string]*block{}))
		}
	}
	return all
}

func (c *chooser) isForced(field *goapi.Field) bool {
	for node := field.Node; node != nil && len(c.Built.Overrides) > 0; node = node.Elem {
		if c.Built.Overrides[node].Type != nil {
			return true
		}
	}
	return field.Type.Innermost().Form == goapi.Imported && field.Node.Innermost().Type == schema.Struct
}

func (s *site) joinBlock(blocks map[string]*block) {
	if s.holder == nil || s.Form != goapi.Struct || !s.kind.Schema.IsManaged() || s.common() != nil {
		return
	}
	if s.variant = crossplane.VariantOf(s.Node); s.variant == "" {
		return
	}
	path := fmt.Sprintf("%q", s.Node.Keys()[2:])
	if blocks[path] == nil {
		blocks[path] = new(block)
	}
	s.block = blocks[path]
	s.block.sites = append(s.block.sites, s)
}

// common returns the object of Crossplane's that the site is, such as a reference, or nil.
func (s *site) common() *crossplane.Common {
	if !s.Replaceable || !s.kind.Schema.IsManaged() {
		return nil
	}
	// An ordinary block can have only a name too.
	common := crossplane.CommonOf(s.Node)
	if common == crossplane.LocalReference && crossplane.VariantOf(s.Node) != "" && crossplane.PartOf(s.Node) == crossplane.ValuePart {
		return nil
	}
	return common
}

// isSection reports whether the site is a kind's spec or status, or one of the
// three parts of a managed resource.
func (s *site) isSection() bool {
	if s.Form != goapi.Struct || s.Node.Role != schema.Property {
		return false
	}
	if s.variant != "" {
		return s.holder.owner.variant == "" && s.holder.owner.isSection()
	}
	return s.Node.Parent.Role == schema.Root && (s.Node.Key == "spec" || s.Node.Key == "status")
}

func (s *site) parent() *site { return s.holder.owner }

// place is the key of the site's package in the names file.
func (s *site) place() string { return s.kind.Schema.APIVersion() }

// kindKey is that of the site's kind in the names file.
func (s *site) kindKey() string { return s.kind.Schema.Version + "/" + s.kind.Schema.Name }

// String says where the site is, as messages and comments do.
func (s *site) String() string {
	return strings.TrimSpace(s.kind.Schema.Version + " " + s.kind.Schema.Name + " " + s.Node.Path())
}
