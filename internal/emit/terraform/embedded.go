package terraform

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/tfapi"
)

// attributesFile returns what the runtime builds a data source's schema from. It
// has one attribute a line, so that a change to a CRD makes a small diff.
func attributesFile(source *tfapi.DataSource) []byte {
	kind := source.Kind
	w := newJSONWriter()
	w.WriteString(`{"apiVersion": `)
	w.value(kind.APIVersion())
	w.text("kind", kind.Name)
	w.text("description", description(kind))
	w.text("deprecation", deprecation(kind))
	w.flag("hasStatusSubresource", kind.HasStatusSubresource)
	if kind.Scale != nil {
		w.text("replicasPath", kind.Scale.SpecReplicasPath)
	}
	w.WriteString(", ")
	w.valueType(source.Root, "\n")
	w.WriteString("}\n")
	return w.Bytes()
}

func description(kind *schema.Kind) string {
	return cmp.Or(strings.TrimSpace(kind.Schema.Description), "Writes the manifest of a "+kind.APIVersion()+" "+kind.Name+".")
}

func deprecation(kind *schema.Kind) string {
	if !kind.Deprecated {
		return ""
	}
	return cmp.Or(kind.DeprecationWarning, kind.APIVersion()+" "+kind.Name+" is deprecated.")
}

type jsonWriter struct {
	*bytes.Buffer
	encoder *json.Encoder
}

func newJSONWriter() jsonWriter {
	buffer := new(bytes.Buffer)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	return jsonWriter{buffer, encoder}
}

func (w jsonWriter) value(text string) {
	mustSucceed(w.encoder.Encode(text))
	w.Truncate(w.Len() - len("\n"))
}

func (w jsonWriter) text(key, text string) {
	if text != "" {
		w.WriteString(`, "` + key + `": `)
		w.value(text)
	}
}

func (w jsonWriter) flag(key string, isSet bool) {
	if isSet {
		w.WriteString(`, "` + key + `": true`)
	}
}

func (w jsonWriter) valueType(of *tfapi.Type, newline string) {
	w.WriteString(`"type": "` + string(of.Sort) + `"`)
	w.flag("nullable", of.IsNullable())
	if of.Elem != nil {
		w.WriteString(`, "elem": {`)
		w.valueType(of.Elem, newline)
		w.WriteString("}")
	}
	if len(of.Attributes) == 0 {
		return
	}
	before, inner := `, "attributes": [`, newline+"\t"
	for _, attribute := range of.Attributes {
		w.WriteString(before + inner + `{"name": "` + attribute.Name + `"`)
		w.text("key", attribute.Key)
		w.flag("required", attribute.Required)
		w.flag("writesNull", attribute.WritesNull)
		w.flag("rest", attribute.Rest)
		w.text("description", attribute.Description)
		w.WriteString(", ")
		w.valueType(attribute.Type, inner)
		before = "},"
	}
	w.WriteString("}" + newline + "]")
}

// openAPIFile returns the schema that the runtime validates with. No manifest
// has a status, so its schema stays only for rules at the root to compile against.
func openAPIFile(kind *schema.Kind) []byte {
	root, constraints := *kind.Schema, *kind.Schema.Constraints
	root.Constraints = &constraints
	root.RequiredKeys = slices.DeleteFunc(slices.Clone(root.RequiredKeys), func(key string) bool { return key == "status" })
	if len(root.Rules) == 0 {
		root.Properties = slices.DeleteFunc(slices.Clone(root.Properties), func(property *schema.Node) bool { return property.Key == "status" })
	}
	w := newJSONWriter()
	w.encoder.SetIndent("", "\t")
	mustSucceed(w.encoder.Encode(root.ValidationProps()))
	return w.Bytes()
}
