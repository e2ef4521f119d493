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

// typeText writes a type as the file does. reference names one of the file's own.
func typeText(t *goapi.Type, reference func(*goapi.Decl) string) string {
	switch {
	case t.Form == goapi.Builtin:
		return t.Name
	case t.Form == goapi.Imported:
		return packageWord(t.ImportPath) + "." + t.Name
	case t.Form == goapi.Declared:
		return reference(t.Decl)
	case t.Key != nil:
		return "map[" + typeText(t.Key, reference) + "]" + typeText(t.Elem, reference)
	default:
		return goapi.Wrappers[t.Form] + typeText(t.Elem, reference)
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

// parseType asks find for the file's own types. It returns nil, and no error,
// for a type with one that is missing.
func parseType(text string, find func(reference string) *goapi.Decl) (*goapi.Type, error) {
	wrap := func(e *goapi.Type, rest string) (_ *goapi.Type, err error) {
		if e.Elem, err = parseType(rest, find); e.Elem == nil {
			return nil, err
		}
		return e, nil
	}
	if rest, found := strings.CutPrefix(text, "*"); found && !strings.HasPrefix(rest, "*") {
		return wrap(&goapi.Type{Form: goapi.Pointer}, rest)
	}
	if rest, found := strings.CutPrefix(text, "[]"); found {
		return wrap(&goapi.Type{Form: goapi.Slice}, rest)
	}
	if rest, found := strings.CutPrefix(text, "map["); found {
		keyText, rest, _ := strings.Cut(rest, "]")
		key, err := parseType(keyText, find)
		if key == nil {
			return nil, err
		}
		if keyText == "string" {
			key = nil
		}
		return wrap(&goapi.Type{Form: goapi.Map, Key: key}, rest)
	}
	switch id := text[strings.LastIndex(text, ":")+1:]; {
	case slices.Contains(builtins, text):
		return &goapi.Type{Form: goapi.Builtin, Name: text}, nil
	case !isID(id):
		return parseImported(text)
	case find(text) == nil:
		return nil, nil
	default:
		return &goapi.Type{Form: goapi.Declared, Decl: find(text)}, nil
	}
}

func parseImported(text string) (*goapi.Type, error) {
	dot := strings.LastIndex(text, ".")
	word, name := text[:max(dot, 0)], text[dot+1:]
	importPath := usualImports[word]
	if importPath == "" {
		importPath = apiWord.ReplaceAllString(word, "k8s.io/api/$1/$2")
	}
	if module.CheckImportPath(importPath) != nil || !isGoName(name) {
		return nil, fmt.Errorf("%q is no type; write a Go type such as *string or metav1.Time, or the id of an entry, such as tls-config", text)
	}
	return &goapi.Type{Form: goapi.Imported, ImportPath: importPath, Name: name}, nil
}

func isGoName(name string) bool { return token.IsIdentifier(name) && token.IsExported(name) }

func isID(text string) bool {
	return text != "" && !slices.Contains(builtins, text) && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
