package terraform

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// structNames has the Go names of a package's objects and of their attributes.
type structNames struct {
	types  map[*tfapi.Type]*structName
	fields map[*tfapi.Attribute]*string
}

type structName struct {
	name string
	// segments are the kind and the fields on the way from the root.
	segments []string
	source   *tfapi.DataSource
	// path leads from the root to the object, in attribute names: spec.dead_letter.
	path string
}

// reservedInData are the members of every ManifestData struct.
var reservedInData = strings.Fields("YAML JSON ApiVersion Kind MarshalJSON UnmarshalJSON")

// nameStructs names each object after its kind and path. Where two spell one
// name, the shorter path keeps it and the other has underscores between its segments.
func nameStructs(sources []*tfapi.DataSource, speller *naming.Speller) structNames {
	names := structNames{types: map[*tfapi.Type]*structName{}, fields: map[*tfapi.Attribute]*string{}}
	scope := naming.Scope{}
	for _, source := range sources {
		scope.Reserve(source.GoName, source.GoName+"Data", "New"+source.GoName)
		names.addBelow(source.Root, &structName{segments: []string{naming.Kind(source.Kind.Name)}, source: source}, speller)
	}
	all := make([]*structName, 0, len(names.types))
	for _, named := range names.types {
		all = append(all, named)
	}
	slices.SortFunc(all, func(a, b *structName) int {
		return cmp.Or(cmp.Compare(len(a.segments), len(b.segments)), cmp.Compare(a.source.ShortName, b.source.ShortName), cmp.Compare(a.path, b.path))
	})
	claims := make([]naming.Claim, len(all))
	for i, named := range all {
		claims[i] = naming.Claim{Name: &named.name, Fallbacks: func() ([]string, string) {
			return []string{strings.Join(named.segments, "_")}, named.source.ShortName + " " + named.path
		}}
	}
	scope.FirstKeeps(claims)
	return names
}

func (n structNames) addBelow(object *tfapi.Type, parent *structName, speller *naming.Speller) {
	scope := make(naming.Scope, len(object.Attributes))
	isRoot := object == parent.source.Root
	if isRoot {
		scope.Reserve(reservedInData...)
	}
	var claims []naming.Claim
	for _, attribute := range object.Attributes {
		name := new(speller.Field(cmp.Or(attribute.Key, attribute.Name)))
		n.fields[attribute] = name
		if attribute.Rest || isRoot && attribute.Key == "metadata" {
			scope.Reserve(*name)
			continue
		}
		claims = append(claims, naming.Claim{Name: name, Fallbacks: func() ([]string, string) {
			return []string{naming.Capitalize(attribute.Name)}, attribute.Name
		}})
	}
	scope.NoneKeeps(claims)
	for _, attribute := range object.Attributes {
		if inner := attribute.Type.Innermost(); inner.Sort == tfapi.Object {
			segments := append(slices.Clip(parent.segments), *n.fields[attribute])
			n.types[inner] = &structName{name: strings.Join(segments, ""), segments: segments, source: parent.source, path: joinPath(parent.path, attribute.Name)}
			n.addBelow(inner, n.types[inner], speller)
		}
	}
}

func joinPath(parent, name string) string { return strings.TrimPrefix(parent+"."+name, ".") }

func dataStruct(f *printer.File, source *tfapi.DataSource, names structNames) {
	text := f.Qualifier(typesPath) + ".String"
	fields := append([]printer.Field{
		{Name: "YAML", Type: text, Tag: `tfsdk:"yaml" json:"-"`},
		{Name: "JSON", Type: text, Tag: `tfsdk:"json" json:"-"`},
		{Name: "ApiVersion", Type: "*string", Tag: `tfsdk:"-" json:"apiVersion"`},
		{Name: "Kind", Type: "*string", Tag: `tfsdk:"-" json:"kind"`},
	}, structFields(f, source.Root, names, source.Strict)...)
	doc := []string{source.GoName + "Data is the configuration and state of the data source,", "for Config.Get and State.Set."}
	f.Struct(printer.Comment{Doc: doc}, source.GoName+"Data", fields)
}

func nestedStructs(f *printer.File, object *tfapi.Type, names structNames) {
	for _, attribute := range object.Attributes {
		inner := attribute.Type.Innermost()
		if named := names.types[inner]; named != nil {
			f.Struct(printer.Comment{Doc: []string{named.name + " is an object at " + named.path + "."}}, named.name, structFields(f, inner, names, false))
			nestedStructs(f, inner, names)
		}
	}
}

// taggable matches the keys that a json tag can carry.
var taggable = regexp.MustCompile(`^[\pL\p{Nd}!#$%&()*+./:;<=>?@\[\]^_{|}~-]+$`)

func structFields(f *printer.File, object *tfapi.Type, names structNames, objectsAreDynamic bool) []printer.Field {
	fields := make([]printer.Field, len(object.Attributes))
	for i, attribute := range object.Attributes {
		jsonTag, isOptional := attribute.Key, !attribute.Required && !attribute.IsObjectName
		if jsonTag == "-" || !taggable.MatchString(jsonTag) {
			jsonTag = "-"
		} else if isOptional && !attribute.WritesNull {
			jsonTag += ",omitzero"
		}
		// Objects are pointers even if required, as in metio's provider. Its metadata is not.
		isMetadata := attribute.Key == "metadata" && names.types[object] == nil
		of := attribute.Type
		if objectsAreDynamic && of.HoldsObjects() {
			of = &tfapi.Type{Sort: tfapi.Dynamic}
		}
		fields[i] = printer.Field{
			Name: *names.fields[attribute],
			Type: goType(f, of, isOptional || of.Sort == tfapi.Object && !isMetadata, names),
			Tag:  `tfsdk:"` + attribute.Name + `" json:"` + jsonTag + `"`,
		}
	}
	return fields
}

func goType(f *printer.File, of *tfapi.Type, mayBeNull bool, names structNames) string {
	name := "string"
	switch of.Sort {
	case tfapi.Dynamic:
		return f.Qualifier(typesPath) + ".Dynamic"
	case tfapi.List:
		return "[]" + goType(f, of.Elem, of.Elem.IsNullable(), names)
	case tfapi.Map:
		return "map[string]" + goType(f, of.Elem, of.Elem.IsNullable(), names)
	case tfapi.Object:
		name = names.types[of].name
	case tfapi.Bool:
		name = "bool"
	case tfapi.Integer:
		name = "int64"
	case tfapi.Number:
		name = "float64"
	default:
	}
	if mayBeNull {
		return "*" + name
	}
	return name
}
