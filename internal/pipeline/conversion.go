package pipeline

import (
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/conversion"
	"github.com/crdloom/crdloom/internal/goapi"
)

func (j *Job) conversionFiles(group *goapi.Group) []emit.File {
	return conversion.Files(group, j.Diags)
}
