package docs

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/emit/literal"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// group is one API group in the index.
type group struct {
	Name string
	// Kinds has the current version of each kind, by name.
	Kinds []*page
}

// page is one kind at one version, as far as other pages know it.
type page struct {
	*schema.Kind
	// Path is relative to the site's folder.
	Path    string
	InGroup *group
	// Versions are the pages of the same kind, in the order of their release.
	Versions []*page
	// Current is the version that the index links to: the most stable one served.
	Current *page
	// Previous and Next are the neighbours among Versions, or nil. Changes are those from Previous.
	Previous, Next       *page
	Changes              *changeList
	RefersTo, ReferredBy []*relation

	// versionAt is the place in Versions, and kindAt that of Current in InGroup.Kinds.
	versionAt, kindAt int
	// stored is the storage version, if the site has it.
	stored   *page
	fileStem string
	// pkg and goKind are nil for a built-in kind that our release of Kubernetes lacks.
	pkg        *goapi.Package
	goKind     *goapi.Kind
	targets    map[*schema.Node]*relation
	searchable *searchablePage
}

// toRoot leads from a page to the site's folder.
const toRoot = "../../"

// Href is the page's address from any other kind's page.
func (p *page) Href() string { return toRoot + p.Path }

// ExampleFile is the name of the manifest beside the page.
func (p *page) ExampleFile() string { return naming.Portable(p.fileStem + ".example.yaml") }

// A page links to this many kinds of its group, and versions of its kind. Links to
// all would make a site grow with the square of their number. The index has all.
const (
	linkedKinds    = 50
	linkedVersions = 10
)

// NearKinds are the kinds that the page lists beside its own.
func (p *page) NearKinds() []*page { return around(p.InGroup.Kinds, p.kindAt, linkedKinds) }

// NearVersions are the versions that the page can switch to.
func (p *page) NearVersions() []*page { return around(p.Versions, p.versionAt, linkedVersions) }

func around(pages []*page, middle, count int) []*page {
	start := max(0, min(middle-count/2, len(pages)-count))
	return pages[start:min(start+count, len(pages))]
}

// scaffolded is the sentence that kubebuilder starts every kind's description with.
var scaffolded = regexp.MustCompile(`^\w+ is the Schema for the \w+\s+API\.?\s+(\w)`)

// Summary is the first sentence of the kind's description that says something.
func (p *page) Summary() string {
	return summary(scaffolded.ReplaceAllString(p.Schema.Description, "$1"), 160)
}

// pagesOf gives each kind and version its page, and each page its neighbours.
func pagesOf(api *schema.API, goGroups []*goapi.Group, extension string) (groups []*group, pages []*page) {
	viewOf := literal.Views(goGroups)
	for _, apiGroup := range api.Groups {
		g := &group{Name: schema.Names{Group: apiGroup.Name}.GroupName()}
		folder := naming.Portable(g.Name)
		if folder == "index"+extension {
			folder += naming.ReservedSuffix
		}
		versionsOf := map[string][]*page{}
		for _, version := range apiGroup.Versions {
			var names []string
			for _, kind := range version.Kinds {
				names = append(names, kind.Name)
			}
			for i, stem := range naming.FileStems(names) {
				kind := version.Kinds[i]
				file := path.Join(folder, naming.Portable(version.Name), naming.Portable(stem+extension))
				p := &page{Kind: kind, Path: file, InGroup: g, fileStem: stem}
				p.pkg, p.goKind = viewOf(kind)
				pages, versionsOf[p.Name] = append(pages, p), append(versionsOf[p.Name], p)
			}
		}
		for i, name := range slices.Sorted(maps.Keys(versionsOf)) {
			g.Kinds = append(g.Kinds, linkVersions(versionsOf[name], i))
		}
		groups = append(groups, g)
	}
	return groups, pages
}

// linkVersions takes one kind's pages by Kubernetes' priority, lowest first, and
// returns the current one.
func linkVersions(versions []*page, kindAt int) *page {
	current := versions[0]
	var stored *page
	for _, p := range versions {
		if p.Storage {
			stored = p
		}
		if p.stability() >= current.stability() {
			current = p
		}
	}
	// Priority puts v2alpha1 below v1, though it came after.
	slices.SortStableFunc(versions, func(a, b *page) int { return cmp.Compare(majorOf(a.Version), majorOf(b.Version)) })
	for i, p := range versions {
		p.Versions, p.Current, p.stored, p.versionAt, p.kindAt = versions, current, stored, i, kindAt
		if i > 0 {
			p.Previous, versions[i-1].Next = versions[i-1], p
		}
	}
	return current
}

func (p *page) stability() int {
	switch {
	case !p.Served:
		return 0
	case p.Deprecated:
		return 1
	default:
		return 2
	}
}

func majorOf(version string) int {
	rest := strings.TrimPrefix(version, "v")
	major, _ := strconv.Atoi(strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789")))
	return major
}
