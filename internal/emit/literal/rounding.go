package literal

import (
	"math/big"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// roundedBy returns what a type writes for a number or a quantity, if that is another amount, and else "".
func roundedBy(t *goapi.Type, value any) string {
	given := quantityText(value)
	var written string
	switch shape := Underlying(t); {
	case withoutAliases(t).Is(goapi.Quantity):
		quantity, err := resource.ParseQuantity(given)
		if err != nil {
			return ""
		}
		written = quantity.String()
	case shape != nil && (shape.Is(goapi.Float64) || shape.Name == "float32"):
		bits, _ := strconv.Atoi(strings.TrimPrefix(shape.Name, "float"))
		float, err := strconv.ParseFloat(given, bits)
		if err != nil {
			return ""
		}
		written = strconv.FormatFloat(float, 'f', -1, bits)
	default:
		return ""
	}
	if before, after := amountOf(given), amountOf(written); before == nil || after == nil || before.Cmp(after) == 0 {
		return ""
	}
	return written
}

// quantityText returns a number or a string as the text that resource.ParseQuantity reads.
func quantityText(value any) string {
	switch value := value.(type) {
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		text, _ := value.(string)
		return text
	}
}

// amountOf returns the exact value of a quantity, which resource.ParseQuantity would round, or nil.
func amountOf(quantity string) *big.Rat {
	digits := strings.TrimRight(quantity, "numkKMGTPEi")
	amount, isNumber := new(big.Rat).SetString(digits)
	unit, err := resource.ParseQuantity("1" + quantity[len(digits):])
	if !isNumber || err != nil {
		return nil
	}
	factor, _ := new(big.Rat).SetString(unit.AsDec().String())
	return amount.Mul(amount, factor)
}
