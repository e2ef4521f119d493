package gosource

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/view/namesfile"
)

// Markers finds the markers that describe schemas, in the comments where controller-gen looks for them.
type Markers struct {
	module *Module
	// folders take the place of the module's packages. They and packages are by import path.
	folders  map[string][]*ast.File
	packages map[string]*packageMarkers
}

type packageMarkers struct {
	own []string
	// byName and definitions are by the position of a type's or a field's name.
	byName      map[token.Pos][]string
	definitions map[token.Pos]ast.Expr
}

// NewMarkers reads these files, and the packages that Load has read.
func (m *Module) NewMarkers(files []*File) *Markers {
	markers := &Markers{module: m, folders: map[string][]*ast.File{}, packages: map[string]*packageMarkers{}}
	for _, file := range files {
		markers.folders[file.ImportPath] = append(markers.folders[file.ImportPath], file.Syntax)
	}
	return markers
}

// Of returns the markers of a type or a field.
func (m *Markers) Of(object types.Object) []string { return m.in(object.Pkg()).byName[object.Pos()] }

// OfPackage returns the markers that apply to all of a package's types.
func (m *Markers) OfPackage(pkg *types.Package) []string { return m.in(pkg).own }

// Definition returns what follows a type's name, from which the type inherits markers. It
// returns nil if the source of the type's package was not kept, as that of Kubernetes is not.
func (m *Markers) Definition(name *types.TypeName) types.Type {
	expression, info := m.in(name.Pkg()).definitions[name.Pos()], &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	switch expression.(type) {
	case nil:
		return nil
	case *ast.Ident, *ast.SelectorExpr:
		if types.CheckExpr(m.module.fset, name.Pkg(), expression.Pos(), expression, info) == nil {
			return info.TypeOf(expression)
		}
	}
	return name.Type().Underlying()
}

func (m *Markers) in(pkg *types.Package) *packageMarkers {
	if pkg == nil {
		return new(packageMarkers)
	}
	if m.packages[pkg.Path()] == nil {
		files, found := m.folders[pkg.Path()], &packageMarkers{byName: map[token.Pos][]string{}, definitions: map[token.Pos]ast.Expr{}}
		if loaded := m.module.Package(pkg.Path()); files == nil && loaded != nil {
			files = loaded.Syntax
		}
		for _, file := range files {
			found.addFile(file)
		}
		m.packages[pkg.Path()] = found
	}
	return m.packages[pkg.Path()]
}

// These markers belong to a field or to a package, and never to a type.
const (
	optionalByDefault = "+kubebuilder:validation:Optional"
	requiredByDefault = "+kubebuilder:validation:Required"
)

func isForPackage(marker string) bool {
	return marker == optionalByDefault || marker == requiredByDefault
}

func (p *packageMarkers) addFile(file *ast.File) {
	addFree := func(groups []*ast.CommentGroup, doc *ast.CommentGroup) {
		for _, group := range groups {
			for _, marker := range markersIn(group) {
				if group != doc && isForPackage(marker) && !slices.Contains(p.own, marker) {
					p.own = append(p.own, marker)
				}
			}
		}
	}
	addFree(commentsBetween(file, file.FileStart, file.Package), nil)
	end := file.Name.End()
	for _, declaration := range file.Decls {
		above := commentsBetween(file, end, declaration.Pos())
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			addFree(above, declaration.Doc)
			end = declaration.End()
		case *ast.GenDecl:
			addFree(above, declaration.Doc)
			end = max(declaration.End(), p.addTypes(file, declaration, end))
		}
	}
	addFree(commentsBetween(file, end, file.FileEnd), nil)
}

// addTypes takes the end of what precedes a declaration, and returns that of its last type.
func (p *packageMarkers) addTypes(file *ast.File, declaration *ast.GenDecl, end token.Pos) token.Pos {
	if declaration.Tok != token.TYPE {
		return end
	}
	for _, spec := range declaration.Specs {
		spec := spec.(*ast.TypeSpec)
		doc := declaration.Doc
		if declaration.Lparen.IsValid() {
			doc, end = spec.Doc, max(end, declaration.Lparen)
		}
		p.byName[spec.Name.Pos()] = slices.DeleteFunc(markersAbove(commentsBetween(file, end, spec.Pos()), doc), isForPackage)
		p.definitions[spec.Name.Pos()] = spec.Type
		for node := range ast.Preorder(spec.Type) {
			if structure, isStruct := node.(*ast.StructType); isStruct {
				p.addFields(file, structure.Fields)
			}
		}
		end = endWithComment(spec, spec.Comment)
	}
	return end
}

func (p *packageMarkers) addFields(file *ast.File, fields *ast.FieldList) {
	end := fields.Opening
	for _, field := range fields.List {
		markers := markersAbove(commentsBetween(file, end, field.Pos()), field.Doc)
		for _, name := range field.Names {
			p.byName[name.Pos()] = markers
		}
		// The name of an embedded field is a part of its type.
		if field.Names == nil {
			for node := range ast.Preorder(field.Type) {
				p.byName[node.Pos()] = markers
			}
		}
		end = endWithComment(field, field.Comment)
	}
}

// endWithComment passes over the comment at the end of a line, whose markers count for nothing.
func endWithComment(node ast.Node, comment *ast.CommentGroup) token.Pos {
	if comment != nil {
		return comment.End()
	}
	return node.End()
}

func commentsBetween(file *ast.File, start, end token.Pos) []*ast.CommentGroup {
	index := func(pos token.Pos) int {
		i, _ := slices.BinarySearchFunc(file.Comments, pos, func(group *ast.CommentGroup, pos token.Pos) int { return int(group.Pos() - pos) })
		return i
	}
	return file.Comments[index(start):index(max(start, end))]
}

// markersAbove returns the markers of a doc comment, which may be nil, after those of the closest other comment.
func markersAbove(groups []*ast.CommentGroup, doc *ast.CommentGroup) (markers []string) {
	count := 1
	if doc != nil {
		count = 2
	}
	for _, group := range groups[max(len(groups)-count, 0):] {
		markers = append(markers, markersIn(group)...)
	}
	return markers
}

func markersIn(group *ast.CommentGroup) (markers []string) {
	for _, comment := range group.List {
		if text := strings.TrimSpace(strings.TrimPrefix(comment.Text, "//")); namesfile.IsMarker(text) {
			markers = append(markers, text)
		}
	}
	return markers
}

// requirements are the markers that say whether a field is required. Each overrules those after it.
var requirements = []string{optionalByDefault, requiredByDefault, "+optional", "+k8s:optional", "+required", "+k8s:required"}

// IsRequirement reports whether a marker says that a field is required, or that it is optional.
func IsRequirement(marker string) bool { return slices.Contains(requirements, marker) }

// IsRequired reports whether controller-gen requires a field. options are those of its json tag.
func (m *Markers) IsRequired(field *types.Var, options []string) bool {
	for _, requirement := range requirements {
		if slices.Contains(m.Of(field), requirement) {
			return strings.HasSuffix(strings.ToLower(requirement), "required")
		}
	}
	return !slices.Contains(m.OfPackage(field.Pkg()), optionalByDefault) && !slices.Contains(options, "omitempty") && !slices.Contains(options, "omitzero")
}
