package example

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
)

// plausible replaces the bare placeholders in a made-up value with what a user might write.
func plausible(node *schema.Node, value any) any {
	switch value := value.(type) {
	case map[string]any:
		if node.Type == schema.Map && len(value) == 1 && value["key"] != nil {
			return plausibleMap(node, value["key"])
		}
		// A key of a Secret or a ConfigMap is no use without the name, which Kubernetes leaves optional.
		if name := node.Find("name"); name != nil && value["key"] != nil && value["name"] == nil {
			value["name"] = valueOf(name, nil, 0)
		}
		for key, member := range value {
			if child := childOf(node, key); child != nil {
				value[key] = plausible(child, member)
			}
		}
	case []any:
		// The items of a longer list have to stay different.
		if node.Type == schema.List && len(value) == 1 {
			value[0] = plausible(node.Elem, value[0])
		}
	case string, int64:
		if node.Default == nil && len(node.Enum) == 0 {
			return plausibleScalar(node, value)
		}
	}
	return value
}

func plausibleMap(node *schema.Node, member any) map[string]any {
	switch key := strings.ToLower(node.Key); {
	case node.Elem.IsQuantity() && strings.Contains(strings.ToLower(node.Parent.Description), "storage"):
		return map[string]any{"storage": "1Gi"}
	case node.Elem.IsQuantity():
		return map[string]any{"memory": "1Gi"}
	case strings.HasSuffix(key, "labels") || strings.HasSuffix(key, "selector"):
		return map[string]any{"app": member}
	default:
		return map[string]any{"key": plausible(node.Elem, member)}
	}
}

// usualValues are by a key or its last word, in lower case and in the singular.
var usualValues = map[string][]string{
	"image": {"registry.example.com/app:1.0.0"}, "version": {"1.0.0", "v1.0.0"}, "path": {"/example"}, "schedule": {"0 2 * * *"},
	"cron": {"0 2 * * *"}, "apiversion": {"example.com/v1"}, "kind": {"Example"}, "operator": {"In"},
	"host": {"example.com"}, "hostname": {"example.com"}, "domain": {"example.com"}, "server": {"example.com"},
	"url": {"https://example.com"}, "uri": {"https://example.com"}, "endpoint": {"https://example.com"},
	"ip": {"192.0.2.1"}, "address": {"192.0.2.1"}, "cidr": {"192.0.2.0/24"}, "email": {"user@example.com"},
	"port": {"8080"}, "replica": {"2"}, "second": {"30"}, "period": {"30s"}, "ttl": {"1h", "300"}, "memory": {"1Gi"}, "cpu": {"500m"},
}

func plausibleScalar(node *schema.Node, made any) any {
	if made != "example" && made != "1" && made != int64(1) {
		return made
	}
	property, limits := node.Outermost(), limitsOf(schema.WithAllOf(node))
	for _, text := range slices.Concat(describedValues(property), usualValuesOf(node)) {
		number, err := strconv.ParseInt(text, 10, 32)
		switch {
		case node.Type != schema.String && err == nil && number > 0 && limits.allowsNumber(node, float64(number)):
			return number
		case node.Type != schema.Integer && node.Type != schema.Number && limits.allowsText(text):
			return text
		}
	}
	return made
}

var speaksOfNumbers = regexp.MustCompile(`(?i)^$|number|integer|percent|amount|count|size|max|min|\d`)

func usualValuesOf(node *schema.Node) (values []string) {
	property := node.Outermost()
	words := append([]string{""}, naming.WholeWords(property.Key)...)
	last := strings.ToLower(words[len(words)-1])
	if last == "port" && node.Type == schema.String && strings.Contains(property.Description, "name") {
		return []string{"http"}
	}
	for _, word := range []string{strings.ToLower(property.Key), last, strings.TrimSuffix(last, "s"), strings.TrimSuffix(last, "es")} {
		values = append(values, usualValues[word]...)
	}
	if node.IsQuantity() {
		return append(values, "1Gi")
	}
	if node.Type == schema.IntOrString && !speaksOfNumbers.MatchString(property.Description) {
		return append(values, "example")
	}
	return values
}

// describedValue matches a value that follows "e.g.", "defaults to" or "possible values are". One
// without quotes must have a digit or be in capitals, or it could be any word of a sentence.
var describedValue = regexp.MustCompile(`(?i:\bexamples?|\be\.g\.?|\bsuch as|\bdefaults? (?:to|is)|\bdefault:|\bvalues?(?: are| is| include|:))[\s:,*\[(-]*` +
	// Google's APIs list a value first that stands for none.
	"(?:[\"'`]?\\w*UNSPECIFIED[\"'`]?,\\s*)?" +
	"(?:[\"'`]([\\w/][^\\s\"'`<>{}]*)[\"'`]|([A-Z][A-Z_\\d]{2,}|[\\w./-]*\\d(?:[\\w./-]*\\w)?)(?:[,;)\\]]|\\.?$|\\.\\s| or | and ))")

// describedValues returns the values that a field's description names.
func describedValues(node *schema.Node) (values []string) {
	lower := strings.ToLower(node.Description)
	// The pattern is slow, and most descriptions have none of these.
	if !slices.ContainsFunc([]string{"example", "e.g", "such as", "default", "value"}, func(sign string) bool { return strings.Contains(lower, sign) }) {
		return nil
	}
	for _, match := range describedValue.FindAllStringSubmatch(node.Description, 3) {
		values = append(values, match[1]+match[2])
	}
	return values
}
