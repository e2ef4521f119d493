package openapi

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
)

// A few references can multiply into any size, so a document has limits.
const (
	maxSchemas = 500_000
	maxDepth   = 256
)

const preserveUnknown = "x-kubernetes-preserve-unknown-fields"

// microTimePattern replaces the format date-time, whose Go type writes whole seconds. A server wants exactly six digits more.
const microTimePattern = `^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{6}(Z|[-+]\d\d:\d\d)$`

// resolver rewrites the schemas of one document as a CRD would have them, with no references.
type resolver struct {
	file    string
	schemas map[string]*yaml.Node
	// count is the number of schemas made so far, for all kinds.
	count int

	kind *schema.Kind
	// following has the references on the way from the kind's root.
	following []string
}

func newResolver(file string, schemas *yaml.Node) *resolver {
	r := &resolver{file: file, schemas: map[string]*yaml.Node{}}
	for name, described := range yamltree.Pairs(schemas) {
		r.schemas[name.Value] = described
	}
	return r
}

// resolveKind adds what it cannot resolve to the kind's Problems.
func (r *resolver) resolveKind(kind *schema.Kind, root component) *yaml.Node {
	r.kind, r.following = kind, []string{root.name.Value}
	return r.resolve(withPlainMetadata(root.schema), 0)
}

// errorf keeps only a kind's first error, since one broken schema is met at many places.
func (r *resolver) errorf(at *yaml.Node, format string, args ...any) *yaml.Node {
	if len(r.kind.Problems) == 0 {
		r.kind.Problems = []diag.Diagnostic{{Severity: diag.Error, Position: yamltree.Position(r.file, at), Message: fmt.Sprintf(format, args...)}}
	}
	return yamltree.Mapping(at)
}

func (r *resolver) resolve(written *yaml.Node, depth int) *yaml.Node {
	if r.count++; r.count > maxSchemas || depth > maxDepth {
		return r.errorf(written, "with its references resolved, the document has over %d schemas, or nests them over %d deep", maxSchemas, maxDepth)
	}
	if written.Kind != yaml.MappingNode {
		return written
	}
	if reference, beside := cutReference(written); reference != nil {
		return r.follow(reference, beside, depth)
	}
	resolved := yamltree.Mapping(written)
	for key, value := range yamltree.Pairs(r.inKeywordsOfCRD(written)) {
		switch key.Value {
		case "items", "additionalProperties", "not":
			value = r.resolve(value, depth+1)
		case "properties", "allOf", "anyOf", "oneOf":
			value = r.resolveEach(value, depth+1)
		}
		resolved.Content = append(resolved.Content, key, value)
	}
	return resolved
}

// resolveEach takes a list or a mapping of schemas. It leaves the keys of a mapping as they are, being scalars.
func (r *resolver) resolveEach(written *yaml.Node, depth int) *yaml.Node {
	resolved := *written
	resolved.Content = slices.Clone(written.Content)
	for i, item := range resolved.Content {
		if item.Kind == yaml.MappingNode {
			resolved.Content[i] = r.resolve(item, depth)
		}
	}
	return &resolved
}

// cutReference returns a schema's reference, if any, and its other keywords.
// OpenAPI 3.0 allows none beside a reference, so a server wraps that in an allOf.
func cutReference(written *yaml.Node) (reference, beside *yaml.Node) {
	if reference = yamltree.Get(written, "$ref"); reference != nil {
		return reference, yamltree.Without(written, "$ref")
	}
	if all := yamltree.Get(written, "allOf"); all != nil && len(all.Content) == 1 && len(all.Content[0].Content) == 2 {
		return yamltree.Get(all.Content[0], "$ref"), yamltree.Without(written, "allOf")
	}
	return nil, nil
}

func (r *resolver) follow(reference, beside *yaml.Node, depth int) *yaml.Node {
	parsed, err := spec.NewRef(reference.Value)
	name := schemaName(parsed)
	target := r.schemas[name]
	switch {
	case err != nil || target == nil || target.Kind != yaml.MappingNode:
		return r.errorf(reference, "the reference %q leads to no schema under components.schemas of this document", reference.Value)
	case canonicalName(name) == apimachinery+"pkg.api.resource.Quantity":
		target = yamltree.With(intOrString(target), "pattern", yamltree.TextAt(target, schema.QuantityPattern))
	case canonicalName(name) == apimachinery+"pkg.apis.meta.v1.MicroTime":
		target = yamltree.With(yamltree.Without(target, "format"), "pattern", yamltree.TextAt(target, microTimePattern))
	case slices.Contains(r.following, name):
		// The schema holds itself, so the value is free-form from here on.
		target = yamltree.With(yamltree.Only(target, "description", "type"), preserveUnknown, yamltree.TrueAt(target))
	}
	r.following = append(r.following, name)
	defer func() { r.following = r.following[:len(r.following)-1] }()
	return r.resolve(yamltree.Merged(target, beside), depth+1)
}

// inKeywordsOfCRD rewrites what is published for a Go type, and undoes what a server adds to the schema of a CRD.
func (r *resolver) inKeywordsOfCRD(written *yaml.Node) *yaml.Node {
	if yamltree.Get(written, "x-kubernetes-embedded-resource") != nil {
		return withoutHeader(written)
	}
	if !r.kind.Native {
		return written
	}
	// Each field that is no pointer has Go's zero value as its default, even a required one.
	if value := yamltree.Get(written, "default"); value != nil {
		if text, _ := yamltree.JSON(value); schema.IsZero(text) {
			written = yamltree.Without(written, "default")
		}
	}
	switch others := yamltree.Get(written, "additionalProperties"); {
	case yamltree.Text(written, "format") == "int-or-string":
		return intOrString(written)
	case yamltree.Text(written, "type") == "object" && yamltree.Get(written, "properties") == nil && others == nil:
		// This is how a type that decodes itself is published, such as RawExtension.
		return yamltree.With(written, preserveUnknown, yamltree.TrueAt(written))
	case others != nil && others.Value == "true":
		// In a CRD, that would keep the keys but prune the objects under them.
		return yamltree.With(yamltree.Without(written, "additionalProperties"), preserveUnknown, yamltree.TrueAt(written))
	default:
		return written
	}
}

func intOrString(written *yaml.Node) *yaml.Node {
	return yamltree.With(yamltree.Without(written, "type", "format", "oneOf", "anyOf"), "x-kubernetes-int-or-string", yamltree.TrueAt(written))
}

// withoutHeader removes apiVersion, kind and metadata, which an embedded resource has without saying so.
func withoutHeader(embedded *yaml.Node) *yaml.Node {
	if properties := yamltree.Get(embedded, "properties"); properties != nil {
		embedded = yamltree.With(embedded, "properties", yamltree.Without(properties, "apiVersion", "kind", "metadata"))
	}
	if required := yamltree.Get(embedded, "required"); required != nil {
		others := *required
		others.Content = slices.DeleteFunc(slices.Clone(required.Content), func(key *yaml.Node) bool { return key.Value == "apiVersion" || key.Value == "kind" })
		embedded = yamltree.With(embedded, "required", &others)
	}
	return embedded
}

// withPlainMetadata leaves the metadata of a kind without fields, as a CRD does. A server knows them.
func withPlainMetadata(resource *yaml.Node) *yaml.Node {
	metadata := yamltree.Get(resource, "properties", "metadata")
	if reference, _ := cutReference(metadata); reference == nil {
		return resource
	}
	plain := yamltree.With(yamltree.Only(metadata, "description"), "type", yamltree.TextAt(metadata, "object"))
	return yamltree.WithNested(resource, plain, "properties", "metadata")
}
