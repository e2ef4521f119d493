package schema

import (
	"bytes"
	"encoding/json"
	"regexp/syntax"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/parallel"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
)

// warnOfRefusals warns of what an API server refuses though its meaning is
// plain. The server's own validator knows no lines, and compiles every CEL rule,
// which costs more than the rest of a run.
func (r *reader) warnOfRefusals(n *Node, shape *shaping, at *yaml.Node) {
	refuse := func(what string) { r.warnf(at, "an API server refuses %s", what) }
	if shape.properties != nil && (shape.values != nil || n.AdditionalProperties != nil && !*n.AdditionalProperties) {
		refuse("additionalProperties beside properties")
	} else if (n.Role == Root || n.EmbeddedResource) && (shape.values != nil || n.AdditionalProperties != nil) {
		refuse("additionalProperties on a whole resource")
	}
	if n.EmbeddedResource && shape.properties == nil && !n.PreserveUnknownFields {
		refuse("an embedded resource with neither properties nor x-kubernetes-preserve-unknown-fields")
	}
	if n.Default != nil && !n.admits(n.Default[0]) {
		refuse("the default " + string(n.Default) + " for a value of type " + n.Type.String())
	} else if fault := defaultFault(n); fault != "" {
		refuse("the default " + string(n.Default) + ": " + fault)
	}
	if !n.IsConstrained() {
		return
	}
	if n.UniqueItems {
		refuse("uniqueItems; use x-kubernetes-list-type: set")
	}
	if shape.intOrString && n.PreserveUnknownFields {
		refuse("x-kubernetes-preserve-unknown-fields on an int-or-string")
	}
	if err := patternError(n.Pattern); err != nil {
		refuse("this pattern: " + err.Error())
	}
	if what := listTypeFault(n); what != "" {
		refuse(what)
	}
	if n.Type != IntOrString && slices.ContainsFunc(n.Branches(), shapesValue) {
		refuse("a type, description, default or nullable inside oneOf, anyOf, allOf or not")
	}
	if n.Role == Root && namesUndeclaredKeys(n) {
		refuse("properties that only oneOf, anyOf, allOf or not declare; keeping them as free-form")
	}
}

// keepUndeclaredKeys makes a struct hold the keys that only its oneOf, anyOf, allOf
// or not declare. A server refuses such a schema, but its authors mean them to be there.
func (n *Node) keepUndeclaredKeys() {
	if n.IsConstrained() && !n.Open && n.Type == Struct && namesUndeclaredKeys(n) {
		n.Open = n.Role == Root || slices.ContainsFunc(n.Branches(), shapesValue)
	}
}

// admits reports whether JSON that starts with this byte can be of the node's type.
func (n *Node) admits(first byte) bool {
	switch {
	case n.Type == Any:
		return true
	case first == '"':
		return n.Type == String || n.Type == IntOrString
	case first == '[':
		return n.Type == List
	case first == '{':
		return n.Type == Struct || n.Type == Map || n.Type == FreeForm
	case first == 't' || first == 'f':
		return n.Type == Boolean
	default:
		return n.Type == Integer || n.Type == Number || n.Type == IntOrString
	}
}

// defaultFault says why a default breaks its own schema's limits, or returns "".
func defaultFault(n *Node) string {
	isDefault := func(value json.RawMessage) bool { return bytes.Equal(value, n.Default) }
	// Most defaults have no limits or are one of an enum, and a validator is slow to make.
	if n.Default == nil || !n.IsConstrained() && n.Elem == nil && n.Properties == nil || slices.ContainsFunc(n.Enum, isDefault) {
		return ""
	}
	return apiserver.DefaultFault(n.ValidationProps())
}

// patternError parses each pattern once, since schemas repeat a few thousands of times.
var patternError = parallel.Memoized(func(pattern string) error {
	_, err := syntax.Parse(pattern, syntax.Perl)
	return err
})

func listTypeFault(n *Node) string {
	switch {
	case n.ListType != "" && n.Type != List:
		return "x-kubernetes-list-type on what is no array"
	case !slices.Contains([]string{"", "atomic", "set", "map"}, n.ListType):
		return "an x-kubernetes-list-type other than atomic, set or map"
	case (n.ListType == "map") != (len(n.ListMapKeys) > 0):
		return "x-kubernetes-list-type: map and x-kubernetes-list-map-keys without each other"
	}
	for _, key := range n.ListMapKeys {
		if property := n.Elem.Property(key); property == nil || !property.Required && property.Default == nil {
			return "the list map key " + key + " unless it is a required or defaulted property of the items"
		}
	}
	return ""
}

// shapesValue reports whether a branch does more than constrain.
func shapesValue(n *Node) bool {
	return n.Type != Any || n.Description != "" || n.Default != nil || n.Nullable || n.PreserveUnknownFields ||
		n.Elem != nil && shapesValue(n.Elem) ||
		slices.ContainsFunc(n.Properties, shapesValue) || slices.ContainsFunc(n.Branches(), shapesValue)
}

func namesUndeclaredKeys(n *Node) bool {
	var undeclared func(branch *Node) bool
	undeclared = func(branch *Node) bool {
		return slices.ContainsFunc(branch.Properties, func(p *Node) bool { return n.Property(p.Key) == nil }) ||
			slices.ContainsFunc(branch.Branches(), undeclared)
	}
	return slices.ContainsFunc(n.Branches(), undeclared)
}
