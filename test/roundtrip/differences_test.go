package roundtrip

import (
	"encoding/json"
	"strings"
	"testing"
)

// Every round-trip test rests on Differences seeing what is lost.
func TestDifferences(t *testing.T) {
	for _, test := range []struct{ want, got, difference string }{
		{`{"a":2,"b":[1e3,0.50]}`, `{"b":[1000,5e-1],"a":2.0}`, ""},
		{`{"a":9007199254740993}`, `{"a":9007199254740992}`, "a was 9007199254740993, and became 9007199254740992"},
		{`{"a":2}`, `{"a":"2"}`, `a was 2, and became "2"`},
		{`{"a":null,"b":{}}`, `{"c":""}`, `a was null, and is lost; b was {}, and is lost; c appeared as ""`},
		{`{"a":[{"b":[]}]}`, `{"a":[{"b":null}]}`, "a[0].b was [], and became null"},
		{`{"a":[1]}`, `{"a":[1,1]}`, "a was [1], and became [1,1]"},
		{`{"a":null}`, `{"a":{}}`, "a was null, and became {}"},
	} {
		if got := strings.Join(Differences(json.RawMessage(test.want), json.RawMessage(test.got)), "; "); got != test.difference {
			t.Errorf("from %s to %s: got %q, want %q", test.want, test.got, got, test.difference)
		}
	}
}
