// Package openapi reads the OpenAPI v3 documents that an API server publishes. One goes
// in; its built-in, aggregated and custom kinds come out.
//
// kube-openapi reads the paths, which say what the kinds are. Their schemas are rebuilt from
// the document's own YAML nodes, so positions are kept and schemas are read as in any CRD.
package openapi

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/kube-openapi/pkg/util"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
)

const kindExtension = "x-kubernetes-group-version-kind"

// Is reports whether a normalised document is an OpenAPI v3 document, of Kubernetes or not.
func Is(document *yaml.Node) bool {
	version := yamltree.Get(document, "openapi")
	return version != nil && strings.HasPrefix(version.Value, "3") && yamltree.Get(document, "kind") == nil
}

// Lookalike says what to give in place of a document that a server publishes beside those of
// OpenAPI v3. It returns "" for any other document.
func Lookalike(document *yaml.Node) string {
	if yamltree.Get(document, "swagger") != nil && len(componentsByKind(yamltree.Get(document, "definitions"))) > 0 {
		return "this is an OpenAPI v2 document, which lacks defaults and rules; give those of v3, such as cluster:CONTEXT//openapi"
	}
	for _, entry := range yamltree.Pairs(yamltree.Get(document, "paths")) {
		if yamltree.Get(entry, "serverRelativeURL") != nil {
			return "this only lists a server's OpenAPI documents; save the ones at its paths, or give cluster:CONTEXT//openapi"
		}
	}
	return ""
}

// component is one of a document's named schemas.
type component struct{ name, schema *yaml.Node }

type groupVersionKind struct{ Group, Version, Kind string }

func componentsByKind(schemas *yaml.Node) map[groupVersionKind]component {
	components := map[groupVersionKind]component{}
	for name, described := range yamltree.Pairs(schemas) {
		if kinds := yamltree.Get(described, kindExtension); kinds != nil {
			for _, kind := range kinds.Content {
				id := groupVersionKind{yamltree.Text(kind, "group"), yamltree.Text(kind, "version"), yamltree.Text(kind, "kind")}
				components[id] = component{name, described}
			}
		}
	}
	return components
}

// Decode returns each kind that has a resource of its own. That leaves out Scale, Status and the like.
func Decode(file string, document *yaml.Node, diags *diag.List) []*schema.Kind {
	schemas := yamltree.Get(document, "components", "schemas")
	components := componentsByKind(schemas)
	resources := resourcesOf(file, yamltree.Get(document, "paths"), diags)
	if len(resources) == 0 {
		warnOfMissingPaths(file, document, components, diags)
	}
	resolver := newResolver(file, schemas)
	var kinds []*schema.Kind
	for _, r := range resources {
		root, isDescribed := components[r.groupVersionKind]
		if !isDescribed {
			diags.Errorf(r.pos, "no schema of the document is that of the kind %q; one must list it in %s", r.Kind, kindExtension)
			continue
		}
		name := canonicalName(root.name.Value)
		kind := &schema.Kind{
			Names: schema.Names{Group: r.Group, Version: r.Version, Name: r.Kind, ListKind: r.Kind + "List", Plural: r.plural, Namespaced: r.isNamespaced},
			Pos:   yamltree.Position(file, root.name), HasStatusSubresource: r.hasStatus, GoPackage: goPackageOf(name),
			Native: !isOfCRD(r.groupVersionKind, root),
		}
		if listed := yamltree.Get(resolver.schemas[r.listSchema], kindExtension); listed != nil && len(listed.Content) == 1 {
			kind.ListKind = yamltree.Text(listed.Content[0], "kind")
		}
		schema.DecodePublished(file, kind, resolver.resolveKind(kind, root))
		kinds = append(kinds, kind)
	}
	return kinds
}

// isOfCRD knows the schema that a server publishes for a CRD. It is named after the group, has
// the server's own words for metadata, and refers to no other schema than that of metadata.
func isOfCRD(kind groupVersionKind, root component) bool {
	return root.name.Value == util.ToRESTFriendlyName(kind.Group+"/"+kind.Version+"/"+kind.Kind) &&
		strings.HasPrefix(yamltree.Text(root.schema, "properties", "metadata", "description"), "Standard object's metadata.") && !refersToOthers(root.schema)
}

func refersToOthers(node *yaml.Node) bool {
	reference := yamltree.Text(node, "$ref")
	return reference != "" && !strings.HasSuffix(reference, ".ObjectMeta") || slices.ContainsFunc(node.Content, refersToOthers)
}

// warnOfMissingPaths passes over the documents that describe only discovery, of which every server has many.
func warnOfMissingPaths(file string, document *yaml.Node, components map[groupVersionKind]component, diags *diag.List) {
	for _, c := range components {
		if !strings.HasPrefix(canonicalName(c.name.Value), apimachinery) {
			diags.Warnf(yamltree.Position(file, document), "passing over the kinds of this OpenAPI document, since none of its paths gives their plural and scope")
			return
		}
	}
}

const apimachinery = "io.k8s.apimachinery."

// canonicalName spells the name of a schema as Kubernetes' own server does. Some others keep the Go import path.
func canonicalName(name string) string {
	if strings.Contains(name, "/") {
		return util.ToRESTFriendlyName(name)
	}
	return name
}

var builtInName = regexp.MustCompile(`^io\.k8s\.((?:api|apiextensions-apiserver|kube-aggregator)(?:\.[a-z0-9]+)+)\.\w+$`)

// goPackageOf gives k8s.io/api/apps/v1 for io.k8s.api.apps.v1.Deployment, and "" for a kind that is not built in.
func goPackageOf(name string) string {
	match := builtInName.FindStringSubmatch(name)
	if match == nil {
		return ""
	}
	return "k8s.io/" + strings.ReplaceAll(match[1], ".", "/")
}
