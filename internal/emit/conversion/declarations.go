package conversion

import (
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

const conversionPath = "sigs.k8s.io/controller-runtime/pkg/conversion"

var hubMethod = sync.OnceValue(func() *printer.Stencil {
	return printer.Declaration(
		jen.Comment("Hub marks this version as the one that the kind's others convert to and from."),
		jen.Func().Params(jen.Op("*").Add(printer.Hole(0))).Id("Hub").Params().Block(),
	)
})

func (s *Spoke) declarations(f *printer.File) {
	f.Alias(s.HubPackage.ImportPath, "hub")
	hubVersion := s.HubKind.Schema.Version
	s.convertMethod(f, "ConvertTo", "dst", "replaces dstRaw with this object, converted to "+hubVersion+".", jen.Id("in"), jen.Id("dst"), jen.True())
	s.convertMethod(f, "ConvertFrom", "src", "replaces this object with srcRaw, converted from "+hubVersion+".", jen.Id("src"), jen.Id("in"), jen.False())
	s.hooksVariable(f)
	s.pairVariable(f)
}

func (s *Spoke) pairName() string { return "conversionOf" + s.Kind.Root.Name }

func (s *Spoke) spokePointer() *jen.Statement { return jen.Op("*").Id(s.Kind.Root.Name) }

func (s *Spoke) hubPointer() *jen.Statement {
	return jen.Op("*").Qual(s.HubPackage.ImportPath, s.HubKind.Root.Name)
}

func (s *Spoke) convertMethod(f *printer.File, name, hub, doc string, arguments ...jen.Code) {
	raw := hub + "Raw"
	f.Add(
		jen.Comment(name+" "+doc),
		jen.Func().Params(jen.Id("in").Add(s.spokePointer())).Id(name).Params(jen.Id(raw).Qual(conversionPath, "Hub")).Error().Block(
			jen.List(jen.Id(hub), jen.Id("isHub")).Op(":=").Id(raw).Assert(s.hubPointer()),
			jen.If(jen.Op("!").Id("isHub")).Block(jen.Return(
				jen.Qual("fmt", "Errorf").Call(jen.Lit("the hub of %T is %T, not %T"), jen.Id("in"), jen.Id(hub), jen.Id(raw)),
			)),
			jen.Return(jen.Id(s.pairName()).Dot("convert").Call(arguments...)),
		),
	)
}

func (s *Spoke) hooksVariable(f *printer.File) {
	objectHook := func(name string, src, dst jen.Code) jen.Code {
		return jen.Id(name).Func().Params(jen.Id("src").Add(src), jen.Id("dst").Add(dst)).Error()
	}
	fields := []jen.Code{
		jen.Comment("ToHub and FromHub are optional. They run on the converted object, to move"),
		jen.Comment("a field that was renamed, say. They can read src's metadata and change none."),
		objectHook(toHub, s.spokePointer(), s.hubPointer()),
		objectHook(fromHub, s.hubPointer(), s.spokePointer()),
	}
	for _, hook := range s.Hooks {
		spokeType, hubType := hook.SpokeType.Code(), hook.HubType.QualifiedCode()
		doc := strings.Join(printer.Text(hook.Name+" must be set: "+s.describe(hook)+"."), " ")
		fields = append(fields, jen.Line().Comment("// "+doc), jen.Id(hook.Name).Struct(
			jen.Id(toHub).Func().Params(spokeType).Params(hubType, jen.Error()),
			jen.Id(fromHub).Func().Params(hubType).Params(spokeType, jen.Error()),
		))
	}
	// With a named type, a new hook is no change to the variable's type.
	typeName := "conversionHooksOf" + s.Kind.Root.Name
	f.Add(
		jen.Comment(s.HooksName()+" holds the parts of conversion that the schemas do not explain."),
		jen.Comment("Set them in an init function, in a file of your own."),
		jen.Var().Id(s.HooksName()).Id(typeName),
	)
	f.Add(jen.Type().Id(typeName).Struct(fields...))
}

func (s *Spoke) pairVariable(f *printer.File) {
	withKind := func(groupVersion *jen.Statement, kind *goapi.Kind) jen.Code {
		return groupVersion.Dot("WithKind").Call(jen.Lit(kind.Schema.Name))
	}
	objectHook := func(name string) jen.Code {
		return jen.Id("conversionObjectHook").Call(jen.Op("&").Id(s.HooksName()).Dot(name))
	}
	f.Add(jen.Var().Id(s.pairName()).Op("=").Id("conversionPair").Custom(onePerLine,
		member("spoke", withKind(jen.Id("GroupVersion"), s.Kind)),
		member("hub", withKind(jen.Qual(s.HubPackage.ImportPath, "GroupVersion"), s.HubKind)),
		member("hasStatusSubresource", jen.Lit(s.Kind.Schema.HasStatusSubresource && s.HubKind.Schema.HasStatusSubresource)),
		member("toHub", objectHook(toHub)),
		member("fromHub", objectHook(fromHub)),
		member("plan", jen.Id("conversionPlan").Values(s.planMembers(s.plan)...)),
	))
}

var onePerLine = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

func member(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

// planMembers uses slices and no maps, so that a plan is data that the linker
// lays out and no code has to build.
func (s *Spoke) planMembers(p *plan) []jen.Code {
	if p == nil {
		return nil
	}
	var members []jen.Code
	if p.step != same {
		members = append(members, member("step", jen.Id(string(p.step))))
	}
	if p.itemKeys != nil {
		members = append(members, member("itemKeys", jen.Index().String().ValuesFunc(func(keys *jen.Group) {
			for _, key := range p.itemKeys {
				keys.Lit(key)
			}
		})))
	}
	if p.hook != nil {
		hook := func(direction string) jen.Code { return jen.Op("&").Id(s.HooksName()).Dot(p.hook.Name).Dot(direction) }
		name := s.Package.Name + "." + s.HooksName() + "." + p.hook.Name
		members = append(members, member("hook", jen.Id("conversionFieldHook").Call(jen.Lit(p.hook.Path()), jen.Lit(name), hook(toHub), hook(fromHub))))
	}
	if !p.elem.isEmpty() {
		members = append(members, member("elem", jen.Op("&").Id("conversionPlan").Values(s.planMembers(p.elem)...)))
	}
	if len(p.fields) > 0 {
		members = append(members, member("fields", jen.Index().Id("conversionPlan").CustomFunc(onePerLine, func(fields *jen.Group) {
			for _, key := range p.keys() {
				fields.Values(append([]jen.Code{member("key", jen.Lit(key))}, s.planMembers(p.fields[key])...)...)
			}
		})))
	}
	return members
}
