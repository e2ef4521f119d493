package crossplane

import (
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
)

// Accessor is a getter and a setter that one of the runtime's interfaces asks for.
type Accessor struct {
	// Name follows Get and Set.
	Name string
	// The Go type is Wrapper, which is "", "*" or "[]", before the Type of a
	// Package. A predeclared type has no Package.
	Wrapper, Package, Type string
	// Keys lead from the root to the field. The kind may lack it.
	Keys []string
}

const (
	corePath = "k8s.io/api/core/v1"
	metaPath = "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ManagedAccessors returns the accessors of a managed resource. Each has the name of a
// field in the envelope's spec.
func (r *Runtime) ManagedAccessors(envelope *Envelope) []Accessor {
	providerConfig, secret := "Reference", "SecretReference"
	if envelope == r.Namespaced {
		providerConfig, secret = "ProviderConfigReference", "LocalSecretReference"
	}
	return slices.DeleteFunc([]Accessor{
		{"DeletionPolicy", "", r.TypesPath, "DeletionPolicy", []string{"spec", "deletionPolicy"}},
		{"ManagementPolicies", "", r.TypesPath, "ManagementPolicies", []string{"spec", "managementPolicies"}},
		{"ProviderConfigReference", "*", r.TypesPath, providerConfig, []string{"spec", "providerConfigRef"}},
		{"PublishConnectionDetailsTo", "*", r.TypesPath, "PublishConnectionDetailsTo", []string{"spec", "publishConnectionDetailsTo"}},
		{"WriteConnectionSecretToReference", "*", r.TypesPath, secret, []string{"spec", "writeConnectionSecretToRef"}},
	}, func(accessor Accessor) bool { return !envelope.Spec.Has(accessor.Keys[1]) })
}

// CompositeAccessors returns the accessors of resource.CompositeClaim for a claim, and
// else those of resource.Composite, or of v2's resource.LegacyComposite.
func (r *Runtime) CompositeAccessors(kind *schema.Kind) []Accessor {
	settings := kind.CompositionSettings()
	setting := func(key string) []string { return append(settings.Keys(), key) }
	references := r.Module + "/pkg/resource/unstructured/reference"
	revision := Accessor{"CompositionRevisionReference", "*", corePath, "LocalObjectReference", setting("compositionRevisionRef")}
	composite := Accessor{"ResourceReference", "*", references, "Composite", setting("resourceRef")}
	claim := Accessor{"ClaimReference", "*", references, "Claim", setting("claimRef")}
	if r == EarlyV1 {
		revision.Type = "ObjectReference"
		composite.Package, composite.Type = corePath, "ObjectReference"
		claim.Package, claim.Type = r.Module+"/pkg/resource/unstructured/claim", "Reference"
	}
	accessors := []Accessor{
		{"CompositionSelector", "*", metaPath, "LabelSelector", setting("compositionSelector")},
		{"CompositionReference", "*", corePath, "ObjectReference", setting("compositionRef")},
		{"CompositionUpdatePolicy", "*", r.TypesPath, "UpdatePolicy", setting("compositionUpdatePolicy")},
		revision,
		{"CompositionRevisionSelector", "*", metaPath, "LabelSelector", setting("compositionRevisionSelector")},
		{"ObservedGeneration", "", "", "int64", []string{"status", "observedGeneration"}},
	}
	isClaim := settings.Property("compositeDeletePolicy") != nil || settings.Property("resourceRefs") == nil
	if isClaim {
		accessors = append(accessors,
			Accessor{"CompositeDeletePolicy", "*", r.TypesPath, "CompositeDeletePolicy", setting("compositeDeletePolicy")},
			composite,
			Accessor{"WriteConnectionSecretToReference", "*", r.TypesPath, "LocalSecretReference", setting("writeConnectionSecretToRef")},
		)
	} else {
		accessors = append(accessors, Accessor{"ResourceReferences", "[]", corePath, "ObjectReference", setting("resourceRefs")})
	}
	// In Crossplane 2, a composite with spec.crossplane has no claim and no connection secret.
	if !r.IsV1() && settings.Key != "spec" {
		return accessors
	}
	accessors = append(accessors,
		Accessor{"ConnectionDetailsLastPublishedTime", "*", metaPath, "Time", []string{"status", "connectionDetails", "lastPublishedTime"}})
	if !isClaim {
		accessors = append(accessors,
			claim,
			Accessor{"WriteConnectionSecretToReference", "*", r.TypesPath, "SecretReference", setting("writeConnectionSecretToRef")},
		)
	}
	if r.IsV1() {
		accessors = append(accessors,
			Accessor{"PublishConnectionDetailsTo", "*", r.TypesPath, "PublishConnectionDetailsTo", setting("publishConnectionDetailsTo")})
	}
	if r.IsV1() && !isClaim {
		accessors = append(accessors, Accessor{"EnvironmentConfigReferences", "[]", corePath, "ObjectReference", setting("environmentConfigRefs")})
	}
	return accessors
}
