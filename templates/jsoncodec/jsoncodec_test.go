package jsoncodec

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/crdloom/crdloom/internal/seeded"
)

type Inline struct {
	Hidden  string `json:"text"`
	Visible *bool  `json:"visible,omitempty"`
}

type Optional struct {
	Deep string `json:"deep"`
}

type quoted struct {
	Count int64 `json:"count,string"`
}

// plain has only what encoding/json knows too.
type plain struct {
	Inline    `json:",inline"`
	*Optional `json:",inline"`
	Text      string              `json:"text"`
	Empty     string              `json:"empty,omitempty"`
	Small     *int32              `json:"small,omitzero"`
	Large     int64               `json:"large"`
	Ratio     float64             `json:"ratio,omitempty"`
	Unsigned  uint16              `json:"unsigned"`
	Data      []byte              `json:"data,omitzero"`
	List      []*string           `json:"list,omitzero"`
	Dropped   []bool              `json:"dropped,omitempty"`
	Map       map[string][]Inline `json:"map"`
	Numbered  map[int32]string    `json:"numbered,omitempty"`
	Nested    Inline              `json:"nested,omitzero"`
	Quoted    quoted              `json:"quoted"`
	Untagged  bool
	Skipped   bool `json:"-"`
}

func TestItAgreesWithEncodingJSON(t *testing.T) {
	seeded.Check(t, 300, func(t *rapid.T) {
		value := rapid.Make[plain]().Draw(t, "value")
		value.Empty += string(rapid.SliceOfN(rapid.Byte(), 0, 3).Draw(t, "bytes that need not be UTF-8"))
		want, wantErr := json.Marshal(value)
		got, err := Marshal(&value)
		if (err != nil) != (wantErr != nil) {
			t.Fatalf("got the error %v, want %v", err, wantErr)
		} else if err != nil {
			return
		}
		if escaped, err := json.Marshal(json.RawMessage(got)); err != nil || string(escaped) != string(want) {
			t.Fatalf("got  %s\nwant %s\n%v", escaped, want, err)
		}
		indented, _ := json.MarshalIndent(value, " ", "\t")
		var ours, theirs plain
		if err := errors.Join(Unmarshal(indented, &ours), json.Unmarshal(indented, &theirs)); err != nil || !reflect.DeepEqual(ours, theirs) {
			t.Fatalf("decoded %+v\nwant %+v\n%v", ours, theirs, err)
		}
	})
}

type item struct {
	Name    string                     `json:"name"`
	Unknown map[string]json.RawMessage `json:"-" crdloom:"unknown"`
}

func (in item) MarshalJSON() ([]byte, error)     { return Marshal(&in) }
func (in *item) UnmarshalJSON(data []byte) error { return Unmarshal(data, in) }

type special struct {
	Metadata  *metav1.ObjectMeta `json:"metadata,omitempty"`
	Container *corev1.Container  `json:"container,omitempty"`
	When      metav1.Time        `json:"when,omitzero"`
	Items     []item             `json:"items,omitzero"`
	Size      *int32             `json:"size,omitempty"`
	TTL       *int64             `json:"ttl,omitempty" crdloom:"null"`
	IsNull    bool               `json:"-"`
	Section   item               `json:"section" crdloom:"absent"`
	IsAbsent  bool               `json:"-"`
	Odd       *string            `json:"-" crdloom:"omitzero,key=a,key=\"\x60"`

	Others map[string]json.RawMessage `json:"-" crdloom:"unknown"`
}

func TestRoundTrips(t *testing.T) {
	for _, text := range []string{
		`{}`,
		`{"ttl":null,"section":{"name":""}}`,
		`{"items":[],"ttl":0,"a,key=\"` + "`" + `":""}`,
		`{"items":[{"name":"a","Name":"}","new":{"big":9007199254740993,"in":[null,"\"]"]}},{"name":"b","":null}],"z":[1]}`,
		`{"metadata":{"name":"a","labels":{"a":"b"}},"container":{"name":"c","resources":{"limits":{"cpu":"1"}}},"when":"2024-01-01T00:00:00Z"}`,
	} {
		// What the variable held before must leave no trace.
		value := special{Size: new(int32(1)), When: metav1.NewTime(time.Unix(1, 0)), Others: map[string]json.RawMessage{"old": nil}}
		if err := Unmarshal([]byte(text), &value); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got, err := Marshal(&value); err != nil || string(got) != text {
			t.Errorf("got  %s, %v\nwant %s", got, err, text)
		}
	}
}

type Envelope struct {
	Policies []string `json:"policies,omitempty"`
}

type managed struct {
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Envelope          `json:",inline" crdloom:"keep:policies"`
	Spec              Optional `json:"spec" crdloom:"named"`
}

func TestWhatCrossplaneNeeds(t *testing.T) {
	for want, value := range map[string]managed{
		`{}`:              {},
		`{"policies":[]}`: {Envelope: Envelope{Policies: []string{}}},
		`{"metadata":{"name":"a"},"spec":{"deep":""}}`: {ObjectMeta: metav1.ObjectMeta{Name: "a"}},
	} {
		if got, err := Marshal(&value); err != nil || string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestWrongValuesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"size":"1"}`:           "cannot unmarshal string into Go struct field special.size of type int32",
		`{"size":4294967296}`:    "cannot unmarshal number 4294967296 into Go struct field special.size of type int32",
		`{"items":[{"name":1}]}`: "cannot unmarshal number 1 into Go struct field special.items.name of type string",
		`{"items":{}}`:           "cannot unmarshal object into Go struct field special.items",
		`{"when":"soon"}`:        `parsing time "SOON"`,
		`[]`:                     "cannot unmarshal array into Go value",
	} {
		if err := Unmarshal([]byte(text), new(special)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestCutTextIsAnError(t *testing.T) {
	const text = `{"items":[{"name":"a\"","new":{"in":[null,"]"]}}],"size":12,"ttl":null,"z":true}`
	for length := range len(text) {
		if err := Unmarshal([]byte(text[:length]), new(special)); err == nil {
			t.Errorf("%s was accepted", text[:length])
		}
	}
}

func TestWhatCannotBeWrittenIsAnError(t *testing.T) {
	for want, value := range map[string]special{
		`Unknown has the key "name", which has a field of its own`: {Section: item{Unknown: map[string]json.RawMessage{"name": nil}}},
		`Others has the key "size", which has a field of its own`:  {Others: map[string]json.RawMessage{"size": nil}},
	} {
		if _, err := Marshal(&value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Marshal(&plain{Ratio: math.NaN()}); err == nil {
		t.Error("NaN was written")
	}
}
