package terraform

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/tfapi"
)

// attributesFile returns what the runtime builds a data source's schema from. It
// has one attribute a line, so that a change to a CRD makes a small diff.
func attributesFile(source *tfapi.DataSource) []byte {
	kind := source.Kind
	w := newJSONWriter()
	w.WriteString(`{"description": `)
	w.value(strings.TrimSpace(description(kind) + "\n\n" + shortWarning(source.Strict)))
	w.text("deprecation", deprecation(kind))
	w.flag("strict", source.Strict)
	w.flag("native", kind.Native)
	w.flag("namespaced", kind.Namespaced)
	w.flag("statusSubresource", kind.HasStatusSubresource)
	if scale := kind.Scale; scale != nil {
		w.text("specReplicas", scale.SpecReplicasPath)
		w.text("statusReplicas", scale.StatusReplicasPath)
		w.text("labelSelector", scale.LabelSelectorPath)
	}
	w.WriteString(", ")
	// Terraform sees only the root attributes of a strict data source, so no other description is shown.
	w.valueType(source.Root, "\n", true, !source.Strict)
	w.WriteString("}\n")
	return w.Bytes()
}

// shortWarning is for the description that editors show.
func shortWarning(strict bool) string {
	if strict {
		return ""
	}
	return "Terraform silently drops a misspelled key below the top level. The provider's functions do not."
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

func (w jsonWriter) valueType(of *tfapi.Type, newline string, describe, describeBelow bool) {
	w.WriteString(`"type": "` + string(of.Sort) + `"`)
	w.flag("nullable", of.IsNullable())
	if of.Elem != nil {
		w.WriteString(`, "elem": {`)
		w.valueType(of.Elem, newline, describe, describeBelow)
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
		w.flag("sensitive", attribute.Sensitive)
		if describe {
			w.text("description", attribute.Description)
		}
		w.WriteString(", ")
		w.valueType(attribute.Type, inner, describeBelow, describeBelow)
		before = "},"
	}
	w.WriteString("}" + newline + "]")
}

// openAPIFile returns the schema that the runtime validates with.
func openAPIFile(kind *schema.Kind) []byte {
	w := newJSONWriter()
	w.encoder.SetIndent("", "\t")
	mustSucceed(w.encoder.Encode(kind.Schema.ValidationProps()))
	return w.Bytes()
}
