package tfapi

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crdloom/crdloom/internal/view/comments"
)

// HCL writes an object as a data block with this label, laid out as terraform fmt
// would. It leaves out what the data source does not take, such as status.
func (d *DataSource) HCL(label string, object map[string]any) string {
	return d.CommentedHCL(label, object, nil)
}

// CommentedHCL is HCL with the comments of the object's manifest.
func (d *DataSource) CommentedHCL(label string, object map[string]any, notes *comments.Tree) string {
	arguments := maps.Clone(object)
	for _, key := range []string{"apiVersion", "kind", "status"} {
		delete(arguments, key)
	}
	body := finished(braces(objectEntries(d.Root, arguments, notes)))
	return commentLines(notes.Heading()) + "data " + quote(d.Name) + " " + quote(label) + " " + body + "\n"
}

// FunctionCall writes a call of the function manifest on an object, laid out as
// terraform fmt would at the start of a line.
func (p *Provider) FunctionCall(object map[string]any) string {
	return "provider::" + p.Name + "::manifest(" + expression(anyQuoted, object, nil) + ")"
}

func commentLines(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimSpace("# "+line) + "\n")
	}
	return text.String()
}

// entry is one line of an object, or several.
type entry struct {
	name, value string
	comment     []string
}

// Both are free-form. anyQuoted has no heredoc at any depth, so its lines can be indented later.
var anyValue, anyQuoted = &Type{Sort: Dynamic}, &Type{Sort: Dynamic}

func expression(of *Type, value any, notes *comments.Tree) string {
	if of.Sort == Encoded && value != nil {
		return call("jsonencode", expression(anyValue, value, notes))
	}
	elem := cmp.Or(of.Elem, anyValue)
	if of == anyQuoted {
		elem = of
	}
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		if lines := heredoc(value); lines != "" && of != anyQuoted {
			return lines
		}
		return quote(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		return brackets(elem, value, notes)
	case map[string]any:
		if of.Sort == Object {
			return braces(objectEntries(of, value, notes))
		}
		var entries []entry
		for _, key := range slices.Sorted(maps.Keys(value)) {
			entries = append(entries, entry{objectKey(key), element(elem, value[key], notes.Key(key)), notes.Key(key).Lines()})
		}
		return braces(entries)
	default:
		return fmt.Sprint(value)
	}
}

// element is expression for the inside of a list or map, where a null that the
// schema does not provide for would mean unset.
func element(of *Type, value any, notes *comments.Tree) string {
	if of.Sort == Encoded && value == nil {
		return "jsonencode(null)"
	}
	return expression(of, value, notes)
}

func objectEntries(of *Type, object map[string]any, notes *comments.Tree) []entry {
	var entries []entry
	rest := maps.Clone(object)
	for _, attribute := range of.Attributes {
		value, isSet := object[attribute.Key]
		inner, comment := notes.Key(attribute.Key), notes.Key(attribute.Key).Lines()
		if attribute.Rest {
			value, isSet, inner, comment = rest, len(rest) > 0, notes, nil
		} else {
			delete(rest, attribute.Key)
		}
		if isSet {
			entries = append(entries, entry{attributeKey(of, attribute), element(attribute.Type, value, inner), comment})
		} else if of.Plain {
			entries = append(entries, entry{attributeKey(of, attribute), "null", nil})
		}
	}
	return entries
}

// attributeKey never quotes an argument of the block itself, which HCL forbids.
func attributeKey(of *Type, attribute *Attribute) string {
	if of.Node != nil && of.Node.Parent == nil {
		return attribute.Name
	}
	return objectKey(attribute.Name)
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func objectKey(key string) string {
	if identifier.MatchString(key) && !slices.Contains([]string{"for", "null", "true", "false"}, key) {
		return key
	}
	return quote(key)
}

// braces aligns the equals signs of neighbours that take one line each, with no comment between them.
// terraform fmt counts a heredoc as one line.
func braces(entries []entry) string {
	if len(entries) == 0 {
		return "{}"
	}
	isAligned := func(e entry) bool { return isOneLine(e.value) || isHeredoc(e.value) }
	var body strings.Builder
	for start := 0; start < len(entries); {
		end, width := start+1, utf8.RuneCountInString(entries[start].name)
		for ; end < len(entries) && isAligned(entries[start]) && isAligned(entries[end]) && len(entries[end].comment) == 0; end++ {
			width = max(width, utf8.RuneCountInString(entries[end].name))
		}
		for _, line := range entries[start:end] {
			fmt.Fprintf(&body, "\n%s%-*s = %s", commentLines(line.comment), width, line.name, line.value)
		}
		start = end
	}
	return "{" + indent(body.String()) + "\n}"
}

func brackets(elem *Type, values []any, notes *comments.Tree) string {
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = commentLines(notes.Item(i).Lines()) + closed(element(elem, value, notes.Item(i)))
	}
	if joined := strings.Join(items, ", "); isOneLine(joined) && len(joined) <= 80 {
		return "[" + joined + "]"
	}
	return "[" + indent("\n"+strings.Join(items, ",\n")) + ",\n]"
}

func isOneLine(text string) bool { return !strings.Contains(text, "\n") }
func indent(text string) string  { return strings.ReplaceAll(text, "\n", "\n  ") }

var escapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

// quote writes a string literal in which nothing is a template.
func quote(text string) string {
	quoted := []byte{'"'}
	for i, r := range text {
		startsTemplate := (r == '$' || r == '%') && strings.HasPrefix(text[i+1:], "{")
		switch {
		case escapes[r] != "":
			quoted = append(quoted, escapes[r]...)
		case startsTemplate && (i == 0 || text[i-1] != '$' && text[i-1] != '%'):
			quoted = append(quoted, byte(r), byte(r))
		case r > 0xFFFF && !unicode.IsPrint(r):
			quoted = fmt.Appendf(quoted, `\U%08X`, r)
		// HCL misreads the usual escapes $${ and %%{ after another $ or %.
		case startsTemplate || !unicode.IsPrint(r):
			quoted = fmt.Appendf(quoted, `\u%04X`, r)
		default:
			quoted = utf8.AppendRune(quoted, r)
		}
	}
	return string(append(quoted, '"'))
}
