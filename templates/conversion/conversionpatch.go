package conversion

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/crdloom/crdloom/templates/jsoncodec"
)

// conversionPatch turns a value that went to another version and back into what
// it was. Stored objects hold these, so the JSON form may only grow.
type conversionPatch struct {
	// Of signs the patch of a whole object with that object's conversionIdentity.
	Of string `json:"of,omitempty"`

	// Fields patch an object. Create says that the object itself did not return.
	Fields map[string]*conversionPatch `json:"fields,omitempty"`
	Create bool                        `json:"create,omitempty"`

	// Items patch a list whose items Keys identify.
	Items []jsoncodec.Item[conversionPatch] `json:"items,omitempty"`
	Keys  []string                          `json:"keys,omitempty"`

	// First and Rest patch a list of which only the first item returns.
	First *conversionPatch `json:"first,omitempty"`
	Rest  []any            `json:"rest,omitempty"`

	// Any other patch replaces a value with Value, or removes it if Value is empty.
	// It does so only while the value has the digest If, which is "" for a missing
	// value. Another digest means that someone has edited it, and the edit wins.
	If    string          `json:"if,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
}

// patch compares a value with what returned from the other version, and is nil if
// nothing was lost. toHub says that the other version is the hub.
func (p *conversionPlan) patch(original, returned any, toHub bool) *conversionPatch {
	if p == nil {
		p = new(conversionPlan)
	}
	if p.unwraps(!toHub) {
		return p.elem.patch(original, returned, toHub)
	}
	if p.hook == nil {
		switch original := original.(type) {
		case map[string]any:
			if returned, isObject := returned.(map[string]any); isObject {
				return p.objectPatch(original, returned, toHub)
			}
		case []any:
			returned, isList := returned.([]any)
			if p.unwraps(toHub) && len(original) > 0 && len(returned) == 1 {
				if first := p.elem.patch(original[0], returned[0], toHub); first != nil || len(original) > 1 {
					return &conversionPatch{First: first, Rest: original[1:]}
				}
				return nil
			}
			if isList && len(original) == len(returned) {
				return p.listPatch(original, returned, toHub)
			}
		}
	}
	if reflect.DeepEqual(original, returned) {
		return nil
	}
	return &conversionPatch{If: conversionDigest(returned), Value: conversionJSON(original)}
}

func (p *conversionPlan) objectPatch(original, returned map[string]any, toHub bool) *conversionPatch {
	fields := map[string]*conversionPatch{}
	for key, value := range original {
		if back, found := returned[key]; !found {
			fields[key] = p.field(key).missingPatch(value, toHub)
		} else if patch := p.field(key).patch(value, back, toHub); patch != nil {
			fields[key] = patch
		}
	}
	for key, back := range returned {
		if _, found := original[key]; !found {
			fields[key] = &conversionPatch{If: conversionDigest(back)}
		}
	}
	if len(fields) == 0 {
		return nil
	}
	return &conversionPatch{Fields: fields}
}

func (p *conversionPlan) listPatch(original, returned []any, toHub bool) *conversionPatch {
	patches := make([]*conversionPatch, len(original))
	for i := range original {
		patches[i] = p.elem.patch(original[i], returned[i], toHub)
	}
	if !slices.ContainsFunc(patches, func(patch *conversionPatch) bool { return patch != nil }) {
		return nil
	}
	items := jsoncodec.Describe[conversionPatch](conversionItems(returned), p.itemKeys)
	for i := range items {
		// Leaves are left out, since a server allows only 256 KiB of annotations.
		items[i].Patch, items[i].Leaves = patches[i], nil
	}
	return &conversionPatch{Items: items, Keys: p.itemKeys}
}

// missingPatch is for a value that did not return. An object that both versions
// have, such as a status, vanishes when empty, and may since have gained fields.
func (p *conversionPlan) missingPatch(original any, toHub bool) *conversionPatch {
	if fields, _ := original.(map[string]any); len(fields) > 0 && (p == nil || p.step == conversionSame && p.hook == nil) {
		patch := p.objectPatch(fields, nil, toHub)
		patch.Create = true
		return patch
	}
	return &conversionPatch{Value: conversionJSON(original)}
}

// apply returns the patched value, which may be the given one changed, and
// whether there is one.
func (p *conversionPatch) apply(value any, present bool) (any, bool) {
	switch {
	case p == nil:
	case p.Fields != nil:
		if p.Create && !present {
			value, present = map[string]any{}, true
		}
		if fields, _ := value.(map[string]any); fields != nil {
			p.applyToObject(fields)
		}
	case p.Items != nil:
		if items, isList := value.([]any); isList {
			for i, patch := range jsoncodec.Follow(p.Items, conversionItems(items), p.Keys) {
				items[i], _ = patch.apply(items[i], true)
			}
		}
	case p.First != nil || p.Rest != nil:
		if items, _ := value.([]any); len(items) == 1 {
			first, _ := p.First.apply(items[0], true)
			value = append([]any{first}, p.Rest...)
		}
	case !present && p.If == "", present && p.If == conversionDigest(value):
		return p.Value, p.Value != nil
	}
	return value, present
}

func (p *conversionPatch) applyToObject(fields map[string]any) {
	for key, patch := range p.Fields {
		field, present := fields[key]
		if fields[key], present = patch.apply(field, present); !present {
			delete(fields, key)
		}
	}
}

// conversionJSON cannot fail, since its values were decoded from JSON.
func conversionJSON(value any) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

func conversionItems(values []any) [][]byte {
	items := make([][]byte, len(values))
	for i, value := range values {
		items[i] = conversionJSON(value)
	}
	return items
}

func conversionDigest(value any) string { return jsoncodec.Digest(conversionJSON(value)) }
