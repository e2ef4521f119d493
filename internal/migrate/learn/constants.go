package learn

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// valueOf returns the value of a constant, or of a variable that is initialised with one,
// as GroupName often is. For anything else it returns nil.
func (l *learner) valueOf(object types.Object) constant.Value {
	var value constant.Value
	switch object := object.(type) {
	case *types.Const:
		value = object.Val()
	case *types.Var:
		if _, isScalar := object.Type().Underlying().(*types.Basic); isScalar {
			pkg := l.packageDeclaring(object)
			value = l.constantValue(pkg, initialValue(pkg, object.Name()))
		}
	}
	if value == nil || value.Kind() == constant.Unknown || value.Kind() == constant.Complex {
		return nil
	}
	return value
}

// addConstants comes last, so that it knows which types there are.
func (l *learner) addConstants(pkg *gosource.Package) {
	home := l.Packages[pkg.ImportPath]
	known := map[string]*goapi.Constant{}
	for _, constant := range home.Constants {
		known[constant.Name] = constant
	}
	for _, entry := range home.AuthorsTypes {
		for _, constant := range entry.KnownConstants {
			known[constant.Name] = constant
		}
	}
	for _, object := range exported(pkg) {
		value, t := l.valueOf(object), types.Unalias(object.Type())
		if value == nil || l.followsSchema[t] || !l.isAvailable(t) || l.isDeclaredByRuntime(pkg, object.Name()) {
			continue
		}
		if own := known[l.goName(object)]; own != nil && slices.Contains(l.added, pkg) && own.IsLiteral == (value.Kind() != constant.String) {
			own.Value = literal(value, t)
		}
		if !l.isNew(pkg, object) {
			continue
		}
		var owner *goapi.Decl
		if named, isNamed := t.(*types.Named); isNamed && named.Obj().Pkg() == pkg.Types {
			owner = l.entries[named.Obj()]
		}
		// The authors may have made a scalar of what is a struct here.
		if owner != nil && owner.Target == nil {
			continue
		}
		if !l.uses[pkg.ImportPath][object.Name()] && !l.takesAll(pkg) && (owner == nil || l.isKnown[owner]) {
			continue
		}
		learned := &goapi.Constant{Name: l.goName(object), Value: literal(value, t), IsLiteral: value.Kind() != constant.String}
		if owner != nil {
			owner.KnownConstants = append(owner.KnownConstants, learned)
		} else {
			learned.Type, home.Constants = l.expr(t, nil, site{}), append(home.Constants, learned)
		}
	}
}

// literal spells an untyped constant so that it keeps its default type and its exact value.
func literal(value constant.Value, t types.Type) string {
	switch {
	case value.Kind() == constant.String:
		return constant.StringVal(value)
	case value.Kind() == constant.Float, t == types.Typ[types.UntypedFloat]:
		number, _ := constant.Float64Val(value)
		text := strconv.FormatFloat(number, 'g', -1, 64)
		isExact := constant.Compare(constant.MakeFromLiteral(text, token.FLOAT, 0), token.EQL, value)
		if t == types.Typ[types.UntypedFloat] && !isExact && constant.Num(value).Kind() == constant.Int {
			return constant.Num(value).ExactString() + ".0 / " + constant.Denom(value).ExactString()
		}
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	case t == types.Typ[types.UntypedRune]:
		if code, err := strconv.ParseInt(value.ExactString(), 10, 32); err == nil && utf8.ValidRune(rune(code)) {
			return strconv.QuoteRune(rune(code))
		}
	}
	return value.ExactString()
}
