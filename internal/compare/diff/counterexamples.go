package diff

import (
	"cmp"
	"encoding/json"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"

	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdloom/crdloom/internal/compare/diff/textsearch"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/internal/schema/example"
)

// counterexamples returns a few values that the keywords of old accept and a limit refuses, as the
// server's validator says. isHarmless says that there are none, since the values tried stand for all.
func counterexamples(old, limit *schema.Node) (values []any, isHarmless bool) {
	meetsLimit := apiserver.Accepts(limit.ValidationProps())
	candidates, standForAll := candidatesOf(old, limit, meetsLimit)
	if old.Nullable {
		candidates = append(candidates, nil)
	}
	values = firstAccepted(old, func(yield func(any) bool) {
		for _, candidate := range candidates {
			if !meetsLimit(candidate) && !yield(candidate) {
				return
			}
		}
	})
	return values, standForAll && len(values) == 0
}

// firstAccepted returns the first few values that meet a node's keywords. Its CEL rules do not count.
func firstAccepted(node *schema.Node, candidates iter.Seq[any]) (values []any) {
	const few = 6
	var accepts func(any) bool
	for candidate := range candidates {
		if accepts == nil {
			props := node.ValidationProps()
			props.XValidations = nil
			accepts = apiserver.Accepts(props)
		}
		if accepts(candidate) {
			values = append(values, candidate)
		}
		if len(values) == few {
			break
		}
	}
	return values
}

func decodeAll[Text json.RawMessage | string](texts []Text) []any {
	values := make([]any, len(texts))
	for i, text := range texts {
		// The model holds only valid JSON.
		_ = kubejson.Unmarshal([]byte(text), &values[i])
	}
	return values
}

// allValues returns nil unless a node has only so many.
func allValues(node *schema.Node) []any {
	if enum := enumOf(node); len(enum) > 0 {
		return decodeAll(enum)
	} else if node.Type == schema.Boolean {
		return []any{true, false}
	}
	return nil
}

func candidatesOf(old, limit *schema.Node, meetsLimit func(any) bool) (candidates []any, standForAll bool) {
	if values := allValues(old); values != nil {
		return values, true
	}
	standForAll = len(limit.Rules) == 0
	if old.Type == schema.String || old.Type == schema.IntOrString || old.Type == schema.Any {
		texts, isDecided := textsToTry(old, limit, meetsLimit)
		candidates, standForAll = texts, standForAll && isDecided
	}
	if old.Type == schema.Integer || old.Type == schema.Number || old.Type == schema.IntOrString || old.Type == schema.Any {
		candidates = append(candidates, numbersToTry(old, limit)...)
	}
	if old.Type == schema.Any {
		candidates = append(candidates, true, []any{}, map[string]any{})
	}
	if !isScalar(old) && (len(limit.Enum) > 0 || len(limit.Branches()) > 0 || limit.Type != old.Type && limit.Type != schema.Any) {
		return append(candidates, example.Value(old, 0), example.Value(old, 1)), false
	}
	return candidates, standForAll
}

// objectName is what a server demands of metadata.name, whatever the schema says.
var objectName = textsearch.Query{Match: []string{`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`}, MaxLength: 253}

// textsToTry searches the strings that old allows for one that breaks each keyword of a limit.
// isDecided says that no search found any.
func textsToTry(old, limit *schema.Node, meetsLimit func(any) bool) (texts []any, isDecided bool) {
	allowed := textsearch.Query{MaxLength: unlimited}
	if old.Path() == "metadata.name" {
		allowed = objectName
	}
	least, most := rangeOf(old, textLength)
	allowed.MinLength, allowed.MaxLength = int(least), min(allowed.MaxLength, int(most))
	for _, facet := range schema.WithAllOf(old) {
		if facet.Pattern != "" {
			allowed.Match = append(slices.Clip(allowed.Match), facet.Pattern)
		}
	}
	isDecided = len(limit.Branches()) == 0
	texts = []any{example.Value(old, 0), example.Value(old, 1), "example", noFormat}
	for _, query := range refusedTexts(allowed, old, limit, meetsLimit) {
		found := textsearch.Find(query)
		isDecided = isDecided && found.Outcome == textsearch.Impossible
		if found.Outcome == textsearch.Found {
			texts = append(texts, found.Text)
		}
	}
	return texts, isDecided
}

// noFormat is a string that every format refuses, if a server knows the format at all.
const noFormat = "!"

// refusedTexts returns one query for each way in which a limit, or a branch of it, refuses strings.
func refusedTexts(allowed textsearch.Query, old, limit *schema.Node, meetsLimit func(any) bool) (queries []textsearch.Query) {
	ask := func(avoid string, least, most int) {
		query := allowed
		query.Avoid, query.MinLength, query.MaxLength = avoid, max(least, allowed.MinLength), min(most, allowed.MaxLength)
		queries = append(queries, query)
	}
	takesText := limit.Type == schema.String || limit.Type == schema.IntOrString || limit.Type == schema.Any
	isNewFormat := limit.Format != "" && strings.ReplaceAll(limit.Format, "-", "") != strings.ReplaceAll(old.Format, "-", "")
	if !takesText || isNewFormat && !meetsLimit(noFormat) || len(limit.Branches()) > 0 {
		ask("", 0, unlimited)
	}
	if limit.Pattern != "" {
		ask(limit.Pattern, 0, unlimited)
	}
	if limit.MinLength != nil {
		ask("", 0, int(*limit.MinLength)-1)
	}
	if limit.MaxLength != nil {
		ask("", int(min(*limit.MaxLength, unlimited))+1, unlimited)
	}
	if len(limit.Enum) > 0 {
		// The first alternative matches nothing.
		alternatives := []string{`[^\x00-\x{10FFFF}]`}
		for _, value := range decodeAll(limit.Enum) {
			if text, isText := value.(string); isText {
				alternatives = append(alternatives, regexp.QuoteMeta(text))
			}
		}
		ask("^(?:"+strings.Join(alternatives, "|")+")$", 0, unlimited)
	}
	for _, branch := range limit.Branches() {
		queries = append(queries, refusedTexts(allowed, old, branch, meetsLimit)...)
	}
	return queries
}

// numbersToTry returns the numbers at, beside and between all those that some schemas name, with
// the multiples that are nearest to them. No verdict changes elsewhere. Small whole numbers come first.
func numbersToTry(nodes ...*schema.Node) []any {
	named, steps := []float64{0}, []float64{1}
	for i := 0; i < len(nodes); i++ {
		node := nodes[i]
		nodes = append(nodes, node.Branches()...)
		for _, limit := range []*float64{node.Minimum, node.Maximum} {
			named = append(named, *cmp.Or(limit, new(0.0)))
		}
		for _, value := range node.Enum {
			var number float64
			_ = json.Unmarshal(value, &number)
			named = append(named, number)
		}
		named = append(named, formatLimits[node.Format]...)
		if node.MultipleOf != nil && *node.MultipleOf > 0 {
			steps = append(steps, *node.MultipleOf, *node.MultipleOf*steps[len(steps)-1])
		}
	}
	numbers := slices.Clone(named)
	for _, number := range named {
		for _, step := range steps {
			for offset := -2.0; offset <= 3; offset++ {
				numbers = append(numbers, (math.Floor(number/step)+offset)*step)
			}
		}
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	for i := range len(numbers) - 1 {
		numbers = append(numbers, (numbers[i]+numbers[i+1])/2)
	}
	slices.SortStableFunc(numbers, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	var whole, others []any
	for _, number := range numbers {
		if number == math.Trunc(number) && math.Abs(number) < math.MaxInt64 {
			whole = append(whole, int64(number))
		} else if !math.IsInf(number, 0) && !math.IsNaN(number) {
			others = append(others, number)
		}
	}
	return append(whole, others...)
}

var formatLimits = map[string][]float64{"int32": {math.MinInt32, math.MaxInt32}, "float": {-1e39, 1e39}}
