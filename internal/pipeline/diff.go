package pipeline

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/diff"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
)

// Diff says what the change from one job's inputs to another's means, in the
// format "text", "markdown" or "json", and whether it breaks anything. Each job
// has its own Diags.
func Diff(older, newer *Job, options TypesOptions, format string) (report []byte, breaking bool) {
	if format != "" && !slices.Contains(diff.Formats, format) {
		newer.Diags.Errorf(diag.Position{}, "the format %q is not known; use %s", format, strings.Join(diff.Formats, ", "))
	}
	failed := func() bool { return older.Diags.HasErrors() || newer.Diags.HasErrors() }
	if failed() {
		return nil, false
	}
	jobs := []*Job{older, newer}
	apis := parallel.Map(jobs, (*Job).loadForDiff)
	if !failed() {
		newer.Filter.Check(slices.Concat(apis[0].Known, apis[1].Known), newer.Diags)
	}
	if failed() {
		return nil, false
	}
	sides := parallel.Map([]int{0, 1}, func(i int) diff.Side { return jobs[i].diffSide(apis[i], apis[1-i], options) })
	if failed() {
		return nil, false
	}
	result := diff.Compare(sides[0], sides[1], diff.Options{Conversion: options.Conversion, ShareTypes: options.ShareTypes, Clients: options.Clients})
	if failed() {
		return nil, false
	}
	return result.Render(format), result.Breaking
}

// loadForDiff does not mind a filter that matches nothing, since it may name a
// kind that only the other side has.
func (j *Job) loadForDiff() *schema.API {
	reader := &Job{Files: j.Files, Filter: j.Filter, Config: j.Config, Progress: j.Progress, Diags: new(diag.List)}
	api := reader.API()
	var ofFilter diag.List
	j.Filter.Check(api.Known, &ofFilter)
	excused := ofFilter.Sorted()
	j.Diags.Add(slices.DeleteFunc(reader.Diags.Sorted(), func(d diag.Diagnostic) bool { return slices.Contains(excused, d) })...)
	return api
}

func (j *Job) diffSide(api, other *schema.API, options TypesOptions) diff.Side {
	side := &Job{Filter: j.Filter, Config: configFor(*j.Config, api, other), Diags: j.Diags}
	side.load.Do(func() { side.api = api })
	return diff.Side{API: api, Groups: side.Model(options), FlagFiles: func(pkg *goapi.Package) []emit.File {
		return side.crossplaneFiles(pkg, options)
	}}
}

// configFor leaves out what applies only to the other side. What applies to
// neither stays, and is an error as ever.
func configFor(narrowed config.Config, api, other *schema.API) *config.Config {
	hasGroup := func(api *schema.API, name string) bool {
		return slices.ContainsFunc(api.Known, func(kind schema.Names) bool { return kind.Group == name })
	}
	narrowed.Groups = slices.DeleteFunc(slices.Clone(narrowed.Groups), func(group config.Group) bool {
		return !hasGroup(api, group.Name) && hasGroup(other, group.Name)
	})
	overrides := narrowed.Overrides
	narrowed.Overrides = nil
	for _, override := range overrides {
		if override, applies := overrideFor(override, api, other); applies {
			narrowed.Overrides = append(narrowed.Overrides, override)
		}
	}
	return &narrowed
}

func overrideFor(override config.Override, api, other *schema.API) (config.Override, bool) {
	here, there := nodesOf(override, api), nodesOf(override, other)
	onlyThere := func(has func(*schema.Node) bool) bool {
		return !slices.ContainsFunc(here, has) && slices.ContainsFunc(there, has)
	}
	knows := func(api *schema.API) bool {
		return slices.ContainsFunc(api.Known, func(kind schema.Names) bool { return kind.Matches(override.Kind) })
	}
	if len(here) == 0 {
		return override, len(there) == 0 && (knows(api) || !knows(other))
	}
	if onlyThere(func(node *schema.Node) bool {
		return node.Innermost().Type == schema.Struct || len(node.Innermost().StringEnum()) > 0
	}) {
		override.TypeName = ""
	}
	override.Constants = maps.Clone(override.Constants)
	maps.DeleteFunc(override.Constants, func(value, _ string) bool {
		return onlyThere(func(node *schema.Node) bool { return slices.Contains(node.Innermost().StringEnum(), value) })
	})
	if override.Type != "" && onlyThere(func(node *schema.Node) bool {
		_, err := goapi.ParseType(override.Type, override.PlainData, node)
		return err == nil
	}) {
		override.Type = ""
	}
	return override, true
}

func nodesOf(override config.Override, api *schema.API) []*schema.Node {
	var nodes []*schema.Node
	for kind := range api.Kinds() {
		if !kind.Matches(override.Kind) {
			continue
		}
		if node := kind.Schema.Lookup(override.Path); node != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
