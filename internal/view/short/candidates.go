package short

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// vagueWords say too little to name a type alone.
var vagueWords = wordSet(`Spec Status Config Configuration Type Kind Mode Options Option Settings Setting Data Value Values Item Items
	Name Ref Reference Info Details Params Parameters Properties Object List Entry Element Metadata Template State Phase
	Default Defaults From To In Out Key Path Format Method Strategy Policy Level Action Operator Source Target Result Condition Selector
	Request Response Set Add Remove Group Version Class Provider Enabled Error Context Auth`)

// sectionName is WidgetSpec or WidgetStatus, or for the parts of a managed resource, Widget.
func sectionName(k *claim) string {
	if k.depth == 0 || !k.sites[0].isSection() {
		return ""
	}
	s := slices.MinFunc(k.sites, func(a, b *site) int { return len(a.kind.Schema.Name) - len(b.kind.Schema.Name) })
	kind := s.root().entry.Name
	if kind == naming.Kind(s.kind.Schema.Name)+"Kind" {
		kind = naming.Kind(s.kind.Schema.Name)
	}
	if s.variant != "" {
		return kind
	}
	return kind + naming.Capitalize(s.holder.Key)
}

func (s *site) root() *site {
	for s.holder != nil {
		s = s.parent()
	}
	return s
}

// nameOfVariants returns the name that another variant of a claim's block has, or "".
func (c *chooser) nameOfVariants(k *claim) string {
	if block := k.sites[0].block; block != nil {
		for _, s := range block.sites {
			if s.entry != nil && !s.entry.isNew && strings.HasSuffix(s.entry.Name, s.variant) {
				return strings.TrimSuffix(s.entry.Name, s.variant)
			}
		}
	}
	return ""
}

// authorsName returns the name that descriptions or Crossplane give a claim, or "".
func authorsName(k *claim) string {
	return commonest(k.sites, func(s *site) string {
		switch {
		case s.common() != nil:
			return strings.TrimPrefix(s.common().Name, "Crossplane")
		case s.variant != "" || isNameOfOneField(k, s):
			return ""
		default:
			return nameInDescription(s.Node)
		}
	})
}

// isNameOfOneField reports whether a description starts with the Go name of its field, as
// that of the key repository may with GitRepositoryRef. A secretRef must not get that type.
func isNameOfOneField(k *claim, s *site) bool {
	name := nameInDescription(s.Node)
	return s.Node.Role == schema.Property && strings.HasSuffix(name, "Ref") &&
		slices.ContainsFunc(k.sites, func(other *site) bool {
			return other.holder.Key != s.holder.Key && nameInDescription(other.Node) != name
		})
}

// commonest returns the text that most sites have, or the first of those that tie. "" does not count.
func commonest(sites []*site, textOf func(*site) string) (best string) {
	counts := map[string]int{}
	for _, s := range sites {
		if text := textOf(s); text != "" {
			if counts[text]++; counts[text] > counts[best] {
				best = text
			}
		}
	}
	return best
}

// keyName spells a site's key, in the singular for the items of a list or the values of a map.
func (c *chooser) keyName(s *site) string {
	name := c.fieldSpelling(s.holder.Node)
	if words := naming.Words(s.holder.Key); s.Node.Role != schema.Property && len(words) > 0 {
		if rest, isList := strings.CutSuffix(name, "List"); isList && rest != "" {
			return rest
		}
		plural := words[len(words)-1]
		if len(plural) <= len(name) && singular(plural) != plural {
			ending := name[len(name)-len(plural):]
			return name[:len(name)-len(plural)] + ending[:1] + c.speller.Segment(singular(ending))[1:]
		}
	}
	return name
}

// stem is the longest ending that most of a claim's keys have, or else the commonest key.
func (c *chooser) stem(k *claim) string {
	if k.stem != "" {
		return k.stem
	}
	var keys []string
	for _, part := range partition(k.sites, c.keyName) {
		keys = append(keys, c.keyName(part[0]))
	}
	isUsable := func(ending string) bool { return !vagueWords[ending] || k.sites[0].Form == goapi.Enum }
	if k.stem = usualEnding(keys, isUsable); k.stem == "" {
		k.stem = cmp.Or(c.neutralName(k, keys), commonest(k.sites, c.keyName))
	}
	return k.stem
}

// connectives cannot start a name that is cut from a longer one.
var connectives = wordSet("And Or To From For Of With In On By Per As")

// usualEnding returns the longest run of words that more than half of some names end with, or "".
func usualEnding(names []string, isUsable func(string) bool) (best string) {
	counts := map[string]int{}
	for _, name := range names {
		words := naming.Words(name)
		for i := range words {
			ending := strings.Join(words[i:], "")
			counts[ending]++
			if 2*counts[ending] > len(names) && len(ending) > len(best) && isASCIIName(ending) && (i == 0 || !connectives[words[i]]) && isUsable(ending) {
				best = ending
			}
		}
	}
	return best
}

// plainName returns a name made of a claim's key, or "" if it needs its parent's in front.
func (c *chooser) plainName(k *claim) string {
	s, stem := k.sites[0], c.stem(k)
	if k.needsParent {
		return ""
	}
	isShared := slices.ContainsFunc(k.sites, func(other *site) bool { return other.parent().entry != s.parent().entry })
	if vagueWords[stem] && (stem != "Condition" || !isShared) || len(stem) < len("TLS") {
		return ""
	}
	if isShared {
		return stem
	}
	isOneWord := len(naming.Words(stem)) == 1
	switch category := c.categoryOf(s.parent()); {
	case s.Form == goapi.Enum && isOneWord:
		return ""
	case s.Form == goapi.Enum || s.variant != "" || s.Node.Role != schema.Property:
		return stem
	case category != "" && !strings.HasSuffix(stem, "Ref") && !strings.Contains(stem, category):
		return stem + category
	case isOneWord && !s.parent().isSection():
		return ""
	default:
		return stem
	}
}

// categories are what a struct is called whose fields are alternatives.
var categories = wordSet(`Provider Auth Keystore Source Backend Storage Exporter Receiver Filter Issuer Endpoint Strategy Driver Target Credential`)

// categoryOf returns the word that ends the names of a site's alternatives, as in
// VaultProvider for provider.vault, or "".
func (c *chooser) categoryOf(s *site) string {
	if s.holder == nil {
		return ""
	}
	alternatives := 0
	for _, held := range s.slots {
		if held.child != nil && held.child.Form == goapi.Struct && !held.Node.Required {
			alternatives++
		}
	}
	words := naming.Words(c.keyName(s))
	if last := singular(words[len(words)-1]); alternatives >= 2 && categories[last] {
		return last
	}
	return ""
}

// parentNames lists the names of the types that hold a claim's sites.
func (c *chooser) parentNames(k *claim) (names []string) {
	for _, part := range partition(k.sites, func(s *site) *entry { return s.parent().entry }) {
		names = append(names, part[0].parent().shortName())
	}
	return names
}

// shortName is the name of a site's type, as the start of a longer one.
func (s *site) shortName() string {
	name := strings.TrimSuffix(s.entry.Name, s.variant)
	if s.isSection() && s.holder.Key == "spec" {
		return strings.TrimSuffix(name, "Spec")
	}
	return name
}

// longerNames lists names that have the parent, the path or the kind in front, best first.
func (c *chooser) longerNames(k *claim) []string {
	s := k.sites[0]
	stem, kind := c.stem(k), s.root().entry.Name
	if name := authorsName(k); name != "" {
		stem = name
	}
	var names []string
	if s.isSection() && s.variant != "" {
		names = append(names, kind+"Resource")
	}
	// A type with many parents should not be named after one of them.
	if parents := c.parentNames(k); len(parents) > 1 {
		if ending := usualEnding(parents, func(ending string) bool { return join(ending, stem) != stem }); ending != "" && (!vagueWords[ending] || vagueWords[stem]) {
			names = append(names, join(ending, stem))
		}
		names = append(names, c.nameByExtraField(k, stem))
	}
	parent := s.parent()
	if stem == "Condition" && parent.isSection() {
		names = append(names, kind+stem)
	}
	if parent.isSection() && parent.holder.Key == "status" && s.Form == goapi.Struct && !vagueWords[stem] {
		names = append(names, join(stem, "Status"), join(kind, join(stem, "Status")))
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	// A name made of its parent's grows with each level, so a long one starts again from the key.
	const comfortable = 32
	ofParent := join(parent.shortName(), stem)
	if len(ofParent) <= comfortable {
		names = append(names, ofParent)
	}
	if ofParent == parent.shortName() && s.Form == goapi.Struct && s.Node.Role == schema.Property {
		names = append(names, join(ofParent, "Config"))
	}
	path := stem
	for above := parent; above.holder != nil && !above.isSection(); above = above.parent() {
		if path = join(c.keyName(above), path); len(path) > longestName {
			break
		}
		names = append(names, path)
	}
	names = append(names, ofParent, join(parent.entry.Name, stem))
	for _, name := range append([]string{stem}, names...) {
		names = append(names, join(kind, name))
	}
	section := s
	for section.parent().holder != nil {
		section = section.parent()
	}
	for _, name := range append([]string{stem}, names...) {
		names = append(names, join(kind+c.keyName(section), strings.TrimPrefix(name, kind)))
	}
	suffixes := []string{"Spec", "Config", "Options"}
	if s.Form == goapi.Enum {
		suffixes = []string{"Type", "Value", "Option"}
	} else if s.Node.Role != schema.Property {
		suffixes = []string{"Item", "Entry", "Spec"}
	}
	for _, name := range slices.Clone(names) {
		for _, suffix := range suffixes {
			names = append(names, join(name, suffix))
		}
	}
	return names
}

// nameByExtraField is for a struct that has all the fields of the one that took its
// name, and more: TLSConfigWithCAFile. It returns "" for any other.
func (c *chooser) nameByExtraField(k *claim, stem string) string {
	s := k.sites[0]
	other := c.scopes[s.place()][stem]
	if other == nil || len(other.sites) == 0 || len(other.sites[0].slots) == 0 ||
		slices.ContainsFunc(other.sites[0].slots, func(held *slot) bool { return s.Node.Property(held.Key) == nil }) {
		return ""
	}
	if i := slices.IndexFunc(s.slots, func(held *slot) bool { return other.members[held.Key] == nil }); i >= 0 {
		return stem + "With" + c.fieldSpelling(s.slots[i].Node)
	}
	return ""
}

// join writes the words that end the first name and start the second only once.
func join(first, second string) string {
	words := naming.Words(first)
	for i := range words {
		overlap := strings.Join(words[i:], "")
		if rest, found := strings.CutPrefix(second, overlap); found && strings.HasSuffix(first, overlap) && (rest == "" || isASCIIName(rest)) {
			return first + rest
		}
	}
	return first + second
}
