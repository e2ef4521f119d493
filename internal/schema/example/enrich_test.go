package example_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/checker"
	"github.com/crdloom/crdloom/internal/schema/example"
)

const (
	text      = "{type: string}"
	reference = "{type: object, required: [name], properties: {name: " + text + ", policy: {type: object, properties: {resolve: " + text + "}}}}"
)

func object(properties string, keywords ...string) string {
	return "{" + strings.Join(append(keywords, "type: object, properties: {"+properties+"}"), ", ") + "}"
}

func list(item string) string { return "{type: array, items: " + item + "}" }

func described(description string) string {
	return fmt.Sprintf("{type: string, description: %q}", description)
}

func rule(expression string) string {
	return fmt.Sprintf("x-kubernetes-validations: [{rule: %q}]", expression)
}

// shown returns the example for readers as JSON, without its header. The server's code must accept it.
func shown(t *testing.T, kind *schema.Kind) string {
	t.Helper()
	made, errs := example.ForReaders(kind)
	if errs = append(errs, checker.New(kind, checker.Options{}).CheckInFull(made).Errors()...); len(errs) > 0 {
		t.Errorf("%v: %v", made, errs)
	}
	if again, _ := example.ForReaders(kind); !reflect.DeepEqual(made, again) {
		t.Errorf("made %v, then %v", made, again)
	}
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		delete(made, key)
	}
	encoded, _ := json.Marshal(made)
	return string(encoded)
}

func TestForReaders(t *testing.T) {
	backend := object("name: "+text+", group: {type: string, default: ''}, port: {type: integer}", "required: [name]", rule("self.group != '' || has(self.port)"))
	for name, c := range map[string]struct{ spec, want string }{
		"required fields are enough": {object("a: "+text+", name: "+text, "required: [a]"), `{"a":"example"}`},
		"usual keys before switches": {
			object("debug: {type: boolean}, image: " + text + ", replicas: {type: integer}, tolerations: " + list(text)),
			`{"image":"registry.example.com/app:1.0.0","replicas":2}`,
		},
		"a weak field rather than none": {object("debug: {type: boolean}"), `{"debug":true}`},
		"nothing discouraged or opaque": {
			object("name: " + described("Deprecated: use id.") + ", url: " + described("Output only.") + ", size: " + described("This is experimental.") +
				", spec: {x-kubernetes-preserve-unknown-fields: true}, status: " + text + ", id: " + text),
			`{"id":"example"}`,
		},
		"nothing to show": {object("settings: " + object("raw: {x-kubernetes-preserve-unknown-fields: true}")), `{}`},
		"only empty objects are required": {
			object("endpoints: "+list(object("port: {type: integer}"))+", size: {type: integer}, selector: "+
				object("matchLabels: {type: object, additionalProperties: "+text+"}"), "required: [endpoints, selector]"),
			`{"endpoints":[{"port":8080}],"selector":{"matchLabels":{"app":"example"}},"size":1}`,
		},
		"an empty object beside a required value": {
			object("a: "+text+", name: "+text+", target: "+object("host: "+text), "required: [a, target]"),
			`{"a":"example","target":{"host":"example.com"}}`,
		},
		"a rule adds a field, and overrides no default": {
			object("rules: " + list(object("backendRefs: "+list(backend)))), `{"rules":[{"backendRefs":[{"name":"example","port":8080}]}]}`,
		},
		"a field at fault is dropped": {
			object("name: "+text+", url: "+text+", size: {type: integer}", rule("!(has(self.name) && has(self.url))")), `{"name":"example","size":1}`,
		},
		"all fields are at fault": {object("name: "+text+", url: "+text, "maxProperties: 0"), `{}`},
		"a description forbids a pair": {
			object("host: " + described("Mutually exclusive with url.") + ", url: " + text), `{"url":"https://example.com"}`,
		},
		"values from descriptions": {
			object("size: " + described(`A class, e.g. "m5.large".`) + ", type: " + described("Possible values are: TYPE_UNSPECIFIED, FAST, SLOW.")),
			`{"size":"m5.large","type":"FAST"}`,
		},
		"an embedded resource": {
			object("template: " + object("item: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}", "required: [item]")),
			`{"template":{"item":{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"example"}}}}`,
		},
		"a managed resource": {
			object("deletionPolicy: {type: string, enum: [Orphan]}, providerConfigRef: "+reference+", initProvider: "+object("name: "+text)+", forProvider: "+
				object("parentNetworkId: "+text+", parentNetworkIdRef: "+reference+", otherNetworkId: "+text), "required: [forProvider]"),
			`{"forProvider":{"parentNetworkId":"example"}}`,
		},
		"a composite": {
			object("compositionRef: " + reference + ", compositionSelector: " + object("name: "+text) + ", resourceRef: " + reference + ", tier: " + text),
			`{"tier":"example"}`,
		},
	} {
		if got, want := shown(t, withSpec(t, c.spec)), `{"spec":`+c.want+`}`; got != want {
			t.Errorf("%s: made %s, want %s", name, got, want)
		}
	}
}

func TestForReadersWithoutARequiredSpec(t *testing.T) {
	status := "status: " + object("name: "+text)
	for root, want := range map[string]string{
		object("spec: " + object("name: "+text) + ", " + status):        `{"spec":{"name":"example"}}`,
		object("kind: " + text + ", schedule: " + text + ", " + status): `{"schedule":"0 2 * * *"}`,
		object(status): `{}`,
	} {
		if got := shown(t, kindOf(t, root)); got != want {
			t.Errorf("%s: made %s, want %s", root, got, want)
		}
	}
}

func TestForReadersFollowsTheEvidence(t *testing.T) {
	// Without evidence the two keys weigh the same, and too little for both to be shown.
	spec := func(second string, keywords ...string) *schema.Kind {
		return withSpec(t, object("oneLongKey: "+text+", twoLongKey: "+second, keywords...))
	}
	if got := shown(t, spec(text)); got != `{"spec":{"oneLongKey":"example"}}` {
		t.Errorf("without evidence: made %s", got)
	}
	withColumn, selectable := spec(text), spec(text)
	withColumn.Columns, selectable.SelectableFields = []schema.Column{{JSONPath: ".spec.twoLongKey"}}, []string{".spec.twoLongKey"}
	for name, kind := range map[string]*schema.Kind{
		"a column":            withColumn,
		"a selectable field":  selectable,
		"a rule":              spec(text, rule("!has(self.twoLongKey) || self.twoLongKey != ''")),
		"a description above": spec(text, "description: Runs a twoLongKey."),
		"its own description": spec(described("(Required) The second.")),
	} {
		if got := shown(t, kind); got != `{"spec":{"twoLongKey":"example"}}` {
			t.Errorf("%s: made %s", name, got)
		}
	}
}

func TestForReadersStaysShort(t *testing.T) {
	var fields []string
	for i := range 30 {
		fields = append(fields, fmt.Sprintf("f%d: %s", i, list(object("name: "+text+", host: "+text+", port: {type: integer}"))))
	}
	kind := withSpec(t, object(strings.Join(fields, ", ")))
	for i := range fields {
		kind.Columns = append(kind.Columns, schema.Column{JSONPath: fmt.Sprintf(".spec.f%d[0].name", i)})
	}
	made, _ := example.ForReaders(kind)
	written, _ := yaml.Marshal(made)
	if lines := strings.Count(string(written), "\n"); lines < 18 || lines > 20 {
		t.Errorf("made %d lines:\n%s", lines, written)
	}
}

func TestOnlyReadersOfACRDGetOptionalFields(t *testing.T) {
	kind := withSpec(t, object("name: "+text))
	if spec := valid(t, kind)["spec"]; !reflect.DeepEqual(spec, map[string]any{}) {
		t.Errorf("Make made %v", spec)
	}
	kind.Native = true
	if got := shown(t, kind); got != `{"spec":{}}` {
		t.Errorf("a native kind has %s", got)
	}
}
