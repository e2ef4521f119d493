package pipeline

import (
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/validation"
	"github.com/crdloom/crdloom/internal/goapi"
)

func (j *Job) validationFiles(pkg *goapi.Package) []emit.File {
	return validation.Package(pkg, j.Diags)
}
