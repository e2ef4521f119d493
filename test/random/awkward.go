package random

import (
	"math"

	"github.com/crdloom/crdloom/internal/schema"
)

// awkwardValue returns, now and then, a value that the node's Go type would
// respell or cannot hold. A server stores each, though some only under an older schema.
func (s *Source) awkwardValue(node *schema.Node) (value any, found bool) {
	if s.oneIn(40) {
		return s.freeForm(`"was a string"`, `7`, `true`, `["was a list"]`, `{"was":"an object"}`), true
	}
	if s.oneIn(2) {
		return nil, false
	}
	switch {
	case node.IsQuantity():
		return pick[any](s, int64(3), int64(1<<53+1), "1.5Gi", "1024Mi", "+1", "1e3", "0.1n", "1e1.5", "9Ei", "0Gi"), true
	case node.Type == schema.IntOrString:
		return pick[any](s, int64(1<<32), int64(math.MinInt32-1), "007"), true
	case node.Type == schema.Integer:
		return pick[any](s, int64(1<<31), int64(math.MinInt64), 1e18), true
	case node.Type == schema.Number:
		return pick[any](s, int64(1<<53+1), int64(math.MaxInt64), 1e19, 1e-30, 0.30000000000000004), true
	case node.Type == schema.String && node.Format == "date-time":
		return pick(s,
			"2031-03-04T05:06:07-07:00", "2031-03-04T05:06:07+00:00", "2031-03-04T05:06:07.000Z", "2031-03-04T05:06:07.1234567891Z",
			"2031-03-04t05:06:07z", "2031-03-04T05:06:07,5Z", "2031-03-04T05:06:07+25:00", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59-01:00",
		), true
	case node.Type == schema.String && node.Format == "byte":
		return pick(s, "aGl=", "/+9="), true
	case node.Type == schema.String && node.Format == "duration":
		return pick(s, "90m", "1.5h", "3d"), true
	}
	return nil, false
}

// age makes an object one of another release of its CRD, which has more keys or requires fewer.
func (s *Source) age(node *schema.Node, object map[string]any) {
	for _, property := range node.Properties {
		if property.Required && !property.IsObjectHeader() && s.oneIn(12) {
			delete(object, property.Key)
		}
	}
	if key := pick(s, "newer", "newer", "NAME", `newer"}`); node.Property(key) == nil && s.oneIn(3) {
		object[key] = s.freeForm(`null`, `false`, `{}`, `"a"`, `"b"`, `"c"`, `{"large":9007199254740993,"empty":[]}`)
	}
	if node.EmbeddedResource && s.oneIn(2) {
		object["metadata"] = s.freeForm(`{}`, `{"creationTimestamp":null}`, `{"name":"","annotations":{},"finalizers":[]}`)
	}
}
