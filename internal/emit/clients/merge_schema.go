package clients

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/dave/jennifer/jen"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// mergeSchema is the part of an OpenAPI schema that server-side apply reads.
// Without a Type it takes any value.
type mergeSchema struct {
	Type       string                  `json:"type,omitempty"`
	Default    json.RawMessage         `json:"default,omitempty"`
	Properties map[string]*mergeSchema `json:"properties,omitempty"`
	Values     *mergeSchema            `json:"additionalProperties,omitempty"`
	Items      *mergeSchema            `json:"items,omitempty"`
	Open       bool                    `json:"x-kubernetes-preserve-unknown-fields,omitempty"`
	ListType   string                  `json:"x-kubernetes-list-type,omitempty"`
	ListKeys   []string                `json:"x-kubernetes-list-map-keys,omitempty"`
	MapType    string                  `json:"x-kubernetes-map-type,omitempty"`
}

// objectHeader is what a server adds to a kind and to an embedded resource.
var objectHeader = map[string]*mergeSchema{
	"apiVersion": {Type: "string"},
	"kind":       {Type: "string"},
	"metadata": {Type: "object", Open: true, Properties: map[string]*mergeSchema{
		"labels":      {Type: "object"},
		"annotations": {Type: "object"},
		"finalizers":  {Type: "array", ListType: "set", Items: &mergeSchema{Type: "string"}},
		"ownerReferences": {
			Type: "array", ListType: "map", ListKeys: []string{"uid"},
			Items: &mergeSchema{Type: "object", MapType: "atomic"},
		},
	}},
}

// mergeSchemasFile adds a package's kinds to the variable that ApplyRootFiles declares.
func mergeSchemasFile(pkg *goapi.Package) emit.File {
	f := printer.NewFile("internal")
	f.Add(jen.Func().Id("init").Params().BlockFunc(func(body *jen.Group) {
		for _, k := range pkg.Kinds {
			body.Id("Kinds").Index(groupVersionKind(k)).Op("=").Id("parseOnce").Call(jen.Id(fmt.Sprintf("%#q", mergeSchemaJSON(k, k.Root.Remembers))))
		}
	}))
	// The digest keeps folders apart that differ only in punctuation.
	return file(schemasFolder, naming.Package(pkg.Dir)+"_"+naming.Digest(pkg.Dir)+".go", f.Bytes())
}

func mergeSchemaJSON(kind *goapi.Kind, allowsUnknownKeys bool) string {
	root := mergeSchemaOf(kind.Schema.Schema)
	if allowsUnknownKeys {
		root.allowUnknownKeys()
	}
	// Nothing in a mergeSchema can fail to encode: defaults were read as JSON.
	text, _ := json.Marshal(root)
	return string(text)
}

// allowUnknownKeys keeps the field manager from refusing an object of a newer CRD.
// It leaves objectHeader alone, which all kinds share.
func (s *mergeSchema) allowUnknownKeys() {
	if s == nil {
		return
	}
	s.Open = s.Open || len(s.Properties) > 0
	s.Items.allowUnknownKeys()
	s.Values.allowUnknownKeys()
	for key, property := range s.Properties {
		if property != objectHeader[key] {
			property.allowUnknownKeys()
		}
	}
}

// mergeSchemaOf leaves out what is inside a value that is replaced whole.
func mergeSchemaOf(node *schema.Node) *mergeSchema {
	switch node.Type {
	case schema.Boolean, schema.Integer, schema.Number, schema.String:
		return &mergeSchema{Type: node.Type.String()}
	case schema.List:
		if node.ListType == "" || node.ListType == "atomic" {
			return &mergeSchema{Type: "array", Items: &mergeSchema{}}
		}
		return mergedList(node)
	case schema.Map, schema.Struct, schema.FreeForm:
		if node.MapType == "atomic" && !isListMapItem(node) {
			return &mergeSchema{Type: "object", MapType: node.MapType}
		}
		return mergedObject(node)
	default:
		return &mergeSchema{}
	}
}

func isListMapItem(node *schema.Node) bool {
	return node.Role == schema.Item && node.Parent.ListType == "map"
}

func mergedList(node *schema.Node) *mergeSchema {
	list := &mergeSchema{Type: "array", ListType: node.ListType, ListKeys: node.ListMapKeys, Items: mergeSchemaOf(node.Elem)}
	// An item that leaves out a key is found by the key's default.
	for _, key := range node.ListMapKeys {
		if property := node.Elem.Property(key); property != nil && list.Items.Properties[key] != nil {
			withDefault := *list.Items.Properties[key]
			withDefault.Default = property.Default
			list.Items.Properties[key] = &withDefault
		}
	}
	return list
}

func mergedObject(node *schema.Node) *mergeSchema {
	object := &mergeSchema{Type: "object", MapType: node.MapType, Open: node.Open, Properties: map[string]*mergeSchema{}}
	if node.Type == schema.Map {
		object.Values = mergeSchemaOf(node.Elem)
	}
	for _, property := range node.Properties {
		object.Properties[property.Key] = mergeSchemaOf(property)
	}
	if node.Role == schema.Root || node.EmbeddedResource {
		maps.Copy(object.Properties, objectHeader)
		object.Open = object.Open || node.Type == schema.FreeForm
	}
	return object
}
