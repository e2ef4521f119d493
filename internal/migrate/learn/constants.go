package learn

import (
	"go/constant"
	"go/types"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/migrate/gosource"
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
	isDeclared := map[string]bool{}
	for _, known := range home.Constants {
		isDeclared[known.Name] = true
	}
	for _, entry := range home.AuthorsTypes {
		for _, known := range entry.KnownConstants {
			isDeclared[known.Name] = true
		}
	}
	for _, object := range exported(pkg) {
		value, t := l.valueOf(object), types.Unalias(object.Type())
		if value == nil || l.followsSchema[t] || !l.isAvailable(t) || isDeclared[l.goName(object)] {
			continue
		}
		var owner *goapi.Decl
		if named, isNamed := t.(*types.Named); isNamed && named.Obj().Pkg() == pkg.Types {
			owner = l.entries[named.Obj()]
		}
		if !l.uses[pkg.ImportPath][object.Name()] && !l.takesAll(pkg) && (owner == nil || l.isKnown[owner]) {
			continue
		}
		learned := &goapi.Constant{Name: l.goName(object), Value: literal(value), IsLiteral: value.Kind() != constant.String}
		if owner != nil {
			owner.KnownConstants = append(owner.KnownConstants, learned)
		} else {
			learned.Type, home.Constants = l.expr(t, nil, site{}), append(home.Constants, learned)
		}
	}
}

func literal(value constant.Value) string {
	switch value.Kind() {
	case constant.String:
		return constant.StringVal(value)
	case constant.Float:
		number, _ := constant.Float64Val(value)
		text := strconv.FormatFloat(number, 'g', -1, 64)
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	default:
		return value.ExactString()
	}
}
