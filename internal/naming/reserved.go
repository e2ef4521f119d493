package naming

import (
	"slices"
	"strings"
)

// ReservedSuffix follows a kind or field that spells a reserved name. No key
// spells a trailing underscore, so the result clashes with nothing.
const ReservedSuffix = "_"

// The lists below hold every name that any flag can add, so that turning a flag
// on renames nothing. They are part of the generated API and must not grow.
var (
	// ReservedInPackage are a package's own identifiers.
	ReservedInPackage = strings.Fields(`AddToScheme SchemeBuilder GroupVersion SchemeGroupVersion Resource
		CRDGroup CRDVersion CRDGroupVersion`)

	// ReservedAfterKind follow a kind's name in the identifiers that flags add for it.
	ReservedAfterKind = strings.Fields(`_Kind _GroupKind _KindAPIVersion _GroupVersionKind _Hooks`)

	// ReservedInStruct are the members that any struct may get.
	ReservedInStruct = strings.Fields(`DeepCopy DeepCopyInto MarshalJSON UnmarshalJSON AdditionalProperties`)

	// ReservedInEmbeddedResource are the members of an embedded resource.
	ReservedInEmbeddedResource = slices.Concat(ReservedInStruct, typeMetaMembers, []string{"Metadata"})

	// ReservedInKind are the members of a kind, with those that it inherits: a
	// root field called Name would hide the object's name.
	ReservedInKind = slices.Concat(ReservedInStruct, typeMetaMembers, objectMetaMembers(), strings.Fields(`
		DeepCopyObject GetConditions SetConditions Validate Default Hub ConvertTo ConvertFrom
		GetCondition GetDeletionPolicy SetDeletionPolicy GetManagementPolicies SetManagementPolicies
		GetProviderConfigReference SetProviderConfigReference GetPublishConnectionDetailsTo SetPublishConnectionDetailsTo
		GetWriteConnectionSecretToReference SetWriteConnectionSecretToReference ResolveReferences
		GetTerraformResourceType GetTerraformSchemaVersion GetID GetParameters SetParameters GetInitParameters
		GetMergedParameters GetObservation SetObservation LateInitialize GetConnectionDetailsMapping`))
)

var typeMetaMembers = strings.Fields(`TypeMeta APIVersion Kind GetObjectKind GroupVersionKind SetGroupVersionKind`)

func objectMetaMembers() []string {
	members := []string{"ObjectMeta", "GetObjectMeta"}
	for field := range strings.FieldsSeq(`Name GenerateName Namespace SelfLink UID ResourceVersion Generation CreationTimestamp
		DeletionTimestamp DeletionGracePeriodSeconds Labels Annotations OwnerReferences Finalizers ManagedFields`) {
		members = append(members, field, "Get"+field, "Set"+field)
	}
	return members
}

// Unreserved returns a name, with ReservedSuffix if it is among reserved.
func Unreserved(name string, reserved []string) string {
	if slices.Contains(reserved, name) {
		return name + ReservedSuffix
	}
	return name
}

// Untaken returns a name, with ReservedSuffix as often as it takes to make it free.
func Untaken(name string, isTaken func(string) bool) string {
	for isTaken(name) {
		name += ReservedSuffix
	}
	return name
}
