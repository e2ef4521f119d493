package markers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// quoted returns text as a Go string on one line, with only printable characters.
func quoted(text string) string {
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) && !strings.ContainsFunc(text, isUnprintable) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

func isUnprintable(r rune) bool { return !unicode.IsPrint(r) }

// word quotes text only if it must. Some generators read markers such as +groupName without unquoting them.
func word(text string) string {
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return !isLetterOrDigit(r) && r != '.' && r != '-' && r != '_' }) {
		return quoted(text)
	}
	return text
}

func isLetterOrDigit(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// argument returns a further argument of a marker, or nothing for empty text.
func argument(name, text string, write func(string) string) string {
	if text == "" {
		return ""
	}
	return "," + name + "=" + write(text)
}

func number(value float64) string {
	if math.Abs(value) >= 1e21 {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// printableJSON escapes what a Go comment cannot hold. In compact JSON that can
// stand only inside a string.
func printableJSON(raw json.RawMessage) string {
	if !bytes.ContainsFunc(raw, isUnprintable) {
		return string(raw)
	}
	var escaped strings.Builder
	for _, r := range string(raw) {
		if !isUnprintable(r) {
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}

// survivesFloat64 reports whether every integer in a value is the same once read
// as a float64, which is how controller-gen reads +default.
func survivesFloat64(value any) bool {
	switch value := value.(type) {
	case json.Number:
		integer, err := value.Int64()
		return err != nil || number(float64(integer)) == value.String()
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !survivesFloat64(item) })
	case map[string]any:
		return survivesFloat64(slices.Collect(maps.Values(value)))
	default:
		return true
	}
}

// decode reads JSON from the model, which is valid, and keeps numbers as written.
func decode(raw json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

// literal writes a value in controller-gen's own syntax, and returns the Go type
// that it is read as. That is "" for what the syntax lacks: null, an empty list,
// and a list of mixed types.
func literal(value any) (text, readAs string) {
	switch value := value.(type) {
	case string:
		return quoted(value), "string"
	case bool:
		return strconv.FormatBool(value), "bool"
	case json.Number:
		if _, err := value.Int64(); err == nil {
			return value.String(), "int"
		}
		if !strings.ContainsAny(value.String(), ".eE") {
			return value.String() + ".0", "float"
		}
		return value.String(), "float"
	case []any:
		return listLiteral(value)
	case map[string]any:
		return mapLiteral(value)
	default:
		return "", ""
	}
}

func listLiteral(list []any) (text, readAs string) {
	items := make([]string, len(list))
	for i, item := range list {
		var itemType string
		items[i], itemType = literal(item)
		if itemType == "" || i > 0 && readAs != "[]"+itemType {
			return "", ""
		}
		readAs = "[]" + itemType
	}
	return "{" + strings.Join(items, ",") + "}", readAs
}

func mapLiteral(object map[string]any) (text, readAs string) {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(object)) {
		member, memberType := literal(object[key])
		if memberType == "" {
			return "", ""
		}
		members = append(members, quoted(key)+":"+member)
	}
	return "{" + strings.Join(members, ",") + "}", "map"
}

// bareString matches the JSON strings that need no quotes in a list of any values.
var bareString = regexp.MustCompile(`^"[A-Za-z][A-Za-z0-9_-]*"$`)

func enumLiteral(enum []json.RawMessage) (text string, expressible bool) {
	members := make([]string, len(enum))
	nested := false
	for i, raw := range enum {
		if bareString.Match(raw) && !bytes.HasPrefix(raw, []byte(`"true`)) && !bytes.HasPrefix(raw, []byte(`"false`)) {
			members[i] = string(raw[1 : len(raw)-1])
			continue
		}
		var readAs string
		if members[i], readAs = literal(decode(raw)); readAs == "" {
			return "", false
		}
		nested = nested || members[i][0] == '{'
	}
	if nested {
		return "{" + strings.Join(members, ",") + "}", true
	}
	return strings.Join(members, ";"), true
}
