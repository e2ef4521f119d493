package crossplane

import (
	"slices"
	"strconv"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

func attributes() *jen.Statement { return jen.Map(jen.String()).Any() }

// In each stencil hole 0 is the kind, and a method's result follows.
var terraformedStencil = sync.OnceValue(func() *printer.Stencil {
	getter := func(name string, result int) jen.Code {
		return method(name).Params().Params(attributes(), jen.Error()).Block(jen.Return(printer.Hole(result))).Line()
	}
	setter := func(name string, result int) jen.Code {
		return method(name).Params(jen.Id("attributes").Add(attributes())).Error().Block(jen.Return(printer.Hole(result))).Line()
	}
	return printer.Declaration(
		jen.Comment("GetTerraformResourceType returns the type of the Terraform resource behind this kind."),
		method("GetTerraformResourceType").Params().String().Block(jen.Return(printer.Hole(1))).Line(),
		jen.Comment("GetTerraformSchemaVersion returns the version of that resource's schema."),
		method("GetTerraformSchemaVersion").Params().Int().Block(jen.Return(printer.Hole(2))).Line(),
		jen.Comment("GetParameters returns spec.forProvider under Terraform's names."),
		getter("GetParameters", 3),
		jen.Comment("SetParameters sets the fields of spec.forProvider that attributes has keys for."),
		setter("SetParameters", 4),
		jen.Comment("GetInitParameters returns spec.initProvider under Terraform's names."),
		getter("GetInitParameters", 5),
		jen.Comment("GetObservation returns status.atProvider under Terraform's names."),
		getter("GetObservation", 6),
		jen.Comment("SetObservation sets the fields of status.atProvider that attributes has keys for."),
		setter("SetObservation", 7),
		jen.Comment("GetMergedParameters is GetParameters, with what it lacks taken from spec.initProvider if asked."),
		method("GetMergedParameters").Params(jen.Id("shouldMergeInitProvider").Bool()).Params(attributes(), jen.Error()).Block(
			jen.Return(jen.Id("mergedTerraformParameters").Call(
				jen.Id("in").Dot("GetParameters"), jen.Id("in").Dot("GetInitParameters"), jen.Id("shouldMergeInitProvider"),
			)),
		).Line(),
		jen.Comment("GetID returns status.atProvider.id, which is empty until the resource has been observed."),
		method("GetID").Params().String().Block(jen.Return(printer.Hole(8))),
	)
})

func terraformed(f *printer.File, kind *goapi.Kind) {
	version := 0
	if kind.Facts.SchemaVersion != nil {
		version = *kind.Facts.SchemaVersion
	}
	forProvider, initProvider, atProvider := section(kind, "spec", "forProvider"), section(kind, "spec", "initProvider"), section(kind, "status", "atProvider")
	f.Stamp(terraformedStencil(), kind.Root.Name, strconv.Quote(kind.Facts.TerraformType), strconv.Itoa(version),
		forProvider.get(), forProvider.set(), initProvider.get(), atProvider.get(), atProvider.set(), atProvider.id())

	receiver := jen.Func().Params(jen.Id("in").Op("*").Id(kind.Root.Name))
	f.Add(
		jen.Comment("GetConnectionDetailsMapping maps Terraform's sensitive attributes to their places in the resource."),
		jen.Add(receiver).Id("GetConnectionDetailsMapping").Params().Map(jen.String()).String().Block(jen.Return(connectionDetails(kind))).Line(),
		jen.Comment("LateInitialize fills the unset fields of spec.forProvider from Terraform's state, and reports whether it did."),
		jen.Add(receiver).Id("LateInitialize").Params(jen.Id("attrs").Index().Byte()).Params(jen.Bool(), jen.Error()).Block(
			jen.Return(lateInitializer(kind, forProvider, initProvider).Dot("fill").Call(jen.Op("&").Id(forProvider.source), jen.Id("attrs"))),
		),
	)
}

// sectionField is forProvider, initProvider or atProvider. Older CRDs lack some.
type sectionField struct {
	*goapi.Field
	source string
}

func section(kind *goapi.Kind, outer, key string) sectionField {
	holder := kind.Root.Field(outer)
	field := holder.Type.Struct().Field(key)
	if field == nil {
		return sectionField{}
	}
	return sectionField{field, "in." + holder.Name + "." + field.Name}
}

func (s sectionField) get() string {
	if s.Field == nil {
		return "map[string]any{}, nil"
	}
	return "toTerraform(" + s.source + ")"
}

func (s sectionField) set() string {
	if s.Field == nil {
		return "nil"
	}
	return "fromTerraform(attributes, &" + s.source + ")"
}

func (s sectionField) id() string {
	if s.Field == nil {
		return `""`
	}
	return "terraformID(" + s.source + ")"
}

func connectionDetails(kind *goapi.Kind) jen.Code {
	details := jen.Dict{}
	for terraform, place := range kind.Facts.ConnectionDetails(kind.Schema) {
		details[jen.Lit(terraform)] = jen.Lit(place)
	}
	if len(details) == 0 {
		return jen.Nil()
	}
	return jen.Map(jen.String()).String().Values(details)
}

func lateInitializer(kind *goapi.Kind, forProvider, initProvider sectionField) *jen.Statement {
	var skip, required []string
	var skipIfSet []jen.Code
	// collect follows the kind's schema and not Field.Node, since several nodes may share one struct.
	var collect func(decl *goapi.Decl, node *schema.Node, prefix string)
	collect = func(decl *goapi.Decl, node *schema.Node, prefix string) {
		for _, field := range decl.Fields {
			property := node.Property(field.Key)
			if property == nil || field.IsInline() || crossplane.PartOf(property) != crossplane.ValuePart {
				continue
			}
			attribute, path := kind.Facts.Attributes[property], prefix+field.Name
			if attribute.SkipLateInit == config.SkipAlways {
				skip = append(skip, path)
				continue
			}
			// Like upjet, this looks only at the fields of initProvider itself.
			if attribute.SkipLateInit == config.SkipIfInInitProvider && prefix == "" {
				skipIfSet = append(skipIfSet, jen.Lit(path))
			}
			if prefix != "" && field.Type.CanBeNil() && (property.Required || attribute.Required) {
				required = append(required, path)
			}
			if nested := field.Type.Struct(); nested != nil {
				collect(nested, property.Innermost(), path+".")
			}
		}
	}
	if decl := forProvider.Type.Struct(); decl != nil {
		collect(decl, crossplane.Sections(kind.Schema)[0], "")
	}
	lists := jen.Dict{}
	for name, paths := range map[string][]string{"skip": skip, "required": required} {
		if len(paths) > 0 {
			lists[jen.Id(name)] = stringLines(slices.Sorted(slices.Values(paths)))
		}
	}
	initializer := jen.Id("lateInitializer").Values(lists)
	if skipIfSet != nil && initProvider.Field != nil {
		initializer.Dot("skippingSetIn").Call(append([]jen.Code{jen.Id(initProvider.source)}, skipIfSet...)...)
	}
	return initializer
}

func stringLines(values []string) jen.Code {
	return jen.Index().String().CustomFunc(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, func(list *jen.Group) {
		for _, value := range values {
			list.Lit(value)
		}
	})
}
