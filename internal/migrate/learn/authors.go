// Package learn takes from the authors' Go what their CRDs do not say. Their
// packages and the CRDs go in; entries of the names file come out, with a list of
// the values that those types lose. Only names, types, constants and markers are taken.
package learn

import (
	"context"
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Authors are the packages that --from names.
type Authors struct {
	// IsFetched says that they are from a release that go.mod does not require, so that some of their imports may be missing.
	IsFetched bool

	module   *gosource.Module
	uses     gosource.Uses
	packages []*gosource.Package
	// others are the packages outside --from, but in the same modules, that the user imports.
	others []*gosource.Package
	// declared has the group and version that each package states. Either may be empty.
	declared map[*gosource.Package]schema.Names
	runtime  *crossplane.Runtime
	markers  *gosource.Markers
}

// Read loads those of the packages that can have kinds, or that the user imports.
func Read(ctx context.Context, module *gosource.Module, packages []*gosource.Package, uses gosource.Uses) *Authors {
	a := &Authors{module: module, uses: uses, declared: map[*gosource.Package]schema.Names{}, markers: module.NewMarkers(nil)}
	for _, pkg := range packages {
		if pkg.Name != "main" && !pkg.IsCommon() && (uses[pkg.ImportPath] != nil || slices.Contains(pkg.Imports, goapi.MetaPath)) {
			module.Load(ctx, pkg)
			a.packages, a.declared[pkg] = append(a.packages, pkg), a.groupVersionOf(pkg)
		}
	}
	for _, importPath := range slices.Sorted(maps.Keys(uses)) {
		if pkg := module.Package(importPath); pkg != nil && pkg.ModulePath() != module.Path && !pkg.IsCommon() && a.isAuthors(pkg) && !slices.Contains(a.packages, pkg) {
			module.Load(ctx, pkg)
			a.others = append(a.others, pkg)
		}
	}
	return a
}

// Skip keeps Learn from taking a package that something else replaces, as --clients does.
func (a *Authors) Skip(importPath string) { delete(a.uses, importPath) }

// Declaring returns the packages that may hold a kind's Go type.
func (a *Authors) Declaring(kind schema.Names) (packages []*gosource.Package) {
	for _, pkg := range a.packages {
		declared := a.declared[pkg]
		isVersion := declared.Version == kind.Version || declared.Version == "" && (pkg.Name == kind.Version || path.Base(pkg.ImportPath) == kind.Version)
		if isVersion && (declared.Group == "" || declared.Group == kind.Group) && isObject(pkg.Types.Scope().Lookup(kind.Name)) {
			packages = append(packages, pkg)
		}
	}
	return packages
}

// Match returns the version whose kinds each package has, by import path. Several packages may have one version.
func (a *Authors) Match(api *schema.API, diags *diag.List) map[string]*schema.Version {
	versions := map[string]*schema.Version{}
	for _, group := range api.Groups {
		for _, version := range group.Versions {
			for _, pkg := range a.packagesOf(version, diags) {
				if other := versions[pkg.ImportPath]; other != nil {
					diags.Errorf(diag.Position{File: pkg.Dir}, "the package does not state its group, and has kinds of both %s and %s; leave one out with --exclude", other.Group, version.Group)
				}
				versions[pkg.ImportPath] = version
			}
		}
	}
	return versions
}

// packagesOf returns the packages that share a version's kinds among them. Of two that have the same
// kind it takes one that the user imports, then one that states its group.
func (a *Authors) packagesOf(version *schema.Version, diags *diag.List) (chosen []*gosource.Package) {
	var candidates []*gosource.Package
	for _, kind := range version.Kinds {
		for _, pkg := range a.Declaring(kind.Names) {
			if !slices.Contains(candidates, pkg) {
				candidates = append(candidates, pkg)
			}
		}
	}
	rank := func(pkg *gosource.Package) (rank int) {
		if a.uses[pkg.ImportPath] == nil {
			rank += 2
		}
		if a.declared[pkg].Group == "" {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(candidates, func(x, y *gosource.Package) int { return rank(x) - rank(y) })
	for _, pkg := range candidates {
		rival := slices.IndexFunc(chosen, func(other *gosource.Package) bool {
			return slices.ContainsFunc(kindsOf(pkg, version), func(kind *schema.Kind) bool { return slices.Contains(kindsOf(other, version), kind) })
		})
		switch {
		case rival >= 0 && rank(chosen[rival]) == rank(pkg):
			diags.Errorf(diag.Position{}, "both %s and %s have the same kinds of %s/%s; narrow --from to one of them", chosen[rival].ImportPath, pkg.ImportPath, version.Group, version.Name)
		// Without its group, a package may have a kind of this name by chance.
		case rival < 0 && (a.declared[pkg].Group != "" || rank(pkg) == rank(candidates[0])):
			chosen = append(chosen, pkg)
		}
	}
	return chosen
}

// Kinds lists the types that could be a CRD's, for messages.
func (a *Authors) Kinds() (kinds []string) {
	for _, pkg := range a.packages {
		for _, name := range pkg.Types.Scope().Names() {
			if object := pkg.Types.Scope().Lookup(name); isObject(object) && hasField(object, "ObjectMeta") {
				kinds = append(kinds, pkg.Name+"."+name)
			}
		}
	}
	return kinds
}

// isObject reports whether something is the type of a kind or of a list.
func isObject(object types.Object) bool {
	_, isType := object.(*types.TypeName)
	return isType && object.Exported() && hasField(object, "TypeMeta") && (hasField(object, "ObjectMeta") || hasField(object, "ListMeta"))
}

func hasField(object types.Object, name string) bool { return fieldOf(object.Type(), name) != nil }

func fieldOf(t types.Type, name string) *types.Var {
	if structure, isStruct := t.Underlying().(*types.Struct); isStruct {
		for field := range structure.Fields() {
			if field.Name() == name {
				return field
			}
		}
	}
	return nil
}

// groupVersionOf reads a variable such as SchemeGroupVersion, or else the marker +groupName.
func (a *Authors) groupVersionOf(pkg *gosource.Package) (declared schema.Names) {
	for _, name := range []string{"SchemeGroupVersion", "GroupVersion"} {
		literal, isLiteral := initialValue(pkg, name).(*ast.CompositeLit)
		for i := 0; isLiteral && i < len(literal.Elts); i++ {
			isGroup, value := i == 0, literal.Elts[i]
			if pair, isPair := value.(*ast.KeyValueExpr); isPair {
				isGroup, value = types.ExprString(pair.Key) == "Group", pair.Value
			}
			if text := a.constantValue(pkg, value); text != nil && text.Kind() == constant.String && isGroup {
				declared.Group = constant.StringVal(text)
			} else if text != nil && text.Kind() == constant.String {
				declared.Version = constant.StringVal(text)
			}
		}
	}
	for _, file := range pkg.Syntax {
		for _, comments := range file.Comments {
			for line := range strings.Lines(comments.Text()) {
				if group, found := strings.CutPrefix(strings.TrimSpace(line), "+groupName="); found && declared.Group == "" {
					declared.Group = strings.Trim(group, `"`)
				}
			}
		}
	}
	return declared
}
