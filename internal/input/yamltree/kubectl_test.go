package yamltree

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	serverjson "k8s.io/apimachinery/pkg/util/json"
	"pgregory.net/rapid"
	kubectlyaml "sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/seeded"
)

func parse(text string) ([]*yaml.Node, string) {
	var diags diag.List
	var roots []*yaml.Node
	for span := range NewSpan("f", []byte(text)).Documents() {
		roots = append(roots, span.Parse(&diags)...)
	}
	var messages []string
	for _, d := range diags.Sorted() {
		messages = append(messages, d.String())
	}
	return roots, strings.Join(messages, "\n")
}

// checkAgainstKubectl compares a document with what a server would receive of it.
func checkAgainstKubectl(t rapid.TB, text string) {
	t.Helper()
	roots, messages := parse(text)
	sent, err := kubectlyaml.YAMLToJSON([]byte(text))
	if err != nil {
		if len(roots) > 0 {
			if got, jsonErr := JSON(roots[0]); jsonErr == nil {
				t.Fatalf("kubectl refuses %q (%v), and we read %s", text, err, got)
			}
		}
		return
	}
	var want any
	if err := serverjson.Unmarshal(sent, &want); err != nil {
		t.Fatal(err)
	}
	if len(roots) != 1 {
		t.Fatalf("kubectl reads %q as %s, and we say: %s", text, sent, messages)
	}
	if got := Value(roots[0]); !reflect.DeepEqual(got, want) {
		t.Fatalf("%q:\n got %#v\nwant %#v", text, got, want)
	}
}

var scalars = strings.Fields(`y Y yes Yes YES yEs n No on ON oN off true True tRue false ~ null Null NULL nUll
	0 -0 +1 017 018 0o17 0o-7 0x1F 0X1f -0x1f 0b101 -0b11 1_000 _1 1__ 1:30 190:20:30 1.0 1. .5 -.5 +.5 1e3 1E+3 1e-7 1e21 1e400 1.10 0.1234567891
	9223372036854775807 -9223372036854775808 -9223372036854775809 99999999999999999999 9.007199254740993e18 .inf -.Inf .nan NaN Infinity
	2001-12-14 2001-12-14T21:59:43.10Z 2001-1-1 = "yes" 'no' "1" "" "~" "null" "<<" v1 1.2.3 é`)

func TestScalarsAndKeysMeanWhatTheyMeanToKubectl(t *testing.T) {
	for _, scalar := range scalars {
		for _, tag := range []string{"", "!!str ", "!!int ", "!!float ", "!!bool ", "!!null ", "!custom "} {
			checkAgainstKubectl(t, "value: "+tag+scalar)
		}
		checkAgainstKubectl(t, scalar+": value")
	}
}

func TestStructuresMeanWhatTheyMeanToKubectl(t *testing.T) {
	for _, text := range []string{
		"a: 18446744073709551615", "a: <<", "a:", "a: !!binary aGk=", "a: !!binary /w==", "a: !!binary '*'", "a: !!timestamp 2001-12-14",
		"a: |\n  yes\nb: >-\n  1\n  2\n", "a: 1\nb: 2\na: 3", "a: {x: 1}\na: {z: 2}", "? [a]\n: b", "a: {{ b }}", "a: !!set {x, z}",
		"a: &v yes\nb: *v\n*v : c", "&k on: 1\nb: *k", "a: &v 1\nb: &v 2\nc: *v", "a: &v [*v]", "a: &v {<<: *v}", "a: *missing",
		"a: &m {x: 1, z: 2}\nb: {<<: *m, x: 3}", "a: &m {x: 1}\nb: {x: 3, <<: *m}", "a: &m {x: 1}\nb: &k {x: 2, z: 2}\nc: {<<: [*m, *k]}",
		"a: {<<: {x: 1}, <<: {x: 2}}", "a: {<<: 1}", "a: {<<: }", "a: {<<: [1]}", "a: {<<: []}", "a: {'<<': {x: 1}}", "a: {!!merge <<: {x: 1}}",
		"a: &l [{x: 1}]\nb: {<<: *l}", "a: &m {'<<': 1}\nb: {<<: *m}", "--- {a: 1}", "--- # comment\na: 1\n...\n", `a: "x\uFEFFy"`,
	} {
		checkAgainstKubectl(t, text)
	}
}

func TestRandomDocumentsMeanWhatTheyMeanToKubectl(t *testing.T) {
	seeded.Check(t, 100, func(t *rapid.T) {
		var anchors []string
		var mapping func(depth int) string
		mapping = func(depth int) string {
			var pairs []string
			for range rapid.IntRange(0, 20/depth/depth).Draw(t, "pairs") {
				key := rapid.SampledFrom([]string{"a", "b", "c", "'d'", "yes", "off", "1", "0x2", "1.5"}).Draw(t, "key")
				switch choice := rapid.IntRange(0, 4).Draw(t, "choice"); {
				case choice == 0 && depth < 4:
					inner := mapping(depth + 1)
					anchors = append(anchors, fmt.Sprintf("m%d", len(anchors)))
					pairs = append(pairs, fmt.Sprintf("%s: &%s %s", key, anchors[len(anchors)-1], inner))
				case choice <= 2 && len(anchors) > 0:
					alias := rapid.SampledFrom(anchors)
					pairs = append(pairs, fmt.Sprintf(rapid.SampledFrom([]string{key + ": *%s %.0s", "<<: *%s %.0s", "<<: [*%s , *%s ]"}).Draw(t, "form"), alias.Draw(t, "first"), alias.Draw(t, "second")))
				default:
					pairs = append(pairs, key+": "+rapid.SampledFrom(scalars[:40]).Draw(t, "scalar"))
				}
			}
			return "{" + strings.Join(pairs, ", ") + "}"
		}
		checkAgainstKubectl(t, "root: "+mapping(1))
	})
}

func TestJSONReadsAsEncodingJSONReadsIt(t *testing.T) {
	seeded.Check(t, 100, func(t *rapid.T) {
		want := map[string]any{}
		for key, text := range rapid.MapOf(rapid.String(), rapid.String()).Draw(t, "strings") {
			want[key] = []any{text, rapid.Int64().Draw(t, "integer"), map[string]any{text: nil, "\\\"": true}, []any{}, 0.5}
		}
		encoded, err := json.MarshalIndent(want, "", rapid.SampledFrom([]string{"", "\t", "  "}).Draw(t, "indent"))
		if err != nil {
			t.Fatal(err)
		}
		roots, messages := parse(string(encoded) + string(encoded) + "\r\n" + string(encoded))
		if len(roots) != 3 || messages != "" {
			t.Fatalf("read %d values: %s", len(roots), messages)
		}
		for _, root := range roots {
			if got := Value(root); !reflect.DeepEqual(got, want) {
				t.Fatalf("got %#v, want %#v", got, want)
			}
		}
	})
}
