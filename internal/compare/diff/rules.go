package diff

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
)

// celToken matches string literals whole, so that their spaces count.
var celToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\w+|\S`)

// sameRule ignores white space. It does not try to prove that different expressions mean the same.
func sameRule(a, b schema.Rule) bool {
	optional := func(rule schema.Rule) bool { return rule.OptionalOldSelf != nil && *rule.OptionalOldSelf }
	return optional(a) == optional(b) && (a.Rule == b.Rule || slices.Equal(celToken.FindAllString(a.Rule, -1), celToken.FindAllString(b.Rule, -1)))
}

func (d *kindDiff) rules(old, now *schema.Node) {
	gone := slices.Clone(old.Rules)
	take := func(matches func(schema.Rule) bool) (rule schema.Rule, found bool) {
		i := slices.IndexFunc(gone, matches)
		if i >= 0 {
			rule = gone[i]
			gone = slices.Delete(gone, i, i+1)
		}
		return rule, i >= 0
	}
	var fresh []schema.Rule
	for _, is := range now.Rules {
		same := func(was schema.Rule) bool { return sameRule(was, is) }
		if was, kept := take(same); kept {
			d.text(was.Message+was.MessageExpression, is.Message+is.MessageExpression)
		} else if !slices.ContainsFunc(old.Rules, same) {
			fresh = append(fresh, is)
		}
	}
	for _, is := range fresh {
		if was, edited := take(func(was schema.Rule) bool { return was.Message == is.Message }); edited {
			d.at(true, now, Change{Code: "rule-changed", Message: "CEL rule changed", Old: ruleText(was), New: ruleText(is)})
		} else {
			d.at(true, now, Change{Code: "rule-added", Message: "CEL rule added", New: ruleText(is)})
		}
	}
	for _, was := range gone {
		d.at(false, now, Change{Code: "rule-removed", Message: "CEL rule removed", Old: ruleText(was)})
	}
}

func ruleText(rule schema.Rule) string {
	text := strings.TrimSpace(rule.Rule)
	if rule.OptionalOldSelf != nil && *rule.OptionalOldSelf {
		text += " (optionalOldSelf)"
	}
	return text
}

func branchText(branch *schema.Node) string {
	// Props that were read from JSON can be written as JSON.
	text, _ := json.Marshal(branch.ValidationProps())
	return string(text)
}

// branchTexts leaves out the branches that only repeat the node's own type.
func branchTexts(node *schema.Node, branches ...*schema.Node) []string {
	var texts []string
	for _, branch := range branches {
		if branch != nil {
			texts = append(texts, branchText(branch))
		}
	}
	slices.Sort(texts)
	if node.Type == schema.IntOrString && slices.Equal(texts, []string{`{"type":"integer"}`, `{"type":"string"}`}) {
		return nil
	}
	return texts
}

func (d *kindDiff) branches(old, now *schema.Node) {
	compare := func(keyword string, olds, news []*schema.Node, isSafe func(lost, gained []string) bool) {
		was, is := branchTexts(old, olds...), branchTexts(now, news...)
		if slices.Equal(was, is) {
			return
		}
		lost, gained := without(was, is), without(is, was)
		d.at(len(is) > 0 && (len(was) == 0 || !isSafe(lost, gained)), now, Change{
			Code: "union-changed", Message: keyword + " changed", Old: orNone(strings.Join(was, ", ")), New: orNone(strings.Join(is, ", ")),
		})
	}
	compare("anyOf", old.AnyOf, now.AnyOf, func(lost, _ []string) bool { return len(lost) == 0 })
	compare("allOf", old.AllOf, now.AllOf, func(_, gained []string) bool { return len(gained) == 0 })
	compare("not", []*schema.Node{old.Not}, []*schema.Node{now.Not}, func(_, _ []string) bool { return false })
	// A new choice is safe if no old object can match it too.
	compare("oneOf", old.OneOf, now.OneOf, func(lost, gained []string) bool {
		return len(lost) == 0 && !slices.ContainsFunc(now.OneOf, func(branch *schema.Node) bool {
			return slices.Contains(gained, branchText(branch)) && !needsNewField(branch, old)
		})
	})
}

func needsNewField(branch, old *schema.Node) bool {
	return old.Type == schema.Struct && !old.Open &&
		slices.ContainsFunc(branch.RequiredKeys, func(key string) bool { return old.Property(key) == nil })
}
