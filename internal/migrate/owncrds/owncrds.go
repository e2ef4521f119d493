// Package owncrds checks the CRDs that the user makes with controller-gen. The module's files before
// and after a migration go in. The fields of the user's API whose schema would change come out.
//
// It compares what controller-gen reads: types, json tags and markers. So it needs no
// download, and does not depend on the version of controller-gen that the user has.
package owncrds

import (
	"bytes"
	"context"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gosource"
)

// Changes lists each field or type, among those that the user's kinds lead to, that gets another schema.
// before and after are the user's files, in the same order.
func Changes(ctx context.Context, module *gosource.Module, generated, before, after []*gosource.File) []diag.Diagnostic {
	c := &comparison{
		module: module, isUsers: map[string]bool{}, isSeen: map[*types.TypeName]bool{},
		before: newState(ctx, module, slices.Concat(generated, before)), after: newState(ctx, module, slices.Concat(generated, after)),
	}
	isAPI := map[string]bool{}
	for _, file := range before {
		c.isUsers[file.ImportPath] = true
		if bytes.Contains(file.Content, []byte("+kubebuilder:object")) || bytes.Contains(file.Content, []byte("+groupName")) {
			isAPI[file.ImportPath] = true
		}
	}
	for _, importPath := range slices.Sorted(maps.Keys(isAPI)) {
		// The checker has the package's files, so it cannot fail to find it.
		pkg, _ := c.before.Import(importPath)
		for _, name := range pkg.Scope().Names() {
			if name, isType := pkg.Scope().Lookup(name).(*types.TypeName); isType && isKind(name.Type()) {
				c.usersType(name)
			}
		}
	}
	return c.changes.Sorted()
}

func isKind(t types.Type) bool {
	typeMeta, _, _ := types.LookupFieldOrMethod(t, true, nil, "TypeMeta")
	objectMeta, _, _ := types.LookupFieldOrMethod(t, true, nil, "ObjectMeta")
	return typeMeta != nil && objectMeta != nil
}

// state is the module before the migration, or after it.
type state struct {
	*gosource.Checker
	markers *gosource.Markers
}

func newState(ctx context.Context, module *gosource.Module, files []*gosource.File) state {
	return state{module.NewChecker(ctx, files), module.NewMarkers(files)}
}

type comparison struct {
	module        *gosource.Module
	before, after state
	// isUsers has the import paths of the user's own packages.
	isUsers map[string]bool
	isSeen  map[*types.TypeName]bool
	changes diag.List
}

func (c *comparison) usersType(was *types.TypeName) {
	if c.isSeen[was] {
		return
	}
	c.isSeen[was] = true
	pkg, _ := c.after.Import(was.Pkg().Path())
	if now, isType := pkg.Scope().Lookup(was.Name()).(*types.TypeName); isType {
		c.usersValue(was, now, c.before.markers.Definition(was), c.after.markers.Definition(now))
	}
}

// usersValue follows a type that the user wrote, up to the types of other packages. The
// two sides differ only in their imports. holder is the field or type that is declared so.
func (c *comparison) usersValue(holder, holderNow types.Object, was, now types.Type) {
	switch was := was.(type) {
	case *types.Struct:
		now, _ := now.(*types.Struct)
		for _, field := range schemaFields(was) {
			if now != nil && !slices.Contains(c.before.markers.Of(field.Var), schemaless) {
				c.usersValue(field.Var, now.Field(field.index), field.Type(), now.Field(field.index).Type())
			}
		}
	case interface{ Elem() types.Type }:
		if now, isSame := now.(interface{ Elem() types.Type }); isSame {
			c.usersValue(holder, holderNow, was.Elem(), now.Elem())
		}
	case interface{ Obj() *types.TypeName }:
		name := was.Obj()
		if name.Pkg() != nil && c.isUsers[name.Pkg().Path()] {
			c.usersType(name)
			// A type that is no longer there is listed as a line that does not compile.
		} else if nameNow, isNamed := now.(interface{ Obj() *types.TypeName }); isNamed && nameNow.Obj() != name {
			c.report(holder, name, differences(c.before.factsOf(name.Type(), holder.Pkg()), c.after.factsOf(now, holderNow.Pkg())))
		}
	}
}

func (c *comparison) report(holder types.Object, held *types.TypeName, found []string) {
	const most = 3
	if len(found) == 0 {
		return
	}
	if len(found) > most {
		found = append(found[:most-1], fmt.Sprintf("%d more", len(found)-most+1))
	}
	c.changes.Errorf(c.module.Position(holder.Pos()), "controller-gen will give %s.%s another schema in your CRD: %s; make your manifests, and review the change",
		held.Pkg().Name(), held.Name(), strings.Join(found, "; "))
}

// differences says what changes at each path, but nothing of the paths below one that comes or goes.
func differences(was, now facts) (found []string) {
	all := maps.Clone(was)
	maps.Copy(all, now)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		subject := strings.TrimPrefix(path, ".")
		if path == "" {
			subject = "it"
		}
		switch parent := path[:max(strings.LastIndexAny(path, ".["), 0)]; {
		case was[parent] == nil || now[parent] == nil:
		case was[path] == nil:
			found = append(found, subject+" is added")
		case now[path] == nil:
			found = append(found, subject+" is lost")
		default:
			if lost := without(was[path], now[path]); len(lost) > 0 {
				found = append(found, subject+" loses "+strings.Join(lost, ", "))
			}
			if gained := without(now[path], was[path]); len(gained) > 0 {
				found = append(found, subject+" gains "+strings.Join(gained, ", "))
			}
		}
	}
	return found
}

func without(all, others map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(fact string) bool { return others[fact] })
}
