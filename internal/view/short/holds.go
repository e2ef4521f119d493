package short

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// anyStruct and anyEnum stand for a type of the file that is still to be chosen.
var (
	anyStruct = &namesfile.Type{Name: "a struct"}
	anyEnum   = &namesfile.Type{Name: "an enum", Is: &namesfile.Expr{Form: goapi.Builtin, Name: "string"}}
)

func exprOf(t *goapi.Type) *namesfile.Expr {
	expr := &namesfile.Expr{Form: t.Form, Name: t.Name, ImportPath: t.ImportPath}
	switch {
	case t.Elem != nil:
		expr.Elem = exprOf(t.Elem)
	case t.Decl != nil && t.Decl.Form == goapi.Enum:
		expr.Own = anyEnum
	case t.Decl != nil:
		expr.Own = anyStruct
	}
	return expr
}

// wanted is the type that a slot would get by itself, less a pointer at its top.
func (s *slot) wanted() *namesfile.Expr {
	expr := withoutPointer(exprOf(s.Type))
	// RawExtension holds the same values, and spares the module of the other.
	if leaf := expr.Innermost(); is(leaf, goapi.JSON) && !s.isForced {
		*leaf = *exprOf(goapi.RawExtension)
	}
	return expr
}

func withoutPointer(expr *namesfile.Expr) *namesfile.Expr {
	if expr.Form == goapi.Pointer {
		return expr.Elem
	}
	return expr
}

func is(expr *namesfile.Expr, t *goapi.Type) bool {
	return expr.Name == t.Name && expr.ImportPath == t.ImportPath
}

func isRaw(expr *namesfile.Expr) bool { return is(expr, goapi.RawExtension) || is(expr, goapi.JSON) }

// misfit returns nil if a type holds a slot's values, and else why not. It looks
// no further than to the next struct, and leaves a pointer at the top to settle.
//
// The authors' own choice of a scalar or of an imported type is trusted, since
// the user's code is written against it.
func (c *chooser) misfit(expr *namesfile.Expr, held *slot, isAuthors bool) error {
	expr = withoutPointer(expr)
	if held.isForced {
		if expr.String() != held.wanted().String() {
			return errors.New("the config or the Crossplane runtime decides its type")
		}
		return nil
	}
	for node := held.Node; ; node, expr = node.Elem, expr.Elem {
		keepsNull := expr.Form == goapi.Pointer
		expr = withoutPointer(expr)
		for expr.Own != nil && expr.Own.Is != nil {
			expr = expr.Own.Is
		}
		switch {
		case isRaw(expr), isAuthors && encodesByEmbedding(expr):
			return c.misfitOfOverrides(held)
		case node != held.Node && node.Nullable && !keepsNull && expr.Elem == nil && !isAuthors:
			return fmt.Errorf("%s can be null", node.Path())
		case expr.Form == goapi.Slice && node.Type == schema.List, expr.Form == goapi.Map && node.Type == schema.Map:
		case expr.Form == goapi.Imported && node.Type == schema.Struct:
			return c.misfitOfImported(expr, held, isAuthors)
		case holdsLeaf(expr, node), isAuthors && resemblesLeaf(expr, node):
			return c.misfitOfOwn(expr, held)
		default:
			return fmt.Errorf("%s is of type %s", node.Path(), strings.TrimSpace(node.Type.String()+" "+node.Format))
		}
	}
}

// encodesByEmbedding reports whether a struct has the JSON methods of another module's
// type, as struct{ metav1.Duration } has. The file lists no keys for such a field.
func encodesByEmbedding(expr *namesfile.Expr) bool {
	return expr.Own != nil && slices.ContainsFunc(expr.Own.Fields, func(field *namesfile.Field) bool {
		return field.Inline && field.Type != nil && field.Type.Innermost().Form == goapi.Imported && len(field.InlineKeys) == 0
	})
}

func holdsLeaf(expr *namesfile.Expr, node *schema.Node) bool {
	switch node.Type {
	case schema.Struct:
		return expr.Own != nil
	case schema.String:
		return is(expr, goapi.String) || is(expr, goapi.IntOrString) || is(expr, goapi.Time) && node.Format == "date-time" ||
			expr.Form == goapi.Slice && expr.Elem.Name == "byte" && node.Format == "byte"
	case schema.Integer:
		return is(expr, goapi.Int64) || node.IsInt32() && (is(expr, goapi.Int32) || is(expr, goapi.IntOrString))
	case schema.Number:
		return is(expr, goapi.Float64)
	case schema.Boolean:
		return is(expr, goapi.Bool)
	case schema.IntOrString:
		return is(expr, goapi.IntOrString) || is(expr, goapi.Quantity) && node.IsQuantity()
	default:
		return false
	}
}

// resemblesLeaf reports whether the authors may have made a node's schema of a type.
func resemblesLeaf(expr *namesfile.Expr, node *schema.Node) bool {
	switch {
	case expr.Form == goapi.Imported, node.Type == schema.Any:
		return true
	case node.Type == schema.FreeForm:
		return expr.Own != nil || expr.Form == goapi.Map
	case node.Type == schema.Struct:
		return expr.Form == goapi.Map
	case node.Type == schema.String:
		return expr.Form == goapi.Slice && (expr.Elem.Name == "byte" || expr.Elem.Name == "uint8")
	default:
		isNumeric := expr.Form == goapi.Builtin && expr.Name != "string" && expr.Name != "bool"
		return isNumeric && (node.Type == schema.Integer || node.Type == schema.Number && strings.HasPrefix(expr.Name, "float"))
	}
}

var errReuseChanged = errors.New("--reuse-k8s has changed")

func (c *chooser) misfitOfOwn(expr *namesfile.Expr, held *slot) error {
	switch child := held.child; {
	case child == nil:
	case child.Form == goapi.Enum && held.member != nil && held.member.Type != nil && held.member.Type.Innermost().Own == nil:
		return c.misfitOfOverrides(held)
	case c.reuseChanged && expr.Own != nil && expr.Own.Package == nil && expr.Own != anyStruct && isOfAPI(c.borrow(child.class)):
		return errReuseChanged
	}
	return nil
}

// misfitOfOverrides is for a slot that is remembered as having no type of its own.
func (c *chooser) misfitOfOverrides(held *slot) (err error) {
	if held.child != nil && len(c.Built.Overrides) > 0 {
		held.child.Node.Walk(func(node *schema.Node) bool {
			if override, found := c.Built.Overrides[node]; found && (node != held.Node || override.TypeName != "" || override.Constants != nil) {
				err = errors.New("an override names something in it")
			}
			return err == nil
		})
	}
	return err
}

func (c *chooser) misfitOfImported(expr *namesfile.Expr, held *slot, isAuthors bool) error {
	t, node := c.typeOfImported(expr), held.Node.Innermost()
	if err := c.misfitOfOverrides(held); err != nil {
		return err
	}
	if isAuthors {
		return nil
	}
	if c.reuseChanged && c.Built.Reuse == nil && isOfAPI(t) {
		return errReuseChanged
	}
	if meta := goapi.MetaTypeFor(node); meta != nil && meta.Is(t) {
		return nil
	}
	return c.Holds(t, node)
}

// isOfAPI reports whether a type is one that only --reuse-k8s brings.
func isOfAPI(t *goapi.Type) bool {
	return t != nil && !t.Is(goapi.Condition) && !t.Is(goapi.LabelSelector)
}

var scalarsOfKubernetes = []*goapi.Type{
	goapi.Time, goapi.IntOrString, goapi.Condition, goapi.TypeMeta,
	goapi.PlainImported(goapi.MetaPath, "MicroTime"), goapi.PlainImported(goapi.MetaPath, "Duration"),
}

// typeOfImported finds out how another package's type is copied.
func (c *chooser) typeOfImported(expr *namesfile.Expr) *goapi.Type {
	name := expr.ImportPath + "." + expr.Name
	if c.imported[name] != nil {
		return c.imported[name]
	}
	t := goapi.ImportedType(expr.ImportPath, expr.Name)
	t.CopiesByAssignment, t.IsCollection = c.file.Imported[name] == namesfile.Plain, c.file.Imported[name] == namesfile.Collection
	t.IsPlainList = c.file.Imported[name] == namesfile.PlainList
	for _, known := range scalarsOfKubernetes {
		t.CopiesByAssignment = t.CopiesByAssignment || known.Is(t)
	}
	if known := c.Lookup(t.String()); known != nil && known.Is(t) && c.file.Imported[name] == "" && !t.CopiesByAssignment {
		t = known
	}
	c.imported[name] = t
	return t
}
