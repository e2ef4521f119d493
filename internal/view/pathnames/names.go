package pathnames

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// namer names what shares one package's scope.
type namer struct {
	*policy
	pkg   *goapi.Package
	roots []*resolve.Place
	// blocks are the types of upjet's blocks, in the order in which upjet names them.
	blocks []blockType
	scope  naming.Scope
}

// Name names the types of each package in order of precedence: reserved and known
// names, kinds, lists, package-wide types, upjet's blocks, other types, constants.
func (c *policy) Name() {
	roots := map[string][]*resolve.Place{}
	for _, root := range c.Roots {
		roots[root.PackageKey()] = append(roots[root.PackageKey()], root)
	}
	var namers []*namer
	for _, pkg := range c.Groups[0].Packages {
		n := &namer{policy: c, pkg: pkg, scope: naming.Scope{}, roots: roots[pkg.Key]}
		for _, root := range n.roots {
			eachPlace(root, c.addAliases)
		}
		if c.UpjetSpeller != nil {
			n.listBlocks()
		}
		namers = append(namers, n)
	}
	c.TakeKnownNames()
	inPackage := map[string][]*resolve.Entry{}
	for _, e := range c.Entries {
		for key := range e.Packages {
			inPackage[key] = append(inPackage[key], e)
		}
	}
	for _, n := range namers {
		entries := inPackage[n.pkg.Key]
		n.nameKinds()
		n.namePackageWideTypes(entries)
		n.nameBlocks()
		n.nameNestedTypes(entries)
		n.nameConstants(entries)
	}
	for _, e := range c.Entries {
		c.nameFields(e)
	}
}

func (n *namer) nameKinds() {
	reserved := slices.Concat(naming.ReservedInPackage, crossplane.CommonNames())
	// A provider has no function Resource, and may have a kind of that name.
	if kind := n.pkg.Kind("Resource"); kind != nil && n.UpjetSpeller != nil && kind.Facts != nil && kind.Facts.IsRecorded {
		reserved = slices.DeleteFunc(reserved, func(name string) bool { return name == "Resource" })
	}
	n.scope.Reserve(reserved...)
	for name := range n.Scopes[n.pkg.Key] {
		n.scope.Reserve(name)
	}
	var asWritten, respelled, lists []naming.Claim
	for _, root := range n.roots {
		if root.Entry.Name != "" {
			continue
		}
		name := root.Kind.Schema.Name
		plain := naming.Kind(name)
		root.Entry.Name = naming.Unreserved(plain, reserved)
		// A new kind gives way to a nested type that has had its name since an earlier run.
		if owner := n.Scopes[n.pkg.Key][plain]; owner != nil && !owner.IsNew && owner.List == nil {
			root.Entry.Name = plain + naming.ReservedSuffix
		}
		claim := naming.Claim{Name: &root.Entry.Name, Fallbacks: func() ([]string, string) { return []string{plain + "_" + naming.Escape(name)}, name }}
		if plain == name {
			asWritten = append(asWritten, claim)
		} else {
			respelled = append(respelled, claim)
		}
	}
	n.scope.FirstKeeps(append(asWritten, respelled...))

	for _, root := range n.roots {
		kind, list := root.Kind, root.Entry.List
		kind.Base = strings.TrimSuffix(root.Entry.Name, naming.ReservedSuffix)
		for _, suffix := range naming.ReservedAfterKind {
			n.scope.Reserve(kind.Base + suffix)
		}
		if kind.Envelope != nil && len(kind.Facts.Extractors()) > 0 {
			n.scope.Reserve(kind.ExtractorsName())
		}
		if list.Name == "" {
			list.Name = kind.Base + "List"
			lists = append(lists, naming.Claim{Name: &list.Name, Fallbacks: func() ([]string, string) {
				return []string{kind.Base + "_List"}, kind.Schema.Name
			}})
		}
	}
	n.scope.FirstKeeps(lists)
}

func (n *namer) namePackageWideTypes(entries []*resolve.Entry) {
	for _, e := range entries {
		name := nameInKey(e)
		e.IsPackageWide = name != ""
		if name == "" || e.Name != "" || len(e.Places) == 0 {
			continue
		}
		// The names of Crossplane's common objects are reserved for this very purpose.
		if n.Scopes[n.pkg.Key][name] != nil || n.scope[name] && !slices.Contains(crossplane.CommonNames(), name) {
			n.Diags.Errorf(e.Places[0].Node.Pos, "the name %s is reserved, or already in use there; choose another", name)
		}
		e.Name = name
		n.scope.Reserve(name)
	}
}

// typeClaim is a nested type's claim, with what decides its precedence.
type typeClaim struct {
	naming.Claim
	kind string
	keys []string
}

func (n *namer) nameNestedTypes(entries []*resolve.Entry) {
	var ranked []typeClaim
	for _, e := range entries {
		if e.Name == "" && len(e.Places) > 0 {
			ranked = append(ranked, n.claimFor(e))
		}
	}
	slices.SortFunc(ranked, func(a, b typeClaim) int {
		if order := cmp.Or(cmp.Compare(len(a.keys), len(b.keys)), cmp.Compare(a.kind, b.kind)); order != 0 {
			return order
		}
		return slices.Compare(a.keys, b.keys)
	})
	claims := make([]naming.Claim, len(ranked))
	for i, claim := range ranked {
		claims[i] = claim.Claim
	}
	n.scope.FirstKeeps(claims)
}

// claimFor spells a type's name from its kind and path alone.
func (n *namer) claimFor(e *resolve.Entry) typeClaim {
	place := e.Places[max(0, slices.IndexFunc(e.Places, func(p *resolve.Place) bool { return p.Named() == e }))]
	kind, node, keys := place.Kind, place.Node, place.Node.Keys()
	segments, suffix := keys, ""
	if kind.Schema.HasForProvider() {
		suffix = crossplane.VariantOf(node)
	}
	if suffix != "" {
		segments = keys[2:]
	} else if len(keys) > 1 && keys[0] == "spec" {
		segments = keys[1:]
	}
	e.Name = kind.Base + joinMapped(segments, n.speller.Segment, "") + suffix

	return typeClaim{kind: kind.Schema.Name, keys: keys, Claim: naming.Claim{Name: &e.Name, Fallbacks: func() ([]string, string) {
		spelled := kind.Base + "_" + joinMapped(keys, n.speller.Segment, "_")
		if suffix != "" {
			spelled += "_" + suffix
		}
		return []string{spelled, kind.Base + "_" + joinMapped(keys, naming.Escape, "_")}, kind.Schema.Name + " " + node.Path()
	}}}
}

func joinMapped(keys []string, spell func(string) string, separator string) string {
	spelled := make([]string, len(keys))
	for i, key := range keys {
		spelled[i] = spell(key)
	}
	return strings.Join(spelled, separator)
}

func (n *namer) nameConstants(entries []*resolve.Entry) {
	var claims []naming.Claim
	for _, e := range entries {
		for _, constant := range e.UnnamedConstants() {
			if e.Name == "" {
				break
			}
			constant.Name = e.Name + n.speller.Segment(constant.Value)
			claims = append(claims, naming.Claim{Name: &constant.Name, Fallbacks: func() ([]string, string) {
				return []string{e.Name + "_" + naming.Escape(constant.Value)}, e.Name + " " + constant.Value
			}})
		}
	}
	n.scope.NoneKeeps(claims)
}

// nameFields names the new fields of one struct.
func (c *policy) nameFields(e *resolve.Entry) {
	for _, m := range e.Members {
		// The provider's facts win over the graph.
		if len(m.Slots) > 0 && !strings.HasPrefix(m.Name, c.recordedFieldName(m.Slots[0])) {
			m.Name = ""
		}
	}
	unnamed, taken := c.TakeKnownFieldNames(e)
	if len(unnamed) == 0 {
		return
	}
	reserved := e.ReservedFieldNames()
	isUpjet := c.isUpjet(e.Places[0])
	// Under path names any struct keeps UnknownField free, so that it can become open. upjet does not.
	if isUpjet && !e.IsOpen() {
		reserved = slices.DeleteFunc(slices.Clone(reserved), func(name string) bool { return name == goapi.UnknownField })
	}
	claims := make([]naming.Claim, len(unnamed))
	for i, m := range unnamed {
		slot := m.Slots[0]
		plain := c.recordedFieldName(slot)
		switch {
		case plain != "":
		case isUpjet:
			plain = upjetFieldName(c.UpjetSpeller, slot.Owner.Kind.Facts, slot.Node)
		default:
			plain = c.speller.Field(m.Key)
		}
		m.Name = naming.Unreserved(plain, reserved)
		claims[i] = naming.Claim{Name: &m.Name, Fallbacks: func() ([]string, string) { return []string{plain + "_" + naming.Escape(m.Key)}, m.Key }}
	}
	taken.NoneKeeps(claims)
}

func (c *policy) recordedFieldName(slot *resolve.Slot) string {
	return slot.Owner.Spellings[slot.Node].Name
}

func (c *policy) isUpjet(p *resolve.Place) bool {
	return c.UpjetSpeller != nil && p.Kind.Facts != nil && crossplane.IsProviderData(p.Node)
}

func upjetFieldName(speller *naming.UpjetSpeller, facts *crossplane.Facts, node *schema.Node) string {
	name := facts.Attributes[node].Name
	// The Terraform name decides the Go name only if it is the key with other word breaks, as k8s_beta is for k8SBeta.
	if key := crossplane.ValueKey(node); strings.EqualFold(strings.ReplaceAll(name, "_", ""), key) {
		return speller.Field(name) + strings.TrimPrefix(node.Key, key)
	}
	return speller.Field(node.Key)
}
