// Package diff says what a schema bump means. The Go views of two sets of CRDs
// go in; a Report comes out, of what breaks Go callers and what breaks stored
// objects and manifests. Nothing is compiled.
//
// A change to objects is compatible only if it is shown to be harmless. For each other
// one the package witness looks for an object that proves it, which makes it certain.
package diff

import (
	"cmp"
	"path"
	"slices"

	"github.com/crdloom/crdloom/internal/compare/diff/witness"
	"github.com/crdloom/crdloom/internal/compare/validate"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Side is the old or the new set of CRDs.
type Side struct {
	API    *schema.API
	Groups []*goapi.Group
	// FlagFiles returns the Go files that flags add to a package, apart from
	// conversion. It is called from many goroutines.
	FlagFiles func(*goapi.Package) []emit.File
	// ClientMethods are those of clients.Methods, or nil without --clients.
	ClientMethods map[string]string
	// ApplyFunctions are nil where no apply configurations are written.
	ApplyFunctions map[string]clients.KindFunctions
}

// Options are the flags of gen types that the Go view does not show.
type Options struct {
	Conversion bool
}

// Report is the result. Its JSON form is public, and only ever gains keys.
type Report struct {
	Breaking bool `json:"breaking"`
	// Go and Objects have the breaking changes, and Compatible the other changes
	// to objects that are no additions.
	Go               []GoChange     `json:"go"`
	Objects          []ObjectChange `json:"objects"`
	Compatible       []ObjectChange `json:"compatible"`
	Added            []Addition     `json:"added"`
	DescriptionEdits int            `json:"descriptionEdits"`

	// Lines and Affected are nil where the user's Go, or the user's objects, were not checked.
	Lines          []Line            `json:"lines,omitzero"`
	Affected       []validate.Effect `json:"affected,omitzero"`
	CheckedObjects int               `json:"checkedObjects,omitzero"`
	Accepted       []Accepted        `json:"accepted,omitzero"`
	// HasUncheckedGo says that the user has a folder of generated Go, and that Lines may lack some of its callers.
	HasUncheckedGo bool `json:"-"`

	// names are those of the kinds on both sides.
	names map[Resource]schema.Names
}

// Change is what happened to one thing.
type Change struct {
	// Code is the sort of change, for programs. Message has no text of a schema's.
	Code    string `json:"change"`
	Message string `json:"message"`
	Old     string `json:"old,omitempty"`
	New     string `json:"new,omitempty"`
	// RuleMessage is that of the CEL rule in New, or else in Old.
	RuleMessage string `json:"ruleMessage,omitempty"`
}

// GoChange is a change that can stop a caller from compiling.
type GoChange struct {
	// Package is the folder below the target's.
	Package string `json:"package"`
	// Identifier is Name or Type.Member, and empty for the package itself.
	Identifier string `json:"identifier,omitempty"`
	Change
	// Override is an entry for the config's overrides that avoids a rename.
	Override string `json:"override,omitempty"`

	uses []use
}

// Resource is a kind at one version.
type Resource struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

func resourceOf(kind *schema.Kind) Resource { return Resource{kind.Group, kind.Version, kind.Name} }

// String returns group/version Kind.
func (r Resource) String() string { return path.Join(r.Group, r.Version) + " " + r.Kind }

// ObjectChange is a change to what an API server accepts or stores.
type ObjectChange struct {
	Resource
	// Path is empty for the kind itself.
	Path string `json:"path,omitempty"`
	Change
	// Certainty is empty for a compatible change. A certain one at a path has a Proof.
	Certainty string `json:"certainty,omitempty"`
	*witness.Proof
}

const certain, possible = "certain", "possible"

// Addition is what one version of a kind gained.
type Addition struct {
	Resource
	// New is "kind" or "version" where the whole of it is new.
	New string `json:"new,omitempty"`
	// Fields has the path of each new field, without those inside it.
	Fields     []string `json:"fields,omitempty"`
	EnumValues int      `json:"enumValues,omitempty"`
	// Allowed names the values that EnumValues counts, field by field.
	Allowed []ObjectChange `json:"-"`
}

// Compare returns what the change from older to newer means. Decide completes the report.
func Compare(older, newer Side, options Options) *Report {
	report := &Report{Go: []GoChange{}, Objects: []ObjectChange{}, Compatible: []ObjectChange{}, Added: []Addition{}}
	report.compareKinds(older.API, newer.API)

	type place struct {
		group *goapi.Group
		pkg   *goapi.Package
	}
	var olds []place
	for _, group := range older.Groups {
		for _, pkg := range group.Packages {
			olds = append(olds, place{group, pkg})
		}
	}
	news := map[string]place{}
	for _, group := range newer.Groups {
		for _, pkg := range group.Packages {
			news[pkg.Dir] = place{group, pkg}
		}
	}
	newDecls := map[[2]string]*goapi.Decl{}
	for _, pkg := range goapi.Packages(newer.Groups) {
		for decl := range pkg.Decls() {
			newDecls[[2]string{pkg.Dir, decl.Name}] = decl
		}
	}
	newDecl := func(dir, name string) *goapi.Decl { return newDecls[[2]string{dir, name}] }
	report.Go = append(report.Go, parallel.FlatMap(olds, func(old place) []GoChange {
		now, found := news[old.pkg.Dir]
		if !found {
			gone := Change{Code: "package-removed", Message: "package removed"}
			return []GoChange{{Package: old.pkg.Dir, Change: gone, uses: usesOfKinds(kindsOf(old.pkg))}}
		}
		return comparePackages(newSurface(older, old.group, old.pkg, options), newSurface(newer, now.group, now.pkg, options), newDecl)
	})...)
	allKinds := usesOfKinds(slices.Collect(older.API.Kinds()))
	for _, change := range slices.Concat(compareClients(older, newer), compareApplyFunctions(older, newer)) {
		change.uses = allKinds
		report.Go = append(report.Go, change)
	}
	slices.SortStableFunc(report.Go, func(a, b GoChange) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Identifier, b.Identifier))
	})
	return report
}
