package jsoncodec

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

type kind struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              spec    `json:"spec"`
	Status            status  `json:"status,omitzero"`
	Section           section `json:"section,omitzero"`
	Memory            string  `json:"-" crdloom:"memory" listKeys:"spec.byName.ports=port&spec.byName.ports=host&spec.byName.ports=host%3D%22a%22"`
}

func (*kind) DeepCopyObject() runtime.Object { panic("the codec copies no object") }

type spec struct {
	Count      *int32                `json:"count,omitempty"`
	Ratio      *float64              `json:"ratio,omitempty"`
	Size       *resource.Quantity    `json:"size,omitempty"`
	At         *metav1.Time          `json:"at,omitempty"`
	Port       *intstr.IntOrString   `json:"port,omitempty"`
	Blob       []byte                `json:"blob,omitzero"`
	Counts     []int32               `json:"counts,omitzero"`
	Limits     corev1.ResourceList   `json:"limits,omitempty"`
	Selector   *metav1.LabelSelector `json:"selector,omitempty"`
	Containers []corev1.Container    `json:"containers,omitzero"`
	Rules      []rule                `json:"rules,omitzero"`
	ByName     map[string]rule       `json:"byName,omitzero"`
	Special    *special              `json:"special,omitempty"`
	Raw        *runtime.RawExtension `json:"raw,omitempty"`
}

type rule struct {
	Host  string `json:"host,omitempty"`
	Path  string `json:"path,omitempty"`
	Port  int32  `json:"port,omitempty"`
	Ports []rule `json:"ports,omitempty"`
}

type section struct {
	A string `json:"a"`
	B int64  `json:"b"`
}

type status struct {
	Phase *string      `json:"phase,omitempty"`
	Since *metav1.Time `json:"since,omitempty"`
}

func decodeKind(t *testing.T, text string) *kind {
	t.Helper()
	object := new(kind)
	if err := Unmarshal([]byte(text), object); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return object
}

func expectWritten(t *testing.T, object *kind, want string) {
	t.Helper()
	got, err := Marshal(object)
	if err != nil || !json.Valid(got) || !reflect.DeepEqual(anyOf(got), anyOf([]byte(want))) {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}

func withSpec(members string) string { return `{"metadata":{},"spec":{` + members + `}}` }

// oddities are members of a spec that plain Go would not write back, with the paths that no field then shows.
var oddities = map[string]string{
	`"size":2`:                            "",
	`"size":"1.5Gi"`:                      "",
	`"size":"0.1n"`:                       "",
	`"size":"1e1.5"`:                      "spec.size",
	`"size":"9Ei"`:                        "spec.size",
	`"size":"1e-999999999"`:               "spec.size",
	`"at":"2030-01-02T03:04:05+02:00"`:    "",
	`"at":"2030-01-02t03:04:05.250z"`:     "",
	`"at":"0001-01-01T00:00:00Z"`:         "",
	`"at":"2030-01-02T03:04:05+25:00"`:    "spec.at",
	`"count":1e3`:                         "",
	`"count":4294967296`:                  "spec.count",
	`"count":"many"`:                      "spec.count",
	`"count":null`:                        "",
	`"ratio":9007199254740993`:            "",
	`"port":4294967296`:                   "spec.port",
	`"blob":"AR=="`:                       "",
	`"blob":"-_-_"`:                       "spec.blob",
	`"counts":[1,4294967296,null]`:        "spec.counts[1]",
	`"limits":{}`:                         "",
	`"limits":{"cpu":"x","memory":1}`:     "spec.limits.cpu",
	`"selector":{"matchLabels":{},"a":1}`: "spec.selector.a",
	`"containers":[{"tty":false},{"name":"a","Name":{"b":[]}}]`: "spec.containers[1].Name",
	`"byName":{"a":{"port":0,"x":null},"b":1}`:                  "spec.byName.a.x spec.byName.b",
	`"special":{"other":1,"section":null,"size":[]}`:            "spec.special.size",
}

func TestWhatWasReadIsWritten(t *testing.T) {
	for members, paths := range oddities {
		object := decodeKind(t, withSpec(members))
		expectWritten(t, object, withSpec(members))
		if got := strings.Join(UnknownPaths(object), " "); got != paths || object.Memory == "" {
			t.Errorf("%s: the unknown paths are %q, and the memory is %q", members, got, object.Memory)
		}
	}
	for _, text := range []string{`{}`, `{"spec":null,"status":{}}`, `{"metadata":{"creationTimestamp":null,"labels":{"a":1}},"status":{"new":1}}`} {
		expectWritten(t, decodeKind(t, text), text)
	}
}

func TestWhatCanBeReadIsRead(t *testing.T) {
	got := decodeKind(t, withSpec(`"at":"2030-01-02t03:04:05z","count":1e3,"size":"9Ei","limits":{"cpu":"x"},"counts":[1,"x",3]`)).Spec
	if got.At.Unix() != 1893553445 || *got.Count != 1000 || got.Size != nil || len(got.Limits) != 0 || !slices.Equal(got.Counts, []int32{1, 0, 3}) {
		t.Errorf("got %+v", got)
	}
}

func TestTheMemoryDependsOnlyOnTheValue(t *testing.T) {
	if memory := decodeKind(t, withSpec(`"size":"2","raw":{ "b":1, "a":2 },"port":"\u003c","rules":[{"host":"a"}]`)).Memory; memory != "" {
		t.Errorf("a usual object has the memory %s", memory)
	}
	one := decodeKind(t, withSpec(`"new":{"a":"<","b":[1]},"text":"<","size":2`))
	other := decodeKind(t, withSpec(` "size" : 2, "text":"\u003c", "new":{"b":[ 1 ],"a":"\u003c"}`))
	if one.Memory != other.Memory {
		t.Errorf("the memories are\n%s\n%s", one.Memory, other.Memory)
	}
}

func TestEdits(t *testing.T) {
	swap := func(k *kind) { slices.Reverse(k.Spec.Rules) }
	remove := func(i int) func(*kind) { return func(k *kind) { k.Spec.Rules = slices.Delete(k.Spec.Rules, i, i+1) } }
	setPort := func(k *kind) { k.Spec.Rules[0].Port = 9 }
	for name, test := range map[string]struct {
		read string
		edit func(*kind)
		want string
	}{
		"a new spec":            {`"new":1,"size":2,"count":1`, func(k *kind) { k.Spec = spec{Size: new(resource.MustParse("2"))} }, `"new":1,"size":2`},
		"a changed value":       {`"size":2`, func(k *kind) { k.Spec.Size = new(resource.MustParse("3")) }, `"size":"3"`},
		"over a misfit":         {`"count":"x"`, func(k *kind) { k.Spec.Count = new(int32(0)) }, `"count":0`},
		"over an entry's":       {`"limits":{"cpu":"x"}`, func(k *kind) { k.Spec.Limits["cpu"] = resource.MustParse("1") }, `"limits":{"cpu":"1"}`},
		"a removed object":      {`"selector":{"new":1}`, func(k *kind) { k.Spec.Selector = nil }, ``},
		"a removed empty map":   {`"limits":{}`, func(k *kind) { k.Spec.Limits = nil }, ``},
		"a removed entry":       {`"byName":{"a":{"new":1},"b":{"new":2}}`, func(k *kind) { delete(k.Spec.ByName, "a") }, `"byName":{"b":{"new":2}}`},
		"a forgotten memory":    {`"new":1,"size":2`, func(k *kind) { k.Memory = "" }, `"size":"2"`},
		"reordered":             {`"rules":[{"host":"a","new":1},{"host":"b"}]`, swap, `"rules":[{"host":"b"},{"host":"a","new":1}]`},
		"removed":               {`"rules":[{"host":"a","new":1},{"host":"b"}]`, remove(0), `"rules":[{"host":"b"}]`},
		"edited":                {`"rules":[{"host":"a","port":1,"new":1}]`, setPort, `"rules":[{"host":"a","port":9,"new":1}]`},
		"replaced":              {`"rules":[{"port":1,"new":1}]`, setPort, `"rules":[{"port":9}]`},
		"one of twins removed":  {`"rules":[{"new":1},{"new":2}]`, remove(0), `"rules":[{}]`},
		"one of copies removed": {`"rules":[{"new":1},{"new":1}]`, remove(0), `"rules":[{"new":1}]`},
		"twins apart":           {`"rules":[{"new":1},{"host":"a"},{"new":2}]`, remove(0), `"rules":[{"host":"a"},{"new":2}]`},
		"edited in its place": {
			`"rules":[{"host":"a","path":"b","port":1,"new":1},{"host":"a","path":"b","port":2}]`, setPort,
			`"rules":[{"host":"a","path":"b","port":9,"new":1},{"host":"a","path":"b","port":2}]`,
		},
		"edited deep inside": {
			`"rules":[{"ports":[{"host":"a","port":1,"new":1}],"new":2}]`, func(k *kind) { k.Spec.Rules[0].Ports[0].Port = 9 },
			`"rules":[{"ports":[{"host":"a","port":9,"new":1}],"new":2}]`,
		},
		"edited throughout one field": {
			`"rules":[{"ports":[{"host":"a","port":1,"new":1},{"host":"b","port":2}],"new":2}]`,
			func(k *kind) { k.Spec.Rules[0].Ports[0].Port, k.Spec.Rules[0].Ports[1].Port = 3, 4 },
			`"rules":[{"ports":[{"host":"a","port":3,"new":1},{"host":"b","port":4}],"new":2}]`,
		},
		"only thinned out": {
			`"rules":[{"host":"a","path":"/","ports":[{"host":"b","new":1},{"host":"c"}],"new":2}]`,
			func(k *kind) { k.Spec.Rules = []rule{{Ports: []rule{{Host: "b"}}}} },
			`"rules":[{"ports":[{"host":"b","new":1}],"new":2}]`,
		},
		"another with the same defaults": {
			`"rules":[{"host":"a","ports":[{"host":"a","path":"/","port":80}],"new":1}]`,
			func(k *kind) { k.Spec.Rules = []rule{{Host: "b", Ports: []rule{{Host: "b", Path: "/", Port: 80}}}} },
			`"rules":[{"host":"b","ports":[{"host":"b","path":"/","port":80}]}]`,
		},
		"edited under its name": {
			`"containers":[{"name":"a","image":"x","new":1}]`, func(k *kind) { k.Spec.Containers = []corev1.Container{{Name: "b", Image: "x"}, {Name: "a"}} },
			`"containers":[{"name":"b","image":"x","resources":{}},{"name":"a","new":1}]`,
		},
		"by the list's keys, less one at its default": {
			`"byName":{"a":{"ports":[{"port":1,"host":"a","path":"b","new":1}]}}`,
			func(k *kind) { k.Spec.ByName["a"] = rule{Ports: []rule{{Port: 2, Host: "a", Path: "b"}, {Port: 1}}} },
			`"byName":{"a":{"ports":[{"port":2,"host":"a","path":"b"},{"port":1,"new":1}]}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			object := decodeKind(t, withSpec(test.read))
			test.edit(object)
			expectWritten(t, object, withSpec(test.want))
		})
	}
}

func TestAnEmptiedStatusKeepsOnlyWhatTheProgramCannotSee(t *testing.T) {
	for read, want := range map[string]string{
		`{"status":{"phase":"a","new":1}}`:                `{"status":{"new":1}}`,
		`{"status":{"since":"2030-01-02T03:04:05.250Z"}}`: `{}`,
	} {
		object := decodeKind(t, read)
		object.Status = status{}
		expectWritten(t, object, want)
	}
}

func TestAWholeObjectReplacesAndAFragmentMerges(t *testing.T) {
	const read = `{"metadata":{"name":"a"},"spec":{"count":1,"size":2,"new":1}}`
	for text, want := range map[string]string{
		`{"spec":{},"kind":"Widget"}`:                             `{"spec":{},"kind":"Widget"}`,
		`{"metadata":{"name":"b"}}`:                               `{"metadata":{"name":"b"}}`,
		`{"metadata":{"uid":"u"},"spec":{"count":null,"more":2}}`: `{"metadata":{"name":"a","uid":"u"},"spec":{"size":2,"new":1,"more":2}}`,
		`null`: read,
	} {
		object := decodeKind(t, read)
		if err := Unmarshal([]byte(text), object); err != nil {
			t.Fatal(err)
		}
		expectWritten(t, object, want)
	}
}

func TestAMemoryOfAnotherFormIsAnErrorUnlessItIsNoise(t *testing.T) {
	if _, err := Marshal(&kind{Memory: `{"new":1}`}); err == nil || !strings.Contains(err.Error(), "Memory must be empty, or as decoding left it") {
		t.Errorf("got %v", err)
	}
	for _, noise := range []string{"{ǔ", "null", "7"} {
		expectWritten(t, &kind{Memory: noise}, withSpec(""))
	}
}

func TestANilEmbeddedKindIsAnError(t *testing.T) {
	if err := Unmarshal([]byte(`{}`), (*kind)(nil)); err == nil || !strings.Contains(err.Error(), "give that field a name") {
		t.Errorf("got %v", err)
	}
}

func TestConversionPassesOnOnlyWhatItsSourceHad(t *testing.T) {
	decode, converted := Converted(decodeKind(t, withSpec(`"size":"1e1.5","containers":[{"resources":{}}]`))), new(kind)
	if err := decode([]byte(`{"spec":{"size":"1e1.5","containers":[{}]},"status":{}}`), converted); err != nil {
		t.Fatal(err)
	}
	expectWritten(t, converted, withSpec(`"size":"1e1.5","containers":[{"resources":{}}]`))
	if err := decode([]byte(`{"spec":{},"section":{"a":""}}`), converted); err != nil {
		t.Fatal(err)
	}
	expectWritten(t, converted, `{"metadata":{},"spec":{},"section":{"a":"","b":0}}`)
	if err := decode([]byte(withSpec(`"count":"1e1.5"`)), converted); err == nil {
		t.Error("a string was taken for an integer")
	}
}
