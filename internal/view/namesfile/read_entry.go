package namesfile

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var literal = regexp.MustCompile(`^(true|false|-?\d+(\.\d+)?(e[+-]?\d+)?)$`)

func (r *reader) entry(section string, t *Type, node *yaml.Node) {
	for key, value := range r.pairs(node, "name", "list", "listTags", "is", "alias", "fields", "unencoded", "constants") {
		switch key.Value {
		case "name":
			t.Name, t.Pos = r.goName(value, value.Value), r.at(value)
		case "list":
			name, listsPointers := strings.CutSuffix(value.Value, ofPointers)
			t.List, t.ListsPointers = r.goName(value, name), listsPointers
		case "listTags":
			t.ListTags = map[string]string{}
			for key, tag := range r.pairs(value, "items", "metadata") {
				if t.ListTags[key.Value] = tag.Value; !slices.Contains(Tags, tag.Value) {
					r.errorf(tag, "a tag is one of %s, not %q", strings.Join(Tags, " "), tag.Value)
				}
			}
		case "is", "alias":
			t.IsAlias = key.Value == "alias"
			r.expr(section, value, value.Value, func(e *Expr) { t.Is = e })
		case "constants":
			t.Constants = r.constants(section, value)
		case "fields":
			for key, line := range r.pairs(value) {
				t.Fields = append(t.Fields, r.field(section, key, line))
			}
		case "unencoded":
			t.Unencoded = r.unencoded(section, key, value)
		}
	}
	if t.Package != nil && t.Name == "" {
		r.diags.Errorf(t.Pos, "%s has no name", t.ID)
	}
}

func (r *reader) goName(node *yaml.Node, name string) string {
	if !isGoName(name) {
		r.errorf(node, "%q is no exported Go identifier", name)
	}
	return name
}

func (r *reader) field(section string, key, line *yaml.Node) *Field {
	field := &Field{Pos: r.at(line)}
	setType := func(e *Expr) { field.Type = e }
	words := strings.Fields(line.Value)
	if len(words) > 0 && words[0] == "inline" {
		field.Inline, field.InlineKeys = true, words[1:]
		r.expr(section, key, strings.Trim(key.Value, "<>"), setType)
		return field
	}
	if len(words) < 2 {
		r.errorf(line, "a field needs its Go name and its type, as in \"port: Port *int32\"")
		return field
	}
	field.Key, field.Name = key.Value, r.goName(line, words[0])
	r.expr(section, line, words[1], setType)
	for _, word := range words[2:] {
		switch {
		case word == "embedded":
			field.Embedded = true
		case slices.Contains(Tags, word):
			field.Tag = word
		case StructTag.MatchString(word) && !strings.HasPrefix(word, "json:"):
			field.OtherTags = append(field.OtherTags, word)
		default:
			r.errorf(line, "unknown word %q after the type; it must be embedded, a struct tag other than json, or one of %s", word, strings.Join(Tags, " "))
		}
	}
	return field
}

func (r *reader) unencoded(section string, key, node *yaml.Node) (fields []*Field) {
	if r.file.Packages[section] == nil {
		r.errorf(key, "only a type under packages can have unencoded fields")
	}
	for name, line := range r.pairs(node) {
		field := &Field{Pos: r.at(name), Name: r.goName(name, name.Value)}
		r.expr(section, line, line.Value, func(e *Expr) { field.Type = e })
		fields = append(fields, field)
	}
	return fields
}

func (r *reader) constants(section string, node *yaml.Node) (constants []*Constant) {
	for name, value := range r.pairs(node) {
		constant := &Constant{Pos: r.at(name), Name: r.goName(name, name.Value)}
		if value.Kind == yaml.SequenceNode && len(value.Content) == 2 {
			r.expr(section, value, value.Content[0].Value, func(e *Expr) { constant.Type = e })
			value = value.Content[1]
		}
		if value.Kind != yaml.ScalarNode || value.Tag == "!!null" {
			r.errorf(value, "the constant %s needs a string, a number, true or false", name.Value)
		}
		constant.Value, constant.IsString = value.Value, value.Style != 0 || !literal.MatchString(value.Value)
		constants = append(constants, constant)
	}
	return constants
}
