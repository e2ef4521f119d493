package schema

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// Decode returns a Kind for each version of a CRD. Faults in the CRD's own
// names go to diags; those of one version go to its Problems.
func Decode(file string, document *yaml.Node, diags *diag.List) []*Kind {
	r := &reader{file: file}
	spec := yamltree.Get(document, "spec")
	if spec != nil && yamltree.Get(spec, "group") == nil && yamltree.Get(spec, "names") == nil {
		diags.Errorf(r.position(spec), "the CustomResourceDefinition has neither spec.group nor spec.names; if it is a kustomize patch, "+
			"name the folder of its kustomization.yaml")
		return nil
	}
	common := r.crdNames(document, spec)
	entries := r.versionEntries(document, spec)
	shared := r.problems
	if slices.ContainsFunc(shared, func(d diag.Diagnostic) bool { return d.Severity == diag.Error }) {
		diags.Add(shared...)
		return nil
	}
	var kinds []*Kind
	for _, entry := range entries {
		r.problems = slices.Clone(shared)
		kinds = append(kinds, r.version(common, spec, entry))
	}
	return kinds
}

// crdNames reads what all versions of a CRD have in common.
func (r *reader) crdNames(document, spec *yaml.Node) Kind {
	switch apiVersion := yamltree.Text(document, "apiVersion"); {
	case yamltree.Text(document, "kind") == managedKind:
		if !strings.HasPrefix(apiVersion, "apiextensions.crossplane.io/") {
			r.errorf(document, "a ManagedResourceDefinition has apiVersion %q; use apiextensions.crossplane.io/v1alpha1", apiVersion)
		}
		r.keepsUnknown = r.booleanAt(spec, "preserveUnknownFields")
	case apiVersion == "apiextensions.k8s.io/v1":
		r.keepsUnknown = r.booleanAt(spec, "preserveUnknownFields")
	case apiVersion == "apiextensions.k8s.io/v1beta1":
		r.legacy = true
		r.keepsUnknown = yamltree.Get(spec, "preserveUnknownFields") == nil || r.booleanAt(spec, "preserveUnknownFields")
	default:
		r.errorf(document, "a CustomResourceDefinition has apiVersion %q; use apiextensions.k8s.io/v1", apiVersion)
	}
	if spec == nil {
		r.errorf(document, "the CustomResourceDefinition has no spec")
		return Kind{}
	}
	names := yamltree.Get(spec, "names")
	kind := Kind{
		ShortNames:         r.texts("shortNames", yamltree.Get(names, "shortNames")),
		Categories:         r.texts("categories", yamltree.Get(names, "categories")),
		ConversionStrategy: r.textAt(yamltree.Get(spec, "conversion"), "strategy"),
	}
	kind.Group = r.name(spec, spec, "spec.", "group", isGroup, "a lower-case domain name, such as example.com")
	kind.Name = r.name(names, spec, "spec.names.", "kind", isKind, "letters, digits and dashes, starting with a letter")
	kind.Plural = r.name(names, spec, "spec.names.", "plural", isKind, "lower-case letters, digits and dashes, starting with a letter")
	kind.Singular = cmp.Or(r.textAt(names, "singular"), strings.ToLower(kind.Name))
	kind.ListKind = kind.Name + "List"
	if listKind := yamltree.Get(names, "listKind"); listKind != nil && listKind.Value != "" {
		kind.ListKind = r.name(names, spec, "spec.names.", "listKind", isKind, "letters, digits and dashes, starting with a letter")
		if kind.ListKind == kind.Name {
			r.errorf(listKind, "spec.names.listKind is the same as the kind; remove it, or call it %sList", kind.Name)
		}
	}
	if kind.Group != "" && !strings.Contains(kind.Group, ".") {
		r.warnf(yamltree.Get(spec, "group"), "spec.group %q has no dot, which an API server refuses", kind.Group)
	}
	kind.Namespaced = r.isNamespaced(spec)
	return kind
}

func isGroup(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }
func isLabel(name string) bool { return len(validation.IsDNS1035Label(name)) == 0 }

// isKind checks for ASCII first, since the Kelvin sign lower-cases to k.
func isKind(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r > 'z' }) && isLabel(strings.ToLower(name))
}

// name reads a name that becomes a path or an identifier, so it must be valid.
func (r *reader) name(mapping, fallback *yaml.Node, prefix, key string, valid func(string) bool, rule string) string {
	node := yamltree.Get(mapping, key)
	if node == nil {
		r.errorf(cmp.Or(mapping, fallback), "%s%s is missing; add it", prefix, key)
		return ""
	}
	name := r.text(prefix+key, node)
	if !valid(name) {
		r.errorf(node, "%s%s %q is not valid; it must be %s", prefix, key, name, rule)
		return ""
	}
	return name
}

func (r *reader) isNamespaced(spec *yaml.Node) bool {
	switch scope := r.textAt(spec, "scope"); {
	case scope == "Cluster":
		return false
	case scope == "" && !r.legacy:
		r.warnf(spec, "spec.scope is missing, which an API server refuses; reading it as Namespaced")
	case scope != "" && scope != "Namespaced":
		r.errorf(yamltree.Get(spec, "scope"), "spec.scope is %q; it must be Namespaced or Cluster", scope)
	}
	return true
}

// versionEntries returns spec.versions, or spec itself for a v1beta1 CRD that
// has only spec.version.
func (r *reader) versionEntries(document, spec *yaml.Node) []*yaml.Node {
	entries := r.list("spec.versions", yamltree.Get(spec, "versions"))
	switch {
	case len(entries) > 0 || spec == nil:
	case r.legacy && yamltree.Get(spec, "version") != nil:
		entries = []*yaml.Node{spec}
	default:
		r.errorf(cmp.Or(spec, document), "spec.versions is empty; add a version with its schema")
	}
	return entries
}

func (r *reader) version(kind Kind, spec, entry *yaml.Node) *Kind {
	const versionRule = "lower-case letters, digits and dashes, starting with a letter"
	kind.Pos = r.position(entry)
	if entry == spec {
		kind.Version = r.name(spec, spec, "spec.", "version", isLabel, versionRule)
		kind.Served, kind.Storage = true, true
	} else {
		kind.Version = r.name(entry, entry, "spec.versions[].", "name", isLabel, versionRule)
		kind.Served, kind.Storage = r.booleanAt(entry, "served"), r.booleanAt(entry, "storage")
	}
	kind.Deprecated = r.booleanAt(entry, "deprecated")
	kind.DeprecationWarning = r.textAt(entry, "deprecationWarning")

	// v1beta1 may say once, in spec, what v1 says in each version.
	setting := func(key, legacyKey string) *yaml.Node {
		if own := yamltree.Get(entry, key); own != nil || !r.legacy {
			return own
		}
		return yamltree.Get(spec, legacyKey)
	}
	r.subresources(&kind, setting("subresources", "subresources"))
	for _, column := range r.list("additionalPrinterColumns", setting("additionalPrinterColumns", "additionalPrinterColumns")) {
		kind.Columns = append(kind.Columns, r.column(column))
	}
	for _, field := range r.list("selectableFields", setting("selectableFields", "selectableFields")) {
		kind.SelectableFields = append(kind.SelectableFields, r.textAt(field, "jsonPath"))
	}
	kind.Schema = r.root(entry, yamltree.Get(setting("schema", "validation"), "openAPIV3Schema"), yamltree.Get(spec, "validation") != nil)
	kind.Problems = r.problems
	return &kind
}

func (r *reader) root(entry, schema *yaml.Node, hasLegacySchema bool) *Node {
	if schema != nil {
		return r.node(schema, schema, &Node{Role: Root}, false)
	}
	switch {
	case r.legacy:
	case hasLegacySchema:
		r.errorf(entry, "the version has no schema, and spec.validation belongs to v1beta1; move it to the version's schema")
	default:
		r.warnf(entry, "the version has no schema.openAPIV3Schema, which an API server refuses; keeping all of its fields as free-form")
	}
	return &Node{Pos: r.position(entry), Type: Struct, Open: true, Constraints: noConstraints}
}

func (r *reader) subresources(kind *Kind, subresources *yaml.Node) {
	kind.HasStatusSubresource = yamltree.Get(subresources, "status") != nil
	if scale := yamltree.Get(subresources, "scale"); scale != nil {
		kind.Scale = &Scale{
			SpecReplicasPath:   r.textAt(scale, "specReplicasPath"),
			StatusReplicasPath: r.textAt(scale, "statusReplicasPath"),
			LabelSelectorPath:  r.textAt(scale, "labelSelectorPath"),
		}
	}
}

func (r *reader) column(node *yaml.Node) Column {
	column := Column{
		Name:        r.textAt(node, "name"),
		Type:        r.textAt(node, "type"),
		Format:      r.textAt(node, "format"),
		Description: r.textAt(node, "description"),
		JSONPath:    cmp.Or(r.textAt(node, "jsonPath"), r.textAt(node, "JSONPath")),
	}
	if priority := yamltree.Get(node, "priority"); priority != nil {
		if value := r.integer("priority", priority); value != nil {
			column.Priority = int32(*value)
		}
	}
	return column
}
