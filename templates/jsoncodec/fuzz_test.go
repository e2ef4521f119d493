package jsoncodec

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
	kjson "sigs.k8s.io/json"

	"github.com/crdloom/crdloom/internal/seeded"
)

func samples() []string {
	texts := []string{
		` {"text":"\ud83d\ude00\/\n\u00e9é\ud800","large":-0,"ratio":1E+2,"unsigned":7,"data":"AQ==","list":["a",null],"small":null} `,
		`{"map":{"a":[{"text":"b","visible":true}]},"numbered":{"1":"a"},"quoted":{"count":"1"},"deep":"d","Untagged":false,"dropped":[]}`,
		`{"spec":{"new":1,"size":2},"spec":{"rules":[{"port":"x","port":1}],"byName":{"a":1,"a":{}}},"metadata":{"labels":{"a":1,"a":"b"}}}`,
		`null`,
	}
	for _, members := range slices.Sorted(maps.Keys(oddities)) {
		texts = append(texts, withSpec(members))
	}
	return texts
}

// compareWithEncodingJSON holds two things. A kind takes every JSON object, and writes it back.
// A struct with no memory takes what encoding/json does, with the same result.
func compareWithEncodingJSON(data []byte) error {
	var object kind
	start := bytes.TrimLeft(data, " \t\r\n")
	isObject, isNull := bytes.HasPrefix(start, []byte("{")), bytes.HasPrefix(start, []byte("n"))
	if err := Unmarshal(data, &object); (err == nil) != (json.Valid(data) && (isObject || isNull)) {
		return errors.Join(errors.New("a kind judges it otherwise"), err)
	} else if err == nil && isObject {
		// The sign of an integer's zero is no part of its value.
		unsigned := strings.NewReplacer("-0", "0").Replace
		written, err := Marshal(&object)
		if err != nil || !json.Valid(written) || unsigned(string(canonicalObject(written))) != unsigned(string(canonicalObject(start))) {
			return errors.Join(errors.New("a kind writes "+string(written)), err)
		}
	}

	var ours, theirs plain
	err := Unmarshal(data, &ours)
	// encoding/json merges the values of two equal keys, where a server takes the last.
	duplicates, theirErr := kjson.UnmarshalStrict(data, &theirs, kjson.DisallowDuplicateFields)
	if (err == nil) != (theirErr == nil) || err == nil && len(duplicates) == 0 && !reflect.DeepEqual(ours, theirs) {
		return errors.Join(errors.New("a plain struct reads it otherwise"), err, theirErr)
	}
	return nil
}

// canonicalObject spells an object as encoding/json does.
func canonicalObject(data []byte) []byte {
	data, _ = json.Marshal(anyOf(data))
	return data
}

func FuzzCodec(f *testing.F) {
	for _, text := range samples() {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := compareWithEncodingJSON(data); err != nil {
			t.Fatalf("%q: %v", data, err)
		}
	})
}

func TestDamagedTextIsJudgedAsEncodingJSONDoes(t *testing.T) {
	texts := rapid.SampledFrom(samples())
	pieces := rapid.SampledFrom(append(strings.Fields(`{ } [ ] " , : \ \u - . e 0 1 null true "a": {} []`), "", " ", "\n", "\x00", "\x7f", "\xff"))
	seeded.Check(t, 20000, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		for range rapid.IntRange(1, 2).Draw(t, "changes") {
			from := rapid.IntRange(0, len(text)).Draw(t, "from")
			text = text[:from] + pieces.Draw(t, "piece") + text[min(len(text), from+rapid.IntRange(0, 3).Draw(t, "cut")):]
		}
		if err := compareWithEncodingJSON([]byte(text)); err != nil {
			t.Fatalf("%q: %v", text, err)
		}
	})
}

func TestDepthIsLimitedAsInEncodingJSON(t *testing.T) {
	for _, depth := range []int{maxDepth, maxDepth + 1} {
		lists := strings.Repeat("[", depth-2) + strings.Repeat("]", depth-2)
		for _, text := range []string{withSpec(`"new":` + lists), withSpec(`"raw":` + lists), withSpec(`"count":` + lists)} {
			if err := compareWithEncodingJSON([]byte(text)); err != nil || json.Valid([]byte(text)) != (depth == maxDepth) {
				t.Errorf("%.30s, %d deep: %.100v", text, depth, err)
			}
		}
	}
	if err := Unmarshal([]byte(`{"new":`+strings.Repeat("[", 10_000_000)), new(kind)); !errors.Is(err, errTooDeep) {
		t.Errorf("got %v", err)
	}
}

func TestACycleIsAnError(t *testing.T) {
	rules := make([]rule, 1)
	rules[0].Ports = rules
	if _, err := Marshal(&rules[0]); !errors.Is(err, errTooDeep) {
		t.Errorf("got %v", err)
	}
}
