package crossplane

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
)

// TerraformName returns the name of the attribute behind a property. For a
// secret reference it is that of the secret's value.
func (f *Facts) TerraformName(node *schema.Node) string {
	if name := f.Attributes[node].Name; name != "" {
		return name
	}
	return naming.Snake(ValueKey(node))
}

// ValueKey returns a property's key, without the suffix of a secret reference.
func ValueKey(node *schema.Node) string {
	if node.Key != SecretSuffix && PartOf(node) == SecretPart {
		return strings.TrimSuffix(node.Key, SecretSuffix)
	}
	return node.Key
}

// ConnectionDetails maps the Terraform path of each sensitive attribute to its
// place in the resource, in the form that upjet reads.
func (f *Facts) ConnectionDetails(kind *schema.Kind) map[string]string {
	details := map[string]string{}
	maps.Copy(details, f.Sensitive)
	for _, secret := range f.UnmappedSecrets(kind) {
		terraform, place := f.wildcardPaths(secret)
		if secret.Type == schema.List {
			terraform, place = terraform+"[*]", place+"[*]"
		}
		// upjet looks for a place with no section in both forProvider and initProvider.
		if _, inBoth := details[terraform]; !inBoth {
			place = "spec." + secret.Keys()[1] + "." + place
		}
		details[terraform] = place
	}
	return details
}

// UnmappedSecrets returns the secret references that stand for a Terraform
// attribute, and that Sensitive does not have.
func (f *Facts) UnmappedSecrets(kind *schema.Kind) []*schema.Node {
	mapped := map[string]bool{}
	for _, place := range f.Sensitive {
		mapped[strings.TrimPrefix(plainPath(place), "spec.forProvider.")] = true
	}
	return slices.DeleteFunc(SecretReferences(kind), func(secret *schema.Node) bool {
		return mapped[FieldPath(secret)] || f.Attributes[secret].IsMissing
	})
}

// wildcardPaths returns a property's path below its section, in Terraform's names and in the CRD's, with [*] for each list.
func (f *Facts) wildcardPaths(node *schema.Node) (terraform, place string) {
	terraform, place = f.TerraformName(node), node.Key
	holder := node.Parent.Outermost()
	if len(holder.Keys()) == 2 {
		return terraform, place
	}
	terraformAbove, placeAbove := f.wildcardPaths(holder)
	if !f.Attributes[holder].IsObject {
		terraformAbove += "[*]"
	}
	if holder.Type != schema.Struct {
		placeAbove += "[*]"
	}
	return terraformAbove + "." + terraform, placeAbove + "." + place
}
