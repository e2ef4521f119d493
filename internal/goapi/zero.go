package goapi

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/internal/apiserver"
	"github.com/crdloom/crdloom/internal/schema"
)

// zeroIsValid reports whether a server would store the zero value of a struct
// field. In doubt it says yes, since omitting a valid value would lose it.
func zeroIsValid(field *Field) bool {
	if !field.Node.IsConstrained() {
		return true
	}
	zero, _ := zeroValue(field.Type, field.Node).(map[string]any)
	props := field.Node.ValidationProps()
	keepWhatApplies(&props, zero, false)
	validator, err := apiserver.NewValidator(props, false)
	return err != nil || len(validator.Validate(zero)) == 0
}

// zeroValue returns the JSON that a type's zero value encodes to.
func zeroValue(t *Type, node *schema.Node) any {
	switch {
	case t.CanBeNil(), t.Is(Time), t.Is(JSON), t.Is(RawExtension):
		return nil
	case t.Is(Quantity):
		return "0"
	case t.Struct() != nil:
		object := map[string]any{}
		for _, field := range t.Struct().Fields {
			if field.Presence == Always && !field.IsInline() {
				object[field.Key] = zeroValue(field.Type, field.Node)
			}
		}
		return object
	case node == nil || node.Type == schema.Struct:
		return map[string]any{}
	case node.Type == schema.String || t.Is(String):
		return ""
	case node.Type == schema.Boolean:
		return false
	default:
		return int64(0)
	}
}

// keepWhatApplies drops the parts of a schema that say nothing of a value, since
// preparing them, their CEL rules above all, is slow. What a rule above may
// mention keeps its type.
func keepWhatApplies(props *apiextensionsv1.JSONSchemaProps, value map[string]any, underRule bool) {
	underRule = underRule || len(props.XValidations) > 0
	for key, property := range props.Properties {
		child, present := value[key]
		switch {
		case property.Default != nil:
		case present:
			object, _ := child.(map[string]any)
			keepWhatApplies(&property, object, underRule)
		case underRule:
			dropRules(&property)
			props.Properties[key] = property
		default:
			delete(props.Properties, key)
		}
	}
}

func dropRules(props *apiextensionsv1.JSONSchemaProps) {
	props.XValidations = nil
	for key, property := range props.Properties {
		dropRules(&property)
		props.Properties[key] = property
	}
	if props.Items != nil {
		dropRules(props.Items.Schema)
	}
	if props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil {
		dropRules(props.AdditionalProperties.Schema)
	}
}
