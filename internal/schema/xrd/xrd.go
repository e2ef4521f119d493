// Package xrd reads Crossplane's CompositeResourceDefinitions. One goes in; the
// kinds that Crossplane would serve for it come out.
//
// It builds the CRDs that Crossplane derives out of the XRD's own YAML nodes, so
// positions are kept and schemas are read as in any CRD.
package xrd

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
)

// Is reports whether a normalised document is a CompositeResourceDefinition.
func Is(document *yaml.Node) bool {
	return yamltree.Text(document, "kind") == "CompositeResourceDefinition"
}

// A form is what decides the fields that Crossplane adds: a composite's scope,
// or being a claim. Each is a key of machinery.yaml.
const (
	legacyCluster = "LegacyCluster"
	cluster       = "Cluster"
	namespaced    = "Namespaced"
	claim         = "Claim"
)

var defaultScopes = map[string]string{"apiextensions.crossplane.io/v1": legacyCluster, "apiextensions.crossplane.io/v2": namespaced}

// definition is one XRD being read.
type definition struct {
	file  string
	spec  *yaml.Node
	diags *diag.List
	// failed is this XRD's own, since diags is shared with other files.
	failed bool
}

func (d *definition) errorf(at *yaml.Node, format string, args ...any) {
	d.failed = true
	d.diags.Errorf(yamltree.Position(d.file, at), format, args...)
}

// Decode returns the composite and the claim, at each version.
func Decode(file string, document *yaml.Node, diags *diag.List) []*schema.Kind {
	d := &definition{file: file, spec: yamltree.Get(document, "spec"), diags: diags}
	apiVersion := yamltree.Text(document, "apiVersion")
	switch {
	case defaultScopes[apiVersion] == "":
		d.errorf(document, "a CompositeResourceDefinition has apiVersion %q; use apiextensions.crossplane.io/v1 or v2", apiVersion)
		return nil
	case d.spec == nil || d.spec.Kind != yaml.MappingNode:
		d.errorf(document, "the CompositeResourceDefinition has no spec")
		return nil
	}
	scope := d.choice("scope", defaultScopes[apiVersion], namespaced, cluster, legacyCluster)
	policies := defaults{
		update: d.choice("defaultCompositionUpdatePolicy", "Automatic", "Automatic", "Manual"),
		delete: d.choice("defaultCompositeDeletePolicy", "Background", "Background", "Foreground"),
	}
	names, claimNames := yamltree.Get(d.spec, "names"), yamltree.Get(d.spec, "claimNames")
	if claimNames != nil && !d.failed {
		d.checkClaim(scope, names, claimNames)
	}
	if d.failed {
		return nil
	}
	kinds := d.kinds(scope, names, policies)
	if claimNames != nil && len(kinds) > 0 {
		kinds = append(kinds, d.kinds(claim, claimNames, policies)...)
	}
	return kinds
}

// choice reads a setting that has a few allowed values.
func (d *definition) choice(key, fallback string, allowed ...string) string {
	node := yamltree.Get(d.spec, key)
	if node == nil {
		return fallback
	}
	if !slices.Contains(allowed, node.Value) {
		d.errorf(node, "spec.%s is %s; it must be one of %s", key, yamltree.Describe(node), strings.Join(allowed, ", "))
	}
	return node.Value
}

func (d *definition) checkClaim(scope string, names, claimNames *yaml.Node) {
	if scope != legacyCluster {
		d.errorf(claimNames, "spec.claimNames needs the scope LegacyCluster, and this XRD's is %s; "+
			"remove it, or use apiextensions.crossplane.io/v1 with no scope", scope)
	}
	for _, key := range []string{"kind", "plural"} {
		switch name := yamltree.Text(claimNames, key); name {
		case "":
			d.errorf(claimNames, "spec.claimNames.%s is missing; add it", key)
		case yamltree.Text(names, key):
			d.errorf(yamltree.Get(claimNames, key), "spec.claimNames.%s is %s, as is the composite's; give the claim another", key, name)
		}
	}
}

func (d *definition) kinds(form string, names *yaml.Node, policies defaults) []*schema.Kind {
	scope, category := cluster, "composite"
	if form == namespaced || form == claim {
		scope = namespaced
	}
	if form == claim {
		category = "claim"
	}
	spec := yamltree.With(yamltree.Only(d.spec, "group", "versions", "conversion"), "scope", yamltree.TextAt(d.spec, scope))
	if names != nil {
		spec = yamltree.With(spec, "names", names)
	}
	var problems [][]diag.Diagnostic
	if versions := yamltree.Get(spec, "versions"); versions != nil && versions.Kind == yaml.SequenceNode {
		derived := *versions
		derived.Content = nil
		for _, entry := range versions.Content {
			v := &version{file: d.file}
			derived.Content = append(derived.Content, v.derive(entry, machineryOf(form, policies, entry)))
			problems = append(problems, v.problems)
		}
		spec = yamltree.With(spec, "versions", &derived)
	}
	crd := yamltree.With(yamltree.With(yamltree.Mapping(d.spec), "apiVersion", yamltree.TextAt(d.spec, "apiextensions.k8s.io/v1")), "spec", spec)
	kinds := schema.Decode(d.file, crd, d.diags)
	for i, kind := range kinds {
		kind.Categories = append(kind.Categories, category)
		kind.Problems = append(kind.Problems, problems[i]...)
	}
	return kinds
}
