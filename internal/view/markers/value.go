package markers

import (
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

const validation = "+kubebuilder:validation:"

// place is where the markers of a value can stand, apart from a type of its own.
type place uint8

// onItems is a list's field, whose items: markers reach one level down.
const (
	nowhere place = iota
	onItems
	onField
)

// value is one node with its Go type, the markers that express its keywords, and the gaps that remain.
type value struct {
	node *schema.Node
	// goType has no pointer at its top.
	goType *goapi.Type
	use    place
	// own is the declaration that can carry this node's markers, if there is one.
	own *goapi.Decl
	// replaced says that goType has another schema than the node.
	replaced bool
	// untyped says that controller-gen applies useMarkers before it knows the type.
	untyped bool

	typeMarkers, useMarkers []string
	gaps                    []Gap
}

func describe(node *schema.Node, t *goapi.Type, use place) value {
	t = t.WithoutPointer()
	v := value{node: node, goType: t, use: use}
	if t.Decl != nil && t.Decl.UsesAgree {
		v.own = t.Decl
	}
	v.untyped = t.Form == goapi.Imported || t.Form == goapi.Declared && node.Type == schema.Struct
	if v.replaced = !holds(t, node); v.replaced {
		v.own = nil
	}
	v.fieldKeywords()
	switch {
	case !v.replaced:
		v.keywords(impliedBy(t))
	case use == onField && node.Elem == nil && node.Type != schema.Struct:
		v.useMarkers = append(v.useMarkers, validation+"Schemaless")
		v.untyped = true
		v.stateType()
		v.keywords(implied{})
	default:
		v.gap(Everything, replacedType)
	}
	return v
}

// holds reports whether controller-gen takes a Go type for the node's type.
func holds(t *goapi.Type, node *schema.Node) bool {
	switch {
	case t.Decl != nil && t.Decl.Form == goapi.Defined:
		return (t.Decl.Target.Form == goapi.Builtin || t.Decl.Target.Decl != nil) && holds(t.Decl.Target, node)
	case t.Is(goapi.Quantity):
		return node.IsQuantity()
	case isTime(t):
		return node.Type == schema.String && node.Format == "date-time"
	case t.Is(goapi.Duration):
		return node.Type == schema.String
	case t.Is(goapi.ResourceList):
		return node.Type == schema.Map && node.Elem.IsQuantity()
	case t.Is(goapi.IntOrString):
		return node.Type == schema.IntOrString
	case t.Is(goapi.RawExtension):
		return node.Type == schema.FreeForm
	case t.Is(goapi.JSON):
		return node.Type == schema.Any
	case t.Form == goapi.Imported:
		return node.Type == schema.Struct
	case t.Form == goapi.Map:
		return node.Type == schema.Map
	case isBytes(t), t.Is(goapi.String):
		return node.Type == schema.String
	case t.Form == goapi.Slice:
		return node.Type == schema.List
	case t.Is(goapi.Bool):
		return node.Type == schema.Boolean
	case t.Form == goapi.Builtin && strings.HasPrefix(t.Name, "float"):
		return node.Type == schema.Number
	case t.Form == goapi.Builtin:
		return node.Type == schema.Integer
	case t.Struct() != nil:
		return node.Type == schema.Struct
	default:
		return node.Type == schema.String
	}
}

func isTime(t *goapi.Type) bool {
	return t.ImportPath == goapi.MetaPath && (t.Name == "Time" || t.Name == "MicroTime")
}

func isBytes(t *goapi.Type) bool { return t.Form == goapi.Slice && t.Elem.Is(goapi.Bytes.Elem) }

// implied is what controller-gen says of a Go type without any marker.
type implied struct {
	format       string
	pattern      bool
	keepsUnknown bool
}

func impliedBy(t *goapi.Type) implied {
	switch {
	case t.Form == goapi.Builtin && (strings.HasSuffix(t.Name, "int32") || strings.HasSuffix(t.Name, "int64")):
		return implied{format: strings.TrimPrefix(t.Name, "u")}
	case isBytes(t):
		return implied{format: "byte"}
	case isTime(t):
		return implied{format: "date-time"}
	default:
		return implied{pattern: t.Is(goapi.Quantity), keepsUnknown: t.Is(goapi.RawExtension) || t.Is(goapi.JSON)}
	}
}

func (v *value) gap(keyword, reason string) {
	v.gaps = append(v.gaps, Gap{Node: v.node, Keyword: keyword, Reason: reason})
}

// validate adds a validation marker that types, fields and items all accept.
func (v *value) validate(keyword, marker string) {
	if v.own != nil {
		v.typeMarkers = append(v.typeMarkers, validation+marker)
	} else {
		v.validateAtUse(keyword, marker)
	}
}

func (v *value) validateAtUse(keyword, marker string) {
	switch v.use {
	case onField:
		v.useMarkers = append(v.useMarkers, validation+marker)
	case onItems:
		v.useMarkers = append(v.useMarkers, validation+"items:"+marker)
	case nowhere:
		v.gap(keyword, needsType)
	}
}

// limit is validate for a marker that controller-gen applies only to some types.
func (v *value) limit(keyword, marker string, applies bool) {
	switch {
	case !applies:
		v.gap(keyword, wrongType)
	// The markers of a struct with JSON methods are first tried on an empty schema.
	case v.own != nil && !v.own.NeedsCodec():
		v.validate(keyword, marker)
	case v.own != nil && v.use == nowhere:
		v.gap(keyword, hasCodec)
	default:
		v.stateType()
		v.validateAtUse(keyword, marker)
	}
}

// stateType adds a Type marker where controller-gen would check a limit before it knows the value's type.
func (v *value) stateType() {
	if !v.untyped || v.use == nowhere {
		return
	}
	v.untyped = false
	switch v.node.Type {
	case schema.Any:
	case schema.IntOrString:
		v.validateAtUse("type", "XIntOrString")
	case schema.FreeForm, schema.Map:
		v.validateAtUse("type", "Type=object")
	default:
		v.validateAtUse("type", "Type="+v.node.Type.String())
	}
}

// mark adds a marker that types and fields accept, and items do not.
func (v *value) mark(keyword, marker string) {
	switch {
	case v.own != nil:
		v.typeMarkers = append(v.typeMarkers, marker)
	case v.use == onField:
		v.useMarkers = append(v.useMarkers, marker)
	default:
		v.gap(keyword, needsType)
	}
}

// markField adds a marker that only fields accept.
func (v *value) markField(keyword, marker string) {
	if v.use == onField {
		v.useMarkers = append(v.useMarkers, marker)
	} else {
		v.gap(keyword, onlyFields)
	}
}
