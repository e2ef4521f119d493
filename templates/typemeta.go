package templates

import "embed"

// TypeMeta holds, in the folder typemeta, the package that hides generated kinds
// from controller-gen.
//
//go:embed typemeta/typemeta.go typemeta/typemeta_controllergen.go
var TypeMeta embed.FS
