package goapi

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
)

// ConditionList is a list of conditions whose items are a generated struct. The struct
// that holds it has the methods Find and Set, which go by a condition's type.
type ConditionList struct {
	Field     *Field
	Find, Set string
	// Type, Status and Time are fields of the item. Time is its lastTransitionTime, and may be nil.
	Type, Status, Time *Field
}

// ConditionLists returns the struct's lists whose keys end in "conditions", and whose items have a type and a status.
// The authors' structs have none, since the authors may have had methods of these names that did something else.
func (d *Decl) ConditionLists() (lists []ConditionList) {
	if d.Form != Struct || d.IsAuthors {
		return nil
	}
	var isTaken map[string]bool
	for _, field := range d.Fields {
		if field.Key != "conditions" && !strings.HasSuffix(field.Key, "Conditions") || field.Type.Form != Slice || field.Type.Elem.Form != Declared {
			continue
		}
		item, name := field.Type.Elem.Struct(), strings.TrimSuffix(field.Name, "s")
		list := ConditionList{Field: field, Find: "Find" + name, Set: "Set" + name, Type: item.Field("type"), Status: item.Field("status")}
		if !isText(list.Type) || list.Status == nil || list.Status.Node == nil || list.Status.Node.Type == schema.Struct {
			continue
		}
		if at := item.Field("lastTransitionTime"); at != nil && (at.Type.WithoutPointer().Is(Time) || at.Type.WithoutPointer().Is(String)) {
			list.Time = at
		}
		if isTaken == nil {
			isTaken = d.fieldNames()
		}
		if !isTaken[list.Find] && !isTaken[list.Set] && !item.IsAuthors {
			lists, isTaken[list.Find] = append(lists, list), true
		}
	}
	return lists
}

func (d *Decl) fieldNames() map[string]bool {
	names := map[string]bool{}
	for _, field := range slices.Concat(d.Fields, d.Unencoded) {
		names[field.Name] = true
	}
	return names
}

// isText reports whether a field is a string or an enum, or a pointer to one. It may be nil.
func isText(field *Field) bool {
	if field == nil {
		return false
	}
	t := field.Type.WithoutPointer().WithoutAliases()
	return t.Is(String) || t.Decl != nil && t.Decl.Form == Enum
}
