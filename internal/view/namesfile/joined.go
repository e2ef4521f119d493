package namesfile

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
)

func (r *reader) joined(node *yaml.Node) map[string]map[string]string {
	joined := map[string]map[string]string{}
	for importPath, names := range r.pairs(node) {
		joined[importPath.Value] = map[string]string{}
		for theirs, ours := range r.pairs(names) {
			joined[importPath.Value][theirs.Value] = ours.Value
		}
	}
	return joined
}

func (w *writer) joined(joined map[string]map[string]string) {
	if len(joined) > 0 {
		w.line(2, "joined", "")
	}
	for _, importPath := range slices.Sorted(maps.Keys(joined)) {
		w.line(3, importPath, "")
		for _, name := range slices.Sorted(maps.Keys(joined[importPath])) {
			w.optional(4, name, joined[importPath][name])
		}
	}
}
