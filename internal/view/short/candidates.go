package short

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// vagueWords say too little to name a type alone.
var vagueWords = wordSet(`Spec Status Config Configuration Type Kind Mode Options Option Settings Setting Data Value Values Item Items
	Name Ref Reference Info Details Params Parameters Properties Object List Entry Element Metadata Template State Phase
	Default Defaults From To In Out Key Path Format Method Strategy Policy Level Action Operator Source Target Result Condition Selector
	Request Response Set Add Remove Group Version Class Provider Enabled Error Context Auth`)

// sectionName is WidgetSpec or WidgetStatus, or for the parts of a managed resource, Widget.
func sectionName(k *claim) string {
	sections := slices.DeleteFunc(slices.Clone(k.places), func(p *resolve.Place) bool { return p.Holder == nil || !isSection(p) })
	if len(sections) == 0 {
		return ""
	}
	p := slices.MinFunc(sections, func(a, b *resolve.Place) int { return len(a.Kind.Schema.Name) - len(b.Kind.Schema.Name) })
	kind := rootOf(p).Entry.Name
	if kind == naming.Kind(p.Kind.Schema.Name)+"Kind" {
		kind = naming.Kind(p.Kind.Schema.Name)
	}
	if variantOf(p) != "" {
		return kind
	}
	return kind + naming.Capitalize(p.Holder.Node.Key)
}

func rootOf(p *resolve.Place) *resolve.Place {
	for p.Holder != nil {
		p = p.Parent()
	}
	return p
}

// nameOfVariants returns the name that another variant of a claim's block has, or "".
func (c *policy) nameOfVariants(k *claim) string {
	if block := c.blocks[k.places[0]]; block != nil {
		for _, p := range block.places {
			if p.Entry != nil && !p.Entry.IsNew && strings.HasSuffix(p.Entry.Name, variantOf(p)) {
				return strings.TrimSuffix(p.Entry.Name, variantOf(p))
			}
		}
	}
	return ""
}

// authorsName returns the name that descriptions or Crossplane give a claim, or "".
func (c *policy) authorsName(k *claim) string {
	isNameOfOneField := namesOfOneField(k)
	nameAt := func(p *resolve.Place) string {
		switch {
		case commonOf(p) != nil:
			return strings.TrimPrefix(commonOf(p).Name, "Crossplane")
		case variantOf(p) != "" || isNameOfOneField[p]:
			return ""
		default:
			return c.respelled(nameInDescription(p.Node), p)
		}
	}
	// The description of an item is always its type's. That of a property may be its field's.
	var ofItems []*resolve.Place
	var names []string
	isListed := map[string]bool{}
	for _, p := range k.places {
		name := nameAt(p)
		if name != "" && p.Node.Role != schema.Property {
			ofItems = append(ofItems, p)
		}
		if name != "" && !isListed[name] {
			names, isListed[name] = append(names, name), true
		}
	}
	switch {
	case len(names) == 1:
		return names[0]
	case len(ofItems) > 0:
		return commonest(ofItems, nameAt)
	default:
		return usualEnding(names, func(ending string) bool { return !vagueWords[ending] })
	}
}

// respelled gives a name from a description the group's spellings. A kind's name at its start stays as it is.
func (c *policy) respelled(name string, p *resolve.Place) string {
	if rest, found := strings.CutPrefix(name, p.Kind.Schema.Name); found && (rest == "" || isASCIIName(rest)) {
		return p.Kind.Schema.Name + c.speller.Respell(rest)
	}
	return c.speller.Respell(name)
}

// namesOfOneField finds the places whose description names only their own field, among others that share the type.
// The key repository may be described as GitRepositoryRef, which is no name for the type of a secretRef beside it.
func namesOfOneField(k *claim) map[*resolve.Place]bool {
	hasRefName := func(p *resolve.Place) bool {
		return p.Node.Role == schema.Property && strings.HasSuffix(nameInDescription(p.Node), "Ref")
	}
	if len(k.places) == 1 || !slices.ContainsFunc(k.places, hasRefName) {
		return nil
	}
	withKey, withName, withBoth := map[string]int{}, map[string]int{}, map[[2]string]int{}
	for _, p := range k.places {
		key, name := p.Holder.Node.Key, nameInDescription(p.Node)
		withKey[key]++
		withName[name]++
		withBoth[[2]string{key, name}]++
	}
	found := map[*resolve.Place]bool{}
	for _, p := range k.places {
		key, name := p.Holder.Node.Key, nameInDescription(p.Node)
		withEither := withKey[key] + withName[name] - withBoth[[2]string{key, name}]
		found[p] = hasRefName(p) && withEither < len(k.places)
	}
	return found
}

// commonest returns the text that most places have, or the first of those that tie. "" does not count.
func commonest(places []*resolve.Place, textOf func(*resolve.Place) string) (best string) {
	counts := map[string]int{}
	for _, p := range places {
		if text := textOf(p); text != "" {
			counts[text]++
			if counts[text] > counts[best] {
				best = text
			}
		}
	}
	return best
}

// keyName spells a place's key, in the singular for the items of a list or the values of a map.
func (c *policy) keyName(p *resolve.Place) string {
	name := c.fieldSpelling(p.Holder.Node)
	if words := naming.Words(p.Holder.Node.Key); p.Node.Role != schema.Property && len(words) > 0 {
		if rest, isList := strings.CutSuffix(name, "List"); isList && rest != "" {
			return rest
		}
		if rest, isMap := strings.CutSuffix(name, "Map"); isMap && p.Node.Role == schema.MapValue && rest != "" && !strings.HasSuffix(rest, "Config") {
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

// stem is the longest ending that most of a claim's keys have, as TLSConfig for serverTLSConfig
// and clientTLSConfig. Failing that it is a neutralName, or the commonest key.
func (c *policy) stem(k *claim) string {
	if k.stem != "" {
		return k.stem
	}
	var keys []string
	for _, part := range resolve.Partition(k.places, c.keyName) {
		keys = append(keys, c.keyName(part[0]))
	}
	isUsable := func(ending string) bool { return !vagueWords[ending] || k.places[0].Form == goapi.Enum }
	if k.stem = usualEnding(keys, isUsable); k.stem == "" {
		k.stem = cmp.Or(c.neutralName(k, keys), commonest(k.places, c.keyName))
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
func (c *policy) plainName(k *claim) string {
	p, stem := k.places[0], c.stem(k)
	if k.needsParent {
		return ""
	}
	isShared := slices.ContainsFunc(k.places, func(other *resolve.Place) bool { return other.Parent().Entry != p.Parent().Entry })
	if vagueWords[stem] && (stem != "Condition" || !isShared) || len(stem) < len("TLS") {
		return ""
	}
	if isShared {
		return stem
	}
	isOneWord := len(naming.Words(stem)) == 1
	switch category := c.categoryOf(p.Parent()); {
	case p.Form == goapi.Enum && isOneWord:
		return ""
	case p.Form == goapi.Enum || variantOf(p) != "" || p.Node.Role != schema.Property:
		return stem
	case category != "" && !strings.HasSuffix(stem, "Ref") && !strings.Contains(stem, category):
		return stem + category
	case isOneWord && !isSection(p.Parent()):
		return ""
	default:
		return stem
	}
}

// categories are words that name a struct of alternatives, as provider does with the fields vault and aws.
var categories = wordSet(`Provider Auth Keystore Source Backend Storage Exporter Receiver Filter Issuer Endpoint Strategy Driver Target Credential`)

// categoryOf returns the word that ends the names of a place's alternatives, as in
// VaultProvider for provider.vault, or "".
func (c *policy) categoryOf(p *resolve.Place) string {
	if p.Holder == nil {
		return ""
	}
	if category, isKnown := c.categories[p]; isKnown {
		return category
	}
	alternatives := 0
	for _, slot := range p.Slots {
		if slot.Child != nil && slot.Child.Form == goapi.Struct && !slot.Node.Required {
			alternatives++
		}
	}
	words := naming.Words(c.keyName(p))
	category := singular(words[len(words)-1])
	if alternatives < 2 || !categories[category] {
		category = ""
	}
	c.categories[p] = category
	return category
}

// parentNames lists the names of the types that hold a claim's places.
func (c *policy) parentNames(k *claim) (names []string) {
	for _, part := range resolve.Partition(k.places, func(p *resolve.Place) *resolve.Entry { return p.Parent().Entry }) {
		names = append(names, prefixOf(part[0].Parent()))
	}
	return names
}

// prefixOf is the name of a place's type, as the start of a longer one.
func prefixOf(p *resolve.Place) string {
	name := strings.TrimSuffix(p.Entry.Name, variantOf(p))
	if rest, isSpec := strings.CutSuffix(name, "Spec"); isSpec && rest != "" && p.Holder != nil {
		return rest
	}
	return name
}

// longerNames lists names that have the parent or the path in front of stem, best first.
func (c *policy) longerNames(k *claim, stem string) []string {
	p := k.places[0]
	kind := rootOf(p).Entry.Name
	var names []string
	if isSection(p) && variantOf(p) != "" {
		names = append(names, kind+"Resource")
	}
	// A type with many parents should not be named after one of them.
	if parents := c.parentNames(k); len(parents) > 1 {
		if ending := usualEnding(parents, func(ending string) bool { return join(ending, stem) != stem }); ending != "" && (!vagueWords[ending] || vagueWords[stem]) {
			names = append(names, join(ending, stem))
		}
		names = append(names, c.nameByExtraField(k, stem))
	}
	parent := p.Parent()
	if stem == "Condition" && isSection(parent) {
		names = append(names, kind+stem)
	}
	if isSection(parent) && parent.Holder.Node.Key == "status" && p.Form == goapi.Struct && !vagueWords[stem] {
		names = append(names, join(stem, "Status"), join(kind, join(stem, "Status")))
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	// A name made of its parent's grows with each level, so a long one starts again from the key.
	const comfortable = 32
	ofParent := join(prefixOf(parent), stem)
	if len(ofParent) <= comfortable {
		names = append(names, ofParent)
	}
	if ofParent == prefixOf(parent) && p.Form == goapi.Struct && p.Node.Role == schema.Property {
		names = append(names, join(ofParent, "Config"))
	}
	for _, path := range c.pathNames(p, stem) {
		if len(path) > len(ofParent) {
			names = append(names, ofParent)
		}
		if c.pathClaims[scopedName{p.PackageKey(), path}] <= 1 {
			names = append(names, path)
		}
	}
	names = append(names, ofParent)
	// WidgetSpecStatus is a good name, and TemplateSpecTemplate is not.
	if !hasWord(naming.WholeWords(parent.Entry.Name), stem) {
		names = append(names, join(parent.Entry.Name, stem))
	}
	return names
}

// pathNames lists stem with more and more of the keys above a place in front.
func (c *policy) pathNames(p *resolve.Place, stem string) (names []string) {
	path := stem
	for above := p.Parent(); above.Holder != nil && !isSection(above); above = above.Parent() {
		if above.Holder.Node.Key == "spec" {
			continue
		}
		if path = join(c.keyName(above), path); len(path) > longestName {
			break
		}
		names = append(names, path)
	}
	return slices.Compact(names)
}

type scopedName struct{ packageKey, name string }

// countPathClaims finds the path names that would suit several types of a package. None of them
// should have such a name, since a reader could not tell which one it is.
func (c *policy) countPathClaims(claims []*claim) {
	c.pathClaims = map[scopedName]int{}
	for _, k := range claims {
		for _, name := range c.pathNames(k.places[0], c.longerStem(k)) {
			c.pathClaims[scopedName{k.places[0].PackageKey(), name}]++
		}
	}
}

// longerStem is what a claim's longer names end with.
func (c *policy) longerStem(k *claim) string { return cmp.Or(c.authorsName(k), c.stem(k)) }

// withLastResorts adds to some names their forms with the kind in front, or with a suffix.
func (c *policy) withLastResorts(k *claim, stem string, names []string) []string {
	p := k.places[0]
	kind := rootOf(p).Entry.Name
	for _, name := range append([]string{stem}, names...) {
		names = append(names, join(kind, name))
	}
	section := p
	for section.Parent().Holder != nil {
		section = section.Parent()
	}
	for _, name := range append([]string{stem}, names...) {
		names = append(names, join(kind+c.keyName(section), strings.TrimPrefix(name, kind)))
	}
	suffixes := []string{"Spec", "Config", "Options"}
	if p.Form == goapi.Enum {
		suffixes = []string{"Type", "Value", "Option"}
	} else if p.Node.Role != schema.Property {
		suffixes = []string{"Item", "Entry", "Spec"}
	}
	for _, name := range slices.Clone(names) {
		for _, suffix := range suffixes {
			names = append(names, join(name, suffix))
		}
	}
	// A schema that repeats itself at each level is better served by numbers than by GroupItemGroupItem.
	allowed := repeats(kind) + repeats(stem)
	if fluent := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return repeats(name) > allowed }); len(fluent) > 0 {
		return fluent
	}
	return names
}

// nameByExtraField is for a struct that has all the fields of the one that took its
// name, and more: TLSConfigWithCAFile. It returns "" for any other.
func (c *policy) nameByExtraField(k *claim, stem string) string {
	p := k.places[0]
	other := c.Scopes[p.PackageKey()][stem]
	if other == nil || len(other.Places) == 0 || len(other.Places[0].Slots) == 0 ||
		slices.ContainsFunc(other.Places[0].Slots, func(slot *resolve.Slot) bool { return p.Node.Property(slot.Node.Key) == nil }) {
		return ""
	}
	if i := slices.IndexFunc(p.Slots, func(slot *resolve.Slot) bool { return other.Members[slot.Node.Key] == nil }); i >= 0 {
		return stem + "With" + c.fieldSpelling(p.Slots[i].Node)
	}
	return ""
}
