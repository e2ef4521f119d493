package fleet

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"example.com/user/api"
	apply "example.com/user/api/client/applyconfiguration/example.com/v1"
	v1 "example.com/user/api/example.com/v1"
	"example.com/user/api/example.com/v1beta1"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// server holds one Fleet, which starts with a spec and a status given as JSON.
type server struct {
	client.Client
	t     *testing.T
	fleet *v1.Fleet
}

func start(t *testing.T, spec, status string) server {
	scheme := runtime.NewScheme()
	must(t, api.AddToScheme(scheme))
	c, err := client.New(config.GetConfigOrDie(), client.Options{Scheme: scheme})
	must(t, err)
	object := new(unstructured.Unstructured)
	must(t, object.UnmarshalJSON([]byte(`{"apiVersion": "example.com/v1", "kind": "Fleet", "metadata": {"generateName": "f-"}, "spec": `+spec+`}`)))
	must(t, c.Create(t.Context(), object))
	object.Object["status"] = decoded(t, status)
	must(t, c.Status().Update(t.Context(), object))
	s := server{c, t, new(v1.Fleet)}
	must(t, c.Get(t.Context(), client.ObjectKeyFromObject(object), s.fleet))
	return s
}

func decoded(t *testing.T, text string) (value any) {
	must(t, json.Unmarshal([]byte(text), &value))
	return value
}

func (s server) expect(want string, path ...string) {
	s.t.Helper()
	stored := new(unstructured.Unstructured)
	stored.SetGroupVersionKind(v1.GroupVersion.WithKind("Fleet"))
	must(s.t, s.Get(s.t.Context(), client.ObjectKeyFromObject(s.fleet), stored))
	value, _, _ := unstructured.NestedFieldNoCopy(stored.Object, path...)
	got, _ := json.Marshal(value)
	if !reflect.DeepEqual(decoded(s.t, string(got)), decoded(s.t, want)) {
		s.t.Errorf("the server has %s at %q, want %s", got, path, want)
	}
}

func TestResourceLists(t *testing.T) {
	const spec = `{"target": {"cpu": 2, "memory": "1024Mi"}, "limits": null, "zones": {"a": {}}, "steps": [{"cpu": "0.5"}], "grace": "1h"}`
	s := start(t, spec, `{}`)
	var container corev1.Container
	container.Resources.Requests = s.fleet.Spec.Target
	if container.Resources.Requests.Memory().Value() != 1<<30 || s.fleet.Spec.Steps[0].Cpu().MilliValue() != 500 {
		t.Errorf("read %+v", s.fleet.Spec)
	}
	s.fleet.DeepCopy().Spec.Steps[0][corev1.ResourceCPU] = resource.MustParse("9")
	must(t, s.Update(t.Context(), s.fleet))
	s.expect(spec, "spec")

	s.fleet.Spec.Target = corev1.ResourceList{}
	must(t, s.Update(t.Context(), s.fleet))
	s.expect(`{}`, "spec", "target")
	if limits := new(v1.FleetSpec).GetLimits(); limits.Cpu().Value() != 2 {
		t.Errorf("the default is %v", limits)
	}
}

func TestANilResourceListIsNotApplied(t *testing.T) {
	s := start(t, `{"target": {"cpu": "1"}}`, `{}`)
	spec := apply.FleetSpec().WithTarget(nil).WithLimits(corev1.ResourceList{})
	if sent, err := json.Marshal(spec); string(sent) != `{"limits":{}}` {
		t.Errorf("the configuration is %s, %v", sent, err)
	}
	must(t, s.Apply(t.Context(), apply.Fleet(s.fleet.Name).WithSpec(apply.FleetSpec().WithTarget(nil)), client.FieldOwner("test")))
	s.expect(`{"cpu": "1"}`, "spec", "target")
}

func TestDurations(t *testing.T) {
	const spec = `{"grace": "90m", "timeout": "1500ms", "backoffs": ["1h"], "interval": "1.50s", "expiry": "Never", "limits": {}}`
	s := start(t, spec, `{}`)
	if read := s.fleet.Spec; read.Grace.Duration != 90*time.Minute || read.Timeout.Duration != read.Interval.Duration || *read.Expiry != "Never" {
		t.Errorf("read %+v", read)
	}
	must(t, s.Update(t.Context(), s.fleet))
	s.expect(spec, "spec")

	s.fleet.Spec.Grace.Duration, s.fleet.Spec.Interval.Duration, s.fleet.Spec.Timeout.Duration = 2*time.Hour, 2500*time.Millisecond, 2500*time.Millisecond
	s.fleet.Spec.Backoffs = []metav1.Duration{{}, {Duration: 250 * time.Millisecond}, {Duration: time.Hour + time.Millisecond}}
	must(t, s.Update(t.Context(), s.fleet))
	s.expect(`{"grace": "2h0m0s", "timeout": "2s500ms", "backoffs": ["0s", "250ms", "1h0m0s1ms"], "interval": "2.5s", "expiry": "Never", "limits": {}}`, "spec")

	alone, err := json.Marshal(v1.FleetSpec{Tick: &metav1.Duration{Duration: 5 * time.Microsecond}, Timeout: &metav1.Duration{Duration: 1500 * time.Millisecond}})
	if string(alone) != `{"tick":"5us","timeout":"1s500ms"}` {
		t.Errorf("a spec alone is %s, %v", alone, err)
	}
	if grace := new(v1.FleetSpec).GetGrace(); grace.Duration != time.Hour {
		t.Errorf("the default is %v", grace)
	}
}

func TestConversionKeepsSpellings(t *testing.T) {
	for _, grace := range []string{"90m", "soon"} {
		hub, back := new(v1.Fleet), new(v1beta1.Fleet)
		must(t, (&v1beta1.Fleet{Spec: v1beta1.FleetSpec{Grace: &grace}}).ConvertTo(hub))
		must(t, back.ConvertFrom(hub))
		if back.Spec.GetGrace() != grace || grace == "90m" && hub.Spec.GetGrace().Duration != 90*time.Minute {
			t.Errorf("%s became %+v, and then %+v", grace, hub.Spec, back.Spec)
		}
	}
}

func TestAConditionWithDefaultsSettles(t *testing.T) {
	s := start(t, `{}`, `{}`)
	if !s.fleet.Status.SetGradedCondition(v1.GradedCondition{Type: "Ready"}) {
		t.Error("a new condition is no change")
	}
	must(t, s.Status().Update(t.Context(), s.fleet))
	if s.fleet.Status.SetGradedCondition(v1.GradedCondition{Type: "Ready"}) {
		t.Errorf("the same condition is a change: %+v", s.fleet.Status.GradedConditions)
	}
}

func TestConditionsThatRequireLess(t *testing.T) {
	const bare = `{"type": "Ready", "status": "True"}`
	s := start(t, `{}`, `{"conditions": [`+bare+`]}`)
	if !meta.IsStatusConditionTrue(s.fleet.GetConditions(), "Ready") {
		t.Errorf("read %+v", s.fleet.Status)
	}
	must(t, s.Status().Update(t.Context(), s.fleet))
	s.expect(`[`+bare+`]`, "status", "conditions")

	// A condition that a program builds has an empty reason, and no time.
	built := func(name string) string {
		return `{"type": "` + name + `", "status": "False", "reason": "", "message": ""}`
	}
	s.fleet.Status.Conditions[0].Message = "fine"
	s.fleet.Status.Conditions = append(s.fleet.Status.Conditions, metav1.Condition{Type: "Updated", Status: metav1.ConditionFalse})
	must(t, s.Status().Update(t.Context(), s.fleet))
	before := s.fleet.DeepCopy()
	s.fleet.Status.Conditions = append(s.fleet.Status.Conditions, metav1.Condition{Type: "Patched", Status: metav1.ConditionFalse})
	must(t, s.Status().Patch(t.Context(), s.fleet, client.MergeFrom(before)))
	s.expect(`[{"type": "Ready", "status": "True", "message": "fine"}, `+built("Updated")+`, `+built("Patched")+`]`, "status", "conditions")

	applied := &v1.Fleet{Status: v1.FleetStatus{Conditions: []metav1.Condition{{Type: "Applied", Status: metav1.ConditionFalse}}}}
	applied.APIVersion, applied.Kind, applied.Name = "example.com/v1", "Fleet", s.fleet.Name
	must(t, s.Status().Patch(t.Context(), applied, client.Apply, client.FieldOwner("test"), client.ForceOwnership))
	s.expect(`[`+built("Applied")+`]`, "status", "conditions")
}

func TestOtherConditions(t *testing.T) {
	s := start(t, `{}`, `{"nodeConditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}`)
	status := &s.fleet.Status
	if status.FindNodeCondition("Other") != nil || status.FindNodeCondition("Ready") != &status.NodeConditions[0] {
		t.Fatal("found the wrong condition")
	}
	condition := status.NodeConditions[0]
	condition.LastTransitionTime = nil
	if status.SetNodeCondition(condition) {
		t.Error("the same condition is a change")
	}
	condition.Message = new("fine")
	if !status.SetNodeCondition(condition) || status.NodeConditions[0].LastTransitionTime.Year() != 2020 {
		t.Errorf("after a new message: %+v", status.NodeConditions)
	}
	condition.Status = "False"
	if !status.SetNodeCondition(condition) || len(status.NodeConditions) != 1 || time.Since(status.NodeConditions[0].LastTransitionTime.Time) > time.Minute {
		t.Errorf("after a new status: %+v", status.NodeConditions)
	}
	condition.Type, condition.LastTransitionTime = "Other", new(metav1.Unix(5, 0))
	if !status.SetNodeCondition(condition) || status.FindNodeCondition("Other").LastTransitionTime.Unix() != 5 {
		t.Errorf("after a new type: %+v", status.NodeConditions)
	}

	legacy := func() v1.LegacyCondition {
		return v1.LegacyCondition{Type: new(v1.LegacyConditionTypeReady), Status: new("True")}
	}
	if !status.SetLegacyCondition(legacy()) || status.SetLegacyCondition(legacy()) {
		t.Errorf("after setting one twice: %+v", status.LegacyConditions)
	}
	_, err := time.Parse(time.RFC3339, *status.FindLegacyCondition("Ready").LastTransitionTime)
	must(t, err)
	status.SetTimelessCondition(v1.TimelessCondition{Type: "Ready", Status: true})
	must(t, s.Status().Update(t.Context(), s.fleet))
	s.expect(`[{"type": "Ready", "status": true}]`, "status", "timelessConditions")
}
