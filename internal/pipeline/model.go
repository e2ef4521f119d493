package pipeline

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/markers"
	"github.com/crdloom/crdloom/internal/view/reuse"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// Model returns the Go view of the inputs, or nil if they have errors.
func (j *Job) Model(options config.Types) []*goapi.Group {
	api := j.API()
	if j.Diags.HasErrors() {
		return nil
	}
	buildOptions := j.buildOptions(api, options)
	if j.Diags.HasErrors() {
		return nil
	}
	return j.buildGroups(api, buildOptions, options)
}

// filesReadFor lists the files that the Go view depends on, besides the CRDs and the config.
func filesReadFor(options config.Types) []string { return []string{namesPath(options)} }

func (j *Job) buildGroups(api *schema.API, buildOptions goapi.Options, options config.Types) []*goapi.Group {
	groups := parallel.Map(api.Groups, func(group *schema.Group) *goapi.Group {
		return &goapi.Group{Schema: group, Packages: parallel.Map(group.Versions, func(version *schema.Version) *goapi.Package {
			return goapi.Build(version, buildOptions, j.Diags)
		})}
	})
	if options.HasShortNames() && !j.Diags.HasErrors() {
		j.chooseShortNames(groups, buildOptions, options)
	}
	if j.Diags.HasErrors() {
		return nil
	}
	parallel.Each(withKindless(groups), func(pkg *goapi.Package) { skew.Adapt(pkg, skewOptions(options)) })
	if options.KeepUnknown {
		j.warnOfUnkeptKeys(withKindless(groups))
	}
	if options.WritesMarkers() {
		parallel.Each(withKindless(groups), markers.Add)
	}
	if options.WritesMarkers() && options.MakeCRDs {
		parallel.Each(packagesOf(groups), markers.ExposeKinds)
	}
	return groups
}

func packagesOf(groups []*goapi.Group) []*goapi.Package {
	var packages []*goapi.Package
	for _, group := range groups {
		packages = append(packages, group.Packages...)
	}
	return packages
}

// withKindless is packagesOf, with the packages that only declare types.
func withKindless(groups []*goapi.Group) []*goapi.Package {
	packages := packagesOf(groups)
	for _, group := range groups {
		packages = append(packages, group.Kindless...)
	}
	return packages
}

func matcherFor(options config.Types) reuse.Matcher {
	return reuse.Matcher{Release: releaseOf(options), OlderCopies: options.HasShortNames()}
}

func (j *Job) buildOptions(api *schema.API, options config.Types) goapi.Options {
	built := goapi.Options{
		ImportPath:   options.Module,
		GroupFolders: j.groupFolders(api.Known),
		Speller:      naming.NewSpeller(config.Values(j.Config.Initialisms)...),
		Overrides:    j.overrides(api),
	}
	if options.HasShortNames() {
		built.Speller, built.LeavesChoices = naming.NewShortSpeller(config.Values(j.Config.Initialisms)...), true
	}
	if options.ReuseK8s {
		matcher := matcherFor(options)
		built.Reuse = func(node *schema.Node) *goapi.Type { return matcher.Find(node, j.Diags) }
	}
	j.configureCrossplane(api, &built, options)
	return built
}

func (j *Job) groupFolders(known []schema.Names) map[string]string {
	var groups []string
	for _, kind := range known {
		groups = append(groups, kind.Group)
	}
	groups = slices.Compact(groups)

	folders := map[string]string{}
	for _, group := range j.Config.Groups {
		folders[group.Name] = group.Folder
	}
	owners := map[string]string{}
	for _, group := range groups {
		if folders[group] == "" {
			owners[naming.Folder(group)] = group
		}
	}
	for _, group := range j.Config.Groups {
		folder := strings.ToLower(group.Folder)
		if !slices.Contains(groups, group.Name) {
			j.Diags.Errorf(group.Pos, "the inputs have no group %s%s", group.Name, diag.Suggest(group.Name, groups))
		} else if owner := owners[folder]; owner != "" {
			j.Diags.Errorf(group.Pos, "the folder %s is also that of %s; give each group its own", group.Folder, owner)
		}
		owners[folder] = group.Name
	}
	return folders
}
