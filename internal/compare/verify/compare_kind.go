package verify

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/markers"
)

// compareKind fills in how a CRD of one version differs from the result's kind.
func compareKind(result *KindResult, got *apiextensionsv1.CustomResourceDefinition, gaps []markers.Gap, envelope *crossplane.Envelope) {
	c := &comparison{result: result, envelope: envelope, gaps: make(map[gapKey]string, len(gaps))}
	for _, gap := range gaps {
		c.gaps[gapKey{gap.Node, gap.Keyword}] = gap.Reason
	}
	want, version := result.Kind, got.Spec.Versions[0]
	setting := func(keyword string, was, became any) {
		if was, became := settingJSON(was), settingJSON(became); was != became {
			c.differ(nil, keyword, change(was, became), "")
		}
	}
	setting("group", want.Group, got.Spec.Group)
	setting("version", want.Version, version.Name)
	setting("kind", want.Name, got.Spec.Names.Kind)
	setting("listKind", want.ListKind, got.Spec.Names.ListKind)
	setting("plural", want.Plural, got.Spec.Names.Plural)
	setting("singular", want.Singular, got.Spec.Names.Singular)
	setting("shortNames", want.ShortNames, got.Spec.Names.ShortNames)
	setting("categories", want.Categories, got.Spec.Names.Categories)
	setting("scope", scopes[want.Namespaced], got.Spec.Scope)
	setting("served", want.Served, version.Served)
	setting("storage", want.Storage, version.Storage)
	setting("deprecated", want.Deprecated, version.Deprecated)
	setting("deprecationWarning", want.DeprecationWarning, version.DeprecationWarning)
	setting("subresources", subresources(want), version.Subresources)
	setting("additionalPrinterColumns", columns(want), version.AdditionalPrinterColumns)
	setting("selectableFields", selectableFields(want), version.SelectableFields)
	if want.ConversionStrategy != string(apiextensionsv1.NoneConverter) {
		setting("conversion", want.ConversionStrategy, got.Spec.Conversion)
	}
	c.node(want.Schema, new(want.Schema.Props()), version.Schema.OpenAPIV3Schema, "")
}

var scopes = map[bool]apiextensionsv1.ResourceScope{true: apiextensionsv1.NamespaceScoped, false: apiextensionsv1.ClusterScoped}

// settingJSON is empty for a setting that says nothing.
func settingJSON(value any) string {
	switch text := canonicalJSON(value); text {
	case "null", `""`, "[]", "{}":
		return ""
	default:
		return text
	}
}

func subresources(kind *schema.Kind) (all apiextensionsv1.CustomResourceSubresources) {
	if kind.HasStatusSubresource {
		all.Status = new(apiextensionsv1.CustomResourceSubresourceStatus)
	}
	if scale := kind.Scale; scale != nil {
		all.Scale = &apiextensionsv1.CustomResourceSubresourceScale{
			SpecReplicasPath: scale.SpecReplicasPath, StatusReplicasPath: scale.StatusReplicasPath,
		}
		if scale.LabelSelectorPath != "" {
			all.Scale.LabelSelectorPath = &scale.LabelSelectorPath
		}
	}
	return all
}

func columns(kind *schema.Kind) (all []apiextensionsv1.CustomResourceColumnDefinition) {
	for _, column := range kind.Columns {
		all = append(all, apiextensionsv1.CustomResourceColumnDefinition{
			Name: column.Name, Type: column.Type, Format: column.Format,
			Description: column.Description, Priority: column.Priority, JSONPath: column.JSONPath,
		})
	}
	return all
}

func selectableFields(kind *schema.Kind) (all []apiextensionsv1.SelectableField) {
	for _, path := range kind.SelectableFields {
		all = append(all, apiextensionsv1.SelectableField{JSONPath: path})
	}
	return all
}
