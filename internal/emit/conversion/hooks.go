package conversion

import (
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Hook is a change of type that the schemas do not explain.
type Hook struct {
	// Name is the hook's field in the kind's hooks variable.
	Name       string
	Spoke, Hub *schema.Node
	// SpokeType and HubType are each a type of their own version's package.
	SpokeType, HubType *goapi.Type
}

// Path returns the place of the change.
func (h *Hook) Path() string { return h.named().Path() }

// named returns the node whose path names the hook: the spoke's, unless the spoke
// has a map where the hub has a struct, whose keys make the longer path.
func (h *Hook) named() *schema.Node {
	if len(h.Hub.Keys()) > len(h.Spoke.Keys()) {
		return h.Hub
	}
	return h.Spoke
}

// The two directions, which are also the hooks on the whole object.
const (
	toHub   = "ToHub"
	fromHub = "FromHub"
)

// speller ignores the config's initialisms, so that changing them renames no hook.
var speller = naming.NewSpeller()

func (s *Spoke) nameHooks() {
	claims := make([]naming.Claim, len(s.Hooks))
	for i, hook := range s.Hooks {
		hook.SpokeType, hook.HubType = hookType(s.Kind, hook.Spoke).SeenFrom(s.Package), hookType(s.HubKind, hook.Hub)
		keys := hook.named().Keys()
		var escaped []string
		for j, key := range keys {
			if j == 0 {
				hook.Name = speller.Field(key)
			} else {
				hook.Name += speller.Segment(key)
			}
			escaped = append(escaped, naming.Escape(key))
		}
		plain := hook.Name
		claims[i] = naming.Claim{Name: &hook.Name, Fallbacks: func() ([]string, string) {
			return []string{plain + "_" + strings.Join(escaped, "_")}, hook.Spoke.Path() + " " + hook.Hub.Path()
		}}
	}
	naming.Scope{toHub: true, fromHub: true}.NoneKeeps(claims)
	slices.SortFunc(s.Hooks, func(a, b *Hook) int { return strings.Compare(a.Name, b.Name) })
}

var scalarTypes = map[schema.Type]*goapi.Type{
	schema.Boolean: goapi.Bool, schema.Integer: goapi.Int64, schema.Number: goapi.Float64, schema.String: goapi.String,
}

// hookType returns the Go type of a node. Inside another package's type that is unknown, so the schema decides.
func hookType(kind *goapi.Kind, node *schema.Node) *goapi.Type {
	if held := typeAt(kind, node); held != nil {
		return held
	}
	if scalar := scalarTypes[node.Type]; scalar != nil {
		return scalar
	}
	return goapi.ImportedType("encoding/json", "RawMessage")
}

// typeAt returns the type that holds a node, without its pointer, or nil.
func typeAt(kind *goapi.Kind, node *schema.Node) *goapi.Type {
	if node.Role == schema.Root {
		return goapi.TypeOf(kind.Root)
	}
	parent := typeAt(kind, node.Parent)
	var held *goapi.Type
	switch {
	case parent == nil, kind.LacksField(node):
	case node.Role != schema.Property:
		held = underlying(parent).Elem
	case underlying(parent).Form == goapi.Declared:
		if field := parent.Struct().Field(node.Key); field != nil {
			held = field.Type
		}
	}
	if held != nil && held.Form == goapi.Pointer {
		return held.Elem
	}
	return held
}

// underlying looks through the name of a list or a map.
func underlying(t *goapi.Type) *goapi.Type {
	for t.Decl != nil && t.Decl.Form != goapi.Struct && t.Decl.Target != nil {
		t = t.Decl.Target
	}
	return t
}
