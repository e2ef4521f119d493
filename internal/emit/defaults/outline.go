package defaults

import (
	"encoding/json"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
)

// outline is a schema that has a default, or leads to one. It has only such parts.
type outline struct {
	*schema.Node
	properties []*outline
	elem       *outline
	// inside is the keywords for those parts as OpenAPI, without braces. It is empty if there are none.
	inside string
}

// outlineOf returns nil if there is no default at or below a node.
func outlineOf(node *schema.Node) *outline {
	if node == nil {
		return nil
	}
	o := outline{Node: node, elem: outlineOf(node.Elem)}
	var members, keywords []string
	for _, property := range node.Properties {
		if inner := outlineOf(property); inner != nil {
			// A string always has a JSON form.
			key, _ := json.Marshal(property.Key)
			o.properties, members = append(o.properties, inner), append(members, string(key)+":"+inner.openAPI())
		}
	}
	if members != nil {
		keywords = append(keywords, `"properties":{`+strings.Join(members, ",")+"}")
	}
	if o.elem != nil && node.Type == schema.List {
		keywords = append(keywords, `"items":`+o.elem.openAPI())
	} else if o.elem != nil {
		keywords = append(keywords, `"additionalProperties":`+o.elem.openAPI())
	}
	if keywords == nil && !o.hasDefault() {
		return nil
	}
	o.inside = strings.Join(keywords, ",")
	return new(o)
}

// hasDefault does not count null, since a server does not.
func (o *outline) hasDefault() bool { return o.Default != nil && string(o.Default) != "null" }

// openAPI returns the schema as JSON, with only the keywords that defaulting reads.
func (o *outline) openAPI() string {
	keywords := o.inside
	if o.hasDefault() && o.Nullable {
		keywords = `"nullable":true,` + keywords
	}
	if o.hasDefault() {
		keywords = `"default":` + string(o.Default) + "," + keywords
	}
	return "{" + strings.TrimSuffix(keywords, ",") + "}"
}
