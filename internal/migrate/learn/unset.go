package learn

import (
	"encoding/json"
	"go/types"
	"strings"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// unknownJSON stands for what a hand-written method writes.
const unknownJSON = "its zero value"

// omitsUnset reports whether a field is left out while it has its zero value. An IsZero method is taken to agree.
func (f jsonField) omitsUnset() bool {
	switch t := f.Type().Underlying().(type) {
	case *types.Struct:
		return f.has("omitzero")
	case *types.Array:
		return f.has("omitzero") || f.has("omitempty") && t.Len() == 0
	default:
		return f.has("omitzero") || f.has("omitempty")
	}
}

// unset returns the JSON of a field that has its zero value, or "" if the field is then left out.
func (f jsonField) unset() string {
	switch zero := zeroJSON(f.Type()); {
	case f.omitsUnset():
		return ""
	case f.isQuoted() && zero != "null":
		quoted, _ := json.Marshal(zero)
		return string(quoted)
	default:
		return zero
	}
}

// zeroByEncoder has what the encoders of Go and Kubernetes write for a zero value, by their receiver.
var zeroByEncoder = map[string]string{
	"time.Time":                                   `"0001-01-01T00:00:00Z"`,
	"encoding/json.RawMessage":                    "null",
	goapi.MetaPath + ".Time":                      "null",
	goapi.MetaPath + ".MicroTime":                 "null",
	goapi.MetaPath + ".Duration":                  `"0s"`,
	goapi.Quantity.ImportPath + ".Quantity":       `"0"`,
	goapi.IntOrString.ImportPath + ".IntOrString": "0",
	goapi.RuntimePath + ".RawExtension":           "null",
	goapi.APIExtensionsPath + ".JSON":             "null",
}

// zeroJSON returns what is written for the zero value of a type, or unknownJSON.
func zeroJSON(t types.Type) string {
	if _, isPointer := t.Underlying().(*types.Pointer); isPointer || types.IsInterface(t) {
		return "null"
	}
	if encoder, _ := method(t, encodingMethods...); encoder != nil {
		if zero, isKnown := zeroByEncoder[receiverOf(encoder).String()]; isKnown {
			return zero
		}
		return unknownJSON
	}
	switch underlying := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case underlying.Info()&types.IsBoolean != 0:
			return "false"
		case underlying.Info()&types.IsString != 0 && types.Unalias(t).String() != "encoding/json.Number":
			return `""`
		default:
			return "0"
		}
	case *types.Array:
		return enclosed("[", strings.Repeat(zeroJSON(underlying.Elem())+",", int(underlying.Len())), "]")
	case *types.Struct:
		var members string
		for _, field := range keyedFields(t) {
			if unset := field.unset(); unset != "" && !field.isBehindPointer {
				members += `"` + field.key + `":` + unset + ","
			}
		}
		return enclosed("{", members, "}")
	default:
		return "null"
	}
}

// enclosed makes a list or an object of parts that each end in a comma.
func enclosed(opening, parts, closing string) string {
	if strings.Contains(parts, unknownJSON) {
		return unknownJSON
	}
	return opening + strings.TrimSuffix(parts, ",") + closing
}

func receiverOf(method *types.Func) types.Type { return pointee(method.Signature().Recv().Type()) }
