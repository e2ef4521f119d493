package view

import (
	"maps"
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// overridesOf finds the nodes that the config's overrides name. Of two that say
// the same thing of one node, the later wins.
func overridesOf(file *config.Config, api *schema.API, diags *diag.List) map[*schema.Node]resolve.Override {
	resolved := map[*schema.Node]resolve.Override{}
	for _, override := range file.Overrides {
		var paths []string
		matchedKind, matchedPath := false, false
		for kind := range api.Kinds() {
			if !kind.Matches(override.Kind) {
				continue
			}
			matchedKind = true
			if node := kind.Schema.Lookup(override.Path); node != nil {
				matchedPath = true
				applyOverride(resolved, override, node, diags)
			} else if !matchedPath {
				paths = append(paths, kind.Schema.Paths()...)
			}
		}
		switch {
		case matchedPath:
		case matchedKind:
			diags.Errorf(override.Pos, "the override matches nothing: %s has no field %s%s",
				override.Kind, override.Path, diag.Suggest(override.Path, paths))
		// A kind that the filter leaves out is no error, since one config serves runs with different filters.
		case !slices.ContainsFunc(api.Known, func(kind schema.Names) bool { return kind.Matches(override.Kind) }):
			var names []string
			for _, kind := range api.Known {
				names = append(names, kind.Name)
			}
			diags.Errorf(override.Pos, "the override matches nothing: no kind is called %s%s", override.Kind, diag.Suggest(override.Kind, names))
		}
	}
	for node, override := range resolved {
		for above := node.Parent; above != nil; above = above.Parent {
			if resolved[above].Type != nil {
				diags.Errorf(override.Pos, "%s is inside %s, whose type is replaced, so this override has no effect", node.Path(), above.Path())
			}
		}
	}
	return resolved
}

func applyOverride(resolved map[*schema.Node]resolve.Override, override config.Override, node *schema.Node, diags *diag.List) {
	update := func(node *schema.Node, change func(*resolve.Override)) {
		merged := resolved[node]
		merged.Pos = override.Pos
		change(&merged)
		resolved[node] = merged
	}
	for above := node; above != nil; above = above.Parent {
		if above.IsObjectHeader() {
			diags.Errorf(override.Pos, "%s belongs to Kubernetes' own TypeMeta or ObjectMeta, and cannot be overridden", node.Path())
			return
		}
	}
	switch {
	case override.Name == "":
	case node.Role == schema.Root:
		update(node, func(o *resolve.Override) { o.TypeName = override.Name })
	case node.Role == schema.Property:
		update(node, func(o *resolve.Override) { o.FieldName = override.Name })
	default:
		diags.Errorf(override.Pos, "%s is no field, so it has no name; use typeName for its type", node.Path())
	}

	held := node.Innermost()
	if override.TypeName != "" {
		if held.Type != schema.Struct && len(held.StringEnum()) == 0 {
			diags.Errorf(override.Pos, "%s is of type %s, so there is no struct or enum for typeName to name", held.Path(), held.Type)
		}
		update(held, func(o *resolve.Override) { o.TypeName = override.TypeName })
	}
	for _, value := range slices.Sorted(maps.Keys(override.Constants)) {
		if !slices.Contains(held.StringEnum(), value) {
			diags.Errorf(override.Pos, "%s has no enum value %q%s", held.Path(), value, diag.Suggest(value, held.StringEnum()))
		}
		update(held, func(o *resolve.Override) {
			if o.Constants == nil {
				o.Constants = map[string]string{}
			}
			o.Constants[value] = override.Constants[value]
		})
	}
	if override.Type != "" {
		replacement, err := goapi.ParseType(override.Type, override.PlainData, node)
		if err != nil {
			diags.Errorf(override.Pos, "%v", err)
		}
		update(node, func(o *resolve.Override) { o.Type = replacement })
	}
}
