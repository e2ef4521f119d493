package crossplane

import (
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/shape"
)

// The shapes here are of the runtime's types that the hand-written kinds of a
// provider use, such as its ProviderConfig. Only the facts file asks for them.
var (
	secretKeySelector = shape.Within(shape.Members{"name": text, "namespace": text, "key": text}, "name", "namespace", "key")
	typedReference    = shape.Within(shape.Members{"apiVersion": text, "kind": text, "name": text, "uid": text}, "apiVersion", "kind", "name")
	credentials       = shape.Members{
		"env": shape.Within(shape.Members{"name": text}, "name"), "fs": shape.Within(shape.Members{"path": text}, "path"), "secretRef": secretKeySelector,
	}

	fieldTypes = shape.Members{
		"CredentialsSource": text,
		"EnvSelector":       credentials["env"],
		"FsSelector":        credentials["fs"],
		"Reference":         clusterReference,
		"TypedReference":    typedReference,
		"SecretKeySelector": secretKeySelector,
		"SecretReference":   clusterSpecV2["writeConnectionSecretToRef"],
	}
	fieldTypesV2 = with(fieldTypes, "LocalSecretKeySelector", shape.Within(shape.Members{"name": text, "key": text}, "name", "key"))

	embeddable = []*Embedded{
		{"CommonCredentialSelectors", credentials},
		{"ConditionedStatus", shape.Members{"conditions": statusV1["conditions"]}},
		{"ProviderConfigStatus", shape.Members{"conditions": statusV1["conditions"], "users": shape.Scalar(schema.Integer)}},
		{"ProviderConfigUsage", shape.Members{"providerConfigRef": clusterReference, "resourceRef": typedReference}},
	}
	typedUsageV2 = &Embedded{"TypedProviderConfigUsage", shape.Members{
		"providerConfigRef": namespacedSpecV2["providerConfigRef"], "resourceRef": typedReference,
	}}
	secretStoreV1 = &Embedded{"SecretStoreConfig", shape.Members{
		"type": text, "defaultScope": text,
		"kubernetes": shape.Within(shape.Members{"auth": shape.Within(with(credentials, "source", text), "source")}, "auth"),
		"plugin":     shape.Within(shape.Members{"endpoint": text, "configRef": typedReference}),
	}}
)

// Holds reports whether the runtime has a type of this name that can hold a node's values.
func (r *Runtime) Holds(name string, node *schema.Node) bool {
	fits := map[string]shape.Members{V1.Name: fieldTypes, V2.Name: fieldTypesV2}[r.Name][name]
	return fits != nil && !node.Nullable && fits(node)
}

// HasFieldType reports whether a generated field can have the runtime's type of this name.
func (r *Runtime) HasFieldType(name string) bool {
	return r.HasPartType(name) || fieldTypes[name] != nil
}

// Embeddable returns the runtime's type of this name if a struct can embed it, and else nil.
func (r *Runtime) Embeddable(name string, node *schema.Node) *Embedded {
	for _, embedded := range append(slices.Clip(embeddable), map[string]*Embedded{V1.Name: secretStoreV1, V2.Name: typedUsageV2}[r.Name]) {
		misfits := func(property *schema.Node) bool {
			return embedded.Has(property.Key) && !embedded.members.Hold(property)
		}
		if embedded.Name == name && !slices.ContainsFunc(node.Properties, misfits) {
			return embedded
		}
	}
	return nil
}
