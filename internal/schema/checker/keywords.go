package checker

import (
	"math"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/templates/validation/serverrules"
)

// keywords are the OpenAPI keywords of one node. The server's validator builds
// itself anew for each value, so it is asked only about the rarer ones.
type keywords struct {
	*schema.Node
	// areCommon says that there is no keyword besides those that holdFor checks itself.
	areCommon bool
	enum      []string
	pattern   *regexp.Regexp
	// server takes the value under the key "value".
	server func() (*serverrules.Schema, error)
}

// The kinds of a run share most patterns and rules.
var compiledPattern = parallel.Memoized(func(pattern string) *regexp.Regexp {
	// The server reports a pattern that does not compile.
	compiled, _ := regexp.Compile(pattern)
	return compiled
})

func keywordsOf(n *schema.Node) keywords {
	isInt32 := func(limit *float64) bool {
		return limit == nil || *limit == math.Trunc(*limit) && math.Abs(*limit) <= math.MaxInt32
	}
	k := keywords{Node: n, enum: n.StringEnum(), pattern: compiledPattern(n.Pattern)}
	k.areCommon = len(n.OneOf)+len(n.AnyOf)+len(n.AllOf) == 0 && n.Not == nil && n.MultipleOf == nil && !n.UniqueItems &&
		(n.Format == "" || n.Type == schema.Integer || n.Type == schema.Number) && len(k.enum) == len(n.Enum) && k.pattern != nil &&
		isInt32(n.Minimum) && isInt32(n.Maximum) && !n.ExclusiveMinimum && !n.ExclusiveMaximum
	k.server = sync.OnceValues(func() (*serverrules.Schema, error) {
		properties := map[string]apiextensionsv1.JSONSchemaProps{"value": n.ValidationProps()}
		return serverrules.NewSchema(&apiextensionsv1.JSONSchemaProps{Type: "object", Properties: properties}, false)
	})
	return k
}

// holdFor need not look inside a list or an object.
func (k *keywords) holdFor(value any) bool {
	if k.areCommon {
		switch value := value.(type) {
		case bool:
			if k.Type == schema.Boolean {
				return true
			}
		case int64:
			if (k.Type == schema.Integer || k.Type == schema.Number) && value == int64(int32(value)) {
				return isWithin(float64(value), k.Minimum, k.Maximum)
			}
		case string:
			if k.Type == schema.String {
				return isWithin(int64(utf8.RuneCountInString(value)), k.MinLength, k.MaxLength) &&
					(k.enum == nil || slices.Contains(k.enum, value)) && (k.Pattern == "" || k.pattern.MatchString(value))
			}
		case []any:
			if k.Type == schema.List {
				return isWithin(int64(len(value)), k.MinItems, k.MaxItems)
			}
		case map[string]any:
			if k.Type == schema.Struct || k.Type == schema.Map || k.Type == schema.FreeForm {
				isMissing := func(key string) bool { return value[key] == nil }
				return isWithin(int64(len(value)), k.MinProperties, k.MaxProperties) && !slices.ContainsFunc(k.RequiredKeys, isMissing)
			}
		}
	}
	server, err := k.server()
	return err == nil && len(server.CheckKeywords(map[string]any{"value": value})) == 0
}

func isWithin[Number int64 | float64](number Number, least, most *Number) bool {
	return (least == nil || number >= *least) && (most == nil || number <= *most)
}
