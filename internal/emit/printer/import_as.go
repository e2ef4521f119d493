package printer

import (
	"strings"

	"github.com/dave/jennifer/jen"
)

// QualifierAs is Qualifier with a name of the caller's choice, for a package whose
// usual name is that of another.
func (f *File) QualifierAs(importPath, name string) string {
	if f.qualifiers[importPath] == "" {
		f.Alias(importPath, lowerAlphanumeric(name))
		declaration := format(f.imports, jen.Var().Id("_").Qual(importPath, "X"))
		f.qualifiers[importPath] = strings.TrimSuffix(strings.TrimPrefix(string(declaration), "var _ "), ".X\n")
	}
	return f.qualifiers[importPath]
}
