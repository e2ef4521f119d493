package upjet

import (
	"strings"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// A name in the facts file overrides the names file. So that a later release
// renames nothing, the facts repeat the names that earlier runs gave.

func (k *kindReader) keptTypes() []*goapi.Decl {
	if kept := k.Kept[k.kind.Group]; kept != nil {
		return kept.Types
	}
	return nil
}

// keptTypeName returns the name that the type for a place has already. For a new
// place it returns the provider's name, or "" if another type of the package has that.
func (k *kindReader) keptTypeName(place, theirs string) string {
	for _, entry := range k.keptTypes() {
		if entry.For == place {
			return entry.Name
		}
		if entry.Name == theirs && strings.HasPrefix(entry.For, k.kind.Version+"/") {
			theirs = ""
		}
	}
	return theirs
}

// keptFieldNames returns the names that the fields of the type for a place have already, by key.
func (k *kindReader) keptFieldNames(place string) map[string]string {
	names := map[string]string{}
	for _, entry := range k.keptTypes() {
		if entry.For == place {
			for _, field := range entry.KnownFields {
				names[field.Key] = field.Name
			}
			break
		}
	}
	return names
}
