package crossplane

import (
	"fmt"
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/shape"
)

// Envelope is the pair of a runtime's types that a managed resource embeds.
type Envelope struct{ Spec, Status *Embedded }

// Embedded is a runtime's type that stands for some properties of spec or status.
type Embedded struct {
	Name    string
	members shape.Members
}

func with(members shape.Members, key string, fits shape.Shape) shape.Members {
	extended := maps.Clone(members)
	extended[key] = fits
	return extended
}

var (
	clusterReference = shape.Within(shape.Members{"name": text, "policy": policy}, "name")
	policies         = shape.Collection(schema.List, text)
	generation       = shape.Scalar(schema.Integer)

	clusterSpecV2 = shape.Members{
		"deletionPolicy":             text,
		"managementPolicies":         policies,
		"providerConfigRef":          clusterReference,
		"writeConnectionSecretToRef": shape.Within(shape.Members{"name": text, "namespace": text}, "name", "namespace"),
	}
	namespacedSpecV2 = shape.Members{
		"managementPolicies":         policies,
		"providerConfigRef":          shape.Within(shape.Members{"kind": text, "name": text}, "kind", "name"),
		"writeConnectionSecretToRef": shape.Within(shape.Members{"name": text}, "name"),
	}
	specV1 = with(clusterSpecV2, "publishConnectionDetailsTo", shape.Within(shape.Members{
		"name":      text,
		"configRef": clusterReference,
		"metadata":  shape.Within(shape.Members{"annotations": labels, "labels": labels, "type": text}),
	}, "name"))

	statusV1 = shape.Members{
		"observedGeneration": generation,
		"conditions": shape.Collection(schema.List, shape.Within(shape.Members{
			"type": text, "status": text, "reason": text, "message": text, "observedGeneration": generation,
			"lastTransitionTime": shape.Scalar(schema.String, "date-time"),
		}, "type", "status", "reason", "lastTransitionTime")),
	}

	namespacedSpec = &Embedded{"ManagedResourceSpec", namespacedSpecV2}
	resourceStatus = &Embedded{"ResourceStatus", statusV1}
	managedStatus  = &Embedded{"ManagedResourceStatus", with(statusV1, "lastHandledReconcileAt", text)}
)

// Has reports whether the type has a field for this key. A nil type has none.
func (e *Embedded) Has(key string) bool { return e != nil && e.members[key] != nil }

// At returns the type that a struct embeds, or nil. A nil envelope embeds nothing.
func (e *Envelope) At(node *schema.Node) *Embedded {
	switch {
	case e == nil || node.Role != schema.Property || node.Parent.Role != schema.Root:
		return nil
	case node.Key == "spec":
		return e.Spec
	case node.Key == "status":
		return e.Status
	default:
		return nil
	}
}

// EnvelopeFor returns the envelope that holds a managed resource. If the runtime
// has none, it reports why and returns nil.
func (r *Runtime) EnvelopeFor(kind *schema.Kind, diags *diag.List) *Envelope {
	refuse := func(node *schema.Node, cause, advice string) *Envelope {
		diags.Errorf(node.Pos, "%s cannot be a Crossplane %s managed resource: %s; %s", kind.Names, r.Name, cause, advice)
		return nil
	}
	advice := "use --crossplane none, or leave the kind out with --exclude"
	if kind.Schema.Find("status", "conditions") == nil {
		return refuse(kind.Schema, "it has no status.conditions", advice)
	}
	for _, key := range []string{"spec", "status"} {
		if section := kind.Schema.Find(key); section.Nullable && (section.Default != nil || section.Required) {
			return refuse(section, "its "+key+" can be null", advice)
		}
	}
	envelope, misfit := r.fit(kind)
	if envelope != nil {
		return envelope
	}
	for _, other := range []*Runtime{V1, V2} {
		if fitting, _ := other.fit(kind); fitting != nil && other.Name != r.Name {
			advice = "use --crossplane " + other.Name
		}
	}
	return refuse(misfit, fmt.Sprintf("that runtime's type cannot hold its %s", misfit.Path()), advice)
}

// fit returns the envelope that can hold a kind. Failing that, it returns a
// property that the envelope for the kind's scope cannot hold.
func (r *Runtime) fit(kind *schema.Kind) (*Envelope, *schema.Node) {
	candidates := []*Envelope{r.Cluster}
	if r.Namespaced != nil && kind.Namespaced {
		// Before v2, a namespaced resource had the same spec as any other.
		candidates = []*Envelope{r.Namespaced, r.Cluster}
	}
	if i := slices.IndexFunc(candidates, func(e *Envelope) bool { return e.misfit(kind) == nil }); i >= 0 {
		return candidates[i], nil
	}
	return nil, candidates[0].misfit(kind)
}

func (e *Envelope) misfit(kind *schema.Kind) *schema.Node {
	for _, property := range slices.Concat(kind.Schema.Find("spec").Properties, kind.Schema.Find("status").Properties) {
		if embedded := e.At(property.Parent); embedded.Has(property.Key) && !embedded.members.Hold(property) {
			return property
		}
	}
	return nil
}

// TypeName returns the runtime's type for a reference, a selector or a secret
// reference, or "".
func (r *Runtime) TypeName(node *schema.Node) string {
	part, hasNamespace := PartOf(node), node.Property("namespace") != nil
	// Providers that upjet did not generate give a secret's key any name.
	if part == ValuePart && slices.Contains(secretReferences, CommonOf(node)) {
		part = SecretPart
	}
	name := [...]string{ReferencePart: "Reference", SelectorPart: "Selector", SecretPart: "SecretReference"}[part]
	if part == SecretPart && node.Property("key") != nil {
		name = "SecretKeySelector"
	}
	if part == SecretPart && !hasNamespace {
		name = "Local" + name
	} else if part != SecretPart && part != ValuePart && hasNamespace {
		name = "Namespaced" + name
	}
	if !r.HasPartType(name) {
		return ""
	}
	return name
}

// HasPartType reports whether the runtime has a reference, a selector or a secret reference of this name.
func (r *Runtime) HasPartType(name string) bool {
	return slices.Contains([]string{"Reference", "Selector", "SecretReference", "SecretKeySelector", "LocalSecretReference"}, name) ||
		r.Namespaced != nil && slices.Contains([]string{"NamespacedReference", "NamespacedSelector", "LocalSecretKeySelector"}, name)
}
