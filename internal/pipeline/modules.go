package pipeline

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/output/gomod"
)

// importPath returns that of an output folder, or fallback if nothing gives one.
func (s *session) importPath(at diag.Position, dir, given, fallback string) string {
	if given != "" {
		if err := module.CheckImportPath(given); err != nil {
			s.diags.Errorf(at, "module must be the import path of the output folder: %v", err)
		}
		return given
	}
	if dir == "" {
		return fallback
	}
	enclosing, err := gomod.Enclosing(dir)
	switch {
	case err != nil:
		s.diags.Errorf(at, "finding the import path of %s: %v", dir, err)
	case enclosing != nil:
		if err := module.CheckImportPath(enclosing.ImportPath); err != nil {
			s.diags.Errorf(at, "Go could not import the folder %s: %v", dir, err)
		}
		return enclosing.ImportPath
	case fallback == "" && at.File == "":
		s.diags.Errorf(at, "no go.mod encloses %s, so its import path is not known; run go mod init, or give it with --module PATH", dir)
	case fallback == "":
		s.diags.Errorf(at, "no go.mod encloses %s, so its import path is not known; run go mod init, or add \"module: PATH\" to the target", dir)
	}
	return fallback
}

// adviseOnModules gives one go get line for each go.mod that needs one.
func adviseOnModules(plans []*plan, generated []output.Target) []diag.Diagnostic {
	targets, modules := map[string][]gomod.Target{}, map[string]*gomod.Module{}
	for i, p := range plans {
		// With --module, a go.mod that cannot be read is no fault.
		module, _ := gomod.Enclosing(p.dir)
		if len(generated[i].Imports) == 0 || module == nil {
			continue
		}
		target := gomod.Target{ImportPath: module.ImportPath, Imports: generated[i].Imports}
		if p.Types != nil {
			target.Crossplane, target.Release = p.Types.Options.Crossplane, chooseRelease(p.Types.Options, module)
		}
		targets[module.File], modules[module.File] = append(targets[module.File], target), module
	}
	var notes []diag.Diagnostic
	for _, file := range slices.Sorted(maps.Keys(modules)) {
		advice := modules[file].Advise(targets[file]...)
		problem := " lacks modules that the output needs; in its folder, run:"
		if len(advice.TooOld) > 0 {
			problem = " has modules that are too old:\n  " + strings.Join(advice.TooOld, "\n  ") + "\nto raise them, run in its folder:"
		}
		if advice.Command != "" {
			notes = append(notes, diag.Diagnostic{Severity: diag.Note, Message: file + problem + "\n  " + advice.Command})
		}
	}
	return notes
}
