package short

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// takeChosenNames takes the names that the config gives, and then those that the file remembers.
func (c *chooser) takeChosenNames() {
	c.scopes = scopes{}
	pins := map[string]diag.Position{}
	for _, e := range c.entries {
		for name, at := range c.applyOverrides(e) {
			if pins[name] = at; !c.isFree(e, name) {
				c.diags.Errorf(at, "the name %s is reserved, or is also given to something of another shape; choose another", name)
			}
			c.take(e, name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.file.Packages)) {
		for _, constant := range c.file.Packages[key].Constants {
			c.scopes.take(key, constant.Name, new(entry))
		}
	}
	for _, e := range c.entries {
		seen := map[string]bool{}
		keep := func(name *string, at diag.Position) {
			_, isPinned := pins[*name]
			switch isOwn := isPinned && !seen[*name] && c.owns(e, *name); {
			case *name == "" || isOwn || c.isFree(e, *name) || c.isAuthorsToKeep(e, *name):
				c.take(e, *name)
				seen[*name] = true
			case isPinned && len(e.sites) > 0:
				c.diags.Warnf(at, "an override gives the name %s to something else, so this gets another", *name)
				*name = ""
			case !isPinned:
				c.diags.Errorf(at, "the name %s is reserved, or already in use in its package; choose another", *name)
			}
		}
		keep(&e.Name, e.Pos)
		keep(&e.List, e.Pos)
		for _, constant := range e.Constants {
			keep(&constant.Name, constant.Pos)
		}
	}
	for _, e := range c.entries {
		for _, name := range e.identifiers() {
			if len(e.places) == 0 {
				c.scopes.take(retired(e.group), name, e)
			}
		}
	}
}

func (c *chooser) owns(e *entry, name string) bool {
	for place := range e.places {
		return c.scopes[place][name] == e
	}
	return false
}

// applyOverrides renames a type and its constants as the config says. It returns
// those names, each with its place in the config.
func (c *chooser) applyOverrides(e *entry) map[string]diag.Position {
	if len(c.Built.Overrides) == 0 {
		return nil
	}
	names := map[string]diag.Position{}
	for _, s := range e.sites {
		override := c.Built.Overrides[s.Node]
		if override.TypeName != "" {
			e.rename(override.TypeName)
			names[e.Name] = override.Pos
		}
		for _, value := range slices.Sorted(maps.Keys(override.Constants)) {
			e.constant(value).Name, names[override.Constants[value]] = override.Constants[value], override.Pos
		}
	}
	return names
}

// rename also lets go of the names that were made of the old one.
func (e *entry) rename(name string) {
	if e.Name == name {
		return
	}
	for _, constant := range e.Constants {
		if e.Name != "" && strings.HasPrefix(constant.Name, e.Name) {
			constant.Name = ""
		}
	}
	e.Name, e.List = name, ""
}
