package goapi

import (
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
)

// Unheld is a property that its Go type holds in part, or not at all. The kind writes the rest back as it was read.
type Unheld struct {
	Property *schema.Node
	// Fieldless are the properties that have no Go field: this one, or some inside it.
	Fieldless []*schema.Node
	Reason    string
	Remedy    Remedy
}

// Remedy is the line of the names file to edit, so that an Unheld property gets a type that holds it.
type Remedy struct {
	// Decl is the line's entry, and Group the API group that has it. Group is empty for a type of the authors'.
	Decl  *Decl
	Group string
	// Field is the line to delete. If it is nil, the line is that of Decl's Target.
	Field *Field
	// InlineKey, if set, is the one word to delete from the line of an inline Field.
	InlineKey string
}

// LacksField reports whether a property has no Go field, though its struct may have one with its key.
func (k *Kind) LacksField(property *schema.Node) bool {
	return slices.ContainsFunc(k.Unheld, func(u Unheld) bool { return slices.Contains(u.Fieldless, property) })
}
