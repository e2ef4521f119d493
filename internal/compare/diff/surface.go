package diff

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/conversion"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// surface is what one package exports. What every package or every struct has,
// such as AddToScheme and DeepCopy, is left out.
type surface struct {
	pkg       *goapi.Package
	decls     map[string]*goapi.Decl
	constants map[string]constant
	byValue   map[enumValue]*goapi.Constant
	// kinds has the kind of each declaration that is not shared.
	kinds    map[*goapi.Decl]*goapi.Kind
	byOrigin map[string]*goapi.Decl
	// extras are the identifiers that have no declaration in the Go view, with
	// their types as text. Those of the package itself are under "".
	extras map[string]map[string]string
	// spokes are by the name of their hooks variable.
	spokes map[string]*conversion.Spoke
}

type constant struct {
	// enum is nil for a constant of the authors' whose type is not generated.
	enum  *goapi.Decl
	value string
}

type enumValue struct {
	enum  *goapi.Decl
	value string
}

func newSurface(side Side, group *goapi.Group, pkg *goapi.Package, options Options) *surface {
	s := &surface{
		pkg: pkg, decls: map[string]*goapi.Decl{}, constants: map[string]constant{}, kinds: map[*goapi.Decl]*goapi.Kind{},
		byValue: map[enumValue]*goapi.Constant{}, byOrigin: map[string]*goapi.Decl{},
		extras: map[string]map[string]string{}, spokes: map[string]*conversion.Spoke{},
	}
	for _, kind := range pkg.Kinds {
		for _, decl := range kind.Decls() {
			s.kinds[decl] = kind
		}
		if _, conditions := kind.Conditions(); conditions != nil {
			s.add(kind.Root.Name, "GetConditions", "func() []metav1.Condition")
			s.add(kind.Root.Name, "SetConditions", "func([]metav1.Condition)")
		}
		if options.Conversion {
			s.addConversion(kind, conversion.SpokeOf(group, pkg, kind))
		}
	}
	for decl := range pkg.Decls() {
		s.addDecl(decl)
	}
	for _, value := range pkg.Constants {
		s.constants[value.Name] = constant{value: value.Source()}
	}
	for _, file := range side.FlagFiles(pkg) {
		s.addFile(file)
	}
	return s
}

func (s *surface) add(owner, name, typeText string) {
	if s.extras[owner] == nil {
		s.extras[owner] = map[string]string{}
	}
	s.extras[owner][name] = typeText
}

func (s *surface) addDecl(decl *goapi.Decl) {
	s.decls[decl.Name] = decl
	if origin := s.origin(decl); s.byOrigin[origin] == nil {
		s.byOrigin[origin] = decl
	}
	// Of several constants for one value, the first counts.
	for _, value := range slices.Backward(decl.Constants) {
		s.constants[value.Name], s.byValue[enumValue{decl, value.Value}] = constant{decl, value.Source()}, value
	}
	// A type that a newer version declares still has its members here.
	if decl.Form == goapi.Alias && decl.Target.Decl != nil && decl.Target.Decl.Name == decl.Name {
		decl = decl.Target.Decl
	}
	if decl.NeedsCodec() {
		s.add(decl.Name, "MarshalJSON", "func() ([]byte, error)")
	}
	if decl.NeedsDecoder() {
		s.add(decl.Name, "UnmarshalJSON", "func([]byte) error")
	}
	for _, list := range decl.ConditionLists() {
		item := list.Field.Type.Elem.Decl.Name
		s.add(decl.Name, list.Find, "func("+list.Type.Type.WithoutPointer().SeenFrom(decl.Package).String()+") *"+item)
		s.add(decl.Name, list.Set, "func("+item+") bool")
	}
	if decl.Open {
		s.add(decl.Name, goapi.UnknownField, decl.UnknownType.String())
	}
}

// origin is what a declaration stands for, whatever it is called. Lists and maps
// on the way do not count, since they are no part of a name.
func (s *surface) origin(decl *goapi.Decl) string {
	switch kind := s.kinds[decl]; {
	case kind != nil && decl == kind.List:
		return kind.Schema.Name + " list"
	case kind == nil || decl.Node == nil:
		return "named " + decl.Name
	default:
		return strings.Join(append([]string{kind.Schema.Name}, decl.Node.Keys()...), "\x00")
	}
}

// addFile finds the exported names by parsing an emitter's output, so that no second list of them can go stale.
func (s *surface) addFile(file emit.File) {
	parsed, err := parser.ParseFile(token.NewFileSet(), file.Path, file.Content, parser.SkipObjectResolution)
	if err != nil {
		// It is no Go file, so it exports nothing.
		return
	}
	source := func(node ast.Node) string {
		return string(file.Content[node.Pos()-parsed.FileStart : node.End()-parsed.FileStart])
	}
	for _, declaration := range parsed.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			if declaration.Name.IsExported() {
				s.add(receiverName(declaration, source), declaration.Name.Name, signature(declaration.Type, source))
			}
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				s.addSpec(spec)
			}
		}
	}
}

func (s *surface) addSpec(spec ast.Spec) {
	var names []*ast.Ident
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		names = spec.Names
	case *ast.TypeSpec:
		names = []*ast.Ident{spec.Name}
	}
	for _, name := range names {
		if name.IsExported() {
			s.add("", name.Name, "")
		}
	}
}

func receiverName(function *ast.FuncDecl, source func(ast.Node) string) string {
	if function.Recv == nil {
		return ""
	}
	return strings.TrimPrefix(source(function.Recv.List[0].Type), "*")
}

// signature leaves out the names of parameters.
func signature(function *ast.FuncType, source func(ast.Node) string) string {
	typesOf := func(list *ast.FieldList) (texts []string) {
		if list == nil {
			return nil
		}
		for _, field := range list.List {
			for range max(1, len(field.Names)) {
				texts = append(texts, source(field.Type))
			}
		}
		return texts
	}
	text, results := "func("+strings.Join(typesOf(function.Params), ", ")+")", typesOf(function.Results)
	if len(results) > 1 {
		return text + " (" + strings.Join(results, ", ") + ")"
	}
	return strings.Join(append([]string{text}, results...), " ")
}
