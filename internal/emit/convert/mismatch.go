package convert

import (
	"encoding/base64"
	"math"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
)

// mismatch returns what a value must be for a node's type to hold it, or "" if it is that.
func mismatch(written *yaml.Node, node *schema.Node) string {
	unless := func(fits bool, wanted string) string {
		if fits {
			return ""
		}
		return wanted
	}
	var scalar any
	if written.Kind == yaml.ScalarNode {
		scalar = yamltree.Value(written)
	}
	integer, isInteger := scalar.(int64)
	float, isFloat := scalar.(float64)
	isInt32 := isInteger && integer >= math.MinInt32 && integer <= math.MaxInt32
	switch {
	case math.IsNaN(float) || math.IsInf(float, 0):
		return "a value that JSON has"
	case node.Type == schema.Any, yamltree.IsNull(written) && node.Nullable:
		return ""
	case node.Type == schema.Boolean:
		return unless(written.Tag == yamltree.Bool, "true or false")
	case node.IsInt32():
		return unless(isInt32, "a whole number of 32 bits")
	case node.Type == schema.Integer:
		return unless(isInteger, "a whole number of 64 bits")
	case node.Type == schema.Number:
		return unless(isInteger || isFloat, "a number")
	case node.IsQuantity():
		_, err := resource.ParseQuantity(written.Value)
		// Only a server's own code takes a fraction, as in cpu: 0.5.
		return unless(isInteger || isFloat && node.Native || written.Tag == yamltree.String && err == nil, `a whole number, or a quantity such as "500m"`)
	case node.Type == schema.IntOrString:
		return unless(isInt32 || written.Tag == yamltree.String, "a string, or a whole number of 32 bits")
	case node.Type == schema.String && (written.Kind != yaml.ScalarNode || yamltree.IsNull(written)):
		return "a string"
	case node.Type == schema.String && written.Tag != yamltree.String:
		return "a string, so write it in quotes"
	case node.Type == schema.String && node.Format == "date-time":
		_, err := time.Parse(time.RFC3339, written.Value)
		return unless(err == nil, "a time such as 2025-01-01T00:00:00Z")
	case node.Type == schema.String && node.Format == "byte":
		_, err := base64.StdEncoding.DecodeString(written.Value)
		return unless(err == nil, "base64")
	case node.Type == schema.String:
		return ""
	case node.Type == schema.List:
		return unless(written.Kind == yaml.SequenceNode, "a list")
	default:
		return unless(written.Kind == yaml.MappingNode, "a mapping")
	}
}
