package helm

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// Values are the free-form settings of a chart.
type Values = map[string]any

// ParseValues reads a values file, in which later documents override earlier ones.
func ParseValues(content []byte) (Values, error) {
	content, err := yamltree.DecodeText(content)
	if err != nil {
		return nil, err
	}
	var all Values
	for document := range yamltree.NewSpan("", content).Documents() {
		if refusal := document.OverLimit(); refusal != "" {
			return nil, errors.New(refusal)
		}
		var values Values
		// The blank lines make an error's line that of the file.
		if err := yaml.Unmarshal(append([]byte(strings.Repeat("\n", document.Start.Line-1)), document.Text...), &values); err != nil {
			return nil, err
		}
		all = Merge(all, values)
	}
	return all, nil
}

// ParseSetting reads one value, written as a.b=VALUE, where VALUE is YAML.
func ParseSetting(setting string) (Values, error) {
	key, text, ok := strings.Cut(setting, "=")
	// As for helm, a backslash makes a dot a part of the key.
	keys := strings.Split(strings.ReplaceAll(key, `\.`, "\x00"), ".")
	if !ok || slices.Contains(keys, "") || strings.Contains(key, "[") {
		return nil, errors.New("write KEY=VALUE, such as crds.channel=experimental; a list goes in a values file, or in brackets as the VALUE")
	}
	for i := range keys {
		keys[i] = strings.ReplaceAll(keys[i], "\x00", ".")
	}
	var value any = text
	if text != "" {
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			return nil, err
		}
	}
	return nested(keys, value), nil
}

// Merge returns base with the values of top laid over it, and changes neither.
func Merge(base, top Values) Values {
	merged := Values{}
	maps.Copy(merged, base)
	for key, value := range top {
		lower, isLowerTable := merged[key].(Values)
		if upper, isTable := value.(Values); isTable && isLowerTable {
			value = Merge(lower, upper)
		}
		merged[key] = value
	}
	return merged
}

func nested(keys []string, value any) Values {
	if len(keys) > 1 {
		value = nested(keys[1:], value)
	}
	return Values{keys[0]: value}
}

// lookup returns nil for a value that is not set.
func lookup(values Values, keys ...string) any {
	var value any = values
	for _, key := range keys {
		table, _ := value.(Values)
		value = table[key]
	}
	return value
}

// passedDown returns the part of a chart's values that a subchart sees.
func passedDown(values Values, subchart string) Values {
	own, _ := values[subchart].(Values)
	if global, ok := values["global"]; ok {
		return Merge(own, Values{"global": global})
	}
	return own
}
