package celproof

import (
	"encoding/json"
	"maps"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/cel"

	"github.com/crdloom/crdloom/internal/schema"
)

// place is a value's schema before and after a bump. old is nil for a new field.
type place struct{ old, now *schema.Node }

// facts are what is known of the objects that a rule runs on.
type facts struct {
	variables map[string]place
	// assumed says, by the text of a selection, whether the case at hand has that field.
	assumed map[string]bool
	// budget is how many more cases may be looked at. All copies share it.
	budget *int
}

func (f facts) assuming(field *term, isPresent bool) facts {
	f.assumed = maps.Clone(f.assumed)
	f.assumed[field.text] = isPresent
	return f
}

// inside returns the facts for the body of a loop.
func (f facts) inside(loop *term) facts {
	f.variables = maps.Clone(f.variables)
	delete(f.variables, loop.args[1].name)
	list, isKnown := f.placeOf(loop.args[0])
	if isKnown && list.old != nil && list.old.Type == schema.List && list.now.Type == schema.List && !list.old.Elem.Nullable {
		f.variables[loop.args[1].name] = place{list.old.Elem, list.now.Elem}
	}
	return f
}

// placeOf follows a variable and its fields through both schemas.
func (f facts) placeOf(t *term) (_ place, isKnown bool) {
	if t.op == variableOp {
		found, isKnown := f.variables[t.name]
		return found, isKnown
	}
	if t.op != selectOp {
		return place{}, false
	}
	holder, isKnown := f.placeOf(t.args[0])
	key, _ := cel.Unescape(t.name)
	if !isKnown || holder.old == nil || holder.old.Type != schema.Struct || holder.now.Property(key) == nil {
		return place{}, false
	}
	field := place{holder.old.Property(key), holder.now.Property(key)}
	// An old object can have a field that its schema does not declare.
	return field, field.old != nil || !holder.old.Open && !field.now.IsObjectHeader() && !holder.old.IsObjectHeader()
}

// presence says whether a variable or a field is there. It is not known while that of the field's holder is not.
func (f facts) presence(t *term) (isPresent, isKnown bool) {
	if isPresent, isAssumed := f.assumed[t.text]; isAssumed {
		return isPresent, true
	}
	at, isKnown := f.placeOf(t)
	switch {
	case !isKnown:
		return false, false
	case t.op == variableOp:
		return true, true
	case !f.isPresent(t.args[0]):
		return false, false
	case at.old == nil:
		return at.now.Default != nil, true
	default:
		// To CEL, a field that is null is missing.
		isAlways := !at.old.Nullable && (at.old.Required || at.old.Default != nil && at.now.Default != nil && !at.now.Nullable)
		return isAlways, isAlways
	}
}

func (f facts) isPresent(t *term) bool {
	isPresent, isKnown := f.presence(t)
	return isPresent && isKnown
}

// valuesOf returns all values that a term can have, or nil if they are not known.
func (f facts) valuesOf(t *term) []ref.Val {
	if t.op == literalOp {
		return []ref.Val{t.value}
	}
	at, isKnown := f.placeOf(t)
	switch {
	// A format such as duration makes CEL read a string as something else.
	case !isKnown || !f.isPresent(t) || at.now.Type == schema.String && at.now.Format != "":
		return nil
	case at.old == nil:
		return scalars(at.now.Default)
	default:
		return scalars(at.old.Enum...)
	}
}

// scalars returns nil if a value is a list or an object.
func scalars(texts ...json.RawMessage) (values []ref.Val) {
	for _, text := range texts {
		var value any
		if text[0] == '{' || text[0] == '[' || kubejson.Unmarshal(text, &value) != nil {
			return nil
		}
		values = append(values, types.DefaultTypeAdapter.NativeToValue(value))
	}
	return values
}
