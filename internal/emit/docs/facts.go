package docs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
)

// fact is one labelled thing that a schema says: a default, a limit, a rule.
type fact struct {
	Label string
	Spans []span
	// terms are what search finds the fact by: allowed values, or a rule's message.
	terms []string
}

type factList []fact

// add leaves out a fact that has nothing to say.
func (l *factList) add(label string, spans ...span) {
	if len(spans) > 1 || len(spans) == 1 && spans[0].text != "" {
		*l = append(*l, fact{Label: label, Spans: spans})
	}
}

// factsOf lists a node's constraints, then those of its items or values.
func factsOf(node *schema.Node) []fact {
	facts := ownFacts(node)
	prefix := ""
	for ; node.Elem != nil; node = node.Elem {
		if node.Elem.Role == schema.Item {
			prefix += "Item "
		} else {
			prefix += "Value "
		}
		for _, inner := range ownFacts(node.Elem) {
			inner.Label = prefix[:1] + strings.ToLower(prefix[1:]+inner.Label)
			facts = append(facts, inner)
		}
	}
	return facts
}

func ownFacts(node *schema.Node) factList {
	var facts factList
	facts.add("Default", code(jsonText(node.Default)))
	facts.add("Format", code(node.Format))
	if node.Nullable {
		facts.add("Null", plain("allowed"))
	}
	if node.EmbeddedResource {
		facts.add("Content", plain("a Kubernetes object, with apiVersion, kind and metadata"))
	}
	if node.Open {
		facts.add("Other keys", plain("kept"))
	}
	if !node.IsConstrained() {
		return facts
	}
	if len(node.Enum) > 0 {
		facts = append(facts, enumFact(node.Enum))
	}
	facts.add("Range", plain(numberRange(node)))
	facts.add("Length", plain(countRange(node.MinLength, node.MaxLength, "character")))
	facts.add("Size", plain(countRange(node.MinItems, node.MaxItems, "item")+countRange(node.MinProperties, node.MaxProperties, "key")))
	if !node.IsQuantity() {
		facts.add("Pattern", code(node.Pattern))
	}
	if node.ListType == "set" || node.UniqueItems {
		facts.add("Unique", plain("no item may repeat"))
	}
	facts.add("Unique by", codeList(node.ListMapKeys)...)
	if node.Role == schema.Branch {
		facts.add("Has", codeList(node.RequiredKeys)...)
	} else {
		facts.add("Required keys", codeList(slices.DeleteFunc(slices.Clone(node.RequiredKeys), func(key string) bool { return node.Property(key) != nil }))...)
	}
	facts.add("Exactly one of", branches(node.OneOf)...)
	facts.add("At least one of", branches(node.AnyOf)...)
	facts.add("All of", branches(node.AllOf)...)
	if node.Not != nil {
		facts.add("Not", branches([]*schema.Node{node.Not})...)
	}
	for _, rule := range node.Rules {
		facts = append(facts, ruleFact(rule))
	}
	facts.add("Title", plain(node.Title))
	facts.add("Example", code(jsonText(node.Example)))
	facts.add("See", withLinks(nil, strings.TrimSpace(node.DocsAbout+" "+node.DocsURL))...)
	return facts
}

func enumFact(values []json.RawMessage) fact {
	shown, terms := make([]string, len(values)), make([]string, len(values))
	for i, value := range values {
		shown[i] = jsonText(value)
		if text, err := strconv.Unquote(shown[i]); err == nil {
			terms[i] = text
		} else {
			terms[i] = shown[i]
		}
	}
	return fact{Label: "Allowed values", Spans: codeList(shown), terms: terms}
}

func ruleFact(rule schema.Rule) fact {
	var spans []span
	if rule.Message != "" {
		spans = append(spans, plain(oneLine(rule.Message)), span{isBreak: true})
	}
	spans = append(spans, code(strings.TrimSpace(rule.Rule)))
	if rule.MessageExpression != "" {
		spans = append(spans, span{isBreak: true}, plain("with the message "), code(strings.TrimSpace(rule.MessageExpression)))
	}
	// This is what a server says of a rule that has no message.
	message := cmp.Or(rule.Message, "failed rule: "+rule.Rule)
	return fact{Label: "Rule", Spans: spans, terms: []string{message, rule.MessageExpression}}
}

// branches puts each member of a oneOf, anyOf or allOf on a line. It returns
// nothing if they only restate the node's type.
func branches(members []*schema.Node) []span {
	var spans []span
	saysMore := false
	for i, member := range members {
		if i > 0 {
			spans = append(spans, span{isBreak: true})
		}
		conditions := conditionsOf(member, "")
		if len(conditions) > 0 {
			saysMore = true
		} else {
			conditions = []span{plain(member.Type.String())}
		}
		spans = append(spans, conditions...)
	}
	if !saysMore {
		return nil
	}
	return spans
}

// conditionsOf describes what a branch requires of the value at a path below it.
func conditionsOf(branch *schema.Node, path string) []span {
	var spans []span
	and := func(more ...span) {
		if len(spans) > 0 && len(more) > 0 {
			spans = append(spans, plain(" and "))
		}
		spans = append(spans, more...)
	}
	for _, f := range ownFacts(branch) {
		var subject []span
		if path != "" {
			subject = []span{code(path), plain(" ")}
		}
		inner := slices.Clone(f.Spans)
		if slices.Contains([]string{"Exactly one of", "At least one of", "All of", "Not"}, f.Label) {
			for i := range inner {
				if inner[i].isBreak {
					inner[i] = plain("; ")
				}
			}
			inner = slices.Concat([]span{plain("(")}, inner, []span{plain(")")})
		}
		label := strings.NewReplacer("Required keys", "has", "Allowed values", "is").Replace(f.Label)
		and(slices.Concat(subject, []span{plain(strings.ToLower(label) + " ")}, inner)...)
	}
	for _, property := range branch.Properties {
		and(conditionsOf(property, schema.JoinPath(path, property.Key))...)
	}
	if branch.Elem != nil {
		and(conditionsOf(branch.Elem, path+"[]")...)
	}
	return spans
}

func numberRange(node *schema.Node) string {
	var parts []string
	bound := func(limit *float64, isExclusive bool, inclusive, exclusive string) {
		if isExclusive {
			inclusive = exclusive
		}
		if limit != nil {
			parts = append(parts, inclusive+strconv.FormatFloat(*limit, 'f', -1, 64))
		}
	}
	bound(node.Minimum, node.ExclusiveMinimum, "at least ", "above ")
	bound(node.Maximum, node.ExclusiveMaximum, "at most ", "below ")
	bound(node.MultipleOf, false, "a multiple of ", "")
	return strings.Join(parts, ", ")
}

func countRange(least, most *int64, unit string) string {
	switch {
	case least == nil && most == nil:
		return ""
	case most == nil:
		return "at least " + diag.Counted(*least, unit)
	case least == nil:
		return "at most " + diag.Counted(*most, unit)
	case *least == *most:
		return "exactly " + diag.Counted(*most, unit)
	default:
		return fmt.Sprintf("%d to %s", *least, diag.Counted(*most, unit))
	}
}

// jsonText writes JSON without the escapes that only HTML needs.
func jsonText(raw json.RawMessage) string {
	if !bytes.Contains(raw, []byte(`\u00`)) {
		return string(raw)
	}
	return htmlEscapes.Replace(string(raw))
}

var htmlEscapes = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")
