package literal

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// crossplaneDefinitions describe the types of Crossplane's runtimes, for
// parseDefinition. A test compiles what is spelled from them.
var crossplaneDefinitions = map[string]string{
	"ResourceSpec": "{WriteConnectionSecretToReference writeConnectionSecretToRef *SecretReference;" +
		"PublishConnectionDetailsTo publishConnectionDetailsTo *PublishConnectionDetailsTo; ProviderConfigReference providerConfigRef *Reference;" +
		"ManagementPolicies managementPolicies ManagementPolicies; DeletionPolicy deletionPolicy DeletionPolicy}",
	"ClusterManagedResourceSpec": "{WriteConnectionSecretToReference writeConnectionSecretToRef *SecretReference;" +
		"ProviderConfigReference providerConfigRef *Reference;" +
		"ManagementPolicies managementPolicies ManagementPolicies; DeletionPolicy deletionPolicy DeletionPolicy}",
	"ManagedResourceSpec": "{WriteConnectionSecretToReference writeConnectionSecretToRef *LocalSecretReference;" +
		"ProviderConfigReference providerConfigRef *ProviderConfigReference; ManagementPolicies managementPolicies ManagementPolicies}",
	"ResourceStatus":        "{ConditionedStatus; ObservedStatus}",
	"ManagedResourceStatus": "{ConditionedStatus; ObservedStatus}",
	"ConditionedStatus":     "{Conditions conditions []Condition}",
	"ObservedStatus":        "{ObservedGeneration observedGeneration int64; LastHandledReconcileAt lastHandledReconcileAt string}",
	"Condition": "{Type type ConditionType; Status status k8s.io/api/core/v1.ConditionStatus;" +
		"LastTransitionTime lastTransitionTime " + goapi.MetaPath + ".Time;" +
		"Reason reason ConditionReason; Message message string; ObservedGeneration observedGeneration int64}",

	"Reference":               "{Name name string; Policy policy *Policy}",
	"NamespacedReference":     "{Name name string; Namespace namespace string; Policy policy *Policy}",
	"ProviderConfigReference": "{Kind kind string; Name name string}",
	"Selector":                "{MatchLabels matchLabels map[string]string; MatchControllerRef matchControllerRef *bool; Policy policy *Policy}",
	"NamespacedSelector": "{MatchLabels matchLabels map[string]string; MatchControllerRef matchControllerRef *bool; Policy policy *Policy;" +
		"Namespace namespace string}",
	"Policy": "{Resolve resolve *ResolvePolicy; Resolution resolution *ResolutionPolicy}",

	"SecretReference":            "{Name name string; Namespace namespace string}",
	"LocalSecretReference":       "{Name name string}",
	"SecretKeySelector":          "{SecretReference; Key key string}",
	"LocalSecretKeySelector":     "{LocalSecretReference; Key key string}",
	"PublishConnectionDetailsTo": "{Name name string; Metadata metadata *ConnectionSecretMetadata; SecretStoreConfigRef configRef *Reference}",
	"ConnectionSecretMetadata":   "{Labels labels map[string]string; Annotations annotations map[string]string; Type type *k8s.io/api/core/v1.SecretType}",

	"ManagementPolicies": "[]ManagementAction",
	"ManagementAction":   "string",
	"DeletionPolicy":     "string",
	"ResolvePolicy":      "string",
	"ResolutionPolicy":   "string",
	"ConditionType":      "string",
	"ConditionReason":    "string",
}

// crossplaneAlwaysWritten are the keys of those structs that have no omitempty.
var crossplaneAlwaysWritten = strings.Fields("name namespace kind key type status lastTransitionTime reason")

func isCrossplane(importPath string) bool {
	return strings.HasPrefix(importPath, "github.com/crossplane/crossplane")
}

// crossplaneType returns the definition of one of Crossplane's types, or nil.
func crossplaneType(t *goapi.Type) *goapi.Type {
	definition, isKnown := crossplaneDefinitions[t.Name]
	if !isKnown {
		return nil
	}
	importPath := t.ImportPath
	// The namespaced spec of early v2 has a package of its own, and the types of its fields do not.
	if crossplane.EarlyV2.HasPackage(importPath) {
		importPath = crossplane.EarlyV2.TypesPath
	}
	defined := parseDefinition(t.Name, definition, importPath)
	if defined.Decl != nil {
		for _, field := range defined.Decl.Fields {
			if !slices.Contains(crossplaneAlwaysWritten, field.Key) {
				field.Presence = goapi.OmitEmpty
			}
		}
	}
	return defined
}
