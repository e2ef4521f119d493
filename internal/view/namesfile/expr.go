package namesfile

import (
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// Expr is a Go type expression.
type Expr struct {
	Form goapi.TypeForm
	// Name is set for a Builtin or Imported type, and ImportPath for the latter.
	Name, ImportPath string
	// Own is set for a Declared type.
	Own *Type
	// Key is nil for a map with string keys.
	Key, Elem *Expr
}

// Innermost returns the type under all pointers, slices and maps.
func (e *Expr) Innermost() *Expr {
	for e.Elem != nil {
		e = e.Elem
	}
	return e
}

// String returns the expression as Go would have it.
func (e *Expr) String() string { return e.text(func(t *Type) string { return t.Name }) }

func (e *Expr) text(own func(*Type) string) string {
	switch e.Form {
	case goapi.Builtin:
		return e.Name
	case goapi.Imported:
		return packageWord(e.ImportPath) + "." + e.Name
	case goapi.Declared:
		return own(e.Own)
	case goapi.Pointer:
		return "*" + e.Elem.text(own)
	case goapi.Slice:
		return "[]" + e.Elem.text(own)
	default:
		if e.Key == nil {
			return "map[string]" + e.Elem.text(own)
		}
		return "map[" + e.Key.text(own) + "]" + e.Elem.text(own)
	}
}

var builtins = strings.Fields(`bool string byte rune int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64`)

// usualImports are written by their usual names, as are the packages of k8s.io/api.
var usualImports = map[string]string{
	"metav1":          goapi.MetaPath,
	"runtime":         goapi.RuntimePath,
	"intstr":          goapi.IntOrString.ImportPath,
	"resource":        goapi.Quantity.ImportPath,
	"apiextensionsv1": goapi.APIExtensionsPath,
}

var (
	apiPath = regexp.MustCompile(`^k8s\.io/api/([a-z]+)/(v\d+(?:(?:alpha|beta)\d+)?)$`)
	apiWord = regexp.MustCompile(`^([a-z]+)(v\d+(?:(?:alpha|beta)\d+)?)$`)
)

func packageWord(importPath string) string {
	for word, usual := range usualImports {
		if usual == importPath {
			return word
		}
	}
	return apiPath.ReplaceAllString(importPath, "$1$2")
}

// parseExpr asks find for the file's own types. It returns nil, and no error,
// for an expression with one that is missing.
func parseExpr(text string, find func(reference string) *Type) (*Expr, error) {
	wrap := func(e *Expr, rest string) (_ *Expr, err error) {
		if e.Elem, err = parseExpr(rest, find); e.Elem == nil {
			return nil, err
		}
		return e, nil
	}
	if rest, found := strings.CutPrefix(text, "*"); found && !strings.HasPrefix(rest, "*") {
		return wrap(&Expr{Form: goapi.Pointer}, rest)
	}
	if rest, found := strings.CutPrefix(text, "[]"); found {
		return wrap(&Expr{Form: goapi.Slice}, rest)
	}
	if rest, found := strings.CutPrefix(text, "map["); found {
		keyText, rest, _ := strings.Cut(rest, "]")
		key, err := parseExpr(keyText, find)
		if key == nil {
			return nil, err
		}
		if keyText == "string" {
			key = nil
		}
		return wrap(&Expr{Form: goapi.Map, Key: key}, rest)
	}
	switch id := text[strings.LastIndex(text, ":")+1:]; {
	case slices.Contains(builtins, text):
		return &Expr{Form: goapi.Builtin, Name: text}, nil
	case !isID(id):
		return parseImported(text)
	case find(text) == nil:
		return nil, nil
	default:
		return &Expr{Form: goapi.Declared, Own: find(text)}, nil
	}
}

func parseImported(text string) (*Expr, error) {
	dot := strings.LastIndex(text, ".")
	word, name := text[:max(dot, 0)], text[dot+1:]
	importPath := usualImports[word]
	if importPath == "" {
		importPath = apiWord.ReplaceAllString(word, "k8s.io/api/$1/$2")
	}
	if module.CheckImportPath(importPath) != nil || !isGoName(name) {
		return nil, fmt.Errorf("%q is no type; write a Go type such as *string or metav1.Time, or the id of an entry, such as tls-config", text)
	}
	return &Expr{Form: goapi.Imported, ImportPath: importPath, Name: name}, nil
}

func isGoName(name string) bool { return token.IsIdentifier(name) && token.IsExported(name) }

func isID(text string) bool {
	return text != "" && !slices.Contains(builtins, text) && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
