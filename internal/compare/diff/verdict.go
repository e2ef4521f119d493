package diff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/compare/validate"
	"github.com/crdloom/crdloom/internal/config"
)

// Line is one of the user's Go that would stop compiling.
type Line struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

// Accepted is what an entry of the config has taken out of the lists of breaks.
type Accepted struct {
	Reason   string            `json:"reason"`
	Go       []GoChange        `json:"go,omitempty"`
	Objects  []ObjectChange    `json:"objects,omitempty"`
	Affected []validate.Effect `json:"affected,omitempty"`
}

// Decide takes out the breaks that the options accept, and says whether the rest fail the run.
// It sets isUsed for each entry of options.Accept that matches.
func (r *Report) Decide(options config.Diff, isUsed []bool) {
	var accepted []ObjectChange
	for i, entry := range options.Accept {
		taken, path := Accepted{Reason: entry.Reason}, pathPattern(entry.Path)
		names := func(at use) bool { return r.names[at.Resource].Matches(entry.Kind) && path.MatchString(at.path) }
		taken.Objects = extract(&r.Objects, func(c ObjectChange) bool { return c.Code == entry.Change && names(use{c.Resource, c.Path}) })
		accepted = append(accepted, taken.Objects...)
		// What follows from accepted breaks goes with them.
		follows := func(at use) bool {
			return slices.ContainsFunc(accepted, func(c ObjectChange) bool { return c.explains(at) })
		}
		taken.Go = extract(&r.Go, func(c GoChange) bool {
			isNamed := slices.ContainsFunc(c.uses, func(at use) bool { return names(at) || names(use{at.Resource, c.Identifier}) })
			return c.Code == entry.Change && isNamed || len(c.uses) > 0 && !slices.ContainsFunc(c.uses, func(at use) bool { return !follows(at) })
		})
		taken.Affected = extract(&r.Affected, func(e validate.Effect) bool {
			return follows(use{Resource{e.Group, e.Version, e.Kind}, e.SchemaPath})
		})
		if len(taken.Objects)+len(taken.Go) > 0 {
			r.Accepted, isUsed[i] = append(r.Accepted, taken), true
		}
	}
	// With the user's objects at hand, the question is what breaks for the user, and not for anyone.
	goFails := len(r.Lines) > 0 || len(r.Go) > 0 && (r.Affected == nil || r.HasUncheckedGo || options.FailOn == config.FailOnGo)
	objectsFail := len(r.Affected) > 0 || len(r.Objects) > 0 && r.Affected == nil
	r.Breaking = goFails && options.FailOn != config.FailOnObjects || objectsFail && options.FailOn != config.FailOnGo
}

// pathPattern matches a whole path. Only * is special, since paths have brackets of their own.
func pathPattern(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^(?s:` + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*") + `)$`)
}

// explains reports whether a place is that of the change, or is gone or changed with it.
func (c ObjectChange) explains(at use) bool {
	rest, isBelow := strings.CutPrefix(at.path, c.Path)
	takesAllBelow := slices.Contains([]string{"kind-removed", "version-removed", fieldRemovedCode, retypedCode}, c.Code)
	return c.Resource == at.Resource && isBelow && (rest == "" || takesAllBelow && (c.Path == "" || strings.ContainsAny(rest[:1], ".[{")))
}

// extract moves the items that match out of a list.
func extract[Item any](list *[]Item, matches func(Item) bool) (taken []Item) {
	*list = slices.DeleteFunc(*list, func(item Item) bool {
		isTaken := matches(item)
		if isTaken {
			taken = append(taken, item)
		}
		return isTaken
	})
	return taken
}
