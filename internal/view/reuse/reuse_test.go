package reuse

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

const quantity = `{x-kubernetes-int-or-string: true, pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))` +
	`(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$'}`

var shorthands = strings.NewReplacer(
	"STRING", "{type: string}", "BOOL", "{type: boolean}", "INT32", "{type: integer, format: int32}",
	"QUANTITIES", "{type: object, additionalProperties: "+quantity+"}", "QUANTITY", quantity,
)

// property returns the node of an object under a key of a CRD's root.
func property(t *testing.T, key, keywords string) *schema.Node {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com,
  scope: Cluster, names: {kind: A, plural: as}, versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {`+
		key+`: {type: object, `+shorthands.Replace(keywords)+`}}}}}]}}`), &document); err != nil {
		t.Fatal(err)
	}
	var diags diag.List
	kinds := schema.Decode("a.yaml", yamltree.Normalize("a.yaml", &document, &diags), &diags)
	if len(kinds) != 1 || len(kinds[0].Problems) > 0 {
		t.Fatalf("the test's schema is faulty: %v %v", diags.Sorted(), kinds[0].Problems)
	}
	return kinds[0].Schema.Property(key)
}

func TestFind(t *testing.T) {
	const (
		toleration = "key: STRING, operator: STRING, effect: STRING, tolerationSeconds: {type: integer}"
		keyRef     = "required: [key], properties: {key: STRING, name: STRING, optional: BOOL}"
		port       = "required: [containerPort], properties: {name: STRING, hostPort: INT32, hostIP: STRING, "
	)
	for name, test := range map[string]struct{ key, keywords, note string }{
		"exact":         {"x", "properties: {value: STRING, " + toleration + "}", "reusing corev1.Toleration"},
		"older release": {"x", "properties: {limits: QUANTITIES, requests: QUANTITIES}", "reusing corev1.ResourceRequirements, which also has claims"},
		"secret twin":   {"passwordSecret", keyRef, "reusing corev1.SecretKeySelector"},
		"config twin":   {"configMap", keyRef, "reusing corev1.ConfigMapKeySelector"},
		"twin by description": {"x", `required: [key], properties: {name: {type: string, description: "Name of the referent."},
			key: {type: string, description: "The key of the secret to select from."}, optional: BOOL}`, "reusing corev1.SecretKeySelector"},
		"own default":  {"x", port + "containerPort: INT32, protocol: {type: string, default: TCP}}", "reusing corev1.ContainerPort"},
		"bounded":      {"x", port + "containerPort: {type: integer, minimum: 1, maximum: 65535}, protocol: STRING}", "reusing corev1.ContainerPort"},
		"zero refused": {"x", "properties: {value: {type: string, default: a, minLength: 1}, " + toleration + "}", "reusing corev1.Toleration"},

		"small, by chance":  {"x", "required: [name, value], properties: {name: STRING, value: STRING}", ""},
		"a name, by chance": {"x", "properties: {name: STRING}", ""},
		"words, by chance":  {"x", "required: [name], properties: {name: {type: string, description: Name is the name of the network.}}", ""},
		"older copy": {"emptyDir", "properties: {medium: STRING, sizeLimit: QUANTITY}",
			"not reusing corev1.EmptyDirVolumeSource: it lacks the type's newer mode, which only --naming short allows in so small a type"},
		"part, by name": {"secretKeyRef", "required: [key], properties: {key: STRING, name: STRING}",
			"not reusing corev1.SecretKeySelector: it lacks optional, and what is left may be alike by chance"},
		"part, by chance": {"x", "properties: {apiVersion: STRING, kind: STRING, name: STRING, namespace: STRING}", ""},

		"another field": {"x", "properties: {value: STRING, note: STRING, " + toleration + "}",
			"not reusing corev1.Toleration: x.note is not a field of corev1.Toleration"},
		"another field, below": {"resources", `properties: {limits: QUANTITIES, requests: QUANTITIES,
			claims: {type: array, items: {type: object, properties: {name: STRING, count: INT32}}}}`,
			"not reusing corev1.ResourceRequirements: resources.claims[].count is not a field of corev1.ResourceClaim"},
		"unknown fields": {"x", "x-kubernetes-preserve-unknown-fields: true, properties: {value: STRING, " + toleration + "}",
			"not reusing corev1.Toleration: x keeps unknown fields, which corev1.Toleration would drop"},
		"another type": {"x", "properties: {value: BOOL, " + toleration + "}",
			"not reusing corev1.Toleration: x.value is of type boolean, with values that string cannot hold"},
		"wide integer": {"x", port + "containerPort: {type: integer}, protocol: STRING}",
			"not reusing corev1.ContainerPort: x.containerPort may need more than the 32 bits that the type has for it"},
		"another default": {"x", port + "containerPort: INT32, protocol: {type: string, default: UDP}}",
			"not reusing corev1.ContainerPort: x.protocol has a default, which would replace an explicit empty value that the type drops"},
		"required": {"tolerations", "required: [value], properties: {value: STRING, " + toleration + "}",
			"not reusing corev1.Toleration: tolerations.value is required and may be empty, but the type drops an empty value"},
		"null": {"x", "properties: {value: {type: string, nullable: true, default: ''}, " + toleration + "}",
			"not reusing corev1.Toleration: x.value may be null, which the type would not keep"},
		"oneOf": {"x", "oneOf: [{required: [value]}, {required: [effect]}], properties: {value: STRING, " + toleration + "}",
			"not reusing corev1.Toleration: x.value is checked for presence, but the type drops an empty value"},
		"rule": {"x", "x-kubernetes-validations: [{rule: has(self.value)}], properties: {value: STRING, " + toleration + "}",
			"not reusing corev1.Toleration: x.value is checked for presence, but the type drops an empty value"},
		"added key": {"secretKeyRef", "properties: {key: {type: string, default: password}, name: STRING, optional: BOOL}",
			"not reusing corev1.SecretKeySelector: secretKeyRef.key has a default, but the type always writes an empty value for it"},
		"added invalid key": {"secretKeyRef", "properties: {key: {type: string, minLength: 1}, name: STRING, optional: BOOL}",
			"not reusing corev1.SecretKeySelector: secretKeyRef.key is optional, but the type always writes an empty value for it, which the CRD refuses"},
	} {
		t.Run(name, func(t *testing.T) {
			checkFind(t, Matcher{}, test.key, test.keywords, test.note)
		})
	}
}

func checkFind(t *testing.T, matcher Matcher, key, keywords, want string) {
	t.Helper()
	var diags diag.List
	found := matcher.Find(property(t, key, keywords), &diags)
	var note string
	for _, detail := range diags.Sorted() {
		note += strings.TrimPrefix(detail.Message, key+": ")
	}
	if note != want || (found != nil) != strings.HasPrefix(want, "reusing") {
		t.Errorf("%s: got %v with the note %q, want %q", key, found, note, want)
	}
}

func TestOlderCopies(t *testing.T) {
	matcher := Matcher{Refined: true}
	checkFind(t, matcher, "emptyDir", "properties: {medium: STRING, sizeLimit: QUANTITY}", "reusing corev1.EmptyDirVolumeSource, which also has mode")
	checkFind(t, matcher, "grpc", "required: [port], properties: {port: INT32, service: STRING}", "reusing corev1.GRPCAction, which also has mode")
	checkFind(t, matcher, "x", "properties: {medium: STRING, sizeLimit: QUANTITY}", "")
	// A type that matches whole comes before one that has grown.
	checkFind(t, matcher, "secretRef", "properties: {name: STRING}", "reusing corev1.LocalObjectReference")
	// No release of the type lacked this field.
	checkFind(t, matcher, "secretKeyRef", "required: [key], properties: {key: STRING, name: STRING}",
		"not reusing corev1.SecretKeySelector: it lacks optional, and what is left may be alike by chance")
}

func TestDoubtfulMatchesAreRefused(t *testing.T) {
	const (
		requirement = "required: [key, operator], properties: {key: STRING, operator: STRING, values: {type: array, items: STRING}}"
		reference   = "properties: {apiGroup: {type: string, description: APIGroup is the group for the resource being referenced}, name: STRING, " +
			"kind: {type: string, description: Kind is the type of resource being referenced"
	)
	for _, test := range [][3]string{
		{"rules", requirement, "not reusing corev1.NodeSelectorRequirement: nothing tells it from metav1.LabelSelectorRequirement"},
		{"matchFields", requirement, "reusing corev1.NodeSelectorRequirement"},
		{"os", "required: [name], properties: {name: STRING}", "not reusing corev1.PodOS: it has only a name, and nothing around it is like Kubernetes'"},
		{"x", "required: [kind, name], " + reference + "}}", "reusing corev1.TypedLocalObjectReference"},
		{"x", "required: [apiGroup, kind, name], " + reference + "}}", "reusing rbacv1.RoleRef"},
		{"x", "required: [kind, name], " + reference + ", enum: [A]}}", "not reusing corev1.TypedLocalObjectReference: x.kind is an enum, where the type has any string"},
	} {
		checkFind(t, Matcher{Refined: true}, test[0], test[1], test[2])
	}
}

func TestNeighboursTellTwinsApart(t *testing.T) {
	const (
		expressions = "matchExpressions: {type: array, items: {type: object, required: [key, operator], properties: {key: STRING, operator: STRING, values: {type: array, items: STRING}}}}"
		resources   = "resources: {type: object, properties: {limits: QUANTITIES, requests: QUANTITIES}}"
	)
	for properties, want := range map[string]string{
		expressions + ", matchLabels: STRING":                   "metav1.LabelSelectorRequirement",
		expressions + ", matchFields: STRING":                   "corev1.NodeSelectorRequirement",
		resources + ", accessModes: STRING, volumeMode: STRING": "corev1.VolumeResourceRequirements",
		resources + ", selector: STRING, a: STRING, b: STRING":  "corev1.ResourceRequirements",
	} {
		key, _, _ := strings.Cut(properties, ":")
		node := property(t, "x", "properties: {"+properties+"}").Property(key).Innermost()
		if got := (Matcher{Refined: true}).Find(node, new(diag.List)); got == nil || got.String() != want {
			t.Errorf("%s: got %v, want %s", properties, got, want)
		}
	}
}

func TestOlderReleases(t *testing.T) {
	const resources = "properties: {limits: QUANTITIES, requests: QUANTITIES, claims: {type: array, items: {type: object, required: [name], properties: {name: STRING"
	checkFind(t, Matcher{Release: 30}, "resources", resources+"}}}}", "reusing corev1.ResourceRequirements")
	checkFind(t, Matcher{Release: 31}, "resources", resources+", request: STRING}}}}", "reusing corev1.ResourceRequirements")
	checkFind(t, Matcher{Release: 30}, "resources", resources+", request: STRING}}}}",
		"not reusing corev1.ResourceRequirements: resources.claims[].request is not a field of corev1.ResourceClaim before Kubernetes 1.31")
	checkFind(t, Matcher{Release: 30}, "image", "properties: {reference: STRING, pullPolicy: STRING}",
		"not reusing corev1.ImageVolumeSource: image.reference is not a field of corev1.ImageVolumeSource before Kubernetes 1.31")
}

func TestHolds(t *testing.T) {
	toleration := goapi.ImportedType("k8s.io/api/core/v1", "Toleration")
	for keywords, want := range map[string]string{
		"properties: {key: STRING}":                  "<nil>",
		"properties: {key: STRING, note: STRING}":    "x.note is not a field of corev1.Toleration",
		"x-kubernetes-preserve-unknown-fields: true": "x is of type free-form object, with values that corev1.Toleration cannot hold",
	} {
		if got := fmt.Sprint(Matcher{}.Holds(toleration, property(t, "x", keywords))); got != want {
			t.Errorf("%s: got %s, want %s", keywords, got, want)
		}
	}
}
