package pipeline

import (
	"context"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/goapi"
)

func (j *Job) clientFiles(_ context.Context, _ []*goapi.Group, _ []emit.File, _ TypesOptions) []emit.File {
	return nil
}
