package managed

import "github.com/crdloom/crdloom/internal/schema"

// A shape reports whether one of Crossplane's types can hold a node's values.
// The type may have more fields than the node, as it does for an older CRD.
type shape func(*schema.Node) bool

type members map[string]shape

// object has no keys but members, and requires those that Crossplane always writes.
func object(allowed members, always ...string) shape {
	return func(node *schema.Node) bool {
		if node.Type != schema.Struct || node.Open || node.EmbeddedResource || node.Nullable {
			return false
		}
		for _, property := range node.Properties {
			if fits := allowed[property.Key]; fits == nil || !fits(property) {
				return false
			}
		}
		for _, key := range always {
			if property := node.Property(key); property == nil || !property.Required {
				return false
			}
		}
		return true
	}
}

func scalar(sort schema.Type) shape {
	return func(node *schema.Node) bool { return node.Type == sort && !node.Nullable }
}

func collection(sort schema.Type, elem shape) shape {
	return func(node *schema.Node) bool { return node.Type == sort && !node.Nullable && elem(node.Elem) }
}

var (
	text   = scalar(schema.String)
	labels = collection(schema.Map, text)
	policy = object(members{"resolution": text, "resolve": text})

	referenceShape = object(members{"name": text, "namespace": text, "policy": policy}, "name")
	selectorFields = object(members{"matchControllerRef": scalar(schema.Boolean), "matchLabels": labels, "namespace": text, "policy": policy})
	secretFields   = object(members{"name": text, "namespace": text, "key": text}, "name")
)

func selectorShape(node *schema.Node) bool {
	return node.Type == schema.Struct && node.Property("matchControllerRef") != nil && selectorFields(node)
}

func secretShape(node *schema.Node) bool {
	for _, property := range node.Properties {
		if !property.Required {
			return false
		}
	}
	return secretFields(node)
}
