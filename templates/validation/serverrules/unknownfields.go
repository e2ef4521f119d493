package serverrules

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// UnknownField is a field that a server would drop, or refuse under strict field validation.
type UnknownField struct {
	// Path ends in Key: spec.ports[0].banana.
	Path, Key string
	// Known are the keys that a server takes in the same object, sorted.
	Known []string
}

// describeUnknown finds the keys that could have been meant at each path. A key
// may hold dots and brackets, so it walks the manifest instead of parsing paths.
func (s *Schema) describeUnknown(manifest map[string]any, paths []string) []UnknownField {
	if len(paths) == 0 {
		return nil
	}
	slices.Sort(paths)
	fields := make(unknownFields, len(paths))
	for _, path := range paths {
		fields[path] = UnknownField{Path: path}
	}
	fields.find("", manifest, s, nil)
	sorted := make([]UnknownField, len(paths))
	for i, path := range paths {
		sorted[i] = fields[path]
	}
	return sorted
}

// unknownFields are by path.
type unknownFields map[string]UnknownField

// find completes the fields below a value. Inside metadata, builtIn is the Go type
// that a server reads the value into, and it counts in place of the schema.
func (fields unknownFields) find(path string, value any, s *Schema, builtIn reflect.Type) {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			fields.find(path+"["+strconv.Itoa(i)+"]", item, s.items(), builtIn)
		}
	case map[string]any:
		if path != "" {
			path += "."
		}
		for key, item := range value {
			if _, isUnknown := fields[path+key]; isUnknown {
				fields[path+key] = UnknownField{Path: path + key, Key: key, Known: knownKeys(s, builtIn)}
				continue
			}
			var inner reflect.Type
			if key == "metadata" && s.isResource() {
				inner = reflect.TypeFor[metav1.ObjectMeta]()
			} else if builtIn != nil {
				inner = structInMetadata(key)
			}
			fields.find(path+key, item, s.property(key), inner)
		}
	}
}

// structInMetadata returns the Go struct of the items at a key of metadata, or nil.
func structInMetadata(key string) reflect.Type {
	if key == "ownerReferences" {
		return reflect.TypeFor[metav1.OwnerReference]()
	}
	return nil
}

// isResource reports whether an object has apiVersion, kind and metadata without the schema listing them.
func (s *Schema) isResource() bool { return s != nil && (s.isRoot || s.structural.XEmbeddedResource) }

func knownKeys(s *Schema, builtIn reflect.Type) (keys []string) {
	switch {
	case builtIn != nil:
		for _, member := range reflect.VisibleFields(builtIn) {
			key, _, _ := strings.Cut(member.Tag.Get("json"), ",")
			keys = append(keys, key)
		}
	case s != nil:
		for key := range s.structural.Properties {
			keys = append(keys, key)
		}
		if s.isResource() {
			keys = append(keys, "apiVersion", "kind", "metadata")
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
