package jsonschema

import (
	"encoding/json"
	"slices"
)

// draft is the newest that every release of kubeconform and of yaml-language-server reads.
const draft = "http://json-schema.org/draft-07/schema#"

// keywords are one schema, in the order in which they are written.
type keywords struct {
	Draft       string            `json:"$schema,omitempty"`
	Title       string            `json:"title,omitempty"`
	Description string            `json:"description,omitempty"`
	Type        typeNames         `json:"type,omitempty"`
	Default     json.RawMessage   `json:"default,omitempty"`
	Examples    []json.RawMessage `json:"examples,omitempty"`
	Enum        []json.RawMessage `json:"enum,omitempty"`

	Pattern string `json:"pattern,omitempty"`
	// PatternMessage is what yaml-language-server shows in place of the pattern.
	PatternMessage string `json:"patternErrorMessage,omitempty"`
	MinLength      *int64 `json:"minLength,omitempty"`
	MaxLength      *int64 `json:"maxLength,omitempty"`

	Minimum          *float64 `json:"minimum,omitempty"`
	ExclusiveMinimum *float64 `json:"exclusiveMinimum,omitempty"`
	Maximum          *float64 `json:"maximum,omitempty"`
	ExclusiveMaximum *float64 `json:"exclusiveMaximum,omitempty"`
	MultipleOf       *float64 `json:"multipleOf,omitempty"`

	MinItems    *int64    `json:"minItems,omitempty"`
	MaxItems    *int64    `json:"maxItems,omitempty"`
	UniqueItems bool      `json:"uniqueItems,omitempty"`
	Items       *keywords `json:"items,omitempty"`

	MinProperties *int64               `json:"minProperties,omitempty"`
	MaxProperties *int64               `json:"maxProperties,omitempty"`
	Required      []string             `json:"required,omitempty"`
	PropertyNames *keywords            `json:"propertyNames,omitempty"`
	Properties    map[string]*keywords `json:"properties,omitempty"`
	// OtherKeys is nil, false or a *keywords. A type with a MarshalJSON method would have each level of a schema scanned again.
	OtherKeys any `json:"additionalProperties,omitempty"`

	AllOf []*keywords `json:"allOf,omitempty"`
	AnyOf []*keywords `json:"anyOf,omitempty"`
	OneOf []*keywords `json:"oneOf,omitempty"`
	Not   *keywords   `json:"not,omitempty"`
	If    *keywords   `json:"if,omitempty"`
	Else  *keywords   `json:"else,omitempty"`
}

// typeNames start with the type that an editor is to insert.
type typeNames []string

// MarshalJSON writes a single name without a list.
func (t typeNames) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

func (k *keywords) set(key string, property *keywords) {
	if k.Properties == nil {
		k.Properties = map[string]*keywords{}
	}
	k.Properties[key] = property
}

func (k *keywords) require(key string) {
	if !slices.Contains(k.Required, key) {
		k.Required = append(k.Required, key)
	}
}

// addPattern takes a Go regular expression, and what a string that lacks a match is not.
func (k *keywords) addPattern(pattern, meaning string) {
	if k.Pattern != "" {
		k.AllOf = append(k.AllOf, new(keywords))
		k = k.AllOf[len(k.AllOf)-1]
	}
	k.Pattern, k.PatternMessage = portable(pattern), "String is not "+meaning+"."
}

// narrow keeps a number within a range, besides its own limits.
func (k *keywords) narrow(lowest, highest float64) {
	if k.Minimum == nil || *k.Minimum < lowest {
		k.Minimum = &lowest
	}
	if k.Maximum == nil || *k.Maximum > highest {
		k.Maximum = &highest
	}
}
