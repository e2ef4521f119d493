package goapi

import (
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
)

// variantAt returns the suffix of the types below forProvider, initProvider or
// atProvider if the node is one of those, and else "".
func variantAt(node *schema.Node) string {
	section := node.Parent
	if node.Role != schema.Property || section.Role != schema.Property || section.Parent.Role != schema.Root {
		return ""
	}
	return variantSuffixes[[2]string{section.Key, node.Key}]
}

var variantSuffixes = map[[2]string]string{
	{"spec", "forProvider"}:  "Parameters",
	{"spec", "initProvider"}: "InitParameters",
	{"status", "atProvider"}: "Observation",
}

// crossplaneShape is an object that managed resources repeat. Each package
// declares one type for it.
type crossplaneShape struct {
	name    string
	matches shape
}

func unconstrained(inner shape) shape {
	return func(node *schema.Node) bool { return !node.IsConstrained() && inner(node) }
}

func oneOfStrings(defaultValue string, values ...string) shape {
	return func(node *schema.Node) bool {
		return !node.Required && string(node.Default) == defaultValue && slices.Equal(slices.Sorted(slices.Values(node.StringEnum())), values)
	}
}

var (
	requiredName = required(unconstrained(text))
	optionalName = optional(unconstrained(text))
	matchLabels  = optional(unconstrained(collection(schema.Map, unconstrained(text))))
	matchOwner   = optional(unconstrained(scalar(schema.Boolean, "")))
	policyShape  = object(members{
		"resolution": oneOfStrings(`"Required"`, "Optional", "Required"),
		"resolve":    oneOfStrings("", "Always", "IfNotPresent"),
	})
	optionalPolicy = optional(unconstrained(policyShape))

	// nameOnly is also how many an ordinary block starts out.
	nameOnly = &crossplaneShape{"CrossplaneLocalReference", object(members{"name": requiredName})}

	crossplaneShapes = []*crossplaneShape{
		nameOnly,
		{"CrossplanePolicy", policyShape},
		{"CrossplaneReference", object(members{"name": requiredName, "policy": optionalPolicy})},
		{"CrossplaneNamespacedReference", object(members{"name": requiredName, "namespace": optionalName, "policy": optionalPolicy})},
		{"CrossplaneKindReference", object(members{"name": requiredName, "kind": requiredName})},
		{"CrossplaneSelector", object(members{"matchLabels": matchLabels, "matchControllerRef": matchOwner, "policy": optionalPolicy})},
		{"CrossplaneNamespacedSelector", object(members{
			"matchLabels": matchLabels, "matchControllerRef": matchOwner, "namespace": optionalName, "policy": optionalPolicy,
		})},
		{"CrossplaneLegacySelector", object(members{"matchLabels": matchLabels, "matchControllerRef": matchOwner})},
		{"CrossplaneSecretReference", object(members{"name": requiredName, "namespace": requiredName})},
		{"CrossplaneSecretKeySelector", object(members{"name": requiredName, "namespace": requiredName, "key": requiredName})},
		{"CrossplaneLocalSecretKeySelector", object(members{"name": requiredName, "key": requiredName})},
	}
)

func crossplaneShapeOf(node *schema.Node) *crossplaneShape {
	for _, shape := range crossplaneShapes {
		if shape.matches(node) {
			return shape
		}
	}
	return nil
}

// crossplaneTypeNames are reserved in every package, used or not.
func crossplaneTypeNames() []string {
	names := []string{"CrossplanePolicyResolution", "CrossplanePolicyResolve"}
	for _, shape := range crossplaneShapes {
		names = append(names, shape.name)
	}
	return names
}

// crossplaneType returns the kind's declaration for a shape, which has its name
// from the start.
func (b *builder) crossplaneType(shape *crossplaneShape, node *schema.Node) *Type {
	decl := b.shared[shape.name]
	if decl == nil {
		decl = b.declare(Struct, node)
		decl.Name, decl.Doc = shape.name, ""
		b.shared[shape.name] = decl
		b.fillStruct(decl)
		for _, field := range decl.Fields {
			if enum := field.Type.Innermost().Decl; enum != nil && enum.Form == Enum {
				enum.Name = shape.name + field.Name
			}
		}
	}
	// The path's own name stays valid when such a block gains a second field.
	if shape == nameOnly && variantOf(node) != "" {
		b.declare(Alias, node).Target = TypeOf(decl)
	}
	return TypeOf(decl)
}

// variantOf returns the suffix of the variant that a node is in, or "".
func variantOf(node *schema.Node) string {
	for ; node != nil; node = node.Parent {
		if suffix := variantAt(node); suffix != "" {
			return suffix
		}
	}
	return ""
}

// shareCrossplaneTypes keeps the first kind's declaration of each shape, as the
// package's, and points every use at it.
func shareCrossplaneTypes(pkg *Package) {
	shared := map[string]*Decl{}
	for _, kind := range pkg.Kinds {
		kind.Nested = slices.DeleteFunc(kind.Nested, func(decl *Decl) bool {
			if decl.Name == "" {
				return false
			}
			kind.Shapes = append(kind.Shapes, decl)
			if shared[decl.Name] == nil {
				shared[decl.Name] = decl
			}
			return true
		})
	}
	for _, name := range slices.Sorted(maps.Keys(shared)) {
		pkg.Shared = append(pkg.Shared, shared[name])
	}
	redirect := func(t *Type) {
		if t = t.Innermost(); t.Decl != nil && t.Decl.Name != "" {
			t.Decl = shared[t.Decl.Name]
		}
	}
	for decl := range pkg.Decls() {
		if decl.Target != nil {
			redirect(decl.Target)
		}
		for _, field := range decl.Fields {
			redirect(field.Type)
		}
	}
}
