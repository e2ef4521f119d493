package validation

import (
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/templates"
)

// Runtime returns the package that the methods of every kind call. A target has it once.
func Runtime() []emit.File {
	return printer.CopyPackage(templates.ServerRulesPackage, templates.ServerRulesSource, templates.ServerRulesFolder, "schema.go", "kind.go", "update.go", "typed.go")
}
