// Package conversion emits Hub, ConvertTo and ConvertFrom. The packages of a
// group go in. For each kind that is not at its newest version, a plan of how the
// two schemas differ comes out, with the code of templates/conversion that runs it.
package conversion

import (
	"bytes"
	"io/fs"
	"path"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

// Spoke is a kind at a version that converts to and from its hub.
type Spoke struct {
	Package, HubPackage *goapi.Package
	Kind, HubKind       *goapi.Kind
	// Hooks are sorted by name.
	Hooks []*Hook

	plan *plan
}

// SpokeOf compares a kind with its newest version, the hub. It returns nil for the hub
// itself. Imports then lead only to newer versions, and form no cycle.
func SpokeOf(group *goapi.Group, pkg *goapi.Package, kind *goapi.Kind) *Spoke {
	for _, newest := range slices.Backward(group.Packages) {
		if newest == pkg {
			break
		}
		if hub := newest.Kind(kind.Schema.Name); hub != nil {
			var planner planner
			spoke := &Spoke{Package: pkg, HubPackage: newest, Kind: kind, HubKind: hub}
			spoke.plan = planner.compare(kind.Schema.Schema, hub.Schema.Schema)
			spoke.Hooks = planner.hooks
			spoke.nameHooks()
			return spoke
		}
	}
	return nil
}

// HooksName returns the name of the variable that holds the kind's hooks.
func (s *Spoke) HooksName() string { return s.Kind.Base + "_Hooks" }

// Files returns the conversion files of a group, and notes each hook to fill in.
func Files(group *goapi.Group, diags *diag.List) []emit.File {
	return parallel.FlatMap(group.Packages, func(pkg *goapi.Package) []emit.File {
		spokes := parallel.Map(pkg.Kinds, func(kind *goapi.Kind) *Spoke { return SpokeOf(group, pkg, kind) })
		var files []emit.File
		for i, kind := range pkg.Kinds {
			f := printer.NewFile(pkg.Name)
			if spoke := spokes[i]; spoke == nil {
				f.Stamp(hubMethod(), kind.Root.Name)
			} else {
				spoke.declarations(f)
				spoke.noteHooks(diags)
			}
			files = append(files, emit.File{Path: path.Join(pkg.Dir, kind.FileStem+"_conversion.go"), Content: f.Bytes()})
		}
		if slices.ContainsFunc(spokes, func(spoke *Spoke) bool { return spoke != nil }) {
			files = append(files, runtimeFiles(pkg)...)
		}
		return files
	})
}

func (s *Spoke) noteHooks(diags *diag.List) {
	for _, hook := range s.Hooks {
		diags.Notef(hook.Spoke.Pos, "%s %s; converting an object that has it fails until you set %s.%s.%s",
			s.Kind.Schema.Name, s.describe(hook), s.Package.Name, s.HooksName(), hook.Name)
	}
}

func (s *Spoke) describe(hook *Hook) string {
	return hook.Path() + " is of type " + hook.Spoke.Type.String() + " in " + s.Kind.Schema.Version +
		" and " + hook.Hub.Type.String() + " in " + s.HubKind.Schema.Version
}

func runtimeFiles(pkg *goapi.Package) []emit.File {
	// Reading embedded files cannot fail.
	names, _ := fs.Glob(templates.Conversion, "conversion/*.go")
	files := make([]emit.File, len(names))
	for i, name := range names {
		template, _ := templates.Conversion.ReadFile(name)
		template = bytes.ReplaceAll(template, []byte(templates.JSONCodecPath), []byte(pkg.PathOf(goapi.CodecFolder)))
		files[i] = emit.File{Path: path.Join(pkg.Dir, path.Base(name)), Content: printer.Copy(template, pkg.Name)}
	}
	return files
}
