package user

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/conversion"
	"sigs.k8s.io/yaml"

	v1 "example.com/user/edge/edge.example.com/v1"
	"example.com/user/edge/edge.example.com/v1alpha1"
	"example.com/user/edge/edge.example.com/v1beta1"
)

const annotation = "crdloom.github.io/conversion"

var (
	_ conversion.Hub         = (*v1.Gateway)(nil)
	_ conversion.Convertible = (*v1beta1.Gateway)(nil)
	_ conversion.Convertible = (*v1alpha1.Gateway)(nil)
	_ conversion.Hub         = (*v1beta1.Route)(nil)
	_ conversion.Convertible = (*v1alpha1.Route)(nil)
	_ conversion.Hub         = (*v1alpha1.Policy)(nil)
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func set[Part any](t testing.TB, part *Part, text string) {
	t.Helper()
	*part = *new(Part)
	must(t, yaml.UnmarshalStrict([]byte("{"+text+"}"), part))
}

func expect[Part any](t *testing.T, got Part, text string) {
	t.Helper()
	var want Part
	set(t, &want, text)
	if !reflect.DeepEqual(got, want) {
		data, _ := json.Marshal(got)
		t.Errorf("got %s, want {%s}", data, text)
	}
}

func TestToTheHubAndBack(t *testing.T) {
	for _, test := range []struct {
		name, spoke, hub string
		annotated        bool
	}{
		{"nothing differs", "class: a, listeners: [{name: web}]", "class: a, listeners: [{name: web}]", false},
		{"a list of one", "tls: [{secret: a}]", "tls: {secret: a}", false},
		{"a list of two", "tls: [{secret: a}, {secret: b}]", "tls: {secret: a}", true},
		{"a list of none", "tls: []", "", true},
		{"a field that is gone", "legacy: a, tls: [{cipher: b}]", "tls: {}", true},
		{"values that fit", "weight: 2, limit: 3, target: 4", "weight: 2, limit: 3, target: 4", false},
		{"values that do not", "class: a, weight: 0.5, limit: 9007199254740993, target: http, since: today", "class: a", true},
		{"free-form fields", "options: {other: [1], retries: 2}", "options: {retries: 2}", true},
		{"fields that the hub requires", "probe: {}", "probe: {path: '', port: 0}", true},
		{"a hook", "timeout: 1m30s", "timeout: 90", false},
		{"a hook that loses the spelling", "timeout: 90s", "timeout: 90", true},
		{"a hook on the object", "hostname: a", "host: a", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			spoke, hub, back := &v1alpha1.Gateway{}, &v1.Gateway{}, &v1alpha1.Gateway{}
			spoke.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Gateway"))
			spoke.ObjectMeta = metav1.ObjectMeta{Name: "edge", Labels: map[string]string{"a": "b"}, CreationTimestamp: metav1.Now()}
			set(t, &spoke.Spec, test.spoke)
			set(t, &hub.Spec, "class: overwritten, ttl: 1")
			must(t, spoke.ConvertTo(hub))
			expect(t, hub.Spec, test.hub)
			if _, annotated := hub.Annotations[annotation]; annotated != test.annotated || hub.APIVersion != "edge.example.com/v1" {
				t.Errorf("the hub is of %s and has the annotations %v", hub.APIVersion, hub.Annotations)
			}
			must(t, back.ConvertFrom(hub))
			hub.Labels["a"] = "changed"
			if !reflect.DeepEqual(back, spoke) || spoke.Labels["a"] != "b" {
				t.Errorf("came back as %+v, from %+v", back, spoke)
			}
		})
	}
}

func TestAnEditInTheHubWins(t *testing.T) {
	for _, test := range []struct{ name, spoke, edited, want string }{
		{"beside a kept field", "class: a, legacy: x", "class: b", "class: b, legacy: x"},
		{"over a value that did not fit", "weight: 0.5, target: http", "weight: 2", "weight: 2, target: http"},
		{"over a hook's spelling", "timeout: 90s", "timeout: 5", "timeout: 5s"},
		{"removing a hook's value", "timeout: 90s", "", ""},
		{"in the first of several", "tls: [{secret: a, cipher: x}, {secret: b}]", "tls: {secret: c}", "tls: [{secret: c, cipher: x}, {secret: b}]"},
		{"removing the first of several", "tls: [{secret: a, cipher: x}, {secret: b}]", "", ""},
		{"over an empty list", "tls: []", "tls: {secret: a}", "tls: [{secret: a}]"},
		{"over a filled-in field", "probe: {}", "probe: {path: /, port: 0}", "probe: {path: /}"},
	} {
		t.Run(test.name, func(t *testing.T) {
			spoke, hub := &v1alpha1.Gateway{}, &v1.Gateway{}
			set(t, &spoke.Spec, test.spoke)
			must(t, spoke.ConvertTo(hub))
			set(t, &hub.Spec, test.edited)
			must(t, spoke.ConvertFrom(hub))
			expect(t, spoke.Spec, test.want)
			if spoke.Annotations != nil {
				t.Errorf("the annotations %v are left", spoke.Annotations)
			}
		})
	}
}

func TestKeptDataFollowsItsItem(t *testing.T) {
	const (
		listeners = "listeners: [{name: a, port: 1, protocol: TCP}, {name: b, port: 2, protocol: UDP}]"
		backends  = "backends: [{host: a, port: 80, zone: east}, {host: b, port: 80, zone: west}]"
		twins     = "backends: [{host: a, zone: east}, {host: a}, {host: a, zone: west}]"
	)
	for _, test := range []struct{ name, hub, edited, want string }{
		{"reordered", backends, "backends: [{host: b, port: 80}, {host: a, port: 80}]",
			"backends: [{host: b, port: 80, zone: west}, {host: a, port: 80, zone: east}]"},
		{"removed", backends, "backends: [{host: b, port: 80}]", "backends: [{host: b, port: 80, zone: west}]"},
		{"all removed", backends, "backends: []", "backends: []"},
		{"inserted", listeners, "listeners: [{name: c}, {name: a, port: 1}]", "listeners: [{name: c}, {name: a, port: 1, protocol: TCP}]"},
		{"edited and moved", backends, "backends: [{host: b, port: 81}]", "backends: [{host: b, port: 81, zone: west}]"},
		{"replaced", backends, "backends: [{host: c, port: 80}, {host: b, port: 80}]", "backends: [{host: c, port: 80}, {host: b, port: 80, zone: west}]"},
		{"edited under its name", listeners, "listeners: [{name: b, port: 1}]", "listeners: [{name: b, port: 1, protocol: UDP}]"},
		{"under another name", listeners, "listeners: [{name: c, port: 1}]", "listeners: [{name: c, port: 1}]"},
		{"by the list's key", "pools: [{id: a, name: x, spot: true}, {id: b, name: z}]", "pools: [{id: b, name: x}, {id: a, name: z}]",
			"pools: [{id: b, name: x}, {id: a, name: z, spot: true}]"},
		{"equal items", twins, "backends: [{host: c}, {host: a}, {host: a}, {host: a}]",
			"backends: [{host: c}, {host: a, zone: east}, {host: a}, {host: a, zone: west}]"},
		{"one of equal items edited", twins, "backends: [{host: c}, {host: a}, {host: a}]", "backends: [{host: c}, {host: a}, {host: a, zone: west}]"},
		{"an entry of a map", "zones: {a: {drained: true}, b: {drained: true}}", "zones: {b: {share: 1}}", "zones: {b: {share: 1, drained: true}}"},
	} {
		t.Run(test.name, func(t *testing.T) {
			spoke, hub := &v1alpha1.Gateway{}, &v1.Gateway{}
			set(t, &hub.Spec, test.hub)
			must(t, spoke.ConvertFrom(hub))
			set(t, &spoke.Spec, test.edited)
			must(t, spoke.ConvertTo(hub))
			expect(t, hub.Spec, test.want)
			if hub.Annotations != nil {
				t.Errorf("the annotations %v are left", hub.Annotations)
			}
		})
	}
}

func TestAStatusThatWasEmptyInTheSpokeKeepsItsFields(t *testing.T) {
	spoke, hub := &v1alpha1.Gateway{}, &v1.Gateway{}
	set(t, &hub.Status, "attached: 2")
	must(t, spoke.ConvertFrom(hub))
	set(t, &spoke.Status, "address: a")
	must(t, spoke.ConvertTo(hub))
	expect(t, hub.Status, "address: a, attached: 2")
}

func TestAKeyOfANewerHubIsNotShownWhereAnEditCouldNotReturn(t *testing.T) {
	spoke, hub := &v1alpha1.Gateway{}, &v1.Gateway{}
	set(t, hub, "spec: {legacy: a}")
	must(t, spoke.ConvertFrom(hub))
	expect(t, spoke.Spec, "")
	must(t, spoke.ConvertTo(hub))
	if paths := hub.UnknownPaths(); !reflect.DeepEqual(paths, []string{"spec.legacy"}) {
		t.Errorf("the hub has the unknown keys %v", paths)
	}
}

// Stored objects hold this form, so later releases must read it.
func TestTheAnnotationKeepsItsForm(t *testing.T) {
	spoke, hub := &v1alpha1.Gateway{}, &v1.Gateway{}
	set(t, &spoke.Spec, "legacy: a, tls: [{cipher: x}, {secret: b}], probe: {}")
	must(t, spoke.ConvertTo(hub))
	const ofSpoke = `{"v1alpha1":{"fields":{"spec":{"fields":{"legacy":{"value":"a"},"probe":{"fields":{"path":{"if":"Eq4yyx7A"}}},` +
		`"tls":{"first":{"fields":{"cipher":{"value":"x"}}},"rest":[{"secret":"b"}]}}}}}}`
	if got := hub.Annotations[annotation]; got != ofSpoke {
		t.Errorf("got %s", got)
	}
	set(t, hub, "spec: {backends: [{host: a, zone: east}], pools: [{id: a, spot: true}]}, status: {attached: 1}")
	must(t, spoke.ConvertFrom(hub))
	const ofHub = `{"v1":{"fields":{"spec":{"fields":{"backends":{"items":[{"is":"9iTbQsO6","marks":["4e4y0TRd"],"patch":{"fields":{"zone":{"value":"east"}}}}]},` +
		`"pools":{"items":[{"is":"hIml3rRU","id":"hIml3rRU","patch":{"fields":{"spot":{"value":true}}}}],"keys":["id"]}}},` +
		`"status":{"fields":{"attached":{"value":1}},"create":true}}}}`
	if got := spoke.Annotations[annotation]; got != ofHub {
		t.Errorf("got %s", got)
	}
}

func TestErrors(t *testing.T) {
	convert := func(spec string, annotations map[string]string, hub conversion.Hub) error {
		spoke := &v1alpha1.Gateway{ObjectMeta: metav1.ObjectMeta{Name: "edge", Annotations: annotations}}
		set(t, &spoke.Spec, spec)
		return spoke.ConvertTo(hub)
	}
	hub := &v1.Gateway{}
	for want, err := range map[string]error{
		`converting Gateway "edge" from v1alpha1 to v1: spec.headers: the two versions give it different types; ` +
			"set v1alpha1.Gateway_Hooks.SpecHeaders.ToHub": convert("headers: [{name: a, value: b}]", nil, hub),
		`spec.timeout: time: invalid duration "soon"`:                     convert("timeout: soon", nil, hub),
		"the annotation " + annotation + " is damaged; remove it":         convert("", map[string]string{annotation: "{"}, hub),
		"the hub of *v1alpha1.Gateway is *v1.Gateway, not *v1beta1.Route": convert("", nil, &v1beta1.Route{}),
		"an object is nil": convert("", nil, (*v1.Gateway)(nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %s", err, want)
		}
	}
	if !reflect.DeepEqual(hub, &v1.Gateway{}) {
		t.Errorf("a conversion that failed left %+v", hub)
	}
}

func TestRandomObjectsThroughEveryPair(t *testing.T) {
	for _, set := range sets {
		t.Run(set.Name, func(t *testing.T) { set.Check(t, perPair) })
	}
}
