package gospell

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/crdloom/crdloom/internal/goapi"
)

// scalar spells a value that has no composite literal. It returns nil if it knows
// no way to, as when the value does not fit the type.
func (w *writer) scalar(t *goapi.Type, value any) (code *jen.Statement, isUntyped bool) {
	text, isText := value.(string)
	number, isWhole := value.(int64)
	shape := underlying(t)
	switch {
	case t.Is(goapi.IntOrString) && isText:
		return jen.Qual(t.ImportPath, "FromString").Call(quoted(text)), false
	case t.Is(goapi.IntOrString) && isWhole && fitsInt32(number):
		return jen.Qual(t.ImportPath, "FromInt32").Call(constant(goapi.Int32, value)), false
	case t.Is(goapi.Quantity):
		if isWhole {
			text = strconv.FormatInt(number, 10)
		}
		if _, err := resource.ParseQuantity(text); err == nil {
			return jen.Qual(t.ImportPath, "MustParse").Call(jen.Lit(text)), false
		}
	case t.Is(goapi.Time):
		if at, err := time.Parse(time.RFC3339, text); err == nil {
			at = at.UTC()
			return jen.Qual(t.ImportPath, "Date").Call(jen.Lit(at.Year()), jen.Qual("time", at.Month().String()), jen.Lit(at.Day()),
				jen.Lit(at.Hour()), jen.Lit(at.Minute()), jen.Lit(at.Second()), jen.Lit(0), jen.Qual("time", "UTC")), false
		}
	case shape == nil:
	case shape.Form == goapi.Slice && shape.Elem.Is(goapi.Bytes.Elem) && isText:
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			return w.name(t).Call(jen.Lit(string(decoded))), false
		}
	case shape.Decl != nil && shape.Decl.Form == goapi.Enum && isText:
		for _, declared := range shape.Decl.Constants {
			if declared.Value == text {
				return jen.Qual(w.pkg.ImportPath, declared.Name), false
			}
		}
		return quoted(text), true
	case shape.Form == goapi.Builtin:
		return constant(shape, value), true
	}
	return nil, false
}

// constant spells a value that a predeclared type can hold, and is else nil.
func constant(t *goapi.Type, value any) *jen.Statement {
	switch value := value.(type) {
	case string:
		if t.Is(goapi.String) {
			return quoted(value)
		}
	case bool:
		if t.Is(goapi.Bool) {
			return jen.Lit(value)
		}
	case int64:
		if t.Is(goapi.Int64) || t.Is(goapi.Float64) || t.Is(goapi.Int32) && fitsInt32(value) {
			return jen.Id(strconv.FormatInt(value, 10))
		}
	case float64:
		if t.Is(goapi.Float64) {
			return jen.Id(strconv.FormatFloat(value, 'g', -1, 64))
		}
	}
	return nil
}

func fitsInt32(number int64) bool { return number >= math.MinInt32 && number <= math.MaxInt32 }

// quoted prefers a raw string where that reads better.
func quoted(text string) *jen.Statement {
	if strings.ContainsAny(text, "\"\\\n") && strconv.CanBackquote(strings.ReplaceAll(text, "\n", "")) {
		return jen.Id("`" + text + "`")
	}
	return jen.Lit(text)
}

func jsonText(value any) *jen.Statement {
	// What was read as JSON or YAML can be written as JSON.
	encoded, _ := json.Marshal(value)
	return quoted(string(encoded))
}
