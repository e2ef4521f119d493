package namesfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

var (
	schemaMarker = regexp.MustCompile(`^\+(kubebuilder:(validation|pruning|default|example|title|externalDocs)|k8s|` +
		`optional|required|nullable|default|enum|listType|listMapKey|mapType|structType)(:[\w:]*)?( *=.*)?$`)
	// generatorMarker matches those, such as +k8s:deepcopy-gen, that would set a generator to work on the output.
	generatorMarker = regexp.MustCompile(`^\+k8s:[\w:-]*-gen\b`)
)

// IsMarker reports whether the file can hold a marker: it must describe a schema, and fit in a Go comment.
func IsMarker(text string) bool {
	return schemaMarker.MatchString(text) && !generatorMarker.MatchString(text) && !strings.ContainsAny(text, "\r\x00\uFEFF")
}

// markers reads one marker, or a list of them. The result is not nil.
func (r *reader) markers(node *yaml.Node) []string {
	items, markers := node.Content, []string{}
	if node.Kind != yaml.SequenceNode && node.Tag != "!!null" {
		items = []*yaml.Node{node}
	}
	for _, item := range items {
		if !IsMarker(item.Value) {
			r.errorf(item, "%q is no marker that describes a schema on one line, as +optional does", item.Value)
		}
		markers = append(markers, strings.TrimSpace(item.Value))
	}
	return markers
}

// markers writes nothing for nil, which means that the schemas decide.
func (w *writer) markers(depth int, key string, markers []string) {
	switch {
	case markers == nil:
	case len(markers) == 0:
		w.line(depth, key, "[]")
	case len(markers) == 1:
		w.line(depth, key, markerScalar(markers[0]))
	default:
		w.line(depth, key, "")
		for _, marker := range markers {
			w.WriteString(spaces[:2*(depth+1)] + "- " + markerScalar(marker) + "\n")
		}
	}
}

func (w *writer) fieldMarkers(section string, fields []*goapi.Field) {
	fields = slices.DeleteFunc(slices.Clone(fields), func(field *goapi.Field) bool { return field.Type == nil || field.AuthorsMarkers == nil })
	if len(fields) > 0 {
		w.line(4, "fieldMarkers", "")
	}
	for _, field := range fields {
		w.markers(5, w.fieldKey(section, field), field.AuthorsMarkers)
	}
}

// markerScalar quotes as little as it can, since rules and patterns are full of quotes and backslashes.
func markerScalar(marker string) string {
	switch {
	case strings.ContainsFunc(marker, func(r rune) bool { return !unicode.IsPrint(r) }):
		return strconv.Quote(marker)
	case strings.Contains(marker+" ", ": ") || strings.Contains(marker, " #"):
		return "'" + strings.ReplaceAll(marker, "'", "''") + "'"
	default:
		return marker
	}
}
