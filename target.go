package crdloom

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/gomod"
	"github.com/crdloom/crdloom/internal/pipeline"
)

const (
	defaultProvider = "k8s"
	// placeholderModule stands in where Go is only shown or compared, never written.
	placeholderModule = "example.com/api"
)

// target is one output, from the caller or the config. One of types, terraform
// and docs is set.
type target struct {
	pos       diag.Position
	selection config.Selection
	types     *TypesOptions
	terraform *TerraformOptions
	docs      *DocsOptions
	examples  []config.Text
}

func (t target) place() (generator, dir string) {
	switch {
	case t.types != nil:
		return "types", t.types.Dir
	case t.terraform != nil:
		return "terraform", t.terraform.Dir
	default:
		return "docs", t.docs.Dir
	}
}

func (s *session) configTargets() []target {
	var targets []target
	for _, entry := range s.config.Targets {
		destination := entry.Destinations()[0]
		dir := s.config.Path(destination.Output.Value)
		t := target{pos: destination.Output.Pos, selection: s.selection(destination.Selection)}
		switch types := entry.Types; {
		case types != nil:
			t.types = &TypesOptions{
				Dir: dir, Module: types.Module, Naming: types.Naming, Crossplane: types.Crossplane,
				Conversion: types.Conversion, Markers: types.Markers, Clients: types.Clients,
				ReuseK8s: types.ReuseK8s, Validation: types.Validation, ShareTypes: types.ShareTypes,
			}
		case entry.Terraform != nil:
			t.terraform = &TerraformOptions{Dir: dir, Module: entry.Terraform.Module, Provider: entry.Terraform.Provider}
		default:
			t.docs, t.examples = &DocsOptions{Dir: dir, Format: entry.Docs.Format}, entry.Docs.Examples
		}
		targets = append(targets, t)
	}
	return targets
}

// companions returns the settings of the config's types and terraform targets
// that are nearest to a selection: with the same kinds, the same inputs, or any.
func (s *session) companions(selection config.Selection) (types TypesOptions, provider string) {
	distance := func(t target) int {
		switch own := t.selection; {
		case listKey(own.Inputs) != listKey(selection.Inputs):
			return 2
		case listKey(own.Include, own.Exclude) != listKey(selection.Include, selection.Exclude):
			return 1
		default:
			return 0
		}
	}
	targets := s.configTargets()
	slices.SortStableFunc(targets, func(a, b target) int { return distance(a) - distance(b) })
	for _, t := range slices.Backward(targets) {
		if t.types != nil {
			types = *t.types
		} else if t.terraform != nil {
			provider = t.terraform.Provider
		}
	}
	return types, provider
}

// choice returns an option's value, or the first of those allowed for "".
func (s *session) choice(option, value string, allowed ...string) string {
	if value != "" && !slices.Contains(allowed, value) {
		s.diags.Errorf(diag.Position{}, "--%s is %q; it must be one of %s", option, value, strings.Join(allowed, ", "))
	}
	return cmp.Or(value, allowed[0])
}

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

// typesOptions checks the options and fills in their defaults. fallbackModule
// is "" where an import path must be found.
func (s *session) typesOptions(at diag.Position, types TypesOptions, fallbackModule string) pipeline.TypesOptions {
	options := pipeline.TypesOptions{
		Dir:        types.Dir,
		ImportPath: s.importPath(at, types.Dir, types.Module, fallbackModule),
		Naming:     s.choice("naming", types.Naming, "path", "upjet"),
		Crossplane: s.choice("crossplane", types.Crossplane, "none", "v1", "v2"),
		Markers:    types.Markers == nil || *types.Markers,
		Clients:    types.Clients, ReuseK8s: types.ReuseK8s, Validation: types.Validation, ShareTypes: types.ShareTypes,
	}
	if options.Clients && options.Crossplane == "v1" && types.Dir != "" {
		s.diags.Warnf(at, "--clients needs client-go v0.37, and the runtime of --crossplane v1 an older one, so the output may not build; use --crossplane v2 or none")
	}
	options.Conversion = *cmp.Or(types.Conversion, new(options.Crossplane != "none"))
	if types.Dir != "" {
		options.RootPackage = gomod.PackageName(types.Dir)
	}
	return options
}

// unwrittenTypes returns the settings of Go that is only shown or compared:
// those given, or else the config's.
func (s *session) unwrittenTypes(given *TypesOptions, selection config.Selection) pipeline.TypesOptions {
	if given == nil {
		types, _ := s.companions(selection)
		given = &types
	}
	options := s.typesOptions(diag.Position{}, *given, placeholderModule)
	options.Dir = ""
	return options
}
