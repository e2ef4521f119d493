// Package short implements the default naming, which aims at the package that a CRD's authors would
// have written. Places of one shape share a type, which is named from descriptions and keys.
//
//	classes     which places share a type; identity, sets and constraints say which are one thing
//	revive      which unused type of an earlier run a place takes
//	types       the order in which types pick their names; candidates, neutral and join make those
//	members     the names of fields and constants
//	evidence    what descriptions say of the authors' names
//	vocabulary  how a group spells its words; usage decides for one word
//	comments    each type's doc comment
package short

import (
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// Style returns the naming, for a config with these initialisms.
func Style(initialisms []string, keepsApart KeepsApart) resolve.Style {
	speller := naming.NewShortSpeller(initialisms...)
	return resolve.Style{
		Naming: goapi.ShortNaming,
		NewPolicy: func(r *resolve.Resolver) resolve.Policy {
			return &policy{Resolver: r, speller: speller, keepsApart: keepsApart, spelledKeys: map[string]string{}, blocks: map[*resolve.Place]*block{}}
		},
		// RawExtension holds the same values as apiextensionsv1.JSON, and spares that module.
		AnyValue:       goapi.RawExtension,
		PlainFlagNames: true, RefinesReuse: true,
	}
}

type policy struct {
	*resolve.Resolver
	speller *naming.Speller
	// spelledKeys caches what the speller makes of each key.
	spelledKeys map[string]string
	// vocabulary is nil until names are chosen.
	vocabulary *vocabulary
	keepsApart KeepsApart
	classCount int
	// blocks has the block of each place that is a variant of one.
	blocks map[*resolve.Place]*block
	// pathClaims counts the new types that each name from pathNames would suit.
	pathClaims map[scopedName]int
	// categories caches categoryOf.
	categories map[*resolve.Place]string
	// lastNumbers has the number at which takeFirstFree last stopped.
	lastNumbers map[numbering]int
	// unused has the known types that no place had after recall, by outline.
	unused map[string][]unusedType
}

// Name implements resolve.Policy.
func (c *policy) Name() {
	c.TakeKnownNames()
	c.vocabulary = learnVocabulary(c.Entries, c.speller)
	c.speller = c.speller.Learning(c.vocabulary.spellings)
	clear(c.spelledKeys)
	c.nameTypes()
	for _, e := range c.Entries {
		c.nameFields(e)
		c.nameConstants(e)
	}
}
