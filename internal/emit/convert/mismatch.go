package convert

import (
	"encoding/base64"
	"fmt"
	"math"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
)

func describe(written *yaml.Node) string {
	if written.Kind != yaml.ScalarNode || yamltree.IsNull(written) {
		return yamltree.Describe(written)
	}
	return fmt.Sprintf("%s, %.40q", yamltree.Describe(written), written.Value)
}

// mismatch returns what a value must be for a node's type to hold it, or "" if it is that.
func mismatch(written *yaml.Node, node *schema.Node) string {
	unless := func(fits bool, wanted string) string {
		if fits {
			return ""
		}
		return wanted
	}
	number, isNumber := numberOf(written)
	isWhole := func(limit float64) bool {
		return isNumber && number == math.Trunc(number) && number >= -limit-1 && number <= limit
	}
	switch {
	case isNumber && (math.IsNaN(number) || math.IsInf(number, 0)):
		return "a value that JSON has"
	case node.Type == schema.Any, yamltree.IsNull(written) && node.Nullable:
		return ""
	case node.Type == schema.Boolean:
		return unless(written.Tag == yamltree.Bool, "true or false")
	case node.IsInt32():
		return unless(isWhole(math.MaxInt32), "a whole number of 32 bits")
	case node.Type == schema.Integer:
		return unless(isWhole(math.MaxInt64), "a whole number")
	case node.Type == schema.Number:
		return unless(isNumber, "a number")
	case node.IsQuantity():
		_, err := resource.ParseQuantity(written.Value)
		return unless(isWhole(math.MaxInt64) || written.Tag == yamltree.String && err == nil, `a whole number, or a quantity such as "500m"`)
	case node.Type == schema.IntOrString:
		return unless(isWhole(math.MaxInt32) || written.Tag == yamltree.String, "a string, or a whole number of 32 bits")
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

func numberOf(written *yaml.Node) (number float64, isNumber bool) {
	if written.Kind != yaml.ScalarNode {
		return 0, false
	}
	switch value := yamltree.Value(written).(type) {
	case int64:
		return float64(value), true
	case float64:
		return value, true
	default:
		return 0, false
	}
}
