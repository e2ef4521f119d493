package schema

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
)

// Merge sorts kinds from any number of files into groups and versions, and
// reports the problems of those that the filter selects. A definition that is
// repeated unchanged counts once.
func Merge(kinds []*Kind, filter Filter, diags *diag.List) *API {
	kinds = slices.Clone(kinds)
	slices.SortFunc(kinds, func(a, b *Kind) int { return cmp.Or(a.Compare(b.Names), a.Pos.Compare(b.Pos)) })

	api := &API{versions: map[[2]string][]*Kind{}}
	var first *Kind
	for _, kind := range kinds {
		selected := filter.Selects(kind.Names)
		if selected {
			diags.Add(kind.Problems...)
		}
		if first != nil && first.Compare(kind.Names) == 0 {
			if selected && kind.Version != "" && !first.Equal(kind) {
				diags.Errorf(kind.Pos, "%s is defined differently at %s; keep one of the two", kind, first.Pos)
			}
			continue
		}
		first = kind
		api.add(kind, selected)
	}
	for _, group := range api.Groups {
		group.Versions = slices.DeleteFunc(group.Versions, func(v *Version) bool { return len(v.Kinds) == 0 })
		group.checkNames(diags)
		group.settleStorage(diags)
	}
	api.Groups = slices.DeleteFunc(api.Groups, func(g *Group) bool { return len(g.Versions) == 0 })
	return api
}

// Compare orders kinds by group, version and name.
func (n Names) Compare(other Names) int {
	if byGroup := cmp.Compare(n.Group, other.Group); byGroup != 0 {
		return byGroup
	}
	if n.Version != other.Version {
		return cmp.Or(CompareVersions(n.Version, other.Version), cmp.Compare(n.Version, other.Version))
	}
	return cmp.Compare(n.Name, other.Name)
}

// add files a kind that sorts after all those added before.
func (a *API) add(kind *Kind, selected bool) {
	a.Known = append(a.Known, kind.Names)
	if kind.Schema != nil {
		a.versions[[2]string{kind.Group, kind.Name}] = append(a.AllVersionsOf(kind), kind)
	}
	if len(a.Groups) == 0 || last(a.Groups).Name != kind.Group {
		a.Groups = append(a.Groups, &Group{Name: kind.Group})
	}
	group := last(a.Groups)
	if len(group.Versions) == 0 || last(group.Versions).Name != kind.Version {
		group.Versions = append(group.Versions, &Version{Group: kind.Group, Name: kind.Version})
	}
	if version := last(group.Versions); selected {
		version.Kinds = append(version.Kinds, kind)
	} else {
		version.Excluded = append(version.Excluded, kind)
	}
}

func last[Item any](items []Item) Item { return items[len(items)-1] }

// Equal reports whether two definitions of a kind give the same types. The
// conversion strategy does not count, since it is set as a CRD is installed.
func (k *Kind) Equal(other *Kind) bool {
	settings := func(kind Kind) Kind {
		kind.Pos, kind.Schema, kind.Problems, kind.ConversionStrategy = diag.Position{}, nil, nil, ""
		return kind
	}
	return reflect.DeepEqual(settings(*k), settings(*other)) && reflect.DeepEqual(k.Schema.Props(), other.Schema.Props())
}

// settleStorage leaves each kind one storage version, the newest. Several come
// from CRDs of one name that each have some of the versions.
func (g *Group) settleStorage(diags *diag.List) {
	stored := map[string]*Kind{}
	for _, version := range slices.Backward(g.Versions) {
		for i, kind := range version.Kinds {
			if newest := stored[kind.Name]; kind.Storage && newest == nil {
				stored[kind.Name] = kind
			} else if kind.Storage {
				diags.Warnf(kind.Pos, "the versions of %s.%s are merged into one CRD, but both %s and %s (%s) are marked as storage; taking %[4]s",
					kind.Plural, kind.Group, kind.Version, newest.Version, newest.Pos)
				// The kind as it was read may be merged again.
				changed := *kind
				changed.Storage, version.Kinds[i] = false, &changed
			}
		}
	}
}

// checkNames reports names that one scheme, or one cluster, cannot hold together.
func (g *Group) checkNames(diags *diag.List) {
	oldest := map[string]*Kind{}
	for _, version := range g.Versions {
		registered := map[string]*Kind{}
		for _, kind := range version.Kinds {
			for _, name := range []string{kind.Name, kind.ListKind} {
				if other := registered[name]; other != nil {
					diags.Errorf(kind.Pos, "%s and %s (%s) both use the name %s as kind or listKind; "+
						"give one another listKind, or exclude it", kind, other.Name, other.Pos, name)
				}
				registered[name] = kind
			}
			if other := oldest[kind.Name]; other == nil {
				oldest[kind.Name] = kind
			} else if other.Plural != kind.Plural || other.Namespaced != kind.Namespaced {
				diags.Warnf(kind.Pos, "%s has another plural or scope than its version %s at %s; each version keeps its own",
					kind, other.Version, other.Pos)
			}
		}
	}
}
