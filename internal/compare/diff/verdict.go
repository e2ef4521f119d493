package diff

import (
	"cmp"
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
	all := make([]Accepted, len(options.Accept))
	for i, entry := range options.Accept {
		isNamed := r.matcher(entry)
		all[i].Reason = entry.Reason
		all[i].Objects = extract(&r.Objects, func(c ObjectChange) bool { return c.Code == entry.Change && isNamed(use{c.Resource, c.Path}) })
	}
	// What follows from accepted breaks alone goes with them.
	var accepted []ObjectChange
	for i, entry := range options.Accept {
		taken, isNamed := &all[i], r.matcher(entry)
		accepted = append(accepted, taken.Objects...)
		isUnexplained := func(at use) bool {
			return !slices.ContainsFunc(accepted, func(c ObjectChange) bool { return c.explains(at) })
		}
		taken.Go = extract(&r.Go, func(c GoChange) bool {
			return c.Code == entry.Change && c.isNamedBy(isNamed) || len(c.uses) > 0 && !slices.ContainsFunc(c.uses, isUnexplained)
		})
		taken.Affected = extract(&r.Affected, func(effect validate.Effect) bool {
			mayCause := func(c ObjectChange) bool { return c.mayCause(effect) }
			return slices.ContainsFunc(taken.Objects, mayCause) && !slices.ContainsFunc(r.Objects, mayCause)
		})
		if len(taken.Objects)+len(taken.Go) > 0 {
			r.Accepted, isUsed[i] = append(r.Accepted, *taken), true
		}
	}
	// With the user's objects at hand, the question is what breaks for the user, and not for anyone.
	goFails := len(r.Lines) > 0 || len(r.Go) > 0 && (r.Affected == nil || r.HasUncheckedGo || options.FailOn == config.FailOnGo)
	objectsFail := len(r.Affected) > 0 || len(r.Objects) > 0 && r.Affected == nil
	r.Breaking = goFails && options.FailOn != config.FailOnObjects || objectsFail && options.FailOn != config.FailOnGo
}

// matcher returns a test of an entry's kind and path. In the path only * is special, since paths have brackets of their own.
func (r *Report) matcher(entry config.AcceptedBreak) func(use) bool {
	path := regexp.MustCompile(`^(?s:` + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(entry.Path, "")), `\*`, ".*") + `)$`)
	return func(at use) bool { return r.names[at.Resource].Matches(entry.Kind) && path.MatchString(at.path) }
}

func (c GoChange) isNamedBy(isNamed func(use) bool) bool {
	return slices.ContainsFunc(c.uses, func(at use) bool { return isNamed(at) || isNamed(use{at.Resource, c.Identifier}) })
}

// ChangesAt returns the sorts of break that remain at an entry's kind and path.
func (r *Report) ChangesAt(entry config.AcceptedBreak) (codes []string) {
	isNamed := r.matcher(entry)
	for _, c := range r.Objects {
		if isNamed(use{c.Resource, c.Path}) {
			codes = append(codes, c.Code)
		}
	}
	for _, c := range r.Go {
		if c.isNamedBy(isNamed) {
			codes = append(codes, c.Code)
		}
	}
	return codes
}

// mayCause reports whether a break can be what an object of the user's runs into.
func (c ObjectChange) mayCause(effect validate.Effect) bool {
	at := use{Resource{effect.Group, effect.Version, effect.Kind}, effect.SchemaPath}
	// A rule or a union may report its fault at a field below its own place.
	isRule := strings.HasPrefix(c.Code, "rule-") && strings.Contains(effect.Message, cmp.Or(c.RuleMessage, c.New))
	return c.explains(at) || c.Resource == at.Resource && isBelow(at.path, c.Path) && (isRule || c.Code == "union-changed")
}

func isBelow(path, holder string) bool {
	rest, found := strings.CutPrefix(path, holder)
	return found && rest != "" && (holder == "" || strings.ContainsAny(rest[:1], ".[{"))
}

// explains reports whether a place is that of the change, or is gone or changed with it.
func (c ObjectChange) explains(at use) bool {
	takesAllBelow := []string{"kind-removed", "version-removed", fieldRemovedCode, fieldDeclaredCode, unknownFieldsCode, retypedCode, versionDiffersCode}
	return c.Resource == at.Resource && (at.path == c.Path || isBelow(at.path, c.Path) && slices.Contains(takesAllBelow, c.Code))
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
