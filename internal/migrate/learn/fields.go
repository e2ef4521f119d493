package learn

import (
	"go/types"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

func (l *learner) fields(structure *types.Struct, node *schema.Node, owner *goapi.Decl) (fields []*goapi.Field) {
	encoder, _ := method(structure, encodingMethods...)
	for _, field := range ownFields(structure) {
		at := site{field.Pos(), owner.Package, owner.Name + field.Name()}
		// A key means nothing on an embedded struct whose encoder writes the whole of the outer one.
		brought, _ := method(field.Type(), encodingMethods...)
		writesOwner := field.Embedded() && encoder != nil && brought == encoder && structOf(field.Type()) != nil
		switch {
		case field.key != "" && !writesOwner:
			l.fieldOfVar[field.Var] = l.keyedField(field, node.Find(field.key), at)
			fields = append(fields, l.fieldOfVar[field.Var])
		case isMadeOf(field.Type(), structure, map[types.Type]bool{}):
			// The names file cannot say that a struct embeds itself. JSON has its fields only once anyway.
		default:
			if inline := l.inlineField(field, node, at); inline != nil {
				fields = append(fields, inline)
			} else {
				// This struct cannot be embedded, so its fields become the owner's.
				fields = append(fields, l.fields(structOf(field.Type()), node, owner)...)
			}
		}
	}
	l.structs[owner] = structure
	return fields
}

// keepUntagged marks each field without a key in its tag that meets another of its key and depth.
// Only there does it matter, since the tagged one is written, and at a tie neither.
func (l *learner) keepUntagged() {
	for _, structure := range l.structs {
		candidates := candidateFields(structure)
		for _, field := range candidates {
			isRival := func(other keyedField) bool {
				return other.Var != field.Var && other.key == field.key && other.depth == field.depth
			}
			if learned := l.fieldOfVar[field.Var]; learned != nil && !field.isTagged && slices.ContainsFunc(candidates, isRival) {
				learned.IsUntagged = true
			}
		}
	}
}

func (l *learner) inlineField(field jsonField, node *schema.Node, at site) *goapi.Field {
	inline := &goapi.Field{Embedded: true, Type: l.expr(field.Type(), node, at), OtherTags: field.otherTags}
	if inline.Type == nil || l.followsSchema[pointee(field.Type())] {
		return nil
	}
	if encoder, _ := method(field.Type(), encodingMethods...); encoder == nil && isImported(inline.Type) {
		for _, keyed := range keyedFields(field.Type()) {
			inline.InlineKeys = append(inline.InlineKeys, keyed.key)
		}
	}
	return inline
}

// isImported reports whether a type is another module's, or is declared as one.
func isImported(e *goapi.Type) bool {
	for e = e.Innermost(); e.Decl != nil && e.Decl.Target != nil; {
		e = e.Decl.Target.Innermost()
	}
	return e.Form == goapi.Imported
}

func (l *learner) keyedField(field jsonField, node *schema.Node, at site) *goapi.Field {
	// A field without a type gets one from the CRD.
	if l.IsFetched && isUnknown(field.Type()) {
		l.diags.Warnf(l.module.Position(field.Pos()), "your Kubernetes libraries lack the type of %s, or its module cannot be fetched; the field gets a type from the CRD", field.Name())
		return &goapi.Field{Key: field.key, Name: field.Name()}
	}
	learned := &goapi.Field{
		Key: field.key, Name: field.Name(), Type: l.expr(field.Type(), node, at), Embedded: field.Embedded(),
		HasAuthorsTag: true, Presence: field.presence(), OtherTags: field.otherTags,
	}
	if !field.Exported() {
		// This is an embedded struct, whose type gets an exported name.
		learned.Name = l.freeName(at.home, field.Name(), nil)
	}
	// Only a name can be embedded, and the methods of a stand-in must not pass to the outer struct.
	if learned.Type == nil || learned.Type.WithoutPointer().Elem != nil || l.followsSchema[pointee(field.Type())] {
		learned.Embedded = false
	} else if embedded := learned.Type.Innermost().Decl; learned.Embedded && embedded != nil {
		learned.Name = embedded.Name
	}
	// omitzero asks a value's IsZero method, if it has one.
	if field.has("omitzero") && !l.followsSchema[pointee(field.Type())] {
		l.encoders = append(l.encoders, l.handWrittenMethods(field.Type(), "IsZero")...)
	}
	if learned.Type != nil && !field.isQuoted() && !l.followsSchema[types.Unalias(field.Type())] {
		if named, isNamed := pointee(field.Type()).(*types.Named); isNamed && l.entries[named.Obj()] == nil && learned.Type.WithoutPointer().Form != goapi.Imported {
			l.diags.Warnf(l.module.Position(field.Pos()), "the type of %s cannot be generated; the field holds %s, which is written the same", field.Name(), learned.Type)
		}
		return learned
	}
	if learned.Type == nil || field.isQuoted() {
		learned.Type, learned.Embedded = fromSchema(node), false
		l.diags.Warnf(l.module.Position(field.Pos()), "the type of %s cannot be generated; the field holds %s, which has room for what the CRD allows", field.Name(), learned.Type)
	}
	// A nil is written, or left out, as before.
	if zeroJSON(field.Type()) == "null" {
		learned.Type = learned.Type.Nilable()
		return learned
	}
	// The authors' tag would mean something else on another type, so the schema decides.
	learned.HasAuthorsTag = false
	if node == nil || !node.Required {
		learned.Type = learned.Type.Nilable()
	}
	return learned
}
