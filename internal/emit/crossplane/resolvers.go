package crossplane

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// resolver is the body of one kind's ResolveReferences.
type resolver struct {
	pkg            *goapi.Package
	kind           *goapi.Kind
	runtime        *crossplane.Runtime
	body           []jen.Code
	usesNamespaces bool

	links map[*schema.Node]crossplane.Link
	// above has the nodes that lead to a link.
	above map[*schema.Node]bool
}

// linksOf returns the references that a kind's ResolveReferences is to fill. A kind of the
// authors' has that method only if gen migrate has recorded what theirs does.
func linksOf(kind *goapi.Kind) []crossplane.Link {
	if kind.Envelope == nil && (kind.Facts == nil || !kind.Facts.IsRecorded || !kind.Root.IsAuthors) {
		return nil
	}
	return kind.Facts.Links
}

func newResolver(pkg *goapi.Package, kind *goapi.Kind, runtime *crossplane.Runtime, diags *diag.List) *resolver {
	r := &resolver{pkg: pkg, kind: kind, runtime: runtime, links: map[*schema.Node]crossplane.Link{}, above: map[*schema.Node]bool{}}
	if kind.Envelope == nil && len(linksOf(kind)) == 0 {
		return r
	}
	for _, link := range kind.Facts.Links {
		r.links[link.Field] = link
		for node := link.Field.Parent; node != nil; node = node.Parent {
			r.above[node] = true
		}
	}
	r.body = r.inStruct(jen.Id("in"), kind.Root, kind.Schema.Schema, 0)
	for _, link := range r.links {
		diags.Warnf(link.Field.Pos, "ResolveReferences leaves %s alone: Crossplane's types cannot hold its reference and selector, or their types are overridden",
			link.Field.Path())
	}
	for _, stray := range crossplane.Strays(kind.Schema) {
		diags.Warnf(stray.Pos, "ResolveReferences leaves %s alone: neither its name nor its description says which field it fills", stray.Path())
	}
	return r
}

func (r *resolver) method(f *printer.File) {
	if len(r.body) == 0 {
		return
	}
	f.Add(
		jen.Comment("ResolveReferences fills the fields whose references or selectors are set, from the resources that they point to."),
		jen.Func().Params(jen.Id("in").Op("*").Id(r.kind.Root.Name)).Id("ResolveReferences").Params(
			jen.Id("ctx").Qual("context", "Context"), jen.Id("c").Qual("sigs.k8s.io/controller-runtime/pkg/client", "Reader"),
		).Error().BlockFunc(func(body *jen.Group) {
			body.Id("r").Op(":=").Op("&").Id("referenceResolver").Values(
				jen.Id("ctx").Op(":").Id("ctx"), jen.Id("reader").Op(":").Id("c"), jen.Id("from").Op(":").Id("in"),
			)
			for _, statement := range r.body {
				body.Add(statement)
			}
			body.Return(jen.Id("r").Dot("err"))
		}),
	)
}

// inStruct resolves the references in a struct. It follows node and not Field.Node, since several nodes may share one struct.
func (r *resolver) inStruct(holder jen.Code, decl *goapi.Decl, node *schema.Node, depth int) []jen.Code {
	var statements []jen.Code
	for _, field := range decl.Fields {
		if field.IsInline() {
			statements = append(statements, r.inValue(jen.Add(holder).Dot(field.Name), field.Type, node, depth)...)
			continue
		}
		property := node.Property(field.Key)
		if r.kind.LacksField(property) {
			continue
		}
		if link, isLink := r.links[property]; isLink {
			statements = append(statements, r.resolve(holder, decl, field, link)...)
		} else if r.above[property] {
			statements = append(statements, r.inValue(jen.Add(holder).Dot(field.Name), field.Type, property.Innermost(), depth)...)
		}
	}
	return statements
}

// inValue reaches the structs in an addressable value. node is their schema.
func (r *resolver) inValue(value jen.Code, t *goapi.Type, node *schema.Node, depth int) []jen.Code {
	local := func(name string) *jen.Statement { return jen.Id(name + strconv.Itoa(depth+1)) }
	around := func(head *jen.Statement, inner []jen.Code, after ...jen.Code) []jen.Code {
		if len(inner) == 0 {
			return nil
		}
		return []jen.Code{head.Block(append(inner, after...)...)}
	}
	switch {
	case t.Struct() == nil:
		return nil
	case t.Form == goapi.Pointer:
		pointed := value
		if t.Elem.CanBeNil() {
			pointed = jen.Parens(jen.Op("*").Add(value))
		}
		return around(jen.If(jen.Add(value).Op("!=").Nil()), r.inValue(pointed, t.Elem, node, depth))
	case t.Form == goapi.Slice:
		return around(jen.For(local("i").Op(":=").Range().Add(value)), r.inValue(jen.Add(value).Index(local("i")), t.Elem, node, depth+1))
	case t.Form == goapi.Map:
		return around(jen.For(jen.List(local("key"), local("value")).Op(":=").Range().Add(value)),
			r.inValue(local("value"), t.Elem, node, depth+1), jen.Add(value).Index(local("key")).Op("=").Add(local("value")))
	default:
		return r.inStruct(value, t.Struct(), node, depth)
	}
}

// resolve calls a method of templates.References, if the link has the runtime's types.
func (r *resolver) resolve(holder jen.Code, decl *goapi.Decl, field *goapi.Field, link crossplane.Link) []jen.Code {
	isList := link.Field.Type == schema.List
	var ref, selector jen.Code = jen.Nil(), jen.Nil()
	var scopes []string
	for _, node := range []*schema.Node{link.Ref, link.Selector} {
		if node == nil {
			continue
		}
		sibling, name, form := decl.Field(node.Key), "Selector", goapi.Pointer
		if sibling == nil {
			return nil
		}
		if node == link.Ref {
			ref, name = jen.Op("&").Add(holder).Dot(sibling.Name), "Reference"
			if isList {
				form = goapi.Slice
			}
		} else {
			selector = jen.Add(holder).Dot(sibling.Name)
		}
		if sibling.Type.Form != form || !r.runtime.Owns(sibling.Type.Elem.ImportPath) {
			return nil
		}
		scope, isRuntimeType := strings.CutSuffix(sibling.Type.Elem.Name, name)
		scopes = append(scopes, scope)
		if !isRuntimeType || scope != scopes[0] || scope != "" && scope != "Namespaced" {
			return nil
		}
	}
	delete(r.links, link.Field)
	r.usesNamespaces = r.usesNamespaces || scopes[0] != ""
	name := map[bool]string{false: "resolveOne", true: "resolveList"}[isList] + scopes[0]
	return []jen.Code{jen.Id("r").Dot(name).Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true},
		r.linkLiteral(link), jen.Op("&").Add(holder).Dot(field.Name), ref, selector,
	)}
}

func (r *resolver) linkLiteral(link crossplane.Link) jen.Code {
	return jen.Id("referenceLink").ValuesFunc(func(fields *jen.Group) {
		fields.Id("field").Op(":").Lit(link.Field.Path())
		if !link.IsConfigured() {
			return
		}
		fields.Id("group").Op(":").Lit(link.Target.Group)
		fields.Id("kind").Op(":").Lit(link.Target.Kind)
		if len(link.Versions) > 0 {
			fields.Id("versions").Op(":").Index().String().ValuesFunc(func(versions *jen.Group) {
				for _, version := range link.Versions {
					versions.Lit(version)
				}
			})
		}
		if link.Extractor == "" {
			fields.Id("value").Op(":").Lit(link.Value)
			return
		}
		fields.Id("value").Op(":").Lit(extractorsFolder + "." + link.SharedExtractor)
		fields.Id("extractors").Op(":").Id("referenceExtractors").Values(
			jen.Id(r.kind.ExtractorsName()).Dot(link.Extractor), jen.Qual(r.pkg.PathOf(extractorsFolder), link.SharedExtractor),
		)
	})
}
