package openapi

import (
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
	"k8s.io/kube-openapi/pkg/spec3"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// resource is what the paths of a document say of one kind.
type resource struct {
	groupVersionKind
	pos                     diag.Position
	plural                  string
	isNamespaced, hasStatus bool
	// listSchema is the name of the schema that a list request returns, if there is one.
	listSchema string
}

// resourcePath matches the path of a collection, of one object, or of its status.
var resourcePath = regexp.MustCompile(`^/(?:api|apis/[^/]+)/[^/]+(/namespaces/\{namespace\})?/([^/{}]+)(/\{name\}(/status)?)?$`)

func resourcesOf(file string, paths *yaml.Node, diags *diag.List) []*resource {
	var resources []*resource
	for address, written := range yamltree.Pairs(paths) {
		match := resourcePath.FindStringSubmatch(address.Value)
		if match == nil {
			continue
		}
		isNamespaced, plural, isCollection, isStatus := match[1] != "", match[2], match[3] == "", match[4] != ""
		var path spec3.Path
		text, err := yamltree.JSON(written)
		if err == nil {
			err = path.UnmarshalJSON(text)
		}
		if err != nil {
			diags.Errorf(yamltree.Position(file, address), "the path %q is not valid OpenAPI: %v", address.Value, err)
		}
		kind, hasKind := kindOf(path.Get, path.Post, path.Put, path.Patch, path.Delete)
		if !hasKind {
			continue
		}
		i := slices.IndexFunc(resources, func(r *resource) bool { return r.groupVersionKind == kind })
		if i < 0 {
			i, resources = len(resources), append(resources, &resource{groupVersionKind: kind, pos: yamltree.Position(file, address), plural: plural})
		}
		// A namespaced kind also has a path without a namespace, which lists all of them.
		r := resources[i]
		r.isNamespaced, r.hasStatus, r.plural = r.isNamespaced || isNamespaced, r.hasStatus || isStatus, min(r.plural, plural)
		if isCollection {
			r.listSchema = max(r.listSchema, responseSchema(path.Get))
		}
	}
	return resources
}

func kindOf(operations ...*spec3.Operation) (kind groupVersionKind, found bool) {
	for _, operation := range operations {
		if operation != nil && operation.Extensions.GetObject(kindExtension, &kind) == nil && kind.Kind != "" {
			return kind, true
		}
	}
	return kind, false
}

// responseSchema returns the name of the schema of an operation's answer, or "".
func responseSchema(operation *spec3.Operation) string {
	if operation == nil || operation.Responses == nil || operation.Responses.StatusCodeResponses[200] == nil {
		return ""
	}
	answer := operation.Responses.StatusCodeResponses[200].Content["application/json"]
	if answer == nil || answer.Schema == nil {
		return ""
	}
	return schemaName(answer.Schema.Ref)
}

// schemaName returns "" for a reference to anything but a schema of the same document.
func schemaName(reference spec.Ref) string {
	tokens := reference.GetPointer().DecodedTokens()
	if !reference.HasFragmentOnly || len(tokens) != 3 || tokens[0] != "components" || tokens[1] != "schemas" {
		return ""
	}
	return tokens[2]
}
