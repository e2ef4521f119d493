package example

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apiserver/pkg/cel"

	"github.com/crdloom/crdloom/internal/schema"
)

var (
	presenceTest      = regexp.MustCompile(`^\s*has\(self((?:\.\w+)+)\)\s*$`)
	requiredParameter = regexp.MustCompile(`has\(self(\.forProvider(?:\.\w+)+)\)`)
	selection         = regexp.MustCompile(`\b([A-Za-z_]\w*)((?:\.\??\w+|\[0\])+)`)
	methodCall        = regexp.MustCompile(`\.\w+\(`)
	equality          = regexp.MustCompile(`self((?:\.\w+)+) *== *["']([^"'\\]*)["']`)
	selectedKey       = regexp.MustCompile(`\.\??(\w+)`)
	literal           = regexp.MustCompile(`r'[^']*'|r"[^"]*"|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\b\d+\b`)
)

// RequiredByRules returns the fields below a node that its CEL rules require.
func RequiredByRules(node *schema.Node) []*schema.Node {
	var required []*schema.Node
	for _, rule := range node.Rules {
		required = append(required, RequiredBy(node, rule)...)
	}
	return required
}

// RequiredBy returns the fields that one rule of a node requires: those whose
// presence it asserts, or a Crossplane managed resource's required parameter.
func RequiredBy(node *schema.Node, rule schema.Rule) []*schema.Node {
	var required []*schema.Node
	add := func(match []string) {
		if found := node.Find(keysOf(match[1])...); found != nil {
			required = append(required, found)
		}
	}
	if match := requiredParameter.FindStringSubmatch(rule.Rule); match != nil && strings.HasSuffix(rule.Message, "is a required parameter") {
		add(match)
		return required
	}
	if strings.Contains(rule.Rule, "||") || strings.Contains(rule.Rule, "?") || strings.Contains(rule.Rule, "oldSelf") {
		return nil
	}
	depth := 0
	for term := range strings.SplitSeq(rule.Rule, "&&") {
		if match := presenceTest.FindStringSubmatch(term); match != nil && depth == 0 {
			add(match)
		}
		depth += strings.Count(term, "(") - strings.Count(term, ")")
	}
	return required
}

func keysOf(selectors string) []string {
	var keys []string
	for _, match := range selectedKey.FindAllStringSubmatch(selectors, -1) {
		key, _ := cel.Unescape(match[1])
		keys = append(keys, key)
	}
	return keys
}

// mentionedPaths returns the keys of each field below a node that a rule seems
// to read. What follows a macro's variable is looked for in every list named.
func mentionedPaths(node *schema.Node, rule string) [][]string {
	var paths [][]string
	holders := [][]string{nil}
	for _, match := range selection.FindAllStringSubmatch(methodCall.ReplaceAllString(rule, "("), -1) {
		prefixes := holders
		if match[1] == "self" {
			prefixes = holders[:1]
		}
		for _, prefix := range prefixes {
			path, last := existingPart(node, slices.Concat(prefix, keysOf(match[2])))
			if len(path) > len(prefix) && !slices.ContainsFunc(paths, func(known []string) bool { return slices.Equal(known, path) }) {
				paths = append(paths, path)
				if last.Type == schema.List {
					holders = append(holders, path)
				}
			}
		}
	}
	return paths
}

// existingPart cuts keys where they leave the schema.
func existingPart(node *schema.Node, keys []string) ([]string, *schema.Node) {
	for i, key := range keys {
		holder := node
		if holder.Type == schema.List {
			holder = holder.Elem
		}
		child := childOf(holder, key)
		if child == nil {
			return keys[:i], node
		}
		node = child
	}
	return keys, node
}

// literalsOf returns the strings and whole numbers that a rule spells.
func literalsOf(rule string) (texts []string, numbers []int64) {
	for _, token := range literal.FindAllString(rule, -1) {
		if number, err := strconv.ParseInt(token, 10, 64); err == nil {
			numbers = append(numbers, number, number+1)
		} else if token[0] == 'r' {
			texts = append(texts, token[2:len(token)-1])
		} else if token[0] == '"' || token[0] == '\'' {
			texts = append(texts, strings.ReplaceAll(token[1:len(token)-1], `\\`, `\`))
		}
	}
	return texts, numbers
}

// alternatives returns other values for a node, among which a rule may find one
// that it likes.
func alternatives(node *schema.Node, rule string) []any {
	texts, numbers := literalsOf(rule)
	limits := limitsOf([]*schema.Node{node})
	var values []any
	switch {
	case len(node.Enum) > 0:
		for _, raw := range node.Enum {
			values = append(values, decode(raw))
		}
	case node.Type == schema.Boolean:
		values = []any{true, false}
	case node.Type == schema.Integer || node.Type == schema.Number:
		for _, number := range append(numbers, 0, 2, 100) {
			values = append(values, number)
		}
		values = append(values, limits.number(node, 1))
	case node.Type == schema.String || node.Type == schema.IntOrString:
		for _, text := range textAlternatives(rule, texts, numbers) {
			if limits.allowsText(text) {
				values = append(values, text)
			}
		}
		values = append(values, limits.text(node, 1))
	case node.Type == schema.List:
		values = append(values, []any{valueOf(node.Elem, nil, 0), valueOf(node.Elem, nil, 1)})
		for _, item := range alternatives(node.Elem, rule) {
			values = append(values, []any{item})
		}
		values = append(values, []any{})
	case node.Type == schema.Map:
		for _, key := range texts {
			values = append(values, map[string]any{key: valueOf(node.Elem, nil, 0)})
		}
		for _, value := range alternatives(node.Elem, rule) {
			values = append(values, map[string]any{"key": value})
		}
		values = append(values, map[string]any{})
	}
	return values
}

// functionHints name the format that a CEL function reads.
var functionHints = [][2]string{
	{"url(", "uri"}, {"cidr(", "cidr"}, {"ip(", "ipv4"}, {"ip(", "ipv6"}, {"duration(", "duration"}, {"timestamp(", "datetime"}, {"uuid(", "uuid"},
}

func textAlternatives(rule string, texts []string, numbers []int64) []string {
	var found []string
	for _, hint := range functionHints {
		if strings.Contains(strings.ToLower(rule), hint[0]) {
			found = append(found, formatSamples[hint[1]]...)
		}
	}
	for _, text := range texts {
		if strings.Contains(rule, "matches(") {
			found = append(found, matching(text, 1, 0), matchingInFull(text))
		}
		if strings.Contains(rule, "startsWith(") {
			found = append(found, text+"example")
		}
		if strings.Contains(rule, "endsWith(") {
			found = append(found, "example"+text)
		}
		found = append(found, text)
	}
	for _, number := range numbers {
		if strings.Contains(rule, "size(") && number <= maxSize {
			found = append(found, strings.Repeat("a", int(number)))
		}
	}
	return append(found, "1", "1.0.0")
}
