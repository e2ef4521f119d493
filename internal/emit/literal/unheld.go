package literal

import (
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
)

// unheldPath returns the path of a value in an object that its Go types do not hold, or "".
func unheldPath(object Object) string {
	for _, unheld := range object.Kind.Unheld {
		properties := unheld.Fieldless
		if len(properties) == 0 {
			properties = []*schema.Node{unheld.Property}
		}
		for _, property := range properties {
			if len(valuesAt(property, object.Value)) > 0 {
				return property.Path()
			}
		}
	}
	return ""
}

// valuesAt returns the values that an object has at a node of its schema.
func valuesAt(node *schema.Node, object map[string]any) (values []any) {
	if node.Role == schema.Root {
		return []any{object}
	}
	for _, parent := range valuesAt(node.Parent, object) {
		switch parent := parent.(type) {
		case []any:
			values = append(values, parent...)
		case map[string]any:
			if node.Role != schema.Property {
				values = slices.AppendSeq(values, maps.Values(parent))
			} else if value, isSet := parent[node.Key]; isSet {
				values = append(values, value)
			}
		}
	}
	return values
}
