package serverrules

import (
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DropNulls removes from a manifest each null that its schema does not allow, since
// server-side apply refuses those. An unknown key stays, for CheckManifest to report.
func (k *Kind) DropNulls(manifest map[string]any) {
	if k.prepare() == nil {
		k.schema.withoutNulls(manifest)
	}
}

// withoutNulls changes a value in place. A nil Schema allows anything.
func (s *Schema) withoutNulls(value any) any {
	if s == nil {
		return value
	}
	switch value := value.(type) {
	case []any:
		items := s.items()
		for i, item := range value {
			value[i] = items.withoutNulls(item)
		}
		return slices.DeleteFunc(value, items.refusesAsNull)
	case map[string]any:
		for key, item := range value {
			switch property := s.property(key); {
			case key == "metadata" && s.isResource() && item != nil:
				value[key] = metadataWithoutNulls(item, reflect.TypeFor[metav1.ObjectMeta]())
			case key == "metadata" && s.isResource(), property.refusesAsNull(item):
				delete(value, key)
			default:
				value[key] = property.withoutNulls(item)
			}
		}
	}
	return value
}

func (s *Schema) refusesAsNull(value any) bool {
	return value == nil && s != nil && !s.structural.Nullable
}

// metadataWithoutNulls is withoutNulls for metadata, where nothing may be null.
// builtIn is the Go struct that a server reads the value into, or nil for a map.
func metadataWithoutNulls(value any, builtIn reflect.Type) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = metadataWithoutNulls(item, builtIn)
		}
		return slices.DeleteFunc(value, func(item any) bool { return item == nil })
	case map[string]any:
		for key, item := range value {
			if item != nil {
				value[key] = metadataWithoutNulls(item, structInMetadata(key))
			} else if builtIn == nil || slices.Contains(knownKeys(nil, builtIn), key) {
				delete(value, key)
			}
		}
	}
	return value
}
