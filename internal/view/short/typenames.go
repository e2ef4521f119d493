package short

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// longestName is the length past which a new type's name is not considered.
const longestName = 64

// nameTypes names the new types. Earlier steps have the first pick.
func (c *chooser) nameTypes() {
	c.takeChosenNames()
	var claims []*claim
	for _, part := range partition(slices.DeleteFunc(slices.Clone(c.entries), func(e *entry) bool { return e.Name != "" || len(e.sites) == 0 }), claimKeyOf) {
		claims = append(claims, newClaim(part))
	}
	slices.SortStableFunc(claims, func(a, b *claim) int { return a.depth - b.depth })
	c.nameKinds(claims)
	for _, proposal := range []func(*claim) string{c.nameOfVariants, authorsName, c.plainName} {
		c.grant(claims, proposal)
	}
	for _, k := range claims {
		if !k.isNamed() {
			c.takeFirstFree(k, c.longerNames(k))
		}
	}
}

// claim is a new type, or the variants of one block, that needs a name.
type claim struct {
	entries []*entry
	// sites are those of all entries, shallowest first.
	sites []*site
	depth int
	// stem is what chooser.stem has found.
	stem string
	// needsParent says that the stem is only a part of each key.
	needsParent bool
}

// claimKey is the same for the variants of one block.
type claimKey struct {
	block *block
	entry *entry
}

func claimKeyOf(e *entry) claimKey {
	if s := e.sites[0]; s.block != nil {
		return claimKey{block: s.block}
	}
	return claimKey{entry: e}
}

func newClaim(entries []*entry) *claim {
	k := &claim{entries: entries}
	for _, e := range entries {
		k.sites = append(k.sites, e.sites...)
	}
	slices.SortStableFunc(k.sites, func(a, b *site) int { return a.depth() - b.depth() })
	k.depth = k.sites[0].depth()
	return k
}

func (s *site) depth() (depth int) {
	for ; s.holder != nil; s = s.parent() {
		depth++
	}
	return depth
}

func (k *claim) isNamed() bool { return k.entries[0].Name != "" }

// namesFor lists what a claim takes with a name. A block takes the names of all
// three variants, since it may gain those that it lacks.
func (k *claim) namesFor(name string) []string {
	if k.sites[0].variant == "" {
		return []string{name}
	}
	var names []string
	for _, variant := range crossplane.Variants {
		names = append(names, name+variant)
	}
	return names
}

// retired is the place of the names that no package has any longer.
func retired(group string) string { return group + " retired" }

func (c *chooser) isFree(e *entry, name string) bool {
	if slices.Contains(naming.ReservedInPackage, name) || c.scopes[retired(e.group)][name] != nil {
		return false
	}
	for place := range e.places {
		if c.scopes[place][name] != nil {
			return false
		}
	}
	return true
}

func (c *chooser) take(e *entry, name string) {
	for place := range e.places {
		c.scopes.take(place, name, e)
	}
}

// try gives a claim a name, if that is free.
func (c *chooser) try(k *claim, name string, wanted []string) bool {
	for _, e := range k.entries {
		if slices.ContainsFunc(wanted, func(name string) bool { return !c.isFree(e, name) }) {
			return false
		}
	}
	for _, e := range k.entries {
		e.Name = name + e.sites[0].variant
		for _, name := range wanted {
			c.take(e, name)
		}
	}
	return true
}

// takeFirstFree numbers the first candidate if all are taken.
func (c *chooser) takeFirstFree(k *claim, candidates []string) {
	room := longestName
	if k.sites[0].variant != "" {
		room -= len("InitParameters")
	}
	for _, name := range candidates {
		if len(name) <= room && c.try(k, name, k.namesFor(name)) {
			return
		}
	}
	stem := slices.MinFunc(candidates, func(a, b string) int { return cmp.Compare(max(len(a), room-2), max(len(b), room-2)) })
	for name, number := stem, 2; !c.try(k, name, k.namesFor(name)); number++ {
		name = stem + strconv.Itoa(number)
	}
}

// grant gives each claim the name that it proposes, if any. Of several that want
// one name in one package, the most used has it.
func (c *chooser) grant(claims []*claim, propose func(*claim) string) {
	proposals := map[*claim]string{}
	for _, k := range claims {
		if !k.isNamed() {
			proposals[k] = propose(k)
		}
	}
	for _, k := range slices.SortedStableFunc(slices.Values(claims), func(a, b *claim) int { return len(b.sites) - len(a.sites) }) {
		if name := proposals[k]; name != "" && len(name)+len(k.sites[0].variant) <= longestName {
			wanted := k.namesFor(name)
			// A block's other variants may have this very name from an earlier run.
			if name == c.nameOfVariants(k) {
				wanted = nil
				for _, e := range k.entries {
					wanted = append(wanted, name+e.sites[0].variant)
				}
			}
			c.try(k, name, wanted)
		}
	}
}

// nameKinds names kinds and their lists. It then keeps other types off the names
// that a kind which was left out, or a spec or status that is yet to come, will want.
func (c *chooser) nameKinds(claims []*claim) {
	kinds := slices.DeleteFunc(slices.Clone(claims), func(k *claim) bool { return k.depth > 0 })
	plain := func(k *claim) string { return naming.Kind(k.sites[0].kind.Schema.Name) }
	for _, asWritten := range []bool{true, false} {
		for _, k := range kinds {
			if !k.isNamed() && (plain(k) == k.sites[0].kind.Schema.Name) == asWritten {
				c.try(k, plain(k), []string{plain(k)})
			}
		}
	}
	for _, k := range kinds {
		if !k.isNamed() {
			c.takeFirstFree(k, []string{plain(k) + "Kind", plain(k) + "Object"})
		}
	}
	for _, root := range c.roots {
		if e := root.entry; e.List == "" {
			e.List = firstFree([]string{e.Name + "List", e.Name + "ItemList"}, func(name string) bool { return c.isFree(e, name) })
			c.take(e, e.List)
		}
	}
	c.grant(claims, sectionName)
	for _, group := range c.groups {
		for _, pkg := range group.Packages {
			for _, kind := range slices.Concat(pkg.Schema.Kinds, pkg.Schema.Excluded) {
				for _, suffix := range []string{"", "List", "Spec", "Status"} {
					c.scopes.take(kind.APIVersion(), naming.Kind(kind.Name)+suffix, new(entry))
				}
			}
		}
	}
}

// firstFree numbers the first candidate if all are taken.
func firstFree(candidates []string, isFree func(string) bool) string {
	if i := slices.IndexFunc(candidates, isFree); i >= 0 {
		return candidates[i]
	}
	for number := 2; ; number++ {
		if name := candidates[0] + strconv.Itoa(number); isFree(name) {
			return name
		}
	}
}
