// Package definition puts whole CRDs together, for --embed-crds. The documents of
// the inputs and the model go in; one apiextensions.k8s.io/v1 object for each
// selected kind comes out, ready to be created in a cluster.
package definition

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/xrd"
)

// CRD is a CustomResourceDefinition without what a server has added to it.
type CRD struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        Metadata                                     `json:"metadata"`
	Spec            apiextensionsv1.CustomResourceDefinitionSpec `json:"spec"`
}

// Metadata is the part of an object's metadata that its authors write.
type Metadata struct {
	Name        string            `json:"name"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Document is what one document of the inputs says of one kind.
type Document struct {
	crd *CRD
	// fault says why the CRD had to be rebuilt from the model, instead of being copied as written.
	fault error
}

// Read returns the CRDs that a normalised document defines. Where a current
// server would refuse the document as written, the CRD is rebuilt from the model.
// Read reports no faults, since decoding the document has done so.
func Read(document *yaml.Node) []Document {
	switch {
	case xrd.Is(document):
		return fromKinds(xrd.Decode("", document, new(diag.List)))
	case !schema.IsCRD(document):
		return nil
	}
	written := new(CRD)
	text, err := yamltree.JSON(document)
	if err == nil {
		err = utiljson.Unmarshal(text, written)
	}
	isCurrent := yamltree.Text(document, "apiVersion") == apiextensionsv1.SchemeGroupVersion.String()
	if err == nil && isCurrent && !written.Spec.PreserveUnknownFields {
		return []Document{{crd: written}}
	}
	understood := fromKinds(schema.Decode("", document, new(diag.List)))
	for i := range understood {
		understood[i].crd.Metadata, understood[i].crd.Spec.Conversion = written.Metadata, conversionOf(text)
		if isCurrent {
			understood[i].fault = err
		}
	}
	return understood
}

// All returns the CRD of each selected kind, sorted by name. A CRD has all of its
// versions, selected or not: installing it without one would hide stored objects.
func All(api *schema.API, documents []Document, diags *diag.List) []*CRD {
	selected := map[string]*schema.Kind{}
	for kind := range api.Kinds() {
		selected[kind.Plural+"."+kind.Group] = kind
	}
	parts := map[string][]*CRD{}
	for _, document := range documents {
		name := document.crd.Spec.Names.Plural + "." + document.crd.Spec.Group
		if selected[name] == nil {
			continue
		}
		if document.fault != nil {
			diags.Warnf(selected[name].Pos, "--embed-crds: %s is embedded as it was understood, since Kubernetes' types cannot hold it as it is written: %v", name, document.fault)
		}
		parts[name] = append(parts[name], document.crd)
	}
	var all []*CRD
	for _, name := range slices.Sorted(maps.Keys(selected)) {
		if parts[name] == nil {
			if !selected[name].Native {
				diags.Errorf(selected[name].Pos, "--embed-crds needs the CRD %s, of which an OpenAPI document has only a part; add it to the inputs", name)
			}
			continue
		}
		crd := join(parts[name])
		crd.TypeMeta = metav1.TypeMeta{APIVersion: apiextensionsv1.SchemeGroupVersion.String(), Kind: "CustomResourceDefinition"}
		crd.Metadata.Name = name
		delete(crd.Metadata.Annotations, "kubectl.kubernetes.io/last-applied-configuration")
		if storageOf(crd) == "" {
			diags.Warnf(selected[name].Pos, "--embed-crds: no version of %s has storage: true, so a server will refuse the embedded CRD; add its storage version to the inputs", name)
		}
		all = append(all, crd)
	}
	return all
}

// join makes one CRD of several copies, or of one document for each version. The
// one with the most versions leads, then the one that stores the newest, and then
// the one to which a chart or a kustomization has added the most.
func join(parts []*CRD) *CRD {
	slices.SortFunc(parts, func(a, b *CRD) int {
		if order := cmp.Or(cmp.Compare(len(b.Spec.Versions), len(a.Spec.Versions)), schema.CompareVersions(storageOf(b), storageOf(a))); order != 0 {
			return order
		}
		// The order of the inputs must not matter. What was decoded from JSON encodes again.
		first, _ := json.Marshal(a)
		second, _ := json.Marshal(b)
		return cmp.Or(cmp.Compare(len(second), len(first)), bytes.Compare(first, second))
	})
	crd := parts[0]
	for _, part := range parts[1:] {
		for _, version := range part.Spec.Versions {
			if !slices.ContainsFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == version.Name }) {
				version.Storage = version.Storage && storageOf(crd) == ""
				crd.Spec.Versions = append(crd.Spec.Versions, version)
			}
		}
	}
	return crd
}

func storageOf(crd *CRD) string {
	for _, version := range crd.Spec.Versions {
		if version.Storage {
			return version.Name
		}
	}
	return ""
}

// conversionOf reads spec.conversion in the form of v1 or of v1beta1.
func conversionOf(text json.RawMessage) *apiextensionsv1.CustomResourceConversion {
	var document struct {
		Spec struct {
			Conversion *struct {
				apiextensionsv1.CustomResourceConversion
				WebhookClientConfig      *apiextensionsv1.WebhookClientConfig
				ConversionReviewVersions []string
			}
		}
	}
	if json.Unmarshal(text, &document) != nil || document.Spec.Conversion == nil {
		return nil
	}
	written := document.Spec.Conversion
	if written.WebhookClientConfig != nil {
		if written.ConversionReviewVersions == nil {
			written.ConversionReviewVersions = []string{"v1beta1"}
		}
		written.Webhook = &apiextensionsv1.WebhookConversion{ClientConfig: written.WebhookClientConfig, ConversionReviewVersions: written.ConversionReviewVersions}
	}
	return &written.CustomResourceConversion
}
