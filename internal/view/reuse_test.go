package view_test

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema/crdtest"
	"github.com/crdloom/crdloom/internal/view"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
	"github.com/crdloom/crdloom/internal/view/viewtest"
)

const (
	duration   = "{type: string, pattern: '^([0-9]+(s|m|h))+$'}"
	quantities = `{type: object, additionalProperties: {x-kubernetes-int-or-string: true, pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))` +
		`(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$'}}`
	keySelector = "{type: object, required: [key], properties: {key: " + text + ", name: " + text + ", optional: {type: boolean}}}"
)

var reusing = config.Types{ReuseK8s: true}

func conditions(required, reason string) string {
	return "conditions: {type: array, items: {type: object, required: [" + required + "], properties: {type: " + text + ", status: {type: string, enum: ['True', 'False']}, " +
		"reason: " + reason + ", message: " + text + ", lastTransitionTime: {type: string, format: date-time}, observedGeneration: {type: integer}}}}"
}

func TestEachPlaceOfAShapeGetsTheTypeThatItLooksLike(t *testing.T) {
	expect(t, chosen(t, reusing, "configMap: "+keySelector+", script: "+keySelector+", tokenSecret: "+keySelector),
		"WidgetSpec.ConfigMap *corev1.ConfigMapKeySelector", "WidgetSpec.TokenSecret *corev1.SecretKeySelector", "WidgetSpec.Script *Script")
	name := object("name: " + text)
	expect(t, chosen(t, reusing, "secretRef: "+name+", user: "+name), "WidgetSpec.SecretRef *corev1.LocalObjectReference", "WidgetSpec.User *User")
}

func TestConditionsAreKubernetesUnlessAValidOneWouldSuffer(t *testing.T) {
	for properties, want := range map[string]string{
		conditions("type, status", text):                                   "[]metav1.Condition",
		conditions("type, status, reason", "{type: string, minLength: 1}"): "[]metav1.Condition",
		conditions("type, status", "{type: string, minLength: 1}"):         "[]WidgetCondition",
		conditions("type, status", "{type: string, pattern: '^[A-Z]'}"):    "[]WidgetCondition",
		conditions("type, status", "{type: string, default: Pending}"):     "[]WidgetCondition",
		conditions("type, status", "{type: string, not: {enum: ['']}}"):    "[]WidgetCondition",
		conditions("type, status, observedGeneration", text):               "[]WidgetCondition",
		conditions("type", text):                                           "[]WidgetCondition",
	} {
		expect(t, chosen(t, reusing, properties), "WidgetSpec.Conditions "+want)
	}
}

func TestTypesThatRespellNeedAMemory(t *testing.T) {
	plain := plainStructs(t)
	plain.ReuseK8s = true
	expect(t, chosen(t, plain, conditions("type, status", text)+", limits: "+quantities+", wait: "+duration),
		"WidgetSpec.Conditions []WidgetCondition", "WidgetSpec.Limits corev1.ResourceList", "WidgetSpec.Wait *string")
}

func TestTurningReuseOnLeavesWhatIsInsideAReplacedType(t *testing.T) {
	api, file := viewtest.Widget(t, "resources: "+object("limits: "+quantities+", requests: "+quantities)), namesfile.New()
	for _, options := range []config.Types{{}, reusing} {
		diags := new(diag.List)
		view.NewPlan(api, new(config.Config), config.WithDefaults(options, diags), diags).Groups(file, diags, diags)
		file = namesfile.Parse("names.yaml", file.Encode(), diags)
	}
	expect(t, strings.ReplaceAll(string(file.Encode()), "  ", ""), "resources: Resources *corev1.ResourceRequirements", "limits: Limits map[string]resource.Quantity")
}

func TestASpecIsWrittenIfItsZeroDurationIsValid(t *testing.T) {
	presenceAfter := func(waits ...string) (presence goapi.Presence) {
		file, diags := namesfile.New(), new(diag.List)
		for _, wait := range waits {
			api := crdtest.API(t, crdtest.CRD{Root: "properties: {spec: {type: object, required: [wait], properties: {wait: " + wait + "}}}"})
			groups := view.NewPlan(api, new(config.Config), config.WithDefaults(reusing, diags), diags).Groups(file, diags, diags)
			presence, file = groups[0].Packages[0].Kinds[0].Root.Field("spec").Presence, namesfile.Parse("names.yaml", file.Encode(), diags)
		}
		return presence
	}
	if presenceAfter(duration) != goapi.Always {
		t.Error("a spec of 0s is left out")
	}
	if presenceAfter("{type: string, x-kubernetes-validations: [{rule: \"duration(self) >= duration('1s')\"}]}") != goapi.OmitZero {
		t.Error("a spec of 0s is written, though its rule refuses that")
	}
	if presenceAfter(text, duration) != goapi.OmitZero {
		t.Error(`a field that has kept its string is written as "", which its pattern refuses`)
	}
}

func TestGrowthKeepsReusedTypes(t *testing.T) {
	before := conditions("type, status", text) + ", limits: " + quantities + ", wait: " + duration + ", pause: " + text
	after := strings.Replace(conditions("type, status", text), "message:", "severity: "+text+", message:", 1) +
		", limits: {type: object, additionalProperties: {x-kubernetes-int-or-string: true}}, wait: " + text + ", pause: " + duration
	expect(t, chosen(t, reusing, before, after),
		"WidgetSpec.Conditions []metav1.Condition", "WidgetSpec.Limits corev1.ResourceList", "WidgetSpec.Wait *metav1.Duration", "WidgetSpec.Pause *string",
		"v1 Widget spec.conditions has outgrown metav1.Condition", "v1 Widget spec.limits has outgrown", "v1 Widget spec.wait has outgrown metav1.Duration")
}
