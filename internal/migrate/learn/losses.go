package learn

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/types"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// ReportLosses lists where the authors' types hold less than their CRDs allow, each
// at the line of the names file that decides it. content is that file as it is written.
//
// A dropped zero value that makes no difference to a server is reported only under -v.
func (l *Learned) ReportLosses(path string, content []byte, diags *diag.List) {
	r := &lossReport{
		Learned: l, diags: diags, names: namesfile.Parse(path, content, new(diag.List)),
		lines: strings.Split(string(content), "\n"), isReported: map[string]bool{},
	}
	for _, kind := range slices.SortedFunc(maps.Keys(l.kinds), func(a, b *schema.Kind) int { return a.Compare(b.Names) }) {
		r.kind = kind
		if root := knownKind(r.names, kind.Names); root != nil {
			r.value(l.kinds[kind], kind.Schema, &goapi.Field{Pos: root.Pos, Type: goapi.TypeOf(root)}, root)
		}
	}
	if r.harmless > 0 {
		diags.Notef(diag.Position{File: path}, "as with the authors' types, %s cannot tell a zero value from none; -v lists each",
			diag.Counted(r.harmless, "optional field"))
	}
}

type lossReport struct {
	*Learned
	diags *diag.List
	names *namesfile.File
	lines []string
	kind  *schema.Kind
	// isReported keeps a type that many paths share to one message for each case.
	isReported map[string]bool
	harmless   int
}

// value walks a type beside its schema. line is the nearest field that the names file has.
// entry is what that file has for the struct that the type holds, or nil if that is imported.
func (r *lossReport) value(t types.Type, node *schema.Node, line *goapi.Field, entry *goapi.Decl) {
	t = withoutPointers(t)
	if encoder, _ := method(t, encodingMethods...); encoder != nil || r.followsSchema[t] {
		return
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		if node.Type == schema.Struct {
			r.structure(t, node, line, entry)
		}
	case *types.Basic:
		r.number(underlying, node, line)
	case interface{ Elem() types.Type }:
		if node.Elem != nil {
			r.value(underlying.Elem(), node.Elem, line, entry)
		}
	}
}

func (r *lossReport) structure(t types.Type, node *schema.Node, line *goapi.Field, entry *goapi.Decl) {
	fields := keyedFields(t)
	for _, property := range node.Properties {
		i := slices.IndexFunc(fields, func(field keyedField) bool { return field.key == property.Key })
		own := lineOf(entry, property.Key)
		switch {
		case property.IsObjectHeader():
		case i < 0:
			r.missing(t, property, line, own)
		case own == nil || own.IsInline():
			imported := cmp.Or(own, line)
			if loss := r.defeatedDefault(fields[i].jsonField, property); loss != "" && isImported(imported.Type) {
				r.report(diag.Warning, imported, property, loss, "for no loss, delete this line, and the CRD decides the type")
			}
			r.value(fields[i].Type(), property, imported, nil)
		default:
			if own.HasAuthorsTag {
				r.zero(fields[i].jsonField, property, own)
			}
			r.value(fields[i].Type(), property, own, entryBelow(own.Type))
		}
	}
}

// entryBelow returns the struct under all pointers, lists, maps and declarations such as "type A B", or nil.
func entryBelow(t *goapi.Type) *goapi.Decl {
	entry := t.Innermost().Decl
	if entry != nil && entry.Target != nil {
		return entryBelow(entry.Target)
	}
	return entry
}

// lineOf returns the line of the names file that has a key of a struct, or nil. That of an inline imported type has several keys.
func lineOf(entry *goapi.Decl, key string) *goapi.Field {
	if entry == nil {
		return nil
	}
	for queue := []*goapi.Decl{entryBelow(goapi.TypeOf(entry))}; len(queue) > 0 && queue[0] != nil; queue = queue[1:] {
		for _, field := range queue[0].KnownFields {
			if field.Key == key && !field.IsInline() || slices.Contains(field.InlineKeys, key) {
				return field
			} else if field.IsInline() && entryBelow(field.Type) != nil {
				queue = append(queue, entryBelow(field.Type))
			}
		}
	}
	return nil
}

func (r *lossReport) report(severity diag.Severity, line *goapi.Field, node *schema.Node, loss, edit string) {
	key := fmt.Sprint(line.Pos, loss)
	if r.isReported[key] {
		return
	}
	r.isReported[key] = true
	if severity == diag.Detail {
		r.harmless++
	}
	at := diag.Position{File: line.Pos.File, Line: line.Pos.Line}
	r.diags.Add(diag.Diagnostic{Severity: severity, Position: at, Message: fmt.Sprintf("%s %s: %s; %s", r.kind.Name, node.Path(), loss, edit)})
}

func (r *lossReport) missing(t types.Type, property *schema.Node, line, added *goapi.Field) {
	loss := fmt.Sprintf("the authors' type %s has no field for %q", shortType(t), property.Key)
	switch {
	case added != nil:
		r.report(diag.Note, added, property, loss, "it is added as "+added.Name)
	case line.Type.Innermost().Form == goapi.Imported:
		r.report(diag.Warning, line, property, loss, "to set it, update that type's module, or delete this line")
	default:
		r.report(diag.Note, line, property, loss, "the generated type has one")
	}
}

// zero reports a field that drops its zero value, or that cannot leave it out.
func (r *lossReport) zero(field jsonField, node *schema.Node, line *goapi.Field) {
	edit := r.losslessEdit(line, field.Type())
	if loss := r.defeatedDefault(field, node); loss != "" {
		r.report(diag.Warning, line, node, loss, edit)
		return
	}
	zero := droppableZero(field, node)
	if zero == "null" || zero == unknownJSON || !allows(node, zero) {
		return
	}
	// A struct that is optional and has no default is the usual case, and not worth a word.
	isPlain := structOf(field.Type()) == nil
	switch isOmitted := field.omitsUnset(); {
	case isOmitted && r.differsFromDefault(zero, node):
		r.report(diag.Warning, line, node, fmt.Sprintf("%s is dropped, and a server then sets the default %s", abridged([]byte(zero)), abridged(node.Default)), edit)
	case isOmitted && node.Required && node.Default == nil && isPlain:
		r.report(diag.Warning, line, node, zero+" is dropped, and a server then misses a required field", edit)
	case isOmitted && node.Default == nil && isPlain:
		r.report(diag.Detail, line, node, zero+" is dropped", edit)
	case !isOmitted && !node.Required && node.Default == nil && isPlain:
		r.report(diag.Detail, line, node, "unset is written as "+zero, edit)
	}
}

// droppableZero returns the JSON of the set value that a field cannot tell from unset, or null if there is none.
func droppableZero(field jsonField, node *schema.Node) string {
	switch field.Type().Underlying().(type) {
	case *types.Slice, *types.Map:
		if field.has("omitempty") {
			return cmp.Or(map[schema.Type]string{schema.List: "[]", schema.String: `""`, schema.Any: "null"}[node.Type], "{}")
		}
	}
	return zeroJSON(field.Type())
}

// defeatedDefault describes a field that is written while unset, and so keeps a server from setting its default. Else it returns "".
func (r *lossReport) defeatedDefault(field jsonField, node *schema.Node) string {
	unset := field.unset()
	// A server takes a null for a missing key, unless the field is nullable.
	if unset == "" || unset == "null" && !node.Nullable || !r.differsFromDefault(unset, node) {
		return ""
	}
	return fmt.Sprintf("unset is written as %s, so the default %s never applies", abridged([]byte(unset)), abridged(node.Default))
}

// differsFromDefault reports whether a node has a default, and a server would store something else for a value.
func (r *lossReport) differsFromDefault(written string, node *schema.Node) bool {
	// A server discards the status that an object is created with.
	isDiscarded := r.kind.HasStatusSubresource && node == r.kind.Schema.Property("status")
	var value, wanted any
	if isDiscarded || json.Unmarshal(node.Default, &wanted) != nil {
		return false
	}
	return json.Unmarshal([]byte(written), &value) != nil || !reflect.DeepEqual(stored(value, node), stored(wanted, node))
}

// stored returns a value as a server completes it, as far as its properties go.
func stored(value any, node *schema.Node) any {
	object, isObject := value.(map[string]any)
	for i := 0; isObject && i < len(node.Properties); i++ {
		property := node.Properties[i]
		inner, isSet := object[property.Key]
		if !isSet || inner == nil && !property.Nullable {
			delete(object, property.Key)
			isSet = json.Unmarshal(property.Default, &inner) == nil
		}
		if isSet {
			object[property.Key] = stored(inner, property)
		}
	}
	return value
}

func abridged(value json.RawMessage) string {
	if runes := []rune(string(value)); len(runes) > 40 {
		return string(runes[:40]) + "..."
	}
	return string(value)
}

// losslessEdit spells out a field's line with a type that can be nil, and that is left out only then.
func (r *lossReport) losslessEdit(line *goapi.Field, t types.Type) string {
	key, rest, _ := strings.Cut(strings.TrimSpace(r.lines[line.Pos.Line-1]), ": "+line.Name+" ")
	tag := " omitempty "
	switch t.Underlying().(type) {
	case *types.Slice, *types.Map:
		tag = " omitzero "
	}
	if !canBeNil(t) {
		rest = "*" + rest
	}
	// A line without a tag follows the schema, which would replace a type that it does not call for, such as a metav1.Duration.
	if line.Type.Is(goapi.Bool) || line.Type.Is(goapi.String) {
		tag = " "
	}
	rest = strings.Replace(rest+" ", " "+goapi.PresenceNames[line.Presence]+" ", tag, 1)
	return fmt.Sprintf("for no loss, change this line to `%s: %s %s`", key, line.Name, strings.TrimSpace(rest))
}

// allows reports whether a node's own limits admit a zero value, given as JSON.
func allows(node *schema.Node, zero string) bool {
	isAbove := func(limit *int64) bool { return limit != nil && *limit > 0 }
	if len(node.Enum) > 0 {
		return slices.ContainsFunc(node.Enum, func(value json.RawMessage) bool { return string(value) == zero })
	}
	if pattern, err := regexp.Compile(node.Pattern); err == nil && !pattern.MatchString("") {
		return false
	}
	if node.Minimum != nil && (*node.Minimum > 0 || *node.Minimum == 0 && node.ExclusiveMinimum) || node.Maximum != nil && (*node.Maximum < 0 || *node.Maximum == 0 && node.ExclusiveMaximum) {
		return false
	}
	return !isAbove(node.MinLength) && !isAbove(node.MinItems) && !isAbove(node.MinProperties)
}

var integerRanges = map[types.BasicKind][2]float64{
	types.Int8: {math.MinInt8, math.MaxInt8}, types.Int16: {math.MinInt16, math.MaxInt16}, types.Int32: {math.MinInt32, math.MaxInt32},
	types.Uint8: {0, math.MaxUint8}, types.Uint16: {0, math.MaxUint16}, types.Uint32: {0, math.MaxUint32},
	types.Uint: {0, math.MaxUint64}, types.Uint64: {0, math.MaxUint64},
}

// number reports a field that is too narrow for the numbers that the CRD allows.
func (r *lossReport) number(t *types.Basic, node *schema.Node, line *goapi.Field) {
	if len(node.Enum) > 0 {
		return
	}
	held := line.Type.Innermost()
	for held.Decl != nil && held.Decl.Target != nil {
		held = held.Decl.Target.Innermost()
	}
	if held.Form != goapi.Builtin || held.Name != t.Name() {
		return
	}
	if t.Kind() == types.Float32 {
		r.report(diag.Warning, line, node, "a float32 rounds the numbers that the CRD allows", "for no loss, make it a float64")
	}
	least, most := float64(math.MinInt64), float64(math.MaxInt64)
	if node.IsInt32() {
		least, most = math.MinInt32, math.MaxInt32
	}
	least, most = *cmp.Or(node.Minimum, &least), *cmp.Or(node.Maximum, &most)
	if limits, isNarrow := integerRanges[t.Kind()]; isNarrow && node.Type == schema.Integer && (least < limits[0] || most > limits[1]) {
		excess := map[bool]string{false: "negative numbers", true: "larger numbers"}[most > limits[1] || limits[0] < 0]
		r.report(diag.Warning, line, node, fmt.Sprintf("the CRD allows %s, which do not decode into %s", excess, t.Name()), "for no loss, make it an int64")
	}
}
