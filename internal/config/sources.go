package config

import (
	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/diag"
)

// Source is a module that gen migrate has learned a target from. Only gen migrate reads it.
type Source struct {
	Pos        diag.Position `yaml:"-"`
	Module     string        `yaml:"module" required:"true" doc:"The path of the authors' module."`
	Version    string        `yaml:"version" doc:"The release that the names and the CRDs are from."`
	ReplacedBy string        `yaml:"replacedBy" doc:"The fork or the folder that was read in the module's place."`
	Packages   []string      `yaml:"packages" required:"true" doc:"The authors' packages, as import path patterns."`
	Output     string        `yaml:"output" required:"true" doc:"The output of the target that replaces them."`
	Inputs     []string      `yaml:"inputs" doc:"Where this release has its CRDs. The default is to search the module."`
	Copies     string        `yaml:"copies" doc:"The folder that holds the copies of those CRDs."`
}

func (s Source) check(diags *diag.List) {
	if err := module.CheckImportPath(s.Module); err != nil {
		diags.Errorf(s.Pos, "the module of a source must be a module path: %v", err)
	}
}
