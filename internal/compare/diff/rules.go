package diff

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/compare/diff/celproof"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/example"
)

// celToken matches string literals whole, so that their spaces count.
var celToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\w+|\S`)

// sameRule ignores white space.
func sameRule(a, b schema.Rule) bool {
	return a.RunsWithoutOldSelf() == b.RunsWithoutOldSelf() &&
		(a.Rule == b.Rule || slices.Equal(celToken.FindAllString(a.Rule, -1), celToken.FindAllString(b.Rule, -1)))
}

// rulesWithout returns the rules that are not among others. One that stands twice counts once.
func rulesWithout(rules, others []schema.Rule) (rest []schema.Rule) {
	for _, rule := range rules {
		isSame := func(other schema.Rule) bool { return sameRule(rule, other) }
		if !slices.ContainsFunc(others, isSame) && !slices.ContainsFunc(rest, isSame) {
			rest = append(rest, rule)
		}
	}
	return rest
}

func (d *kindDiff) rules(old, now *schema.Node) {
	if slices.Equal(old.Rules, now.Rules) {
		return
	}
	gone, fresh := rulesWithout(old.Rules, now.Rules), rulesWithout(now.Rules, old.Rules)
	for _, kept := range rulesWithout(now.Rules, fresh) {
		was := old.Rules[slices.IndexFunc(old.Rules, func(was schema.Rule) bool { return sameRule(was, kept) })]
		d.text(was.Message+was.MessageExpression, kept.Message+kept.MessageExpression)
	}
	for _, is := range fresh {
		change := Change{Code: "rule-added", Message: "CEL rule added", New: ruleText(is), RuleMessage: ruleMessage(is)}
		if i := slices.IndexFunc(gone, func(was schema.Rule) bool { return was.Message == is.Message }); i >= 0 {
			change.Code, change.Message, change.Old = "rule-changed", "CEL rule changed", ruleText(gone[i])
			gone = slices.Delete(gone, i, i+1)
		}
		d.newRule(old, now, is, change)
	}
	for _, was := range gone {
		d.at(false, now, Change{Code: "rule-removed", Message: "CEL rule removed", Old: ruleText(was), RuleMessage: ruleMessage(was)})
	}
}

func (d *kindDiff) newRule(old, now *schema.Node, rule schema.Rule, change Change) {
	if celproof.Holds(rule, old, now) {
		d.at(false, now, change)
		return
	}
	// A rule on oldSelf runs only on updates, which no single object can show.
	if strings.Contains(rule.Rule, "oldSelf") && !rule.RunsWithoutOldSelf() {
		d.at(true, now, change)
		return
	}
	if isScalar(old) && allValues(old) != nil && !rule.RunsWithoutOldSelf() {
		limit := keyword(now, schema.Constraints{Rules: []schema.Rule{rule}})
		limit.Format = now.Format
		d.limit(old, now, limit, change)
		return
	}
	trial := d.tryEach(func(usual any) iter.Seq[any] { return example.Nearby(old, usual, rule.Rule) })
	trial.Cause = strings.TrimSpace(cmp.Or(rule.Message, rule.Rule))
	// A message that an expression makes is not known, but every fault has a colon.
	if rule.MessageExpression != "" {
		trial.Cause = ":"
	}
	d.at(true, now, change, trial)
}

func ruleText(rule schema.Rule) string {
	text := strings.TrimSpace(rule.Rule)
	if rule.RunsWithoutOldSelf() {
		text += " (optionalOldSelf)"
	}
	return text
}

func ruleMessage(rule schema.Rule) string {
	return strings.TrimSpace(cmp.Or(rule.Message, rule.MessageExpression))
}
