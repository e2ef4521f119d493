package literal

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// scalar spells a value that has no composite literal. It returns nil if it knows
// no way to, as when the value does not fit the type.
func (w *writer) scalar(t *goapi.Type, value any) (code *jen.Statement, isUntyped bool) {
	if declared := w.declaredConstant(t, value); declared != nil {
		return declared, false
	}
	text, isText := value.(string)
	t = withoutAliases(t)
	shape := Underlying(t)
	switch {
	case t.Is(goapi.IntOrString) && isText:
		return jen.Qual(t.ImportPath, "FromString").Call(w.text(text)), false
	case t.Is(goapi.IntOrString) && constant(goapi.Int32, value) != nil:
		return jen.Qual(t.ImportPath, "FromInt32").Call(constant(goapi.Int32, value)), false
	case t.Is(goapi.Quantity):
		text = quantityText(value)
		if quantity, err := resource.ParseQuantity(text); err == nil {
			w.isInexact = w.isInexact || value != quantity.String()
			return jen.Qual(t.ImportPath, "MustParse").Call(jen.Lit(text)), false
		}
	case t.Is(goapi.Time):
		return w.date(t, "Date", time.RFC3339, text), false
	case t.Is(microTime):
		return w.date(t, "DateMicro", metav1.RFC3339Micro, text), false
	case t.Is(goapi.Duration):
		if span, err := time.ParseDuration(text); err == nil {
			w.isInexact = w.isInexact || text != span.String()
			return w.name(t).Values(jen.Id("Duration").Op(":").Add(durationOf(span))), false
		}
	case shape == nil:
	case shape.Form == goapi.Slice && shape.Elem.Is(goapi.Bytes.Elem) && isText:
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			return w.name(t).Call(w.text(string(decoded))), false
		}
	case shape.Decl != nil && shape.Decl.Form == goapi.Enum && isText:
		return w.text(text), true
	case shape.Is(goapi.String) && isText:
		return w.text(text), true
	case shape.Form == goapi.Builtin:
		return constant(shape, value), true
	}
	return nil, false
}

var microTime = goapi.ImportedType(goapi.MetaPath, "MicroTime")

// date spells a time with a constructor of the type t, which writes it in that layout. It returns nil for any other text.
func (w *writer) date(t *goapi.Type, constructor, layout, text string) *jen.Statement {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return nil
	}
	at = at.UTC()
	w.isInexact = w.isInexact || at.IsZero() || text != at.Format(layout)
	return jen.Qual(t.ImportPath, constructor).Call(jen.Lit(at.Year()), jen.Qual("time", at.Month().String()), jen.Lit(at.Day()),
		jen.Lit(at.Hour()), jen.Lit(at.Minute()), jen.Lit(at.Second()), jen.Lit(at.Nanosecond()), jen.Qual("time", "UTC"))
}

// isKnownScalar reports whether scalar spells every value that a type can hold.
func isKnownScalar(t *goapi.Type) bool {
	shape := Underlying(t)
	return slices.ContainsFunc([]*goapi.Type{goapi.IntOrString, goapi.Quantity, goapi.Time, microTime, goapi.Duration}, withoutAliases(t).Is) ||
		shape != nil && shape.Form == goapi.Builtin && (shape.Is(goapi.String) || shape.Is(goapi.Bool) || fitsInteger("0", shape.Name))
}

// declaredConstant returns the constant of a generated type that has a value, or nil.
func (w *writer) declaredConstant(t *goapi.Type, value any) *jen.Statement {
	if t = SeenFrom(w.pkg, t); t.Decl == nil {
		return nil
	}
	text, isText := value.(string)
	if !isText {
		text = fmt.Sprint(value)
	}
	for _, declared := range t.Decl.Constants {
		if declared.Value == text && declared.IsLiteral != isText {
			if w.isInside {
				return jen.Id(strings.TrimSuffix(t.Source(w.file.Qualifier), t.Decl.Name) + declared.Name)
			}
			return jen.Qual(cmp.Or(t.ImportPath, w.pkg.ImportPath), declared.Name)
		}
	}
	return nil
}

// durationOf spells a duration in the largest unit that divides it.
func durationOf(span time.Duration) jen.Code {
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{time.Hour, "Hour"}, {time.Minute, "Minute"}, {time.Second, "Second"}, {time.Millisecond, "Millisecond"}} {
		if span%unit.length == 0 {
			return jen.Id(strconv.FormatInt(int64(span/unit.length), 10)).Op("*").Qual("time", unit.name)
		}
	}
	return jen.Id(strconv.FormatInt(int64(span), 10))
}

// constant spells a number or a boolean that a predeclared type can hold, and is else nil.
func constant(t *goapi.Type, value any) *jen.Statement {
	switch value := value.(type) {
	case bool:
		if t.Is(goapi.Bool) {
			return jen.Lit(value)
		}
	case int64:
		if digits := strconv.FormatInt(value, 10); t.Is(goapi.Float64) || fitsInteger(digits, t.Name) {
			return jen.Id(digits)
		}
	case float64:
		if t.Is(goapi.Float64) {
			return jen.Id(strconv.FormatFloat(value, 'g', -1, 64))
		}
		// A server takes 2.0 for an integer.
		if digits := strconv.FormatFloat(value, 'f', -1, 64); fitsInteger(digits, t.Name) {
			return jen.Id(digits)
		}
	}
	return nil
}

// fitsInteger reports whether a number is a value of the predeclared type with this name.
func fitsInteger(digits, typeName string) bool {
	size, isInteger := strings.CutPrefix(strings.TrimPrefix(typeName, "u"), "int")
	// Plain int and uint have no size in their name, which strconv writes as 0.
	bits, _ := strconv.Atoi(size)
	_, err := strconv.ParseInt(digits, 10, bits)
	if strings.HasPrefix(typeName, "u") {
		_, err = strconv.ParseUint(digits, 10, bits)
	}
	return isInteger && err == nil
}

// text keeps a string on one line inside the package, where statements are indented line by line.
func (w *writer) text(text string) *jen.Statement {
	if w.isInside && strings.Contains(text, "\n") {
		return jen.Lit(text)
	}
	return quoted(text)
}

// quoted prefers a raw string where that reads better.
func quoted(text string) *jen.Statement {
	if strings.ContainsAny(text, "\"\\\n") && strconv.CanBackquote(strings.ReplaceAll(text, "\n", " ")) {
		return jen.Id("`" + text + "`")
	}
	return jen.Lit(text)
}

func jsonText(value any) *jen.Statement {
	// What was read as JSON or YAML can be written as JSON.
	encoded, _ := json.Marshal(value)
	return quoted(string(encoded))
}
