package clients

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// names are what clients call each group, version and kind. An index into one
// of its lists is the number in a placeholder.
type names struct {
	importPath string
	groups     []*group
	versions   []*version
	kinds      []*kind
}

type group struct {
	name, folder, goName string
}

type version struct {
	*goapi.Package
	group  int
	goName string
}

type kind struct {
	*goapi.Kind
	version  int
	goPlural string
}

// These methods and fields of the clients are reserved: one that is named after a group, a
// version or a plural must avoid them.
var (
	besideGroups   = strings.Fields(`Start StartWithContext Shutdown WaitForCacheSync WaitForCacheSyncWithContext ForResource InformerFor InformerName`)
	besideVersions = strings.Fields(`DiscoveryClient`)
	besidePlurals  = strings.Fields(`RESTClient Fake List ResourceIndexer`)
)

func newNames(groups []*goapi.Group, options Options) *names {
	n := &names{importPath: options.ImportPath}
	known := nameGroups(options.Folders)
	for i, apiGroup := range groups {
		n.groups = append(n.groups, known[apiGroup.Schema.Name])
		for _, pkg := range apiGroup.Packages {
			n.kinds = append(n.kinds, nameKinds(pkg, len(n.versions))...)
			n.versions = append(n.versions, &version{Package: pkg, group: i})
		}
	}
	n.nameVersions()
	return n
}

// Methods returns the names of the methods that lead to a client, by what they
// lead to: "group/version" or "group/version/Kind".
func Methods(groups []*goapi.Group, options Options) map[string]string {
	n, methods := newNames(groups, options), map[string]string{}
	for _, v := range n.versions {
		methods[v.Schema.Group+"/"+v.Schema.Name] = n.groups[v.group].goName + v.goName
	}
	for _, k := range n.kinds {
		methods[k.Schema.String()] = k.goPlural
	}
	return methods
}

// nameGroups names a group after the first label of its folder. Of groups that share that label, one whose
// folder is just the label keeps it, or else one whose folder the user chose. The others use their whole folders.
func nameGroups(folders map[string]string) map[string]*group {
	spell := func(text string) string {
		return naming.Exported(naming.Kind(strings.Join(naming.Words(text), "-")))
	}
	groups := map[string]*group{}
	var exact, chosen, others []naming.Claim
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		label, _, hasDot := strings.Cut(folders[name], ".")
		g := &group{name: name, folder: folders[name], goName: spell(label)}
		groups[name] = g
		claim := func(fallbacks ...string) naming.Claim {
			return naming.Claim{Name: &g.goName, Fallbacks: func() ([]string, string) { return fallbacks, name }}
		}
		switch {
		case g.folder == naming.Folder(name):
			others = append(others, claim(spell(name)))
		case hasDot:
			chosen = append(chosen, claim(spell(g.folder), spell(name)))
		default:
			exact = append(exact, claim(spell(name)))
		}
	}
	settle(besideGroups, exact, chosen, others)
	return groups
}

// nameVersions keeps the clientset's methods apart. Each joins a group and a version, as in CloudV1.
func (n *names) nameVersions() {
	claims := make([]naming.Claim, len(n.versions))
	for i, v := range n.versions {
		v.goName = n.groups[v.group].goName + naming.Kind(v.Schema.Name)
		claims[i] = naming.Claim{Name: &v.goName, Fallbacks: func() ([]string, string) { return nil, v.Schema.Group + "/" + v.Schema.Name }}
	}
	settle(besideVersions, claims)
	for _, v := range n.versions {
		v.goName = strings.TrimPrefix(v.goName, n.groups[v.group].goName)
	}
}

func nameKinds(pkg *goapi.Package, version int) []*kind {
	kinds := make([]*kind, len(pkg.Kinds))
	claims := make([]naming.Claim, len(pkg.Kinds))
	for i, k := range pkg.Kinds {
		kinds[i] = &kind{Kind: k, version: version, goPlural: naming.Unreserved(goPlural(k.Schema.Name, k.Schema.Plural), besidePlurals)}
		claims[i] = naming.Claim{Name: &kinds[i].goPlural, Fallbacks: func() ([]string, string) { return nil, k.Schema.Plural }}
	}
	settle(nil, claims)
	return kinds
}

// goPlural spells a CRD's plural with the kind's capitals, as far as the two
// agree: HTTPProxy and httpproxies give HTTPProxies.
func goPlural(kind, plural string) string {
	kind, plural = naming.Kind(kind), naming.Kind(plural)
	same := 0
	for same < min(len(kind), len(plural)) && strings.EqualFold(kind[same:same+1], plural[same:same+1]) {
		same++
	}
	return kind[:same] + plural[same:]
}

// settle gives each claim a name of its own. The claims of an earlier round choose first.
func settle(reserved []string, rounds ...[]naming.Claim) {
	scope := naming.Scope{}
	scope.Reserve(reserved...)
	for _, claims := range rounds {
		scope.NoneKeeps(claims)
	}
}

// alias is the name under which a version's packages are imported.
func (n *names) alias(v *version) string {
	return naming.Package(n.groups[v.group].goName + v.goName)
}
