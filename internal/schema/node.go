package schema

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// Type is the sort of value that a node describes.
type Type uint8

// An object is a Struct, a Map or FreeForm, by what is known of its keys.
const (
	// Any is any JSON value.
	Any Type = iota
	Boolean
	Integer
	Number
	String
	IntOrString
	List
	// Map is an object with any keys, whose values have one schema.
	Map
	// Struct is an object with known keys, and perhaps unknown ones too.
	Struct
	// FreeForm is an object of which nothing else is known.
	FreeForm
)

// String returns the type as a schema's reader would say it.
func (t Type) String() string {
	return [...]string{"any", "boolean", "integer", "number", "string", "int-or-string", "array", "map", "object", "free-form object"}[t]
}

// Role is how a node hangs from its parent.
type Role uint8

// A Branch is a member of oneOf, anyOf, allOf or not.
const (
	Root Role = iota
	Property
	Item
	MapValue
	Branch
)

// Node is the schema of one value.
type Node struct {
	Pos    diag.Position
	Parent *Node
	Role   Role
	// Key is the property's name, for a Property.
	Key string

	Type Type
	// Required says that the parent lists this property as required.
	Required bool
	Nullable bool
	// Open says that a Struct also keeps keys that are not among Properties.
	Open bool
	// EmbeddedResource says that the object has apiVersion, kind and metadata,
	// whether Properties has them or not.
	EmbeddedResource bool
	// Native is that of the Kind.
	Native bool

	Format      string
	Description string
	// Default is compact JSON with sorted keys, or nil.
	Default json.RawMessage

	// Properties are sorted by key. They shape a value only in a Struct.
	Properties []*Node
	// Elem is the schema of a List's items or of a Map's values. A server lets another type have
	// items too, and ignores them.
	Elem *Node

	// Constraints is never nil, and is read-only: nodes without any share one.
	*Constraints
}

// Constraints hold the keywords that most nodes do not have.
type Constraints struct {
	// RequiredKeys is the required keyword, sorted. It may name keys that are
	// not among Properties.
	RequiredKeys []string
	// Enum has compact JSON values, in the schema's order.
	Enum    []json.RawMessage
	Pattern string

	Minimum, Maximum                   *float64
	ExclusiveMinimum, ExclusiveMaximum bool
	MultipleOf                         *float64
	MinLength, MaxLength               *int64
	MinItems, MaxItems                 *int64
	MinProperties, MaxProperties       *int64
	UniqueItems                        bool

	ListType    string
	ListMapKeys []string
	MapType     string
	Rules       []Rule

	OneOf, AnyOf, AllOf []*Node
	Not                 *Node

	// PreserveUnknownFields and AdditionalProperties are the keywords as
	// written. Node.Open and Node.Type say what follows from them.
	PreserveUnknownFields bool
	AdditionalProperties  *bool

	Title              string
	Example            json.RawMessage
	DocsURL, DocsAbout string
}

// Rule is a CEL validation rule.
type Rule struct {
	Rule              string
	Message           string
	MessageExpression string
	Reason            string
	FieldPath         string
	OptionalOldSelf   *bool
}

// RunsWithoutOldSelf reports whether the rule has optionalOldSelf set.
func (r Rule) RunsWithoutOldSelf() bool { return r.OptionalOldSelf != nil && *r.OptionalOldSelf }

var noConstraints = new(Constraints)

// IsConstrained reports whether the node has any keyword of Constraints.
func (n *Node) IsConstrained() bool { return n.Constraints != noConstraints }

// Property returns the property with this key, or nil.
func (n *Node) Property(key string) *Node {
	i, found := slices.BinarySearchFunc(n.Properties, key, func(p *Node, key string) int { return strings.Compare(p.Key, key) })
	if !found {
		return nil
	}
	return n.Properties[i]
}

// Find follows keys through nested structs. It returns nil where one is missing.
func (n *Node) Find(keys ...string) *Node {
	for _, key := range keys {
		if n == nil || n.Type != Struct {
			return nil
		}
		n = n.Property(key)
	}
	return n
}

// Innermost returns what a node holds once all lists and maps are looked through.
func (n *Node) Innermost() *Node {
	for n.Type == List || n.Type == Map {
		n = n.Elem
	}
	return n
}

// Outermost returns the property that holds a node, through any lists and maps. For a property or a root, that is the node itself.
func (n *Node) Outermost() *Node {
	for n.Role == Item || n.Role == MapValue {
		n = n.Parent
	}
	return n
}

// Walk visits the node and all that shape its value, parents first. It leaves
// out what is below a node for which visit returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if !visit(n) {
		return
	}
	switch n.Type {
	case Struct:
		for _, property := range n.Properties {
			property.Walk(visit)
		}
	case List, Map:
		n.Elem.Walk(visit)
	default:
	}
}

// WithAllOf returns some nodes, and then all the branches that each of their values meets too.
func WithAllOf(nodes ...*Node) []*Node {
	all := slices.Clip(nodes)
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].AllOf...)
	}
	return all
}

// IsObjectHeader reports whether the node is the apiVersion, kind or metadata
// of a kind or of an embedded resource.
func (n *Node) IsObjectHeader() bool {
	return n.Role == Property && (n.Parent.Role == Root || n.Parent.EmbeddedResource) &&
		(n.Key == "apiVersion" || n.Key == "kind" || n.Key == "metadata")
}

// StringEnum returns the distinct strings that a String node is limited to.
func (n *Node) StringEnum() []string {
	if n.Type != String {
		return nil
	}
	var values []string
	seen := make(map[string]bool, len(n.Enum))
	for _, raw := range n.Enum {
		var value string
		if raw[0] == '"' && json.Unmarshal(raw, &value) == nil && !seen[value] {
			seen[value] = true
			values = append(values, value)
		}
	}
	return values
}

// IsInt32 reports whether the node has that format, and limits that agree with it.
// controller-gen writes a uint32 as an int32 with a maximum of 4294967295, and
// a server up to Kubernetes 1.34 stores such values.
func (n *Node) IsInt32() bool {
	isWider := func(value float64) bool { return value < math.MinInt32 || value > math.MaxInt32 }
	namesWider := func(raw json.RawMessage) bool {
		value, err := strconv.ParseFloat(string(raw), 64)
		return err == nil && isWider(value)
	}
	return n.Type == Integer && n.Format == "int32" && (n.Minimum == nil || !isWider(*n.Minimum)) && (n.Maximum == nil || !isWider(*n.Maximum)) &&
		!namesWider(n.Default) && !slices.ContainsFunc(n.Enum, namesWider)
}

// QuantityPattern is the pattern that controller-gen gives a resource quantity.
const QuantityPattern = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`

// IsQuantity reports whether the node is a Kubernetes resource quantity.
func (n *Node) IsQuantity() bool {
	return n.Type == IntOrString && n.Pattern == QuantityPattern
}

// IsZero reports whether compact JSON, such as a default, is "", 0, false, [] or {}.
func IsZero(value json.RawMessage) bool {
	return slices.Contains([]string{`""`, "0", "false", "[]", "{}"}, string(value))
}
