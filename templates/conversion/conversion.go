// Package conversion is copied into each API package that has a kind to convert.
// An object and a plan go in; the object in another version comes out.
package conversion

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdloom/crdloom/templates/jsoncodec"
)

// conversionObject is a pointer to a kind's struct.
type conversionObject interface {
	runtime.Object
	metav1.ObjectMetaAccessor
}

// conversionPair converts a kind between this package's version and its hub.
type conversionPair struct {
	spoke, hub schema.GroupVersionKind
	// hasStatusSubresource says that both versions have it.
	hasStatusSubresource bool
	// toHub and fromHub call the hooks on the whole object.
	toHub, fromHub func(src, dst conversionObject) error
	plan           conversionPlan
}

func conversionObjectHook[Src, Dst conversionObject](hook *func(Src, Dst) error) func(src, dst conversionObject) error {
	return func(src, dst conversionObject) error {
		if *hook == nil {
			return nil
		}
		return (*hook)(src.DeepCopyObject().(Src), dst.(Dst))
	}
}

// convert replaces dst. After an error dst is as it was.
func (p *conversionPair) convert(src, dst conversionObject, toHub bool) error {
	from, to := p.hub, p.spoke
	if toHub {
		from, to = to, from
	}
	if reflect.ValueOf(src).IsNil() || reflect.ValueOf(dst).IsNil() {
		return fmt.Errorf("converting %s from %s to %s: an object is nil", from.Kind, from.Version, to.Version)
	}
	result, err := p.lossless(src, dst, from, to, toHub)
	if err != nil {
		return fmt.Errorf("converting %s %q from %s to %s: %w", from.Kind, src.GetObjectMeta().GetName(), from.Version, to.Version, err)
	}
	reflect.ValueOf(dst).Elem().Set(reflect.ValueOf(result).Elem())
	return nil
}

// lossless finds what a conversion loses by converting its result back, so it
// holds for any Go types and any hooks.
func (p *conversionPair) lossless(src, like conversionObject, from, to schema.GroupVersionKind, toHub bool) (conversionObject, error) {
	patches, err := conversionKept(src.GetObjectMeta().(*metav1.ObjectMeta), p.hasStatusSubresource)
	if err != nil {
		return nil, err
	}
	original, err := conversionEncode(src)
	if err != nil {
		return nil, err
	}
	result, converted, err := p.lossy(src, original, like, toHub)
	if err != nil {
		return nil, err
	}
	if patch := patches[to.Version]; patch != nil {
		restored, _ := patch.apply(converted, true)
		result = conversionDecode(restored, like, conversionAsStored)
		if converted, err = conversionEncode(result); err != nil {
			return nil, err
		}
	}
	metadata := result.GetObjectMeta().(*metav1.ObjectMeta)
	src.GetObjectMeta().(*metav1.ObjectMeta).DeepCopyInto(metadata)
	result.GetObjectKind().SetGroupVersionKind(to)
	if err := jsoncodec.CopyMetadataNotes(src, result); err != nil {
		return nil, err
	}

	// A hook that fails on the way back only means that more is kept.
	_, returned, _ := p.lossy(result, converted, src, !toHub)
	delete(patches, to.Version)
	delete(patches, from.Version)
	if reflect.DeepEqual(original, returned) {
		return result, conversionAnnotate(metadata, patches)
	}
	// What the source's own type would drop on decoding is no loss.
	if original, err = conversionEncode(conversionDecode(original, src, conversionAsStored)); err != nil {
		return nil, err
	}
	if lost := p.plan.patch(original, returned, toHub); lost != nil {
		patches[from.Version] = lost
	}
	return result, conversionAnnotate(metadata, patches)
}

// lossy converts what the other version can hold. Beside an error from a hook
// it returns the rest of the object.
func (p *conversionPair) lossy(src conversionObject, content map[string]any, like conversionObject, toHub bool) (conversionObject, map[string]any, error) {
	walk := conversionWalk{toHub: toHub}
	carried, _ := walk.value(&p.plan, content)
	result := conversionDecode(carried, like, jsoncodec.Converted(src))
	hook := p.fromHub
	if toHub {
		hook = p.toHub
	}
	hookErr := walk.err()
	if hookErr == nil {
		hookErr = hook(src, result)
	}
	converted, err := conversionEncode(result)
	return result, converted, errors.Join(hookErr, err)
}

// conversionEncode returns an object's JSON form, without what all kinds have.
func conversionEncode(object conversionObject) (map[string]any, error) {
	var content map[string]any
	data, err := json.Marshal(object)
	if err == nil {
		err = conversionUnmarshal(data, &content)
	}
	delete(content, "apiVersion")
	delete(content, "kind")
	delete(content, "metadata")
	return content, err
}

// conversionUnmarshal keeps every digit of a number.
func conversionUnmarshal[Target any](data []byte, target *Target) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(target)
}

// conversionAsStored decodes content that is of the object's own version.
func conversionAsStored(data []byte, out runtime.Object) error { return utiljson.Unmarshal(data, out) }

// conversionDecode returns a new object of like's type, with as much of content
// as that type can hold.
func conversionDecode(content any, like conversionObject, decode func([]byte, runtime.Object) error) conversionObject {
	var object conversionObject
	decodes := func(content any) bool {
		object = reflect.New(reflect.TypeOf(like).Elem()).Interface().(conversionObject)
		data, err := json.Marshal(content)
		return err == nil && decode(data, object) == nil
	}
	if _, fits := conversionFit(content, decodes); !fits {
		decodes(map[string]any{})
	}
	return object
}

// conversionFit leaves out the values that a Go type refuses, such as a fraction
// for an integer. A list keeps all of its items or none. If it reports true, its
// last call of decodes was with what it returns.
func conversionFit(value any, decodes func(any) bool) (any, bool) {
	if decodes(value) {
		return value, true
	}
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		if !decodes(kept) {
			return nil, false
		}
		for key, field := range value {
			if field, fits := conversionFit(field, func(part any) bool { return decodes(map[string]any{key: part}) }); fits {
				kept[key] = field
			}
		}
		return kept, decodes(kept)
	case []any:
		kept := make([]any, len(value))
		for i, item := range value {
			var fits bool
			if kept[i], fits = conversionFit(item, func(part any) bool { return decodes([]any{part}) }); !fits {
				return nil, false
			}
		}
		return kept, decodes(kept)
	default:
		return nil, false
	}
}
