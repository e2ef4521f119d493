package checker

import (
	"cmp"
	"fmt"
	"math"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/crdloom/crdloom/internal/schema"
)

// shortcut copies, defaults and checks a value in one pass, several times faster than the server's code.
// It only ever shows that there is no fault. It gives up on a fault, and on whatever is rare, such as a
// null or an embedded resource, so that the server's code decides and has the words.
type shortcut struct {
	node *schema.Node
	// dropsStatus is for the root of a kind whose creation has no status.
	dropsStatus bool

	// The rest is prepared when a value first comes by.
	once       sync.Once
	properties map[string]*shortcut
	elem       *shortcut
	defaults   []acceptedDefault
	keywords   keywords
	programs   []*program
	// Structural and celProperties are the schema as rules see it.
	*model.Structural
	celProperties map[string]common.Schema
}

func (s *shortcut) prepared() *shortcut {
	s.once.Do(func() {
		s.properties = make(map[string]*shortcut, len(s.node.Properties))
		for _, property := range s.node.Properties {
			s.properties[property.Key] = &shortcut{node: property}
			if property.Default != nil && (property.Key != "status" || !s.dropsStatus) {
				s.defaults = append(s.defaults, s.properties[property.Key].acceptDefault())
			}
		}
		if s.node.Type == schema.List || s.node.Type == schema.Map {
			s.elem = &shortcut{node: s.node.Elem}
		}
		s.keywords = keywordsOf(s.node)
		s.prepareRules()
	})
	return s
}

// acceptedDefault is a property's default, which is checked only once.
type acceptedDefault struct {
	key   string
	value any
	// cost is that of its rules, or infinite if the server's code must judge it.
	cost float64
}

func (s *shortcut) acceptDefault() acceptedDefault {
	var written any
	// This leaves nil on an error, which accept refuses.
	_ = json.Unmarshal(s.node.Default, &written)
	budget := float64(celconfig.RuntimeCELCostBudget)
	value, ok := s.accept(written, &budget)
	if !ok {
		budget = math.Inf(-1)
	}
	return acceptedDefault{s.node.Key, value, celconfig.RuntimeCELCostBudget - budget}
}

// accept returns the value as a server would store it. budget is what CEL rules may still cost.
func (s *shortcut) accept(value any, budget *float64) (stored any, ok bool) {
	node := s.prepared().node
	// An allOf may have rules of its own.
	if value == nil || node.EmbeddedResource || node.AdditionalProperties != nil || len(node.AllOf) > 0 {
		return nil, false
	}
	object, isObject := value.(map[string]any)
	list, isList := value.([]any)
	switch {
	case isObject && (node.Type == schema.Struct || node.Type == schema.Map && len(node.Properties) == 0):
		stored, ok = s.acceptObject(object, budget)
	case isList && node.Type == schema.List:
		stored, ok = s.acceptList(list, budget)
	case !isObject && !isList, node.Type == schema.Any, isObject && node.Type == schema.FreeForm:
		stored, ok = runtime.DeepCopyJSONValue(value), len(node.Properties) == 0 && node.Elem == nil && node.ListType == ""
	}
	return stored, ok && s.keywords.holdFor(stored) && s.rulesHoldFor(stored, budget)
}

func (s *shortcut) acceptObject(object map[string]any, budget *float64) (stored map[string]any, ok bool) {
	stored = make(map[string]any, len(object)+len(s.defaults))
	isRoot := s.node.Role == schema.Root
	for key, value := range object {
		switch inner := cmp.Or(s.properties[key], s.elem); {
		case inner != nil:
			stored[key], ok = inner.accept(value, budget)
		case s.node.Open || s.node.IsObjectHeader() || isRoot && headerSchemas[key] != nil:
			stored[key], ok = runtime.DeepCopyJSONValue(value), true
		default:
			ok = false
		}
		if !ok {
			return nil, false
		}
	}
	for _, d := range s.defaults {
		if _, isPresent := stored[d.key]; !isPresent {
			stored[d.key] = runtime.DeepCopyJSONValue(d.value)
			*budget -= d.cost
		}
	}
	if s.dropsStatus {
		delete(stored, "status")
	}
	return stored, *budget >= 0
}

func (s *shortcut) acceptList(list []any, budget *float64) (stored []any, ok bool) {
	stored = make([]any, len(list))
	for i, item := range list {
		if stored[i], ok = s.elem.accept(item, budget); !ok {
			return nil, false
		}
	}
	return stored, s.node.ListType != "set" && s.node.ListType != "map" || areDistinct(stored, s.node.ListMapKeys)
}

// areDistinct compares whole items, or else their values under some keys.
func areDistinct(items []any, keys []string) bool {
	if len(items) < 2 {
		return true
	}
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		if object, isObject := item.(map[string]any); isObject && len(keys) > 0 {
			values := make([]any, len(keys))
			for i, key := range keys {
				values[i] = object[key]
			}
			item = values
		}
		seen[fmt.Sprint(item)] = true
	}
	return len(seen) == len(items)
}
