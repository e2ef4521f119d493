package migrate

import (
	"context"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/migrate/usage"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/load"
)

// chooseKinds adds patterns to the target's include list, and returns the kinds that it gains: those
// that the module uses, and those that --include names. If there are none, it gains all of a new API.
// offered are the kinds that the authors' CRDs have.
func (m *migration) chooseKinds(ctx context.Context, offered []schema.Names) (gained []schema.Names) {
	known := slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(m.before.known, offered)), schema.Names.Compare))
	given := schema.Filter{Include: m.options.Include, Exclude: m.options.Exclude}
	if len(known) > 0 {
		given.Check(known, m.diags)
	}
	allowed := schema.Filter{Exclude: slices.Concat(given.Exclude, m.before.filter.Exclude)}
	known = slices.DeleteFunc(known, func(kind schema.Names) bool { return !allowed.Selects(kind) })

	used := m.usedKinds(ctx, known)
	isIncluded := func(kind schema.Names) bool { return slices.ContainsFunc(given.Include, kind.Matches) }
	if len(used)+len(given.Include) == 0 {
		return m.takeAll(known)
	}
	m.target.Include = slices.Clone(given.Include)
	for _, kind := range known {
		if isIncluded(kind) {
			gained = append(gained, kind)
		} else if slices.Contains(used, kind) {
			gained = append(gained, kind)
			if !m.before.selects(kind) {
				m.target.Include = append(m.target.Include, kind.String())
			}
		}
	}
	// The target has had every kind of its inputs, and a first list must not hide those.
	if len(m.before.filter.Include) == 0 && len(m.target.Include) > 0 {
		m.target.Include = append(groupsOf(m.before.selected), m.target.Include...)
	}
	m.noteChoice(known, gained)
	return gained
}

// neededExcludes returns the patterns of --exclude without which the target would have more kinds.
func (m *migration) neededExcludes(known []schema.Names) []string {
	included := schema.Filter{Include: slices.Concat(m.before.filter.Include, m.target.Include)}
	return slices.DeleteFunc(slices.Clone(m.options.Exclude), func(pattern string) bool {
		return !slices.ContainsFunc(known, func(kind schema.Names) bool { return kind.Matches(pattern) && included.Selects(kind) })
	})
}

func (m *migration) usedKinds(ctx context.Context, known []schema.Names) []schema.Names {
	if !m.movesImports {
		return nil
	}
	_, isUpjet := m.origin.(*upjetOutput)
	options := usage.Options{TypesNeedKinds: isUpjet}
	for _, kind := range known {
		for _, importPath := range m.origin.declaring(kind) {
			options.Kinds = append(options.Kinds, usage.Kind{Names: kind, ImportPath: importPath})
		}
	}
	if len(options.Kinds) == 0 {
		return nil
	}
	return usage.Find(ctx, m.module, m.usersFiles(), options)
}

// takeAll selects the kinds of the packages that no earlier run has migrated.
func (m *migration) takeAll(known []schema.Names) []schema.Names {
	if !m.movesImports || m.existing >= 0 && !slices.ContainsFunc(known, m.isOfNewPackage) {
		return nil
	}
	gained := slices.DeleteFunc(known, func(kind schema.Names) bool {
		return !m.isOfNewPackage(kind) && (m.declares(kind) || slices.Contains(m.before.known, kind))
	})
	for _, kind := range gained {
		switch {
		case len(m.before.filter.Include) == 0, m.before.selects(kind):
		case slices.Contains(groupsOf(m.before.known), kind.Group):
			m.target.Include = append(m.target.Include, kind.String())
		default:
			m.target.Include = append(m.target.Include, kind.Group)
		}
	}
	return gained
}

func (m *migration) isOfNewPackage(kind schema.Names) bool {
	return slices.ContainsFunc(m.origin.declaring(kind), func(importPath string) bool {
		if record := recordOf(m.records, importPath); record != nil {
			return !slices.ContainsFunc(record.Packages, func(pattern string) bool { return gosource.Matches(pattern, importPath) })
		}
		// With no record of its module, the target's kinds must tell.
		return !slices.ContainsFunc(m.before.selected, m.declares)
	})
}

func (m *migration) declares(kind schema.Names) bool { return len(m.origin.declaring(kind)) > 0 }

// isVersionOf returns a test for any version of a kind.
func isVersionOf(kind schema.Names) func(schema.Names) bool {
	return func(other schema.Names) bool { return other.Group == kind.Group && other.Name == kind.Name }
}

func groupsOf(kinds []schema.Names) (groups []string) {
	for _, kind := range kinds {
		groups = append(groups, kind.Group)
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

// noteChoice says which kinds are left out, and how to add one.
func (m *migration) noteChoice(known, gained []schema.Names) {
	var leftOut []string
	for _, kind := range known {
		if m.declares(kind) && !slices.Contains(gained, kind) && !m.before.selects(kind) {
			leftOut = append(leftOut, kind.Version+"/"+kind.Name)
			m.diags.Detailf(diag.Position{}, "leaving out %s", kind)
		}
	}
	if len(leftOut) > 0 && len(m.target.Include) > 0 && m.movesImports {
		m.note("leaving out %s that the module does not use, which -v lists; to add one, run for example: gen migrate --include %s",
			diag.Counted(len(leftOut), "kind"), leftOut[len(leftOut)-1])
	}
}

// dropStalePatterns takes from the config what names only kinds that the new release has removed, since
// gen run would refuse it. A kind that has lost its version gets its newest, so that the user can move there.
func (m *migration) dropStalePatterns(known []schema.Names) {
	isStale := func(pattern string) bool {
		matches := func(kind schema.Names) bool { return kind.Matches(pattern) }
		return slices.ContainsFunc(m.before.known, matches) && !slices.ContainsFunc(known, matches)
	}
	for _, pattern := range slices.Concat(m.before.filter.Include, m.before.filter.Exclude, groupsOf(m.before.known)) {
		if isStale(pattern) {
			m.target.Stale = append(m.target.Stale, pattern)
		}
	}
	remaining := slices.DeleteFunc(slices.Clone(known), func(kind schema.Names) bool { return !m.before.filter.Selects(kind) })
	for _, gone := range m.before.selected {
		isSameKind := isVersionOf(gone)
		versions := slices.DeleteFunc(slices.Clone(known), func(kind schema.Names) bool { return !isSameKind(kind) })
		if len(versions) == 0 || slices.ContainsFunc(remaining, isSameKind) {
			continue
		}
		newest := slices.MaxFunc(versions, func(a, b schema.Names) int { return schema.CompareVersions(a.Version, b.Version) })
		m.target.Include, remaining = append(m.target.Include, newest.String()), append(remaining, newest)
		m.diags.Warnf(diag.Position{File: m.configPath}, "the release has no %s; generating %s in its place", gone, newest)
	}
	if len(remaining)+len(m.target.Include) == 0 {
		m.failf("the release has no CRD of %s; give its CRDs as INPUT, or add another kind with --include", strings.Join(m.before.filter.Include, " or "))
	}
}

// earlierKinds is what the existing target has, before this run changes it.
type earlierKinds struct {
	files           []load.File
	names, facts    []byte
	filter          schema.Filter
	known, selected []schema.Names
}

func (m *migration) readEarlierKinds(ctx context.Context, selection config.Selection) earlierKinds {
	before := earlierKinds{files: m.project.Parse(ctx, selection), filter: load.FilterOf(selection)}
	// Faults in these inputs are reported once the new inputs have joined them.
	crds := load.Select(before.files, load.Selection{Filter: before.filter}, new(diag.List))
	before.known, before.names = crds.Known, m.mustRead(m.readNames(new(diag.List)).Path)
	if facts := m.project.Config.Crossplane.Facts.Value; facts != "" {
		before.facts = m.mustRead(m.project.Config.Path(facts))
	}
	for kind := range crds.Kinds() {
		before.selected = append(before.selected, kind.Names)
	}
	return before
}

// selects reports whether the target has a kind, or will have it as soon as its CRD is there.
func (e earlierKinds) selects(kind schema.Names) bool {
	return e.filter.Selects(kind) && (len(e.filter.Include) > 0 || slices.Contains(groupsOf(e.selected), kind.Group))
}
