// Package witness proves that a change of schema breaks objects. Two versions of a kind go in,
// with values to try at one place. A whole object comes out, which the server's own code
// stores unpruned under the old version, and refuses or stores differently under the new one.
package witness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/checker"
	"github.com/crdloom/crdloom/internal/schema/example"
)

// Trial says where to look for a witness.
type Trial struct {
	Route example.Route
	// Values yields what to put at the route, which may be example.Missing. It is
	// given the value that a small valid object has there.
	Values func(usual any) iter.Seq[any]
	// Cause, if set, is part of the message of the fault that is looked for. Then no other effect counts.
	Cause string
}

// Proof is a witness, and what the new CRD does to it.
type Proof struct {
	Witness map[string]any `json:"witness,omitempty"`
	// Value is what the witness has at the path At, as JSON. It is empty if it has nothing there.
	At    string          `json:"at,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
	// Effect is what this change does to the value. Another change may refuse the witness besides.
	// Stored is what becomes of a value that is not refused, if anything.
	Effect string          `json:"effect,omitempty"`
	Stored json.RawMessage `json:"stored,omitempty"`
}

// The effects of a Proof.
const (
	Refused = "refused"
	Pruned  = "pruned"
	Changed = "changed"
)

// maxChecks bounds the objects that one trial may have judged.
const maxChecks = 600

// Finder looks for witnesses to the changes of one version of a kind.
type Finder struct {
	kind     *schema.Kind
	old, now *checker.Checker
	// usual has a small valid object for each route that has been tried.
	usual map[string]map[string]any
}

// NewFinder takes a kind of each API.
func NewFinder(older, newer *schema.API, old, now *schema.Kind) *Finder {
	return &Finder{
		kind: old, usual: map[string]map[string]any{},
		old: checker.New(old, checker.Options{Storage: older.StoredAs(old), KeepsStatus: true}),
		now: checker.New(now, checker.Options{Storage: newer.StoredAs(now), KeepsStatus: true}),
	}
}

// Find returns nil if it finds no witness.
func (f *Finder) Find(trial Trial) *Proof {
	usual := f.usualObject(trial.Route)
	checks := 0
	for value := range trial.Values(orEmpty(trial.Route.In(usual))) {
		if checks > maxChecks {
			break
		}
		// The usual object may need the key that is to be left out, as under minProperties.
		start := usual
		if value == (example.Missing{}) {
			start = f.usualObject(trial.Route[:len(trial.Route)-1])
		}
		var proof *Proof
		_, errs := example.Repair(f.kind.Schema, trial.Route.With(start, value), func(object map[string]any) field.ErrorList {
			checks++
			before := f.old.CheckInFull(object)
			shown := trial.proof(object, before, f.now.CheckInFull(object))
			if shown == nil {
				return notRepairable
			}
			errs := before.Errors()
			if len(errs) == 0 {
				proof = shown
			}
			return errs
		})
		if len(errs) == 0 {
			return proof
		}
	}
	return nil
}

// orEmpty stands an object in for a value that could not be made up.
func orEmpty(value any) any {
	if value == (example.Missing{}) {
		return map[string]any{}
	}
	return value
}

// notRepairable makes Repair pass over an object that has lost what it was made for.
var notRepairable = field.ErrorList{field.InternalError(field.NewPath("witness"), errors.New("shows nothing"))}

func (f *Finder) usualObject(route example.Route) map[string]any {
	key := fmt.Sprintf("%+v", []example.Step(route))
	if f.usual[key] == nil {
		// A key that the schema lacks, such as one to be pruned, cannot be drafted.
		draft := example.Draft(f.kind, route)
		for route.In(draft) == (example.Missing{}) {
			route = route[:len(route)-1]
		}
		f.usual[key], _ = example.Repair(f.kind.Schema, draft, func(object map[string]any) field.ErrorList {
			if route.In(object) == (example.Missing{}) {
				return notRepairable
			}
			return f.old.CheckInFull(object).Errors()
		})
	}
	return f.usual[key]
}

// proof returns nil unless an object fares differently at the trial's place, with all of it kept before.
func (t Trial) proof(object map[string]any, before, after checker.Verdict) *Proof {
	sent, was, is := t.Route.In(object), t.Route.In(before.Object), t.Route.In(after.Object)
	proof := &Proof{Witness: object, At: t.Route.String(), Value: encode(sent)}
	switch {
	case !hasKeysOf(before.Object, object):
		return nil
	case slices.ContainsFunc(after.Faults, t.isCause):
		proof.Effect = Refused
	case t.Cause != "" || holds(is, was):
		return nil
	case sent != (example.Missing{}) && !hasKeysOf(is, sent):
		proof.Effect, proof.Stored = Pruned, encode(is)
	default:
		proof.Effect, proof.Stored = Changed, encode(is)
	}
	return proof
}

// isCause reports whether a fault is at the trial's place or below it, and of the sort that is looked for.
func (t Trial) isCause(fault *field.Error) bool {
	// CEL's errors write the key of a map as [key], and the others as .key.
	plain := strings.NewReplacer("[", ".", "]", "").Replace
	path := plain(t.Route.String())
	isHere := path == "" || strings.HasPrefix(strings.TrimPrefix(plain(fault.Field), ".")+".", path+".")
	// Errors of oneOf and the like, and of a number's range, name their place only in their text.
	isNamed := fault.Field == "<nil>" && strings.Contains(plain(fault.Error()), path)
	return (isHere || isNamed) && strings.Contains(fault.Error(), t.Cause)
}

// holds reports whether a value has all that another has. It may have more keys, as new fields with defaults give it.
func holds(value, other any) bool { return includes(value, other, reflect.DeepEqual) }

// hasKeysOf is holds, whatever the values at the ends are.
func hasKeysOf(value, other any) bool {
	return includes(value, other, func(a, _ any) bool { return a != example.Missing{} })
}

func includes(value, other any, matches func(value, other any) bool) bool {
	switch other := other.(type) {
	case map[string]any:
		fields, isObject := value.(map[string]any)
		for key, member := range other {
			if !includes(example.Route{{Key: key}}.In(fields), member, matches) {
				return false
			}
		}
		return isObject
	case []any:
		list, isList := value.([]any)
		return isList && slices.EqualFunc(list, other, func(a, b any) bool { return includes(a, b, matches) })
	default:
		return matches(value, other)
	}
}

func encode(value any) json.RawMessage {
	if value == (example.Missing{}) {
		return nil
	}
	// Values that came from JSON can be written as JSON.
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes())
}
