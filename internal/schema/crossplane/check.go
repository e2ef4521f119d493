package crossplane

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
)

// checker reports the config's entries that match nothing.
type checker struct {
	*Provider
	// visible has the kinds whose schemas this run has read.
	visible map[schema.Names]*schema.Kind
}

func (p *Provider) checkEntries(api *schema.API) {
	c := checker{p, map[schema.Names]*schema.Kind{}}
	for _, group := range api.Groups {
		for _, version := range group.Versions {
			for _, kind := range slices.Concat(version.Kinds, version.Excluded) {
				c.visible[kind.Names] = kind
			}
		}
	}
	for _, entry := range p.config.Resources {
		if kinds := c.matching(entry.Kind, entry.Pos); kinds != nil {
			c.resource(entry, kinds)
		}
	}
	for _, entry := range p.config.References {
		if kinds := c.matching(cmp.Or(entry.Kind, "*"), entry.Pos); kinds != nil && entry.Field != "" {
			c.reference(entry, kinds)
		}
	}
}

// matching returns the managed resources that a pattern names. It returns nil
// if a filter hides one, since one config serves runs with different filters.
func (c checker) matching(pattern string, at diag.Position) []*schema.Kind {
	var kinds []*schema.Kind
	var others []string
	for _, names := range c.known {
		switch kind := c.visible[names]; {
		case !names.Matches(pattern):
			others = append(others, names.Name)
		case kind == nil:
			return nil
		case kind.IsManaged():
			kinds = append(kinds, kind)
		}
	}
	if len(others) == len(c.known) {
		c.diags.Errorf(at, "the entry matches nothing: no kind is called %s%s", pattern, diag.Suggest(pattern, others))
	} else if kinds == nil {
		c.diags.Errorf(at, "the entry matches nothing: %s is no managed resource, since it has no spec.forProvider", pattern)
	}
	return kinds
}

func (c checker) resource(entry config.CrossplaneResource, kinds []*schema.Kind) {
	field := func(path string, at diag.Position) {
		if slices.ContainsFunc(kinds, func(kind *schema.Kind) bool { return fieldsAt(kind, path) != nil }) {
			return
		}
		var paths []string
		for _, kind := range kinds {
			for _, section := range Sections(kind) {
				if section != nil {
					for _, below := range section.Paths()[1:] {
						paths = append(paths, plainPath(strings.TrimPrefix(below, section.Path()+".")))
					}
				}
			}
		}
		c.diags.Errorf(at, "%s has no field %s below forProvider, initProvider or atProvider%s", entry.Kind, path, diag.Suggest(path, paths))
	}
	for _, path := range slices.Sorted(maps.Keys(entry.TerraformNames)) {
		field(path, entry.TerraformNames[path].Pos)
	}
	for _, path := range entry.SkipLateInit {
		field(path.Value, path.Pos)
	}
	for _, path := range entry.ConnectionDetails {
		if !slices.ContainsFunc(kinds, func(kind *schema.Kind) bool { return c.Facts(kind).Sensitive[path.Value] != "" }) {
			c.diags.Errorf(path.Pos, "status.atProvider of %s has no block that could hold %s", entry.Kind, path.Value)
		}
	}
}

func (c checker) reference(entry config.CrossplaneReference, kinds []*schema.Kind) {
	var paths []string
	matched := false
	for _, kind := range kinds {
		for _, link := range c.Facts(kind).Links {
			path := FieldPath(link.Field)
			paths = append(paths, path)
			if path == plainPath(entry.Field) {
				matched = true
				c.target(entry, link)
			}
		}
	}
	if !matched {
		c.diags.Errorf(entry.Pos, "the entry matches nothing: no reference of %s fills %s%s",
			cmp.Or(entry.Kind, "any kind"), entry.Field, diag.Suggest(entry.Field, paths))
	}
}

// target checks an entry against the target's CRD, if that is among the inputs.
func (c checker) target(entry config.CrossplaneReference, link Link) {
	var schemas []*schema.Node
	for _, names := range c.known {
		if names.Name == link.Target.Kind && names.Group == link.Target.Group && slices.Contains(link.Versions, names.Version) {
			if c.visible[names] == nil {
				return
			}
			schemas = append(schemas, c.visible[names].Schema)
		}
	}
	if entry.Value == "" || link.Value == "" || len(schemas) == 0 || strings.HasPrefix(link.Value, "metadata") {
		return
	}
	if !slices.ContainsFunc(schemas, func(root *schema.Node) bool { return mayHoldScalar(root, link.Value) }) {
		c.diags.Errorf(entry.Pos, "%s has no string or number at %s%s", link.Target, link.Value, diag.Suggest(link.Value, schemas[0].Paths()))
	}
}

// mayHoldScalar follows one of Crossplane's field paths through a schema.
func mayHoldScalar(node *schema.Node, path string) bool {
	for path != "" {
		var key string
		if rest, isIndex := strings.CutPrefix(path, "["); isIndex {
			key, path, _ = strings.Cut(rest, "]")
		} else {
			path = strings.TrimPrefix(path, ".")
			end := strings.IndexAny(path+".", ".[")
			key, path = path[:end], path[end:]
		}
		switch {
		case node.Type == schema.Map, node.Type == schema.List && strings.Trim(key, "0123456789") == "":
			node = node.Elem
		case node.Find(key) != nil:
			node = node.Find(key)
		default:
			return node.Open || node.Type == schema.FreeForm || node.Type == schema.Any
		}
	}
	return node.Innermost() == node && node.Type != schema.Struct && node.Type != schema.FreeForm
}
