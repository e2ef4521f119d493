// Package schema is the model between inputs and emitters. YAML documents that
// define kinds go in; groups, versions, kinds and typed nodes come out, sorted,
// each with its source position. It knows no output language.
//
// Schemas are read straight from YAML nodes, since Kubernetes' CRD structs have no positions and
// take twice as long to fill. Node.Props gives those structs to the code that calls Kubernetes' libraries.
package schema

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/crdloom/crdloom/internal/diag"
)

// API is everything that a run's inputs define.
type API struct {
	// Groups are sorted by name. Each has at least one selected kind.
	Groups []*Group
	// Known has the names of every kind in the inputs, selected or not, for
	// what refers to a kind of another group.
	Known []Names
	// versions has those of each kind, selected or not, oldest first. Its keys are a group and a kind's name.
	versions map[[2]string][]*Kind
}

// Group is one API group.
type Group struct {
	Name string
	// Versions are sorted oldest first, by Kubernetes' version priority. Each
	// has at least one selected kind.
	Versions []*Version
}

// Version is one version of a group.
type Version struct {
	Group string
	Name  string
	// Kinds are the selected kinds, sorted by name.
	Kinds []*Kind
	// Excluded are the kinds that the filter left out.
	Excluded []*Kind
}

// Names identify a kind at one version.
type Names struct {
	Group      string
	Version    string
	Name       string
	ListKind   string
	Plural     string
	Singular   string
	Namespaced bool
}

// APIVersion returns group/version. Kubernetes' core group has no name, and so only a version.
func (n Names) APIVersion() string {
	if n.Group == "" {
		return n.Version
	}
	return n.Group + "/" + n.Version
}

// GroupName is Group, or "core" where that is empty.
func (n Names) GroupName() string { return cmp.Or(n.Group, "core") }

// IsSecret reports whether the kind is Kubernetes' Secret, whose values no message or page may show.
func (n Names) IsSecret() bool { return n.Group == "" && n.Name == "Secret" }

// IsSecretData reports whether a key at the root of the kind holds a Secret's values.
func (n Names) IsSecretData(key string) bool {
	return n.IsSecret() && (key == "data" || key == "stringData")
}

// String returns group/version/Kind.
func (n Names) String() string { return n.APIVersion() + "/" + n.Name }

// Kind is one version of one CRD.
type Kind struct {
	Names
	// Pos is where the version's entry starts.
	Pos        diag.Position
	ShortNames []string
	Categories []string

	Served             bool
	Storage            bool
	Deprecated         bool
	DeprecationWarning string

	HasStatusSubresource bool
	Scale                *Scale
	Columns              []Column
	SelectableFields     []string
	// ConversionStrategy is "None", "Webhook" or "".
	ConversionStrategy string

	// Published says that the kind is from an OpenAPI document. That has only the served versions, and says
	// nothing of storage, conversion, deprecation, scale, columns, selectable fields or further names.
	Published bool
	// Native says that a server has code of its own for the kind, which is built in or
	// aggregated. The schema is then only a part of what that server checks.
	Native bool
	// GoPackage is set for a built-in kind, to the import path of its type: k8s.io/api/apps/v1.
	GoPackage string

	// Schema is always a Struct. It has apiVersion, kind and metadata only
	// where the CRD declares them.
	Schema *Node

	// Problems were found while reading this version. They are reported only
	// if the kind is selected.
	Problems []diag.Diagnostic
}

// Scale is the scale subresource.
type Scale struct {
	SpecReplicasPath   string
	StatusReplicasPath string
	LabelSelectorPath  string
}

// Column is an additional printer column.
type Column struct {
	Name        string
	Type        string
	Format      string
	Description string
	JSONPath    string
	Priority    int32
}

// Kinds yields every selected kind, by group, version and name.
func (a *API) Kinds() iter.Seq[*Kind] {
	return func(yield func(*Kind) bool) {
		for _, group := range a.Groups {
			for _, v := range group.Versions {
				for _, kind := range v.Kinds {
					if !yield(kind) {
						return
					}
				}
			}
		}
	}
}

// AllVersionsOf returns the versions of a kind that a cluster would have, selected or not, oldest first.
func (a *API) AllVersionsOf(kind *Kind) []*Kind { return a.versions[[2]string{kind.Group, kind.Name}] }

// StoredAs returns the version by whose schema a server prunes and defaults a kind's objects
// as it stores them. It is nil if that is the kind's own, is not known, or if a webhook converts them.
func (a *API) StoredAs(kind *Kind) *Kind {
	for _, version := range slices.Backward(a.AllVersionsOf(kind)) {
		if version.Storage && (version.Version == kind.Version || version.HasWebhook() || kind.HasWebhook()) {
			return nil
		} else if version.Storage {
			return version
		}
	}
	return nil
}

// HasWebhook reports whether a webhook converts between the kind's versions.
func (k *Kind) HasWebhook() bool { return k.ConversionStrategy == "Webhook" }

// VersionsOf returns the selected versions of a kind, oldest first.
func (g *Group) VersionsOf(name string) []*Kind {
	var kinds []*Kind
	for _, v := range g.Versions {
		if i := slices.IndexFunc(v.Kinds, func(k *Kind) bool { return k.Name == name }); i >= 0 {
			kinds = append(kinds, v.Kinds[i])
		}
	}
	return kinds
}

var conventionalVersion = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// CompareVersions orders version names as Kubernetes does, oldest first. Names
// outside its convention are often dates, so among those the last is the newest.
func CompareVersions(a, b string) int {
	if !conventionalVersion.MatchString(a) && !conventionalVersion.MatchString(b) {
		return strings.Compare(a, b)
	}
	return version.CompareKubeAwareVersionStrings(a, b)
}

// IsManaged reports whether the kind is a Crossplane managed resource.
func (k *Kind) IsManaged() bool { return k.HasForProvider() && k.CompositionSettings() == nil }

// CompositionSettings returns the object in which a Crossplane composite or claim
// says which Composition it uses. It is nil for any other kind.
func (k *Kind) CompositionSettings() *Node {
	for _, settings := range []*Node{k.Schema.Find("spec", "crossplane"), k.Schema.Find("spec")} {
		if settings.Find("compositionRef") != nil && settings.Find("compositionSelector") != nil &&
			(settings.Find("resourceRefs") != nil || settings.Find("resourceRef") != nil) {
			return settings
		}
	}
	return nil
}

// HasForProvider reports whether the kind has an object at spec.forProvider, as
// every managed resource does, and a composite may.
func (k *Kind) HasForProvider() bool {
	forProvider := k.Schema.Find("spec", "forProvider")
	return forProvider != nil && forProvider.Type == Struct
}
