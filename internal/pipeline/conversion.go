package pipeline

import (
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/goapi"
)

func (j *Job) conversionFiles(_ *goapi.Group) []emit.File { return nil }
