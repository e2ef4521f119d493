package rewrite

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
)

// Clients are the authors' clientsets, listers, informers and apply configurations
// that the user imports. They are known by what they declare, since they may be in
// any folder and in a module of their own.
type Clients struct {
	module  *gosource.Module
	checker *gosource.Checker
	// versions has the version of each package with kinds. places has the imported clients.
	versions map[string]*schema.Version
	places   map[string]place
	// groupNames has what the authors' clientset calls each group, as in CertmanagerV1().
	groupNames map[string]string
}

// place is where --clients puts a package. For listers/cert-manager/v1, within is
// listers, group is the API group of that folder, and rest is v1.
type place struct{ within, group, rest string }

// FindClients returns the authors' client packages that some files import.
func FindClients(ctx context.Context, module *gosource.Module, files []*gosource.File, versions map[string]*schema.Version) *Clients {
	c := &Clients{module: module, checker: module.NewChecker(ctx, nil), versions: versions, places: map[string]place{}, groupNames: map[string]string{}}
	closure := module.Closure(files)
	for _, file := range files {
		for _, importPath := range file.Imports() {
			if _, isPlaced := c.places[importPath]; !isPlaced && closure[module.Package(importPath)] != "" {
				if found, isClient := c.placeOf(importPath); isClient {
					c.places[importPath] = found
				}
			}
		}
	}
	for pkg := range closure {
		if len(c.places) > 0 && strings.Contains(pkg.ImportPath, "/typed/") {
			c.placeOf(pkg.ImportPath)
		}
	}
	return c
}

// Folder returns the name that a group's folder needs, so that its generated client
// keeps the authors' name: certmanager for CertmanagerV1(). It is "" if they have no client.
func (c *Clients) Folder(group string) string {
	return strings.ToLower(strings.Join(naming.Words(c.groupNames[group]), "-"))
}

// AreOnlyApplyConfigurations reports whether the user imports those, and no clientset, lister or informer.
func (c *Clients) AreOnlyApplyConfigurations() bool {
	isOther := func(at place) bool { return at.within != "applyconfiguration" }
	return len(c.places) > 0 && !slices.ContainsFunc(slices.Collect(maps.Values(c.places)), isOther)
}

// Dirs returns the folder in the output that replaces each client package.
func (c *Clients) Dirs(groupFolders map[string]string) map[string]string {
	dirs := map[string]string{}
	for importPath, at := range c.places {
		dirs[importPath] = path.Join(clients.Folder, at.within, groupFolders[at.group], at.rest)
	}
	return dirs
}

func (c *Clients) placeOf(importPath string) (place, bool) {
	if c.versions[importPath] != nil || !c.module.Reaches(importPath, func(reached string) bool { return c.versions[reached] != nil }) {
		return place{}, false
	}
	pkg, base := c.module.Package(importPath), path.Base(importPath)
	loaded, err := c.checker.Import(importPath)
	declares := func(names ...string) bool {
		return err == nil && !slices.ContainsFunc(names, func(name string) bool { return loaded.Scope().Lookup(name) == nil })
	}
	switch {
	case declares("Clientset", "Interface", "NewForConfig"):
		return place{within: "clientset"}, true
	case base == "scheme" && declares("Scheme", "Codecs", "ParameterCodec", "AddToScheme"):
		return place{within: "clientset/scheme"}, true
	case declares("SharedInformerFactory", "NewSharedInformerFactory"):
		return place{within: "informers"}, true
	case declares("SharedInformerFactory", "NewInformerFunc"):
		return place{within: "informers/internalinterfaces"}, true
	case declares("ForKind"):
		return place{within: "applyconfiguration"}, true
	case base == "fake":
		faked, isClient := c.placeOf(path.Dir(importPath))
		faked.rest = path.Join(faked.rest, base)
		return faked, isClient && strings.HasPrefix(faked.within, "clientset")
	}
	for _, imported := range pkg.Imports {
		version := c.versions[imported]
		if path.Dir(imported) == importPath && declares("Interface", "New") {
			if below, isClient := c.placeOf(imported); isClient && below.within == "informers" {
				return place{within: below.within, group: below.group}, true
			}
		}
		for i := 0; version != nil && version.Name == base && i < len(version.Kinds); i++ {
			at := place{group: version.Group, rest: naming.Folder(version.Name)}
			switch kind := version.Kinds[i].Name; {
			case declares(kind+"Interface", "NewForConfig"):
				at.within = "clientset/typed"
				c.noteGroupName(version, loaded.Scope().Names())
			case declares("New" + kind + "Lister"):
				at.within = "listers"
			case declares("New" + kind + "Informer"):
				at.within = "informers"
			case declares(kind + "ApplyConfiguration"):
				at.within = "applyconfiguration"
			default:
				continue
			}
			return at, true
		}
	}
	return place{}, false
}

func (c *Clients) noteGroupName(version *schema.Version, declared []string) {
	for _, name := range declared {
		if group, found := strings.CutSuffix(name, naming.Kind(version.Name)+"Client"); found {
			c.groupNames[version.Group] = group
		}
	}
}
