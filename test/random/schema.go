// Package random makes CRDs that an API server accepts, and objects for any
// schema, from a seeded source. Both lean towards what generators get wrong.
package random

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Props is one node of a schema.
type Props = apiextensionsv1.JSONSchemaProps

// Source makes random choices. Equal seeds give equal choices.
type Source struct {
	*rand.Rand
	// Keys are the property names that schemas are made of.
	Keys []string
	// Awkward makes objects with what plain Go values do not keep.
	Awkward bool
	// LongLists gives the lists near the top of an object up to four items, not two.
	LongLists bool
}

// New returns a Source whose schemas have AwkwardKeys.
func New(seed uint64) *Source {
	return &Source{Rand: rand.New(rand.NewPCG(seed, 0)), Keys: AwkwardKeys}
}

// AwkwardKeys clash with each other, with generated members, or with Go's syntax.
var AwkwardKeys = []string{
	"name", "Name", "port", "portRange", "range", "podIP", "podIp", "pod_ip", "list", "status", "spec", "items", "type", "func",
	"deepCopy", "additionalProperties", "marshalJSON", "typeMeta", "hub", "-", "", "a,b", `say"hi`, "back`tick", "with space",
	"new\nline", "*/", "//go:generate x", "+optional", `back\slash`, "3scale", "$ref", "ref", "größe", "名前", "_", "x.y", "ʘ0ʘ",
}

// AwkwardTexts mean something in a Go comment, to gofmt or to controller-gen.
var AwkwardTexts = []string{
	"", "Plain words.", "Ends */ a comment", "`ticks` and \"quotes\" and '' and ``", "+kubebuilder:validation:MaxLength=1",
	"//go:generate false", "go:build ignore", " +build ignore", "TODO: stay", "---", "  * bullet", "1. first", "\tcode", "Heading",
	"# Title", "[link]: https://example.com", "nul \x00 bom \uFEFF", "carriage\rreturn", "\u202Ereversed", "trailing \u00a0",
}

const quantityPattern = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`

func pick[Item any](s *Source, items ...Item) Item { return items[s.IntN(len(items))] }

func (s *Source) oneIn(n int) bool { return s.IntN(n) == 0 }

// CRD returns a CRD with a random schema for each version.
func (s *Source) CRD(group, kind string, versions ...string) *apiextensionsv1.CustomResourceDefinition {
	plural := strings.ToLower(kind) + "s"
	crd := &apiextensionsv1.CustomResourceDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"},
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + group},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: group,
			Scope: apiextensionsv1.NamespaceScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind, Plural: plural},
		},
	}
	for i, name := range versions {
		crd.Spec.Versions = append(crd.Spec.Versions, s.Version(name))
		crd.Spec.Versions[i].Storage = i == 0
	}
	return crd
}

// Version returns a served version with a random schema.
func (s *Source) Version(name string) apiextensionsv1.CustomResourceDefinitionVersion {
	root := s.object(1)
	root.Description = s.Text()
	for _, key := range []string{"spec", "status"} {
		section := s.object(3)
		if s.oneIn(5) {
			section = s.Schema(2)
		}
		root.Properties[key] = section
		if s.oneIn(3) {
			root.Required = append(root.Required, key)
		}
	}
	if spec, status := root.Properties["spec"], root.Properties["status"]; s.oneIn(3) && spec.Properties != nil && status.Properties != nil {
		spec.Properties["forProvider"], spec.Properties["initProvider"] = s.object(2), s.object(2)
		status.Properties["atProvider"] = s.object(2)
	}
	return apiextensionsv1.CustomResourceDefinitionVersion{
		Name: name, Served: true, Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &root},
	}
}

// Text returns a description of a few awkward lines.
func (s *Source) Text() string {
	lines := make([]string, s.IntN(6))
	for i := range lines {
		lines[i] = pick(s, AwkwardTexts...)
	}
	return strings.Join(lines, pick(s, "\n", "\n\n"))
}

// Schema returns a schema that nests at most depth levels.
func (s *Source) Schema(depth int) Props {
	var props Props
	switch choice := s.IntN(6); {
	case depth == 0 || choice < 2:
		props = s.leaf()
	case choice < 4:
		props = s.object(depth)
		if s.oneIn(8) {
			props.XEmbeddedResource, props.AdditionalProperties = true, nil
		}
	case choice == 4:
		props = Props{Type: "array", Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: new(s.Schema(depth - 1))}}
		if s.oneIn(6) {
			props.XPreserveUnknownFields = new(true)
		}
	default:
		props = Props{Type: "object", AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: new(s.Schema(depth - 1))}}
	}
	props.Description, props.Nullable = s.Text(), s.oneIn(4)
	if value := plainDefault(props); value != "" && s.oneIn(3) {
		props.Default = &apiextensionsv1.JSON{Raw: []byte(value)}
	}
	return props
}

func plainDefault(props Props) string {
	switch {
	case props.Format != "" || props.Enum != nil || props.Required != nil || props.MinLength != nil || props.XEmbeddedResource:
		return ""
	case props.XIntOrString:
		return "1"
	}
	return map[string]string{"boolean": "true", "integer": "3", "number": "0.5", "string": `"a"`, "array": "[]", "object": "{}"}[props.Type]
}

func (s *Source) object(depth int) Props {
	props := Props{Type: "object", Properties: map[string]Props{}}
	for range 1 + s.IntN(5) {
		key := pick(s, s.Keys...)
		if _, repeated := props.Properties[key]; !repeated && s.oneIn(3) {
			props.Required = append(props.Required, key)
		}
		props.Properties[key] = s.Schema(depth - 1)
	}
	if s.oneIn(5) {
		props.XPreserveUnknownFields = new(true)
	}
	return props
}

func (s *Source) leaf() Props {
	text := Props{Type: "string"}
	return pick(s,
		Props{Type: "boolean"}, Props{Type: "integer"}, Props{Type: "integer", Format: "int32"}, Props{Type: "number"}, text,
		Props{Type: "integer", Format: "int32", Maximum: new(float64(math.MaxUint32))},
		Props{Type: "string", MinLength: new(int64(1))}, Props{Type: "string", Format: "date-time"}, Props{Type: "string", Format: "byte"},
		s.enum(), s.enum(), Props{XIntOrString: true}, Props{XIntOrString: true, Pattern: quantityPattern},
		Props{XPreserveUnknownFields: new(true)}, Props{Type: "object", XPreserveUnknownFields: new(true)}, Props{Type: "object"},
		Props{Type: "object", AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true}},
		Props{Type: "object", Required: []string{"name"}, Properties: map[string]Props{"name": text}},
		Props{Type: "object", Required: []string{"key", "name"}, Properties: map[string]Props{"key": text, "name": text}},
	)
}

func (s *Source) enum() Props {
	props := Props{Type: "string"}
	for range 1 + s.IntN(4) {
		value, _ := json.Marshal(pick(s, s.Keys...))
		props.Enum = append(props.Enum, apiextensionsv1.JSON{Raw: value})
	}
	return props
}
