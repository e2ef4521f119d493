package verify

import (
	"bytes"
	"encoding/json"
	"iter"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// normalise removes the differences of spelling that the manual allows, such as an added format int64. It does not recurse.
func normalise(want, got *props) {
	if want.Type == "integer" && want.Format == "" && got.Format == "int64" {
		got.Format = ""
	}
	dropIntOrStringBranches(want)
	dropIntOrStringBranches(got)
	if want.Description != got.Description && letters(want.Description) == letters(got.Description) {
		got.Description = want.Description
	}
}

// dropIntOrStringBranches removes the two forms in which an API server lets a
// schema repeat x-kubernetes-int-or-string.
func dropIntOrStringBranches(schema *props) {
	if !schema.XIntOrString {
		return
	}
	either := []props{{Type: "integer"}, {Type: "string"}}
	if reflect.DeepEqual(schema.AnyOf, either) {
		schema.AnyOf = nil
	}
	if len(schema.AllOf) > 0 && reflect.DeepEqual(schema.AllOf[0], props{AnyOf: either}) {
		schema.AllOf = slices.Concat(schema.AllOf[1:])
	}
}

var escapes = regexp.MustCompile(`\\u[0-9A-F]{4}|\\`)

// letters returns a description without white space, without what a Go comment
// must escape, and without those escapes.
func letters(description string) string {
	return escapes.ReplaceAllString(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\uFEFF' {
			return -1
		}
		return r
	}, description), "")
}

// keywords name the fields of props, with "" for those that hold other nodes or their keys.
var keywords = func() (names []string) {
	for field := range reflect.TypeFor[props]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "properties" || name == "items" || name == "required" {
			name = ""
		}
		names = append(names, name)
	}
	return names
}()

// differingKeywords yields both values, as JSON, of each keyword that differs.
// It goes by the fields of Kubernetes' own type, so that it overlooks none.
func differingKeywords(want, got *props) iter.Seq2[string, [2]string] {
	return func(yield func(string, [2]string) bool) {
		a, b := reflect.ValueOf(want).Elem(), reflect.ValueOf(got).Elem()
		for i, keyword := range keywords {
			was, became := a.Field(i), b.Field(i)
			if keyword == "" || was.IsZero() && became.IsZero() || was.Kind() == reflect.String && was.Equal(became) ||
				keyword == "additionalProperties" && (elem(want) != nil || want.AdditionalProperties == nil) {
				continue
			}
			if values := [2]string{keywordJSON(was), keywordJSON(became)}; values[0] != values[1] && !yield(keyword, values) {
				return
			}
		}
	}
}

func keywordJSON(value reflect.Value) string {
	if value.IsZero() {
		return ""
	}
	return canonicalJSON(value.Interface())
}

// canonicalJSON writes equal values alike, whatever their escapes, their order
// of keys or their spelling of numbers.
func canonicalJSON(value any) string {
	var plain any
	data, err := json.Marshal(value)
	if err == nil {
		err = utiljson.Unmarshal(data, &plain)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err == nil {
		err = encoder.Encode(plain)
	}
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(text.String())
}
