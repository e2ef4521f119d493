package jsoncodec

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// leaf reads a value that is not walked: a scalar, one whose type has methods of
// its own, or one that is not of the field's type.
func (d *decoder) leaf(p *plan, value reflect.Value) *note {
	read := d.skip()
	if d.err != nil {
		return nil
	}
	isExact, err := d.setLeaf(p, value, read)
	switch {
	case err != nil && d.remembers() && d.mayNote(read):
		value.SetZero()
		return &note{Read: canonical(read), Written: slices.Clone(d.trial.plain(p, value)), IsUnknown: true}
	case err != nil || isExact || !d.remembers():
		d.fail(err)
		return nil
	}
	written := d.trial.plain(p, value)
	if bytes.Equal(read, written) || bytes.Equal(canonical(read), canonical(written)) {
		return nil
	}
	return &note{Read: canonical(read), Written: slices.Clone(written)}
}

// setLeaf reports true if the value is sure to be written as it was read.
func (d *decoder) setLeaf(p *plan, value reflect.Value, read []byte) (isExact bool, err error) {
	switch first := read[0]; {
	case p.kind == reflect.Invalid:
		return setByMethods(value.Addr().Interface(), read)
	case first == 'n':
		return canBeNil(p.kind), nil
	case p.kind == reflect.Bool && (first == 't' || first == 'f'):
		value.SetBool(first == 't')
		return true, nil
	case value.CanInt():
		if n, err := strconv.ParseInt(string(read), 10, value.Type().Bits()); err == nil {
			value.SetInt(n)
			return true, nil
		}
		// A server takes 2.0 and 1e3 for integers.
		n, err := strconv.ParseFloat(string(read), 64)
		if err == nil && d.remembers() && n == math.Trunc(n) && math.Abs(n) < 1<<63 && !value.OverflowInt(int64(n)) {
			value.SetInt(int64(n))
			return false, nil
		}
	case value.CanFloat():
		if n, err := strconv.ParseFloat(string(read), 64); err == nil {
			value.SetFloat(n)
			return false, nil
		}
	}
	return false, d.typeError(read, value)
}

func (d *decoder) typeError(read []byte, value reflect.Value) error {
	if d.err != nil {
		return d.err
	}
	found, known := map[byte]string{'"': "string", '{': "object", '[': "array", 't': "bool", 'f': "bool"}[read[0]]
	if !known {
		found = "number " + string(read)
	}
	return &json.UnmarshalTypeError{Value: found, Type: value.Type(), Offset: int64(d.at)}
}

func setByMethods(target any, read []byte) (isExact bool, err error) {
	switch target := target.(type) {
	case *metav1.Time:
		return false, setTime(&target.Time, read)
	case *metav1.MicroTime:
		return false, setTime(&target.Time, read)
	case *resource.Quantity:
		return false, setQuantity(target, read)
	case *runtime.RawExtension, *metav1.FieldsV1:
		return true, target.(json.Unmarshaler).UnmarshalJSON(read)
	case json.Unmarshaler:
		return false, target.UnmarshalJSON(read)
	default:
		return false, utiljson.Unmarshal(read, target)
	}
}

// setTime also takes a lower-case t or z and any fraction of a second, as a server does.
func setTime(target *time.Time, read []byte) error {
	if read[0] == 'n' {
		return nil
	}
	s := scanner{data: read}
	parsed, err := time.Parse(time.RFC3339, strings.ToUpper(string(s.text())))
	*target = parsed.Local()
	return err
}

// hugeExponent finds the quantities that take minutes to parse, such as 1e-999999999.
var hugeExponent = regexp.MustCompile(`[eE][+-]?0*[1-9]\d{3}`)

var errQuantityRange = errors.New("the quantity is out of range")

// setQuantity refuses what Quantity would change: it caps 9Ei, and writes 1000E as 1.
func setQuantity(target *resource.Quantity, read []byte) error {
	if bytes.ContainsAny(read, "eE") && hugeExponent.Match(read) {
		return errQuantityRange
	}
	if err := target.UnmarshalJSON(read); err != nil || math.Abs(target.AsApproximateFloat64()) < math.MaxInt64 {
		return err
	}
	copied := target.DeepCopy()
	if again, err := resource.ParseQuantity(copied.String()); err != nil || !again.Equal(copied) || target.Format == resource.BinarySI {
		return errQuantityRange
	}
	return nil
}

// withInnermost returns a plan with the same pointers, slices and maps around another.
func withInnermost(p, innermost *plan) *plan {
	if p.elem == nil {
		return innermost
	}
	return &plan{kind: p.kind, elem: withInnermost(p.elem, innermost)}
}

// untimedCondition is for a condition whose time is optional. A server refuses to apply one with a null there.
func (p planner) untimedCondition() *plan {
	made := new(plan)
	p.fillStruct(made, reflect.TypeFor[metav1.Condition]())
	made.byKey["lastTransitionTime"].omitZero = true
	return made
}

// wholeDuration writes 1s500ms where Go would write 1.5s, and 5us for 5µs.
func (e *encoder) wholeDuration(value reflect.Value) {
	duration, _ := value.Interface().(metav1.Duration)
	text := duration.Duration.String()
	if fraction := duration.Duration % time.Second; fraction > 0 && fraction != duration.Duration {
		text = (duration.Duration - fraction).String() + fraction.String()
	}
	e.out = appendString(e.out, strings.Replace(text, "µ", "u", 1))
}
