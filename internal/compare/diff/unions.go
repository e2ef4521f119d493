package diff

import (
	"cmp"
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/compare/diff/witness"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/example"
)

// union is one of the keywords that combine branches.
type union struct {
	keyword string
	// only returns the keyword of a node, without its others.
	only func(*schema.Node) schema.Constraints
}

var unions = []union{
	{"anyOf", func(node *schema.Node) schema.Constraints { return schema.Constraints{AnyOf: node.AnyOf} }},
	{"allOf", func(node *schema.Node) schema.Constraints { return schema.Constraints{AllOf: node.AllOf} }},
	{"not", func(node *schema.Node) schema.Constraints { return schema.Constraints{Not: node.Not} }},
	{"oneOf", func(node *schema.Node) schema.Constraints { return schema.Constraints{OneOf: node.OneOf} }},
}

func (u union) branchesOf(node *schema.Node) []*schema.Node {
	return keyword(node, u.only(node)).Branches()
}

// branchTexts leaves out the branches that only say int-or-string once more.
func branchTexts(branches ...*schema.Node) (texts []string) {
	for _, branch := range branches {
		// Props that were read from JSON can be written as JSON.
		text, _ := json.Marshal(branch.ValidationProps())
		texts = append(texts, string(text))
	}
	slices.Sort(texts)
	if slices.Equal(texts, []string{`{"type":"integer"}`, `{"type":"string"}`}) {
		return nil
	}
	return texts
}

func (d *kindDiff) unions(old, now *schema.Node) {
	if len(old.Branches())+len(now.Branches()) == 0 {
		return
	}
	for _, u := range unions {
		branches := u.branchesOf(now)
		was, is := branchTexts(u.branchesOf(old)...), branchTexts(branches...)
		if slices.Equal(was, is) {
			continue
		}
		change := Change{Code: "union-changed", Message: u.keyword + " changed", Old: orNone(strings.Join(was, ", ")), New: orNone(strings.Join(is, ", "))}
		if len(is) == 0 || d.unionHolds(u, old, branches) {
			d.at(false, now, change)
			continue
		}
		if isScalar(old) {
			d.limit(old, now, keyword(now, u.only(now)), change)
			continue
		}
		trials := []witness.Trial{d.tryNearBranches(old, now)}
		trials[0].Cause = "(" + u.keyword + ")"
		for _, branch := range branches {
			trials = append(trials, trialsOf(d.breaksOf(func() { d.branch(old, branch) }))...)
		}
		d.at(true, now, change, trials...)
	}
}

// unionHolds reports whether all values of old are sure to pass a new union.
func (d *kindDiff) unionHolds(u union, old *schema.Node, branches []*schema.Node) bool {
	always := func(branch *schema.Node) bool { return len(d.breaksOf(func() { d.branch(old, branch) })) == 0 }
	reachable := func(branches []*schema.Node) []*schema.Node {
		return slices.DeleteFunc(slices.Clone(branches), func(branch *schema.Node) bool { return neverMeets(old, branch) })
	}
	texts := branchTexts(reachable(branches)...)
	// An old union counts wherever it stands in the old allOf.
	return slices.ContainsFunc(schema.WithAllOf(old), func(facet *schema.Node) bool {
		earlier := branchTexts(reachable(u.branchesOf(facet))...)
		switch u.keyword {
		case "allOf":
			return !slices.ContainsFunc(branches, func(b *schema.Node) bool { return len(without(branchTexts(b), earlier)) > 0 && !always(b) })
		case "anyOf":
			isAmong := func(olds []*schema.Node) bool {
				return len(olds) > 0 && len(without(branchTexts(reachable(olds)...), texts)) == 0
			}
			return isAmong(facet.AnyOf) || isAmong(facet.OneOf) || slices.ContainsFunc(branches, always)
		case "oneOf":
			return len(earlier) > 0 && slices.Equal(earlier, texts) || len(texts) == 1 && always(reachable(branches)[0])
		default:
			return len(texts) == 0 || slices.Equal(earlier, texts)
		}
	})
}

// neverMeets reports whether a branch wants a key that old objects lack, or an enum value that they cannot have.
func neverMeets(old, branch *schema.Node) bool {
	lacks := func(key string) bool {
		return old.Property(key) == nil && declaredProperties(old) != unlimited
	}
	excludes := func(wanted *schema.Node) bool {
		field := old.Property(wanted.Key)
		if field == nil || field.Type != schema.String || !field.Required && !slices.Contains(branch.RequiredKeys, wanted.Key) {
			return false
		}
		values := enumTexts(enumOf(field))
		return len(values) > 0 && len(wanted.Enum) > 0 && len(without(values, enumTexts(wanted.Enum))) == len(values)
	}
	return old.Type == schema.Struct && (slices.ContainsFunc(branch.RequiredKeys, lacks) || slices.ContainsFunc(branch.Properties, excludes))
}

// branch finds the ways in which a value of old may fail to meet a branch.
func (d *kindDiff) branch(old, branch *schema.Node) {
	if branch.Type != schema.Any && branch.Type != old.Type || len(branch.Rules) > 0 {
		d.at(true, branch, Change{})
	}
	if branch.Format != "" {
		d.format(old, branch)
	}
	d.limits(old, branch)
	d.unions(old, branch)
	for _, key := range branch.RequiredKeys {
		if field := old.Property(key); !alwaysHas(old, key) && (field == nil || field.Default == nil) {
			d.at(true, branch, Change{}, d.tryAt(key, example.Missing{}))
		}
	}
	for _, wanted := range branch.Properties {
		if field := cmp.Or(old.Property(wanted.Key), otherMembers(old)); field != nil {
			d.below(example.Step{Key: wanted.Key}, func() { d.branch(field, wanted) })
		}
	}
	if items := itemsOf(old); items != nil && branch.Elem != nil {
		d.below(example.Step{IsItem: true}, func() { d.branch(items, branch.Elem) })
	}
}

// tryNearBranches returns a trial of a value for each branch, and of
// values with and without the fields that the branches of either side name.
func (d *kindDiff) tryNearBranches(old, now *schema.Node) witness.Trial {
	return d.tryEach(func(usual any) iter.Seq[any] {
		return func(yield func(any) bool) {
			for _, choice := range slices.Concat(old.OneOf, old.AnyOf, now.Branches()) {
				if !yield(example.Value(old, 0, choice)) {
					return
				}
			}
			example.Nearby(old, usual, "", slices.Concat(now.Branches(), old.Branches())...)(yield)
		}
	})
}
