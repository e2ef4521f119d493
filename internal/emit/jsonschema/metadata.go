package jsonschema

import (
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdloom/crdloom/internal/schema"
)

const (
	dnsLabel     = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
	dnsSubdomain = dnsLabel + `(\.` + dnsLabel + `)*`
	labelValue   = `[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?`
	labelKey     = `^(` + dnsSubdomain + `/)?` + labelValue + `$`
)

// rootMetadata is that of a manifest. An empty string counts as a key that is left out.
func rootMetadata(kind *schema.Kind) *keywords {
	k := checkedMetadata(kind.Namespaced)
	k.Type = typeNames{"object"}
	if kind.Native {
		k.limitNameToPathSegment()
	} else {
		name, prefix := k.Properties["name"], k.Properties["generateName"]
		name.addPattern(`^(`+dnsSubdomain+`)?$`, "a lower-case DNS subdomain")
		prefix.addPattern(`^(`+dnsSubdomain+`-*)?$`, "the start of a lower-case DNS subdomain")
		name.MaxLength, prefix.MaxLength = new(int64(253)), new(int64(253))
	}
	given := func(key string) *keywords {
		return &keywords{Required: []string{key}, Properties: map[string]*keywords{key: {Type: typeNames{"string"}, MinLength: new(int64(1))}}}
	}
	k.If, k.Else = given("generateName"), given("name")
	return k
}

func embeddedMetadata() *keywords {
	k := checkedMetadata(true)
	k.limitNameToPathSegment()
	k.Properties["generation"].Minimum = new(0.0)
	return k
}

func (k *keywords) limitNameToPathSegment() {
	k.Properties["name"].addPattern(`^(\.?[^./%][^/%]*|\.\.[^/%]+)?$`, "a segment of a path")
	k.Properties["generateName"].addPattern(`^[^/%]*$`, "the start of a segment of a path")
}

// checkedMetadata has the rules that a server applies to all metadata. It clears the namespace of an object that has no use for one.
func checkedMetadata(hasNamespace bool) *keywords {
	k := objectMeta()
	if hasNamespace {
		k.Properties["namespace"].addPattern(`^(`+dnsLabel+`)?$`, "a lower-case DNS label")
		k.Properties["namespace"].MaxLength = new(int64(63))
	}
	matching := func(pattern, meaning string, types ...string) *keywords {
		text := &keywords{Type: types}
		text.addPattern(pattern, meaning)
		return text
	}
	const qualifiedName = "a name of up to 63 characters, with or without a prefix such as example.com/"
	k.Properties["labels"].PropertyNames = matching(labelKey, qualifiedName)
	k.Properties["labels"].OtherKeys = matching(`^(`+labelValue+`)?$`, "a label's value of up to 63 characters", "string", "null")
	k.Properties["annotations"].PropertyNames = matching(`^(`+strings.ReplaceAll(dnsSubdomain, "a-z", "A-Za-z")+`/)?`+labelValue+`$`, qualifiedName)
	k.Properties["finalizers"].Items = matching(labelKey, qualifiedName, "string")
	owner := k.Properties["ownerReferences"].Items
	owner.Type, owner.Required = typeNames{"object"}, []string{"apiVersion", "kind", "name", "uid"}
	for _, key := range owner.Required {
		owner.Properties[key].Type, owner.Properties[key].MinLength = typeNames{"string"}, new(int64(1))
	}
	return k
}

func objectMeta() *keywords { return ofGoType(reflect.TypeFor[metav1.ObjectMeta]()) }

// ofGoType describes what decodes into a part of ObjectMeta. A null decodes into anything.
func ofGoType(t reflect.Type) *keywords {
	orNull := func(name string) *keywords { return &keywords{Type: typeNames{name, "null"}} }
	switch t {
	case reflect.TypeFor[metav1.Time]():
		k := orNull("string")
		k.addFormat("date-time")
		return k
	case reflect.TypeFor[metav1.FieldsV1]():
		return new(keywords)
	}
	switch t.Kind() {
	case reflect.Pointer:
		return ofGoType(t.Elem())
	case reflect.Bool:
		return orNull("boolean")
	case reflect.Int64:
		return orNull("integer")
	case reflect.Slice:
		k := orNull("array")
		k.Items = ofGoType(t.Elem())
		return k
	case reflect.Map:
		k := orNull("object")
		k.OtherKeys = ofGoType(t.Elem())
		return k
	case reflect.Struct:
		k := orNull("object")
		k.OtherKeys = false
		documented, _ := reflect.TypeAssert[interface{ SwaggerDoc() map[string]string }](reflect.Zero(t))
		for field := range t.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			k.set(key, ofGoType(field.Type))
			k.Properties[key].Description = documented.SwaggerDoc()[key]
		}
		return k
	default:
		return orNull("string")
	}
}
