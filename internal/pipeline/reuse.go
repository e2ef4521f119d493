package pipeline

import (
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/schema"
)

func (j *Job) reuser() func(*schema.Node) *goapi.Type { return nil }
