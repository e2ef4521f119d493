package pipeline

import (
	"github.com/crdloom/crdloom/internal/goapi"
	"github.com/crdloom/crdloom/internal/reuse"
	"github.com/crdloom/crdloom/internal/schema"
)

func (j *Job) reuser() func(*schema.Node) *goapi.Type {
	return func(node *schema.Node) *goapi.Type { return reuse.Find(node, j.Diags) }
}
