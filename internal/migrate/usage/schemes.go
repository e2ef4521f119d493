package usage

import (
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/gosource"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// schemes is what the user does with schemes, through which a program can reach a kind that it never names.
type schemes struct {
	// registrars are the packages whose kinds, and those of all that they import, are put on a scheme.
	registrars map[string]bool
	// texts are the values of all string constants, one of which may be a kind's name.
	texts map[string]bool
	// looksUpKinds says that the program asks a scheme for kinds that only its data names.
	looksUpKinds bool
}

var (
	registering = regexp.MustCompile(`^(Add.*ToSchemes?|Install|Register|SchemeBuilder)$`)
	// lookingUp matches the full names of the functions that go from a kind's name to its type, or that list a scheme's types.
	lookingUp = regexp.MustCompile(
		`/pkg/runtime\.(Scheme|ObjectCreater|ObjectTyper|ObjectConvertor)\)\.(New|KnownTypes|AllKnownTypes|Recognizes|VersionsForGroupKind|(Unsafe)?ConvertToVersion)$` +
			`|k8s\.io/apimachinery/pkg/runtime[./].*\b(Decode|UniversalDeserializer|UniversalDecoder|DecoderToVersion)$` +
			`|k8s\.io/cli-runtime/.*\.WithScheme$|\.TestOnlyStaticRESTMapper$`)
)

func (f *finder) schemeUse(object types.Object) {
	importPath := object.Pkg().Path()
	function, isFunction := object.(*types.Func)
	switch {
	case gosource.IsBelow(importPath, f.module.Path) && f.kindsOf[importPath] == nil:
	case registering.MatchString(object.Name()), path.Base(importPath) == "scheme":
		f.registrars[importPath] = true
	case !isFunction:
	case lookingUp.MatchString(function.FullName()), f.takesScheme(function):
		f.looksUpKinds = true
	case object.Name() == "ForResource":
		// The factory of informers finds a kind by its plural.
		f.registrars[importPath], f.looksUpKinds = true, true
	}
}

// takesScheme reports whether a function of a library other than Kubernetes' own is given a scheme, with which it may do anything.
func (f *finder) takesScheme(function *types.Func) bool {
	pkg := f.module.Package(function.Pkg().Path())
	return pkg != nil && !pkg.IsCommon() && slices.ContainsFunc(slices.Collect(function.Signature().Params().Variables()), func(parameter *types.Var) bool {
		return strings.HasSuffix(parameter.Type().String(), goapi.RuntimePath+".Scheme")
	})
}

// reachedThroughSchemes returns the registered kinds that the program may look up.
func (f *finder) reachedThroughSchemes() (kinds []Kind) {
	isRegistered := map[string]bool{}
	for registrar := range f.registrars {
		// A package with kinds registers only its own.
		if isRegistered[registrar] = true; f.kindsOf[registrar] == nil {
			f.module.Reaches(registrar, func(reached string) bool {
				isRegistered[reached] = true
				return false
			})
		}
	}
	return slices.DeleteFunc(slices.Clone(f.Kinds), func(kind Kind) bool {
		return !isRegistered[kind.ImportPath] || !f.looksUpKinds && !f.texts[kind.Name]
	})
}
