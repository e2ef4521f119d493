package types

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

const (
	text      = `{type: string}`
	aStruct   = `{type: object, properties: {a: {type: string}}}`
	condition = `type: object, required: [type, status, reason, message, lastTransitionTime], properties: {type: {type: string},
		status: {type: string}, reason: {type: string}, message: {type: string}, observedGeneration: {type: integer},
		lastTransitionTime: {type: string, format: date-time}`
)

func describeField(field *goapi.Field) string {
	description := field.Type.String() + " " + field.Tag()
	if field.Flag != goapi.NoFlag {
		description += " " + field.FlagName()
	}
	return description
}

func TestFieldTypes(t *testing.T) {
	underShortNames := strings.NewReplacer("apiextensionsv1.JSON", "runtime.RawExtension", "X_IsNull", "XIsNull")
	for _, test := range []struct{ required, schema, want string }{
		{"x", `{type: integer}`, `int64 json:"x"`},
		{"", `{type: integer, format: int32}`, `*int32 json:"x,omitempty"`},
		{"", `{type: integer, format: int32, minimum: -2147483648, maximum: 2147483647}`, `*int32 json:"x,omitempty"`},
		{"", `{type: integer, format: int32, maximum: 4294967295}`, `*int64 json:"x,omitempty"`},
		{"", `{type: integer, format: int32, minimum: -2147483649}`, `*int64 json:"x,omitempty"`},
		{"", `{type: integer, format: int32, default: 3000000000}`, `*int64 json:"x,omitempty"`},
		{"", `{type: integer, format: int32, enum: [1, 3000000000]}`, `*int64 json:"x,omitempty"`},
		{"x", `{type: boolean, default: true}`, `*bool json:"x,omitempty"`},
		{"", `{type: array, items: {type: number, nullable: true}}`, `[]*float64 json:"x,omitzero"`},
		{"", `{type: object, additionalProperties: ` + aStruct + `}`, `map[string]WidgetX json:"x,omitzero"`},
		{"", `{type: string, enum: [a]}`, `*WidgetX json:"x,omitzero"`},
		{"x", `{type: string, format: date-time}`, `metav1.Time json:"x"`},
		{"", `{type: string, format: byte}`, `[]byte json:"x,omitzero"`},
		{"x", `{x-kubernetes-int-or-string: true}`, `intstr.IntOrString json:"x"`},
		{"x", `{type: object, x-kubernetes-preserve-unknown-fields: true}`, `runtime.RawExtension json:"x"`},
		{"x", `{x-kubernetes-preserve-unknown-fields: true}`, `apiextensionsv1.JSON json:"x"`},
		{"x", `{type: string, nullable: true}`, `*string json:"x"`},
		{"", `{type: string, nullable: true, default: a}`, `*string json:"x,omitzero" crdloom:"null" X_IsNull`},
		{"x", `{` + condition + `}}`, `metav1.Condition json:"x"`},
		{"x", `{` + condition + `, severity: {type: string}}}`, `WidgetX json:"x"`},
		{"x", `{` + strings.Replace(condition, "reason, ", "", 1) + `}}`, `WidgetX json:"x"`},
	} {
		crd := crdOf("Widget", `properties: {spec: {type: object, required: [`+test.required+`], properties: {x: `+test.schema+`}}}`)
		for naming, want := range map[string]string{"path": test.want, "short": underShortNames.Replace(test.want)} {
			spec := modelOf(t, naming, crd)[0].Packages[0].Kinds[0].Root.Field("spec").Type.Struct()
			if got := describeField(spec.Field("x")); got != want {
				t.Errorf("%s, required: [%s], under %s names\n got %s\nwant %s", test.schema, test.required, naming, got, want)
			}
		}
	}
}

func TestSpecIsOmittedOnlyWhereItsZeroValueIsInvalid(t *testing.T) {
	const written, omitted = `WidgetSpec json:"spec"`, `WidgetSpec json:"spec,omitzero"`
	for spec, want := range map[string]string{
		`properties: {a: {type: string, minLength: 1}}`:                                               written,
		`required: [a], properties: {a: {type: string}}`:                                              written,
		`required: [a], properties: {a: {type: string, minLength: 1}}`:                                omitted,
		`required: [a], properties: {a: {type: string, minLength: 1, default: b}}`:                    written,
		`required: [a], properties: {a: {type: array, items: {type: string}}}`:                        omitted,
		`required: [a], properties: {a: {type: string, enum: [b]}}`:                                   omitted,
		`oneOf: [{required: [a]}], properties: {a: {type: string}}`:                                   omitted,
		`x-kubernetes-validations: [{rule: "has(self.a)"}], properties: {a: {type: string}}`:          omitted,
		`x-kubernetes-validations: [{rule: "!has(self.a)"}], properties: {a: {type: string}}`:         written,
		`x-kubernetes-validations: [{rule: self.a}], properties: {a: {type: boolean, default: true}}`: written,
	} {
		for _, naming := range []string{"short", "path"} {
			root := modelOf(t, naming, crdOf("Widget", `properties: {spec: {type: object, `+spec+`}}`))[0].Packages[0].Kinds[0].Root
			if got := describeField(root.Field("spec")); got != want {
				t.Errorf("%s, under %s names\n got %s\nwant %s", spec, naming, got, want)
			}
		}
	}
}

func TestPathNames(t *testing.T) {
	block := `{type: object, properties: {nodeConfig: ` + aStruct + `}}`
	got := identifiers(pathModelOf(t,
		crdOf("Device", `properties: {name: `+text+`, status: {type: object, properties: {renewal: `+aStruct+`}}, spec: {type: object, properties: {
			portRange: `+aStruct+`, port: {type: object, properties: {range: `+aStruct+`}}, list: `+aStruct+`, status: `+aStruct+`,
			podIP: `+text+`, podIp: `+text+`, deepCopy: `+text+`, op: {type: string, enum: ["<", "<=", "", http, HTTP, get]}}}}`),
		crdOf("Cluster", `properties: {spec: {type: object, properties: {forProvider: `+block+`, initProvider: `+block+`}},
			status: {type: object, properties: {atProvider: `+block+`}}}`),
		withSpec("Resource", `limits: `+aStruct), withSpec("postgresql", `a: `+text),
	))
	for subject, want := range map[string]string{
		"Device type spec":                          "DeviceSpec",
		"Device type status":                        "DeviceStatus",
		"Device type status.renewal":                "DeviceStatusRenewal",
		"Device type spec.portRange":                "DevicePortRange",
		"Device type spec.port.range":               "Device_Spec_Port_Range",
		"Device type spec.list":                     "Device_Spec_List",
		"Device type spec.status":                   "Device_Spec_Status",
		"Device field name":                         "Name_",
		"Device field spec.deepCopy":                "DeepCopy_",
		"Device field spec.podIP":                   "PodIP_podIP",
		"Device field spec.podIp":                   "PodIP_podIp",
		"Device constant spec.op=get":               "DeviceOpGet",
		"Device constant spec.op=<=":                "DeviceOpLessEqual",
		"Device constant spec.op=":                  "DeviceOpEmpty",
		"Device constant spec.op=http":              "DeviceOp_http",
		"Device constant spec.op=HTTP":              "DeviceOp_HTTP",
		"Cluster type spec.forProvider":             "ClusterParameters",
		"Cluster type spec.initProvider.nodeConfig": "ClusterNodeConfigInitParameters",
		"Cluster type status.atProvider.nodeConfig": "ClusterNodeConfigObservation",
		"Resource type ":                            "Resource_",
		"Resource list":                             "ResourceList",
		"Resource type spec.limits":                 "ResourceLimits",
		"postgresql type ":                          "Postgresql",
	} {
		if got := got["v1/"+subject]; got != want {
			t.Errorf("%s is called %q, want %s", subject, got, want)
		}
	}
}

func TestManagedResourcesShareTypesByShapeAlone(t *testing.T) {
	secret := `{type: object, required: [key, name], properties: {key: ` + text + `, name: ` + text + `}}`
	forProvider := `forProvider: {type: object, properties: {token: ` + secret + `, lookalikeSecretRef: ` + aStruct + `}}`
	pkg := pathModelOf(t, withSpec("A", forProvider), withSpec("B", forProvider))[0].Packages[0]
	for _, kind := range pkg.Kinds {
		parameters := kind.Root.Field("spec").Type.Struct().Field("forProvider").Type.Struct()
		if got := parameters.Field("token").Type.Struct(); len(pkg.Shared) != 1 || got != pkg.Shared[0] || got.Name != "CrossplaneLocalSecretKeySelector" {
			t.Errorf("%s's token is a %s", kind.Base, got.Name)
		}
		if got := parameters.Field("lookalikeSecretRef").Type.Struct().Name; got != kind.Base+"LookalikeSecretRefParameters" {
			t.Errorf("%s's lookalikeSecretRef is a %s", kind.Base, got)
		}
	}
}
