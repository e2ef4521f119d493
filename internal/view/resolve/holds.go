package resolve

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/reuse"
)

func isRaw(t *goapi.Type) bool { return t.Is(goapi.RawExtension) || t.Is(goapi.JSON) }

// definition follows declared types to their targets. It stops at a struct, or at a type that the graph does not declare.
func definition(t *goapi.Type) *goapi.Type {
	for t.Decl != nil && t.Decl.Target != nil {
		t = t.Decl.Target
	}
	return t
}

// misfit returns nil if a type can hold a slot's values, and else the reason why not. It does not look
// inside structs. A missing outer pointer is no misfit, since addPointerIfNeeded adds it.
//
// The authors' own choice of a scalar or of an imported type is trusted, since
// the user's code is written against it.
func (r *Resolver) misfit(t *goapi.Type, slot *Slot, isAuthors bool) error {
	t = t.WithoutPointer()
	if slot.isForced {
		return r.misfitOfForced(t, slot)
	}
	for node := slot.Node; ; node, t = node.Elem, t.Elem {
		keepsNull := t.Form == goapi.Pointer
		t = unfolded(t.WithoutPointer())
		switch {
		case isRaw(t), isAuthors && t.Decl.EncodesByEmbedding():
			return r.misfitOfOverrides(slot)
		case node != slot.Node && node.Nullable && !keepsNull && t.Elem == nil && !isAuthors:
			return fmt.Errorf("%s can be null", node.Path())
		case t.Form == goapi.Slice && node.Type == schema.List, t.Form == goapi.Map && node.Type == schema.Map:
		case isAuthors && contradicts(t, node):
			return otherType(node)
		case t.Form == goapi.Imported && node.Type == schema.Struct:
			return r.misfitOfImported(t, slot, isAuthors)
		case holdsLeaf(t, node), isAuthors && resemblesLeaf(t, node):
			return r.misfitOfSettings(t, slot)
		default:
			return otherType(node)
		}
	}
}

func otherType(node *schema.Node) error {
	return fmt.Errorf("%s is of type %s", node.Path(), strings.TrimSpace(node.Type.String()+" "+node.Format))
}

// contradicts reports whether a type of Kubernetes holds none of a node's values, whatever marker the authors gave it.
func contradicts(t *goapi.Type, node *schema.Node) bool {
	isOneOf := func(types ...schema.Type) bool { return slices.Contains(types, node.Type) }
	switch {
	case t.Is(goapi.Time):
		return !isOneOf(schema.String, schema.IntOrString, schema.Any)
	case t.Is(goapi.Quantity), t.Is(goapi.IntOrString):
		return isOneOf(schema.Boolean, schema.List, schema.Map, schema.Struct, schema.FreeForm)
	default:
		return !isOneOf(schema.Struct, schema.Map, schema.FreeForm, schema.Any) && reuse.Knows(t)
	}
}

var errForced = errors.New("the config or the Crossplane runtime decides its type")

func (r *Resolver) misfitOfForced(t *goapi.Type, slot *Slot) error {
	wanted := slot.Type.WithoutPointer()
	for ; wanted.Elem != nil; t, wanted = t.Elem, wanted.Elem {
		if t.Form != wanted.Form || t.Key != nil {
			return errForced
		}
	}
	switch {
	case wanted.Decl == nil && t.Is(wanted):
		return nil
	case wanted.Decl != nil && t.Decl != nil && (t.Decl.Target == nil) == (wanted.Decl.Target == nil):
		return r.misfitOfSettings(t, slot)
	case wanted == anyStruct && t.Form == goapi.Imported && slot.Child != nil && slot.Child.IsReplaceable:
		return r.misfitOfImported(t, slot, false)
	default:
		return errForced
	}
}

func holdsLeaf(t *goapi.Type, node *schema.Node) bool {
	switch node.Type {
	case schema.Struct:
		return t.Decl != nil
	case schema.String:
		return t.Is(goapi.String) || t.Is(goapi.IntOrString) || t.Is(goapi.Time) && node.Format == "date-time" ||
			t.Is(goapi.Duration) && reuse.IsDuration(node) ||
			t.Form == goapi.Slice && t.Elem.Name == "byte" && node.Format == "byte"
	case schema.Integer:
		return t.Is(goapi.Int64) || node.IsInt32() && (t.Is(goapi.Int32) || t.Is(goapi.IntOrString))
	case schema.Number:
		return t.Is(goapi.Float64)
	case schema.Boolean:
		return t.Is(goapi.Bool)
	case schema.IntOrString:
		return t.Is(goapi.IntOrString) || t.Is(goapi.Quantity) && node.IsQuantity()
	default:
		return false
	}
}

// resemblesLeaf reports whether the authors' type could be the source of a node's schema, as a uint16 is of an integer.
func resemblesLeaf(t *goapi.Type, node *schema.Node) bool {
	switch {
	case t.Form == goapi.Imported, node.Type == schema.Any:
		return true
	case node.Type == schema.FreeForm:
		return t.Decl != nil || t.Form == goapi.Map
	case node.Type == schema.Struct:
		return t.Form == goapi.Map
	case node.Type == schema.String:
		return t.Form == goapi.Slice && (definition(t.Elem).Name == "byte" || definition(t.Elem).Name == "uint8")
	default:
		isNumeric := t.Form == goapi.Builtin && t.Name != "string" && t.Name != "bool"
		return isNumeric && (node.Type == schema.Integer || node.Type == schema.Number && strings.HasPrefix(t.Name, "float"))
	}
}

// misfitOfSettings reports a setting, such as --reuse-k8s or an override, that rules out a type which does hold the slot's values.
func (r *Resolver) misfitOfSettings(t *goapi.Type, slot *Slot) error {
	switch child := slot.Child; {
	case child == nil:
	case child.Form == goapi.Enum && slot.Member != nil && slot.Member.Type != nil && slot.Member.Type.Innermost().Decl == nil:
		return r.misfitOfOverrides(slot)
	case r.ReuseChanged && t.Decl != nil && !t.Decl.IsAuthors && t.Decl != anyStruct.Decl && needsReuse(r.Borrow(child.Class)):
		return errReuseChanged
	}
	return nil
}

var errOverridden = errors.New("an override names something in it")

// misfitOfOverrides is for a slot that has no generated type. An override that names that type, or a field in it, needs one.
func (r *Resolver) misfitOfOverrides(slot *Slot) (err error) {
	if slot.Child != nil && len(r.Overrides) > 0 {
		slot.Child.Node.Walk(func(node *schema.Node) bool {
			if override, found := r.Overrides[node]; found && (node != slot.Node || override.TypeName != "" || override.Constants != nil) {
				err = errOverridden
			}
			return err == nil
		})
	}
	return err
}

func (r *Resolver) misfitOfImported(t *goapi.Type, slot *Slot, isAuthors bool) error {
	if err := r.misfitOfOverrides(slot); err != nil || isAuthors {
		return err
	}
	if r.ReuseChanged && !r.ReuseK8s && needsReuse(t) {
		return errReuseChanged
	}
	node := slot.Node.Innermost()
	if meta := reuse.MetaTypeFor(node); meta != nil && meta.Is(t) {
		return nil
	}
	return r.matcher.Holds(t, node)
}

var scalarsOfKubernetes = []*goapi.Type{
	goapi.Time, goapi.IntOrString, goapi.Condition, goapi.TypeMeta,
	goapi.PlainImported(goapi.MetaPath, "MicroTime"), goapi.Duration,
}

// withCopyMethod returns another package's type, marked with how it is copied.
func (r *Resolver) withCopyMethod(named *goapi.Type) *goapi.Type {
	name := named.ImportPath + "." + named.Name
	if r.imported[name] == nil {
		t, method := goapi.ImportedType(named.ImportPath, named.Name), r.graph.Imported[name]
		t.CopiesByAssignment = method == goapi.Plain || slices.ContainsFunc(scalarsOfKubernetes, t.Is)
		t.IsCollection, t.IsPlainList = method == goapi.Collection || t.Is(goapi.ResourceList), method == goapi.PlainList
		r.imported[name] = t
	}
	return r.imported[name]
}
