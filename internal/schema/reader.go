package schema

import (
	"encoding/json"
	"fmt"
	"math"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// reader takes typed values out of one document, and records each value that
// is of the wrong sort. A missing or null value reads as the zero value.
type reader struct {
	file     string
	problems []diag.Diagnostic
	// current is the node whose path introduces a message, if any.
	current *Node

	// legacy is set for v1beta1 and for OpenAPI documents, where schemas need not be structural.
	legacy bool
	// keepsUnknown is the CRD's spec.preserveUnknownFields.
	keepsUnknown bool
}

func (r *reader) position(node *yaml.Node) diag.Position { return yamltree.Position(r.file, node) }

func (r *reader) report(severity diag.Severity, at diag.Position, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if r.current != nil {
		if path := r.current.Path(); path != "" {
			message = path + ": " + message
		}
	}
	r.problems = append(r.problems, diag.Diagnostic{Severity: severity, Position: at, Message: message})
}

func (r *reader) errorf(at *yaml.Node, format string, args ...any) {
	r.report(diag.Error, r.position(at), format, args...)
}

func (r *reader) warnf(at *yaml.Node, format string, args ...any) {
	r.report(diag.Warning, r.position(at), format, args...)
}

func (r *reader) mismatch(name string, node *yaml.Node, wanted string) {
	r.errorf(node, "%s is %s; it must be %s", name, yamltree.Describe(node), wanted)
}

func (r *reader) text(name string, node *yaml.Node) string {
	switch {
	case yamltree.IsNull(node):
		return ""
	case node.Kind != yaml.ScalarNode:
		r.mismatch(name, node, "a string")
	case node.Tag != yamltree.String:
		r.warnf(node, "%s is %s, which an API server refuses; reading it as %q; put it in quotes", name, yamltree.Describe(node), node.Value)
	}
	return node.Value
}

func (r *reader) boolean(name string, node *yaml.Node) bool {
	if yamltree.IsNull(node) {
		return false
	}
	if node.Tag != yamltree.Bool {
		r.mismatch(name, node, "true or false")
	}
	return node.Value == "true"
}

func (r *reader) number(name string, node *yaml.Node) *float64 {
	switch value := yamltree.Value(node).(type) {
	case int64:
		return new(float64(value))
	case float64:
		if !math.IsInf(value, 0) && !math.IsNaN(value) {
			return &value
		}
	}
	r.mismatch(name, node, "a finite number")
	return nil
}

func (r *reader) integer(name string, node *yaml.Node) *int64 {
	switch value := yamltree.Value(node).(type) {
	case int64:
		return &value
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < math.MaxInt64 {
			return new(int64(value))
		}
	}
	r.mismatch(name, node, "a whole number")
	return nil
}

func (r *reader) json(name string, node *yaml.Node) json.RawMessage {
	value, err := yamltree.JSON(node)
	if err != nil {
		r.errorf(node, "%s is not JSON: %v", name, err)
		return json.RawMessage("null")
	}
	return value
}

func (r *reader) list(name string, node *yaml.Node) []*yaml.Node {
	if yamltree.IsNull(node) {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		r.mismatch(name, node, "a list")
		return nil
	}
	return node.Content
}

func (r *reader) texts(name string, node *yaml.Node) []string {
	var texts []string
	for _, item := range r.list(name, node) {
		texts = append(texts, r.text("an item of "+name, item))
	}
	return texts
}

// textAt and booleanAt read one key of a mapping.
func (r *reader) textAt(mapping *yaml.Node, key string) string {
	return r.text(key, yamltree.Get(mapping, key))
}

func (r *reader) booleanAt(mapping *yaml.Node, key string) bool {
	return r.boolean(key, yamltree.Get(mapping, key))
}
