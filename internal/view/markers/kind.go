package markers

import (
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

const rootMarker = "+kubebuilder:object:root=true"

// ExposeKinds adds, after Add, the markers that make controller-gen treat a
// package as one of the user's own. Without a group, none of its types can become
// a version of a user's kind that has the same name and group.
func ExposeKinds(pkg *goapi.Package) {
	if pkg.Schema == nil {
		return
	}
	pkg.Markers = append(pkg.Markers, "+kubebuilder:object:generate=true", "+groupName="+word(pkg.Schema.Group), "+versionName="+word(pkg.Schema.Name))
	for _, kind := range pkg.Kinds {
		kind.Root.Markers = append([]string{rootMarker}, kind.Root.Markers...)
		kind.List.Markers = []string{rootMarker}
	}
}

// kindMarkers say what a CRD has besides its schema. They have no effect on a
// kind that is hidden from controller-gen, but gen verify reads them.
func kindMarkers(kind *schema.Kind) []string {
	markers := []string{resource(kind)}
	if kind.Storage {
		markers = append(markers, "+kubebuilder:storageversion")
	}
	if !kind.Served {
		markers = append(markers, "+kubebuilder:unservedversion")
	}
	switch {
	case kind.Deprecated && kind.DeprecationWarning != "":
		markers = append(markers, "+kubebuilder:deprecatedversion:warning="+quoted(kind.DeprecationWarning))
	case kind.Deprecated:
		markers = append(markers, "+kubebuilder:deprecatedversion")
	}
	if kind.HasStatusSubresource {
		markers = append(markers, "+kubebuilder:subresource:status")
	}
	if scale := kind.Scale; scale != nil {
		markers = append(markers, "+kubebuilder:subresource:scale:specpath="+word(scale.SpecReplicasPath)+
			",statuspath="+word(scale.StatusReplicasPath)+argument("selectorpath", scale.LabelSelectorPath, word))
	}
	for _, column := range kind.Columns {
		markers = append(markers, printColumn(column))
	}
	for _, path := range kind.SelectableFields {
		markers = append(markers, "+kubebuilder:selectablefield:JSONPath="+quoted(path))
	}
	return markers
}

func resource(kind *schema.Kind) string {
	scope := "Cluster"
	if kind.Namespaced {
		scope = "Namespaced"
	}
	return "+kubebuilder:resource:scope=" + scope + argument("path", kind.Plural, word) + argument("singular", kind.Singular, word) +
		wordsArgument("shortName", kind.ShortNames) + wordsArgument("categories", kind.Categories)
}

func printColumn(column schema.Column) string {
	marker := "+kubebuilder:printcolumn:name=" + quoted(column.Name) + ",type=" + word(column.Type) + ",JSONPath=" + quoted(column.JSONPath) +
		argument("format", column.Format, word) + argument("description", column.Description, quoted)
	if column.Priority != 0 {
		marker += ",priority=" + strconv.Itoa(int(column.Priority))
	}
	return marker
}

func wordsArgument(name string, texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	words := make([]string, len(texts))
	for i, text := range texts {
		words[i] = word(text)
	}
	return "," + name + "={" + strings.Join(words, ",") + "}"
}
