package jsoncodec

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// inheritance lists the notes of a conversion's source, by where they are and what they hold.
type inheritance map[inherited]bool

type inherited struct {
	// path has each key after a slash. Lists do not count, since one version may wrap a value in one.
	path string
	// read is empty for a missing key.
	read string
}

func (i inheritance) add(path string, n *note) {
	if n == nil {
		return
	}
	if !n.hasParts() {
		i[inherited{path, string(n.Read)}] = true
	}
	for key, inner := range n.Keys {
		i.add(path+"/"+key, inner)
	}
	for _, item := range n.Items {
		i.add(path, item.Patch)
	}
}

// mayNote reports whether the decoder may note some text at its place, where a conversion
// would otherwise change it. read is nil for a missing key.
func (d *decoder) mayNote(read []byte) bool {
	if d.inheritance == nil {
		return true
	}
	path := ""
	for _, step := range d.path {
		path += "/" + step.key
	}
	return d.inheritance[inherited{path, string(canonical(read))}]
}

// Converted returns a function that decodes what conversion has made of source. Unlike
// Unmarshal, it fails for a value that does not fit, lets a missing key become its zero
// value, and drops an empty status. None of that happens where source was read like that itself.
func Converted(source runtime.Object) func(data []byte, out runtime.Object) error {
	notes, hasMemory := notesOf(source)
	if !hasMemory {
		return func(data []byte, out runtime.Object) error { return utiljson.Unmarshal(data, out) }
	}
	ofSource := inheritance{}
	ofSource.add("", notes)
	return func(data []byte, out runtime.Object) error {
		return unmarshal(scanner{data: data}, reflect.ValueOf(out).Elem(), ofSource)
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
