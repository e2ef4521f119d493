package example

import (
	"cmp"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
)

// limits are the keywords of several schemas that one value must meet at once.
type limits struct {
	enum                      []json.RawMessage
	format                    string
	patterns                  []*regexp.Regexp
	length, items, properties size
	facets                    []*schema.Node
}

type size struct{ least, most int }

func (s *size) narrow(least, most *int64) {
	if least != nil {
		s.least = max(s.least, int(min(*least, maxSize)))
	}
	if most != nil {
		s.most = int(min(int64(s.most), *most))
	}
}

func (s size) nearest(wanted int) int { return max(s.least, min(wanted, s.most)) }

func limitsOf(facets []*schema.Node) limits {
	unbounded := size{most: math.MaxInt32}
	l := limits{length: unbounded, items: unbounded, properties: unbounded, facets: facets}
	for _, facet := range facets {
		if len(facet.Enum) > 0 {
			l.enum = facet.Enum
		}
		l.format = cmp.Or(l.format, facet.Format)
		if facet.Pattern != "" {
			if pattern, err := regexp.Compile(facet.Pattern); err == nil {
				l.patterns = append(l.patterns, pattern)
			}
		}
		l.length.narrow(facet.MinLength, facet.MaxLength)
		l.items.narrow(facet.MinItems, facet.MaxItems)
		l.properties.narrow(facet.MinProperties, facet.MaxProperties)
	}
	return l
}

// enumValue prefers members that say something, and that meet the other limits.
func (l limits) enumValue(variant int) any {
	var good, rest []any
	for _, raw := range l.enum {
		value := decode(raw)
		if text, isText := value.(string); value == nil || isText && (text == "" || !l.allowsText(text)) {
			rest = append(rest, value)
		} else {
			good = append(good, value)
		}
	}
	return slices.Concat(good, rest)[variant%len(l.enum)]
}

func (l limits) number(node *schema.Node, variant int) any {
	step, wanted := 1.0, 1.0
	if key := strings.ToLower(node.Key); key == "port" || strings.HasSuffix(node.Key, "Port") {
		wanted = 8080
	}
	least, most := math.Inf(-1), math.Inf(1)
	for _, facet := range l.facets {
		if facet.MultipleOf != nil && *facet.MultipleOf > 0 {
			step = *facet.MultipleOf
		}
		if facet.Minimum != nil {
			least = max(least, *facet.Minimum)
		}
		if facet.Maximum != nil {
			most = min(most, *facet.Maximum)
		}
	}
	start := math.Ceil(max(least, min(wanted, most)) / step)
	var allowed []float64
	for _, direction := range []float64{1, -1} {
		for i := range variant + 12 {
			if n := (start + direction*float64(i)) * step; l.allowsNumber(node, n) && !slices.Contains(allowed, n) {
				allowed = append(allowed, n)
			}
		}
	}
	n := wanted
	if len(allowed) > 0 {
		n = allowed[variant%len(allowed)]
	} else if middle := (least + most) / 2; !math.IsInf(middle, 0) && !math.IsNaN(middle) {
		n = middle
	}
	if n == math.Trunc(n) && math.Abs(n) < math.MaxInt64 {
		return int64(n)
	}
	return n
}

func (l limits) allowsNumber(node *schema.Node, n float64) bool {
	if node.Type != schema.Number && n != math.Trunc(n) {
		return false
	}
	return !slices.ContainsFunc(l.facets, func(f *schema.Node) bool {
		return f.Minimum != nil && (n < *f.Minimum || n == *f.Minimum && f.ExclusiveMinimum) ||
			f.Maximum != nil && (n > *f.Maximum || n == *f.Maximum && f.ExclusiveMaximum)
	})
}
