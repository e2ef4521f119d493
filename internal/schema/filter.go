package schema

import (
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// Filter picks kinds. A pattern is a group, a version, a kind, Kind.group or
// plural.group, or two or three of group, version and kind joined by slashes.
// Each part may hold the wildcards of path.Match, and case does not matter.
// The group of Pod and ConfigMap is called core.
type Filter struct {
	// Include picks every kind when it is empty.
	Include []string
	Exclude []string
	// Positions say where the patterns from a config file stand.
	Positions map[string]diag.Position
}

// Selects reports whether the filter picks a kind.
func (f Filter) Selects(kind Names) bool {
	return (len(f.Include) == 0 || slices.ContainsFunc(f.Include, kind.Matches)) && !slices.ContainsFunc(f.Exclude, kind.Matches)
}

// Matches reports whether one of a Filter's patterns names the kind.
func (n Names) Matches(pattern string) bool {
	return slices.ContainsFunc(n.spellings(), func(spelling string) bool {
		matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(spelling))
		return matched
	})
}

func (n Names) spellings() []string {
	group := n.GroupName()
	return []string{
		group, n.Version, n.Name, n.Name + "." + group, n.Plural + "." + group,
		group + "/" + n.Version, group + "/" + n.Name, n.Version + "/" + n.Name, group + "/" + n.Version + "/" + n.Name,
	}
}

// Check reports patterns that name none of the known kinds, and a filter that
// leaves nothing.
func (f Filter) Check(known []Names, diags *diag.List) {
	unmatched := func(flag string, patterns []string, report func(diag.Position, string, ...any)) {
		for _, pattern := range patterns {
			if _, err := path.Match(pattern, ""); err != nil {
				diags.Errorf(f.Positions[pattern], "%s %q: %v", flag, pattern, err)
			} else if !slices.ContainsFunc(known, func(kind Names) bool { return kind.Matches(pattern) }) {
				var spellings []string
				for _, kind := range known {
					spellings = append(spellings, kind.spellings()...)
				}
				report(f.Positions[pattern], "%s %q matches no group, version or kind%s", flag, pattern, diag.Suggest(pattern, spellings))
			}
		}
	}
	unmatched("include", f.Include, diags.Errorf)
	unmatched("exclude", f.Exclude, diags.Warnf)
	if !diags.HasErrors() && !slices.ContainsFunc(known, f.Selects) {
		diags.Errorf(diag.Position{}, "include and exclude leave none of the %d kinds and versions in the inputs", len(known))
	}
}
