package definition

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/internal/schema"
)

// fromKinds returns a CRD for each name among kinds. An XRD with a claim has two.
func fromKinds(kinds []*schema.Kind) []Document {
	versions := map[string][]*schema.Kind{}
	for _, kind := range kinds {
		if kind.Schema != nil {
			versions[kind.Name] = append(versions[kind.Name], kind)
		}
	}
	var documents []Document
	for _, ofOneKind := range versions {
		documents = append(documents, Document{crd: fromVersions(ofOneKind)})
	}
	return documents
}

func fromVersions(kinds []*schema.Kind) *CRD {
	first := kinds[0]
	crd := &CRD{Spec: apiextensionsv1.CustomResourceDefinitionSpec{
		Group: first.Group,
		Scope: apiextensionsv1.ClusterScoped,
		Names: apiextensionsv1.CustomResourceDefinitionNames{
			Kind: first.Name, ListKind: first.ListKind, Plural: first.Plural, Singular: first.Singular,
			ShortNames: first.ShortNames, Categories: first.Categories,
		},
	}}
	if first.Namespaced {
		crd.Spec.Scope = apiextensionsv1.NamespaceScoped
	}
	for _, kind := range kinds {
		crd.Spec.Versions = append(crd.Spec.Versions, versionOf(kind))
	}
	return crd
}

func versionOf(kind *schema.Kind) apiextensionsv1.CustomResourceDefinitionVersion {
	version := apiextensionsv1.CustomResourceDefinitionVersion{
		Name: kind.Version, Served: kind.Served, Storage: kind.Storage,
		Deprecated: kind.Deprecated, DeprecationWarning: nonEmpty(kind.DeprecationWarning),
		Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: new(kind.Schema.Props())},
	}
	if kind.HasStatusSubresource || kind.Scale != nil {
		version.Subresources = new(apiextensionsv1.CustomResourceSubresources)
	}
	if kind.HasStatusSubresource {
		version.Subresources.Status = new(apiextensionsv1.CustomResourceSubresourceStatus)
	}
	if scale := kind.Scale; scale != nil {
		version.Subresources.Scale = &apiextensionsv1.CustomResourceSubresourceScale{
			SpecReplicasPath: scale.SpecReplicasPath, StatusReplicasPath: scale.StatusReplicasPath, LabelSelectorPath: nonEmpty(scale.LabelSelectorPath),
		}
	}
	for _, column := range kind.Columns {
		version.AdditionalPrinterColumns = append(version.AdditionalPrinterColumns, apiextensionsv1.CustomResourceColumnDefinition{
			Name: column.Name, Type: column.Type, Format: column.Format, Description: column.Description, JSONPath: column.JSONPath, Priority: column.Priority,
		})
	}
	for _, path := range kind.SelectableFields {
		version.SelectableFields = append(version.SelectableFields, apiextensionsv1.SelectableField{JSONPath: path})
	}
	return version
}

func nonEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
