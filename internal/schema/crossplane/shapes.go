package crossplane

import (
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/shape"
)

// These shapes say what the runtime's Go types can hold. A type may have more
// fields than the node, as it does for an older CRD.
var (
	text   = shape.Scalar(schema.String)
	labels = shape.Collection(schema.Map, text)
	policy = shape.Within(shape.Members{"resolution": text, "resolve": text})

	referenceShape = shape.Within(shape.Members{"name": text, "namespace": text, "policy": policy}, "name")
	selectorFields = shape.Within(shape.Members{"matchControllerRef": shape.Scalar(schema.Boolean), "matchLabels": labels, "namespace": text, "policy": policy})
	secretFields   = shape.Within(shape.Members{"name": text, "namespace": text, "key": text}, "name")
)

func selectorShape(node *schema.Node) bool {
	return !node.Nullable && node.Find("matchControllerRef") != nil && selectorFields(node)
}

func secretShape(node *schema.Node) bool {
	return secretFields(node) && !slices.ContainsFunc(node.Properties, func(property *schema.Node) bool { return !property.Required })
}

// Common is an object that managed resources repeat, such as a reference. Without
// a runtime, each package declares one type for it.
type Common struct {
	// Name is that of the type.
	Name    string
	matches shape.Shape
}

func enum(defaultValue string, values ...string) shape.Shape {
	return func(node *schema.Node) bool {
		return !node.Required && string(node.Default) == defaultValue && slices.Equal(slices.Sorted(slices.Values(node.StringEnum())), values)
	}
}

// One Go type serves every object of a shape, so these shapes must match exactly.
var (
	plainText    = shape.Scalar(schema.String, "").Unconstrained()
	requiredName = plainText.Required()
	optionalName = plainText.Optional()
	matchLabels  = shape.Collection(schema.Map, plainText).Unconstrained().Optional()
	matchOwner   = shape.Scalar(schema.Boolean, "").Unconstrained().Optional()
	exactPolicy  = shape.Exactly(shape.Members{"resolution": enum(`"Required"`, "Optional", "Required"), "resolve": enum("", "Always", "IfNotPresent")})
	policyMember = exactPolicy.Unconstrained().Optional()

	// LocalReference has only a name. An ordinary block can have that shape by chance.
	LocalReference = &Common{"CrossplaneLocalReference", shape.Exactly(shape.Members{"name": requiredName})}

	secretReferences = []*Common{
		{"CrossplaneSecretReference", shape.Exactly(shape.Members{"name": requiredName, "namespace": requiredName})},
		{"CrossplaneSecretKeySelector", shape.Exactly(shape.Members{"name": requiredName, "namespace": requiredName, "key": requiredName})},
		{"CrossplaneLocalSecretKeySelector", shape.Exactly(shape.Members{"name": requiredName, "key": requiredName})},
	}
	commons = append([]*Common{
		LocalReference,
		{"CrossplanePolicy", exactPolicy},
		{"CrossplaneReference", shape.Exactly(shape.Members{"name": requiredName, "policy": policyMember})},
		{"CrossplaneNamespacedReference", shape.Exactly(shape.Members{"name": requiredName, "namespace": optionalName, "policy": policyMember})},
		{"CrossplaneKindReference", shape.Exactly(shape.Members{"name": requiredName, "kind": requiredName})},
		{"CrossplaneSelector", shape.Exactly(shape.Members{"matchLabels": matchLabels, "matchControllerRef": matchOwner, "policy": policyMember})},
		{"CrossplaneNamespacedSelector", shape.Exactly(shape.Members{
			"matchLabels": matchLabels, "matchControllerRef": matchOwner, "namespace": optionalName, "policy": policyMember,
		})},
		{"CrossplaneLegacySelector", shape.Exactly(shape.Members{"matchLabels": matchLabels, "matchControllerRef": matchOwner})},
	}, secretReferences...)
)

// CommonOf returns the common object whose shape a node has, or nil.
func CommonOf(node *schema.Node) *Common {
	if i := slices.IndexFunc(commons, func(common *Common) bool { return common.matches(node) }); i >= 0 {
		return commons[i]
	}
	return nil
}

// CommonNames returns the names of all common objects' types, and of their enums.
func CommonNames() []string {
	names := []string{"CrossplanePolicyResolution", "CrossplanePolicyResolve"}
	for _, common := range commons {
		names = append(names, common.Name)
	}
	return names
}
