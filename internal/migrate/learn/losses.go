package learn

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/types"
	"maps"
	"math"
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
		r.value(l.kinds[kind], kind.Schema, nil)
	}
	if r.harmless > 0 {
		diags.Notef(diag.Position{File: path}, "as with the authors' types, %d optional fields do not tell a zero value from none; -v lists them", r.harmless)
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
func (r *lossReport) value(t types.Type, node *schema.Node, line *goapi.Field) {
	t = pointee(t)
	if encoder, _ := method(t, encodingMethods...); encoder != nil || r.followsSchema[t] {
		return
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		if node.Type == schema.Struct {
			r.structure(t, node, line)
		}
	case *types.Basic:
		r.number(underlying, node, line)
	case interface{ Elem() types.Type }:
		if node.Elem != nil {
			r.value(underlying.Elem(), node.Elem, line)
		}
	}
}

func (r *lossReport) structure(t types.Type, node *schema.Node, line *goapi.Field) {
	fields := keyedFields(t)
	for _, property := range node.Properties {
		i := slices.IndexFunc(fields, func(field keyedField) bool { return field.key == property.Key })
		switch {
		case property.IsObjectHeader():
		case i < 0:
			r.missing(t, property, line)
		default:
			own := r.lineOf(fields[i].owner, property.Key)
			if own != nil && own.HasAuthorsTag {
				r.zero(fields[i], property, own)
			}
			r.value(fields[i].Type(), property, cmp.Or(own, line))
		}
	}
}

// lineOf returns a type's field in the names file, or nil if the type is imported.
func (r *lossReport) lineOf(owner types.Type, key string) *goapi.Field {
	named, isNamed := owner.(*types.Named)
	if !isNamed || r.Packages[named.Obj().Pkg().Path()] == nil {
		return nil
	}
	home := r.names.Packages[r.Packages[named.Obj().Pkg().Path()].Key]
	if home == nil {
		return nil
	}
	for _, entry := range home.AuthorsTypes {
		if entry.Name != named.Obj().Name() {
			continue
		}
		for entry.Target != nil && entry.Target.Decl != nil {
			entry = entry.Target.Decl
		}
		if i := slices.IndexFunc(entry.KnownFields, func(field *goapi.Field) bool { return field.Key == key && !field.IsInline() }); i >= 0 {
			return entry.KnownFields[i]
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

func (r *lossReport) missing(t types.Type, property *schema.Node, line *goapi.Field) {
	loss := fmt.Sprintf("the authors' type %s has no field for %q", types.TypeString(t, (*types.Package).Name), property.Key)
	if added := r.lineOf(t, property.Key); added != nil {
		r.report(diag.Note, added, property, loss, "it is added as "+added.Name)
	} else if line != nil && line.Type != nil && line.Type.Innermost().Form == goapi.Imported {
		r.report(diag.Warning, line, property, loss, "to set it, update that type's module, or delete this line")
	} else if line != nil {
		r.report(diag.Note, line, property, loss, "the generated type has one")
	}
}

// zero reports a field that drops its zero value, or that cannot leave it out.
func (r *lossReport) zero(field keyedField, node *schema.Node, line *goapi.Field) {
	zero, isScalar := "", false
	switch underlying := field.Type().Underlying().(type) {
	case *types.Basic:
		zero, isScalar = map[schema.Type]string{schema.Boolean: "false", schema.Integer: "0", schema.Number: "0", schema.String: `""`}[node.Type], true
	case *types.Slice, *types.Map:
		if _, isMap := underlying.(*types.Map); field.has("omitempty") {
			zero = map[bool]string{false: "[]", true: "{}"}[isMap]
		}
	}
	if zero == "" || !allows(node, zero) {
		return
	}
	edit := r.losslessEdit(line, isScalar)
	otherDefault := node.Default != nil && string(node.Default) != zero
	switch isOmitted := field.has("omitempty") || field.has("omitzero"); {
	case isOmitted && otherDefault:
		r.report(diag.Warning, line, node, fmt.Sprintf("%s is dropped, and a server then sets the default %s", zero, abridged(node.Default)), edit)
	case isOmitted && node.Required && node.Default == nil:
		r.report(diag.Warning, line, node, zero+" is dropped, and a server then misses a required field", edit)
	case isOmitted && node.Default == nil:
		r.report(diag.Detail, line, node, zero+" is dropped", edit)
	case !isOmitted && otherDefault:
		r.report(diag.Warning, line, node, fmt.Sprintf("unset is written as %s, so the default %s never applies", zero, abridged(node.Default)), edit)
	case !isOmitted && !node.Required && node.Default == nil:
		r.report(diag.Detail, line, node, "unset is written as "+zero, edit)
	}
}

func abridged(value json.RawMessage) string {
	if runes := []rune(string(value)); len(runes) > 40 {
		return string(runes[:40]) + "..."
	}
	return string(value)
}

// losslessEdit spells out a field's line with a type that can be nil, and with no tag.
func (r *lossReport) losslessEdit(line *goapi.Field, needsPointer bool) string {
	text := strings.TrimSpace(r.lines[line.Pos.Line-1])
	text = strings.Replace(text+" ", " "+goapi.PresenceNames[line.Presence]+" ", " ", 1)
	if needsPointer {
		text = strings.Replace(text, ": "+line.Name+" ", ": "+line.Name+" *", 1)
	}
	return fmt.Sprintf("for no loss, change this line to `%s`", strings.TrimSpace(text))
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
	if line == nil || line.Type == nil || len(node.Enum) > 0 {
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
