package gomod

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// ImportPath returns the import path of an output folder: the given one, else what go.mod implies, else fallback.
func ImportPath(at diag.Position, dir, given, fallback string, diags *diag.List) string {
	if given != "" {
		if err := module.CheckImportPath(given); err != nil {
			diags.Errorf(at, "module must be the import path of the output folder: %v", err)
		}
		return given
	}
	if dir == "" {
		return fallback
	}
	enclosing, err := Enclosing(dir)
	switch {
	case err != nil:
		diags.Errorf(at, "finding the import path of %s: %v", dir, err)
	case enclosing != nil:
		if err := module.CheckImportPath(enclosing.ImportPath); err != nil {
			diags.Errorf(at, "Go could not import the folder %s: %v", dir, err)
		}
		return enclosing.ImportPath
	case fallback == "" && at.File == "":
		diags.Errorf(at, "no go.mod encloses %s, so its import path is not known; run go mod init, or give it with --module PATH", dir)
	case fallback == "":
		diags.Errorf(at, "no go.mod encloses %s, so its import path is not known; run go mod init, or add \"module: PATH\" to the target", dir)
	}
	return fallback
}

// Folder is an output folder, with the imports of its files. Types is nil unless gen types writes it.
type Folder struct {
	Dir     string
	Imports []string
	Types   *config.Types
}

// AdviseOn gives one go get line for each go.mod that needs one.
func AdviseOn(folders []Folder) []diag.Diagnostic {
	targets, modules := map[string][]Target{}, map[string]*Module{}
	for _, folder := range folders {
		// With --module, a go.mod that cannot be read is no fault.
		module, _ := Enclosing(folder.Dir)
		if len(folder.Imports) == 0 || module == nil {
			continue
		}
		target := Target{ImportPath: module.ImportPath, Imports: folder.Imports}
		if folder.Types != nil {
			target.Crossplane, target.Release = folder.Types.Crossplane, skew.ReleaseOf(*folder.Types)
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
