package managed

import (
	"maps"

	"github.com/crdloom/crdloom/internal/schema"
)

// Members are the keys that one of Crossplane's spec or status types holds.
type Members struct {
	shapes members
}

// Has reports whether the type has a field for this key.
func (m Members) Has(key string) bool { return m.shapes[key] != nil }

// Misfit returns a property of node whose values the type's field for it
// cannot hold, or nil.
func (m Members) Misfit(node *schema.Node) *schema.Node {
	for _, property := range node.Properties {
		if fits := m.shapes[property.Key]; fits != nil && !fits(property) {
			return property
		}
	}
	return nil
}

func (m Members) with(key string, fits shape) Members {
	extended := Members{maps.Clone(m.shapes)}
	extended.shapes[key] = fits
	return extended
}

var (
	clusterReference = object(members{"name": text, "policy": policy}, "name")
	policies         = collection(schema.List, text)
	generation       = scalar(schema.Integer)
)

func timestamp(node *schema.Node) bool { return text(node) && node.Format == "date-time" }

// The spec and status types of Crossplane v1 and v2.
var (
	ClusterSpecV2 = Members{members{
		"deletionPolicy":             text,
		"managementPolicies":         policies,
		"providerConfigRef":          clusterReference,
		"writeConnectionSecretToRef": object(members{"name": text, "namespace": text}, "name", "namespace"),
	}}
	NamespacedSpecV2 = Members{members{
		"managementPolicies":         policies,
		"providerConfigRef":          object(members{"kind": text, "name": text}, "kind", "name"),
		"writeConnectionSecretToRef": object(members{"name": text}, "name"),
	}}
	SpecV1 = ClusterSpecV2.with("publishConnectionDetailsTo", object(members{
		"name":      text,
		"configRef": clusterReference,
		"metadata":  object(members{"annotations": labels, "labels": labels, "type": text}),
	}, "name"))

	StatusV1 = Members{members{
		"observedGeneration": generation,
		"conditions": collection(schema.List, object(members{
			"type": text, "status": text, "reason": text, "message": text, "lastTransitionTime": timestamp, "observedGeneration": generation,
		}, "type", "status", "reason", "lastTransitionTime")),
	}}
	StatusV2 = StatusV1.with("lastHandledReconcileAt", text)
)
