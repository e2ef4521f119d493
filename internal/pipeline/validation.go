package pipeline

import (
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/goapi"
)

func (j *Job) validationFiles(_ *goapi.Package) []emit.File { return nil }
