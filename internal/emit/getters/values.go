package getters

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// underlying follows a type's names to what it is made of. An enum's is string.
func underlying(t *goapi.Type) *goapi.Type {
	for t.Decl != nil && t.Decl.Form != goapi.Struct {
		if t.Decl.Form == goapi.Enum {
			return goapi.String
		}
		t = t.Decl.Target
	}
	return t
}

func isCollection(t *goapi.Type) bool { return underlying(t).Elem != nil || underlying(t).IsCollection }

// isScalar reports whether a getter returns the value, and no pointer to it.
func isScalar(t *goapi.Type, node *schema.Node) bool {
	switch t := underlying(t); {
	case t.Form != goapi.Imported:
		return t.Form == goapi.Builtin
	case t.Is(goapi.Quantity), t.Is(goapi.IntOrString), t.Is(goapi.Time):
		return true
	default:
		return t.CopiesByAssignment && (node == nil || node.Type != schema.Struct && node.Type != schema.FreeForm)
	}
}

func zeroOf(f *printer.File, t *goapi.Type) string {
	switch made := underlying(t); {
	case t.CanBeNil() || isCollection(t):
		return "nil"
	case made.Is(goapi.String):
		return `""`
	case made.Is(goapi.Bool):
		return "false"
	case made.Form == goapi.Builtin:
		return "0"
	case made.Is(goapi.Quantity), made.Is(goapi.IntOrString), made.Is(goapi.Time), made.Is(goapi.Duration):
		return t.Source(f.Qualifier) + "{}"
	default:
		return "*new(" + t.Source(f.Qualifier) + ")"
	}
}

// defaultOf returns a field's default, or nil unless all places that share the field have the same.
func (w *writer) defaultOf(decl *goapi.Decl, field *goapi.Field) json.RawMessage {
	if field.Node == nil {
		return nil
	}
	if i := slices.IndexFunc(field.Uses, func(use *schema.Node) bool { return !bytes.Equal(use.Default, field.Node.Default) }); i >= 0 {
		w.diags.Warnf(field.Uses[i].Pos, "%s.Get%s gives no default, since this place shares the field with %s, whose default differs", decl.Name, field.Name, field.Node.Pos)
		return nil
	}
	if string(field.Node.Default) == "null" {
		return nil
	}
	return field.Node.Default
}

// literal returns Go for a default: a constant if one is sure to compile, and else a call that decodes it.
func (w *writer) literal(f *printer.File, t *goapi.Type, value json.RawMessage) string {
	var text string
	switch made, source := underlying(t), string(value); {
	case made.Is(goapi.String) && json.Unmarshal(value, &text) == nil:
		if t.Decl != nil && t.ImportPath == "" {
			if i := slices.IndexFunc(t.Decl.Constants, func(c *goapi.Constant) bool { return c.Value == text }); i >= 0 {
				return t.Decl.Constants[i].Name
			}
		}
		return strconv.Quote(text)
	case made.Is(goapi.Bool) && (source == "true" || source == "false"), made.Form == goapi.Builtin && fits(source, made.Name):
		return source
	}
	w.usesTemplate = true
	quoted := strconv.Quote(string(value))
	if strconv.CanBackquote(string(value)) && quoted == `"`+strings.ReplaceAll(string(value), `"`, `\"`)+`"` {
		quoted = "`" + string(value) + "`"
	}
	return "decodeDefault[" + t.Source(f.Qualifier) + "](" + quoted + ")"
}

// fits reports whether a JSON number is a constant of a numeric type.
func fits(number, typeName string) bool {
	var err error
	switch typeName {
	case "int32", "int":
		_, err = strconv.ParseInt(number, 10, 32)
	case "int64":
		_, err = strconv.ParseInt(number, 10, 64)
	case "float64":
		_, err = strconv.ParseFloat(number, 64)
	default:
		return false
	}
	return err == nil && !strings.Contains(number, "E")
}
