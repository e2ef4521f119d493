package reuse

import (
	"reflect"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
)

// doubt says why the likeliest type that holds a node may still be the wrong one, or returns "".
// A struct of the CRD's own is better than a wrong type. others are the less likely types.
func (m Matcher) doubt(node *schema.Node, best resemblance, others []resemblance) string {
	if !m.Refined {
		return ""
	}
	for _, other := range others {
		// Few CRDs have a type such as EphemeralContainerCommon, which Kubernetes only embeds.
		isRival := !other.isEmbedded || len(other.heldUnder) > 0
		if isRival && best.isTiedWith(other) && m.fitStruct(node, other.structure) == nil {
			return "nothing tells it from " + other.goType.String()
		}
	}
	if best.shared >= largeShape {
		return ""
	}
	for _, property := range node.Properties {
		if len(property.Enum) > 0 && innermost(best.byKey[property.Key].t) == reflect.TypeFor[string]() {
			return property.Path() + " is an enum, where the type has any string"
		}
	}
	// A key such as os or claims says little. One such as secretRef does say that the name is a reference.
	isOnlyName := best.shared == 1 && node.Property("name") != nil
	if isOnlyName && best.quoted+best.neighbours == 0 && !strings.HasSuffix(best.goType.Name, "Reference") {
		return "it has only a name, and nothing around it is like Kubernetes'"
	}
	return ""
}

// isTiedWith reports whether two types have the same keys, and the same evidence for them.
func (r resemblance) isTiedWith(other resemblance) bool {
	return r.evidence == other.evidence && r.quoted == other.quoted && r.named == other.named &&
		r.neighbours == other.neighbours && r.agreed == other.agreed &&
		len(r.members) == len(other.members) && !slices.ContainsFunc(r.members, func(m *member) bool { return other.byKey[m.key] == nil })
}
