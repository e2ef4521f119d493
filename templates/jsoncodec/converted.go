package jsoncodec

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// inheritance is what the source of a conversion could not show in its own fields.
type inheritance struct {
	// unknownValues are as canonical spells them.
	unknownValues, missingKeys map[string]bool
}

func (i *inheritance) add(key string, n *note) {
	switch {
	case n == nil:
	case n.hasParts():
		for key, inner := range n.Keys {
			i.add(key, inner)
		}
		for _, item := range n.Items {
			i.add("", item.Patch)
		}
	case n.IsUnknown:
		i.unknownValues[string(n.Read)] = true
	case n.Read == nil:
		i.missingKeys[key] = true
	}
}

// Converted returns a function that decodes what conversion has made of source. Unlike
// Unmarshal, it fails for a value that does not fit, and lets a missing key become its
// zero value. It passes on only those of the two that source has itself.
func Converted(source runtime.Object) func(data []byte, out runtime.Object) error {
	notes, hasMemory := notesOf(source)
	if !hasMemory {
		return func(data []byte, out runtime.Object) error { return utiljson.Unmarshal(data, out) }
	}
	inherited := &inheritance{unknownValues: map[string]bool{}, missingKeys: map[string]bool{}}
	inherited.add("", notes)
	return func(data []byte, out runtime.Object) error {
		return unmarshal(scanner{data: data}, reflect.ValueOf(out).Elem(), inherited)
	}
}

// CopyMetadataNotes is for an object that has been given the metadata of source.
func CopyMetadataNotes(source, out runtime.Object) error {
	notes, hasMemory := notesOf(out)
	if !hasMemory {
		return nil
	}
	var keys objectNotes
	if notes != nil {
		keys = notes.Keys
	}
	ofSource, _ := notesOf(source)
	keys.set([]byte("metadata"), ofSource.at("metadata"))
	object := reflect.ValueOf(out).Elem()
	return planOfStruct(object.Type()).remember(object, keys.note())
}

// notesOf leaves a damaged memory for Marshal to report.
func notesOf(kind runtime.Object) (notes *note, hasMemory bool) {
	object := reflect.ValueOf(kind).Elem()
	p := planOfStruct(object.Type())
	if p.memory != nil {
		notes = new(encoder).recall(p, object)
	}
	return notes, p.memory != nil
}
