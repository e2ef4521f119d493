package types

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

var meter = withSpec("Meter", `
	port: {x-kubernetes-int-or-string: true}, shouted: {type: string, format: date-time}, exact: {type: string, format: date-time},
	times: {type: array, items: {type: string, format: date-time}}, ratio: {type: number}, cert: {type: string, format: byte},
	count: {type: integer, format: int32}, podIP: `+text+`, podIp: `+text+`, oidcUrl: `+text+`, mode: {type: string, enum: [a, A]}, custom: `+aStruct)

// Each stated limit of Kubernetes' types has an override that lifts it.
func TestOverrides(t *testing.T) {
	t.Run("short", func(t *testing.T) { checkOverrides(t, "short", "PodIp") })
	t.Run("path", func(t *testing.T) { checkOverrides(t, "path", "PodIP_podIp") })
}

// twin is what the naming calls podIp, beside podIP.
func checkOverrides(t *testing.T, naming, twin string) {
	module := testenv.NewModule(t)
	module.Write("crd.yaml", strings.ReplaceAll(meter, "\t", " "))
	module.Write("crdloom.yaml", `version: 1
initialisms: [OIDC]
groups: [{name: example.com, folder: short}]
overrides:
- {kind: Meter, name: Gauge}
- {kind: Meter, path: spec.port, type: apiextensionsv1.JSON}
- {kind: Meter, path: spec.count, type: int64}
- {kind: Meter, path: spec.shouted, type: string}
- {kind: Meter, path: "spec.times[]", type: string}
- {kind: Meter, path: spec.exact, type: metav1.MicroTime}
- {kind: Meter, path: spec.ratio, type: json.Number}
- {kind: Meter, path: spec.cert, type: string}
- {kind: Meter, path: spec.podIP, name: PodIP}
- {kind: Meter, path: spec.mode, typeName: Mode, constants: {a: Lower}}
- {kind: Meter, path: spec.custom, type: example.com/user/own/v2.Custom, plainData: true}
`)
	module.Write("own/v2/own.go", "package own\ntype Custom struct{ A string `json:\"a\"` }\n")
	module.Write("main.go", `package main
import ("encoding/json"; "os"; v1 "example.com/user/api/short/v1")
var _ = v1.GaugeSpec{PodIP: new(""), `+twin+`: new(""), OIDCURL: new(""), Mode: new([]v1.Mode{v1.Lower, v1.ModeA}[0])}
func main() {
	var gauge v1.Gauge
	if err := json.Unmarshal([]byte(os.Args[1]), &gauge); err != nil { panic(err) }
	json.NewEncoder(os.Stdout).Encode(gauge.DeepCopy())
}`)
	module.Gen("types", "crd.yaml", "-o", "api", "--config", "crdloom.yaml", "--naming", naming)
	module.CheckFormat("api")
	object := `{"metadata":{},"spec":{"cert":"aGVsbG9=","count":4294967296,"custom":{"a":"b"},"exact":"2024-01-01T00:00:00.123456Z","port":4294967296,` +
		`"ratio":9007199254740993,"shouted":"2024-01-01t00:00:00z","times":["0001-01-01T00:00:00Z"]}}`
	if got := strings.TrimSpace(module.Go("run", ".", object).Stdout); got != object {
		t.Errorf("got  %s\nwant %s", got, object)
	}
}

func TestWrongOverrides(t *testing.T) {
	module := testenv.NewModule(t)
	module.Write("crd.yaml", strings.ReplaceAll(meter, "\t", " "))
	for override, want := range map[string]string{
		`{kind: Metre, name: A}`:                            `the override matches nothing: no kind is called Metre; did you mean "Meter"?`,
		`{kind: Meter, path: spec.ration, name: A}`:         `the override matches nothing: Meter has no field spec.ration; did you mean "spec.ratio"?`,
		`{kind: Meter, path: spec.times, type: string}`:     "the Go type string cannot hold spec.times, which is of type array; for its values, use the path spec.times[]",
		`{kind: Meter, path: spec.exact, type: MicroTime}`:  `unknown type "MicroTime"`,
		`{kind: Meter, path: spec.ratio, name: DeepCopy}`:   "the name DeepCopy is reserved",
		`{kind: Meter, path: spec.ratio, typeName: Ratio}`:  "spec.ratio is of type number, so there is no struct or enum for typeName to name",
		`{kind: Meter, path: spec.mode, constants: {b: B}}`: `spec.mode has no enum value "b"`,
	} {
		module.Write("crdloom.yaml", "version: 1\noverrides:\n- "+override)
		result := module.TryGen("types", "crd.yaml", "-o", "api", "--config", "crdloom.yaml")
		if result.ExitCode != 2 || !strings.Contains(result.Stderr, "crdloom.yaml:3:3: "+want) {
			t.Errorf("%s: exit %d, %s\nwant %s", override, result.ExitCode, result.Stderr, want)
		}
	}
}

// Every published CRD that a server refuses generates with a warning and
// compiles, or is refused with its line.
func TestCorpusMalformed(t *testing.T) {
	dir := testenv.Shared(t, "corpus", "catalog", "malformed")
	module := testenv.NewModule(t)
	all := module.TryGen("types", dir, "-o", "refused")
	if _, err := os.Stat(module.Path("refused")); all.ExitCode != 2 || err == nil {
		t.Fatalf("exit %d, and the folder's state is %v", all.ExitCode, err)
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	var plain []string
	for _, path := range paths {
		messages := regexp.MustCompile(regexp.QuoteMeta(filepath.Base(path))+`:\d+:\d+: (warning: )?`).FindAllStringSubmatch(all.Stderr, -1)
		if len(messages) == 0 {
			t.Errorf("nothing is said of %s", path)
		}
		if !slices.ContainsFunc(messages, func(match []string) bool { return match[1] == "" }) {
			plain = append(plain, path)
		}
	}
	t.Logf("%d of %d have a plain meaning", len(plain), len(paths))
	module.Gen(append([]string{"types", "-o", "api"}, plain...)...)
	api := roundtrip.Load(t, plain...)
	roundtrip.Check(t, module, roundtrip.Set{Dir: "api", API: api, Objects: roundtrip.RandomObjects(api, 5)})
}
