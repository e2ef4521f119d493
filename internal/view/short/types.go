package short

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// longestName is the length past which a new type's name is not considered.
const longestName = 64

// nameTypes names the new types. Earlier steps have the first pick.
func (c *policy) nameTypes() {
	c.categories, c.lastNumbers = map[*resolve.Place]string{}, map[numbering]int{}
	var claims []*claim
	unnamed := slices.DeleteFunc(slices.Clone(c.Entries), func(e *resolve.Entry) bool { return e.Name != "" || len(e.Places) == 0 })
	for _, part := range resolve.Partition(unnamed, c.claimKeyOf) {
		claims = append(claims, newClaim(part))
	}
	slices.SortStableFunc(claims, func(a, b *claim) int { return a.depth - b.depth })
	c.nameKinds(claims)
	for _, proposal := range []func(*claim) string{c.nameOfVariants, c.authorsName, c.plainName} {
		c.grant(claims, proposal)
	}
	claims = slices.DeleteFunc(claims, (*claim).isNamed)
	c.countPathClaims(claims)
	for _, k := range claims {
		stem := c.longerStem(k)
		if names := c.longerNames(k, stem); !c.tryEach(k, names) {
			c.takeFirstFree(k, c.withLastResorts(k, stem, names))
		}
	}
}

// claim is a new type, or the variants of one block, that needs a name.
type claim struct {
	entries []*resolve.Entry
	// places are those of all entries, shallowest first.
	places []*resolve.Place
	depth  int
	// stem caches the result of policy.stem.
	stem string
	// needsParent says that the stem is one word that the keys share, which needs the parent's name in front.
	needsParent bool
}

// claimKey is the same for the variants of one block.
type claimKey struct {
	block *block
	entry *resolve.Entry
}

func (c *policy) claimKeyOf(e *resolve.Entry) claimKey {
	if block := c.blocks[e.Places[0]]; block != nil {
		return claimKey{block: block}
	}
	return claimKey{entry: e}
}

func newClaim(entries []*resolve.Entry) *claim {
	k := &claim{entries: entries}
	for _, e := range entries {
		k.places = append(k.places, e.Places...)
	}
	slices.SortStableFunc(k.places, func(a, b *resolve.Place) int { return depthOf(a) - depthOf(b) })
	k.depth = depthOf(k.places[0])
	return k
}

func depthOf(p *resolve.Place) (depth int) {
	for ; p.Holder != nil; p = p.Parent() {
		depth++
	}
	return depth
}

func (k *claim) isNamed() bool { return k.entries[0].Name != "" }

// namesFor lists what a claim takes with a name. A block takes the names of all
// three variants, since it may gain those that it lacks.
func (k *claim) namesFor(name string) []string {
	if variantOf(k.places[0]) == "" {
		return []string{name}
	}
	var names []string
	for _, variant := range crossplane.Variants {
		names = append(names, name+variant)
	}
	return names
}

// try gives a claim a name, if that is free.
func (c *policy) try(k *claim, name string, wanted []string) bool {
	for _, e := range k.entries {
		if slices.ContainsFunc(wanted, func(name string) bool { return !c.IsFree(e, name) }) {
			return false
		}
	}
	for _, e := range k.entries {
		e.Name = name + variantOf(e.Places[0])
		for _, name := range wanted {
			c.Take(e, name)
		}
	}
	return true
}

// room is the length that a claim's name may have.
func (k *claim) room() int {
	if variantOf(k.places[0]) != "" {
		return longestName - len("InitParameters")
	}
	return longestName
}

// tryEach gives a claim the first candidate that is free, and reports whether there is one.
func (c *policy) tryEach(k *claim, candidates []string) bool {
	return slices.ContainsFunc(candidates, func(name string) bool { return len(name) <= k.room() && c.try(k, name, k.namesFor(name)) })
}

// takeFirstFree numbers the first candidate if all are taken.
func (c *policy) takeFirstFree(k *claim, candidates []string) {
	if c.tryEach(k, candidates) {
		return
	}
	room := k.room()
	stem := slices.MinFunc(candidates, func(a, b string) int { return cmp.Compare(max(len(a), room-2), max(len(b), room-2)) })
	series := k.numbering(stem)
	name, number := stem, max(c.lastNumbers[series], 2)
	for ; !c.try(k, name, k.namesFor(name)); number++ {
		name, c.lastNumbers[series] = stem+strconv.Itoa(number), number
	}
}

// numbering is the same for claims that find the same numbers taken after a stem.
type numbering struct{ names, scopes string }

func (k *claim) numbering(stem string) numbering {
	var scopes []string
	for _, e := range k.entries {
		scopes = slices.AppendSeq(append(scopes, e.Group), maps.Keys(e.Packages))
	}
	slices.Sort(scopes)
	return numbering{strings.Join(k.namesFor(stem), " "), strings.Join(scopes, " ")}
}

// grant gives each claim the name that it proposes, if any. Where several want one name, the claim with most places wins.
func (c *policy) grant(claims []*claim, propose func(*claim) string) {
	proposals := map[*claim]string{}
	for _, k := range claims {
		if !k.isNamed() {
			proposals[k] = propose(k)
		}
	}
	for _, k := range slices.SortedStableFunc(slices.Values(claims), func(a, b *claim) int { return len(b.places) - len(a.places) }) {
		if name := proposals[k]; name != "" && len(name)+len(variantOf(k.places[0])) <= longestName {
			wanted := k.namesFor(name)
			// A block's other variants may have this very name from an earlier run.
			if name == c.nameOfVariants(k) {
				wanted = nil
				for _, e := range k.entries {
					wanted = append(wanted, name+variantOf(e.Places[0]))
				}
			}
			c.try(k, name, wanted)
		}
	}
}

// nameKinds names kinds, their lists, specs and statuses. It then reserves those names for every kind,
// so that no other type takes one that an excluded kind, or a future spec or status, will want.
func (c *policy) nameKinds(claims []*claim) {
	kinds := slices.DeleteFunc(slices.Clone(claims), func(k *claim) bool { return k.depth > 0 })
	plain := func(k *claim) string { return naming.Kind(k.places[0].Kind.Schema.Name) }
	for _, asWritten := range []bool{true, false} {
		for _, k := range kinds {
			if !k.isNamed() && (plain(k) == k.places[0].Kind.Schema.Name) == asWritten {
				c.try(k, plain(k), []string{plain(k)})
			}
		}
	}
	for _, k := range kinds {
		if !k.isNamed() {
			c.takeFirstFree(k, []string{plain(k) + "Kind", plain(k) + "Object"})
		}
	}
	for _, root := range c.Roots {
		if e := root.Entry; e.List.Name == "" {
			e.List.Name = firstFree([]string{e.Name + "List", e.Name + "ItemList"}, func(name string) bool { return c.IsFree(e, name) })
			c.Take(e, e.List.Name)
		}
	}
	c.grant(claims, sectionName)
	reserved := &resolve.Entry{Decl: new(goapi.Decl)}
	for _, group := range c.Groups {
		for _, pkg := range group.Packages {
			for _, kind := range slices.Concat(pkg.Schema.Kinds, pkg.Schema.Excluded) {
				for _, suffix := range []string{"", "List", "Spec", "Status"} {
					c.Scopes.Take(kind.APIVersion(), naming.Kind(kind.Name)+suffix, reserved)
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
