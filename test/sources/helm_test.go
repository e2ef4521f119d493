package sources

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

const chartFile = "apiVersion: v2\nname: op\nversion: 1.0.0\n"

// labelled puts an action among a CRD's labels.
func labelled(crd, action string) string {
	return strings.Replace(crd, "spec:\n", "  labels:\n    {{- "+action+" | nindent 4 }}\nspec:\n", 1)
}

func guarded(condition, crd string) string {
	return "{{- if " + condition + " }}\n" + crd + "{{- end }}\n"
}

// The parts share a module, and so a cache, since Helm's engine takes seconds to link.
func TestCharts(t *testing.T) {
	m := testenv.NewModule(t)
	checkCharts(t, m)
	checkValuesInTheConfig(t, m)
	checkConfinementOfCharts(t, m)
	compareWithHelm(t, m)
	checkObjectsOfAChart(t, m)
}

func compareWithHelm(t *testing.T, m *testenv.Module) {
	inputs := folder{
		"op/Chart.yaml": chartFile + `dependencies:
- {name: sub, version: 1.0.0, alias: first}
- {name: sub, version: 1.0.0, alias: second}
- {name: lib, version: 1.0.0}
`,
		"op/values.yaml": "global: {length: 3}\nfirst: {kind: Gear}\nsecond: {kind: Cog}\nfields: [a, b]",
		"op/.helmignore": "# old\n*.old.yaml\n", "op/crds/pin.old.yaml": named("Pin"), "op/crds/bolt.yaml": named("Bolt"),
		"op/templates/w.yaml": labelled(widget, `include "lib.labels" .`) + "{{- range .Values.fields }}\n          {{ . }}: {type: string, description: '{{ lookup \"v1\" \"Secret\" \"\" \"\" | toJson }}'}\n{{- end }}\n",
		// Trimming glues each separator to the next document.
		"op/templates/files.yaml": "{{- range $name, $_ := .Files.Glob \"files/*.yaml\" }}\n---\n{{- tpl ($.Files.Get $name) $ }}\n{{- end }}",
		"op/files/nut.yaml":       withField(named("Nut"), "{{ .Chart.Name }}: {type: string, description: '{{ .Release.Name }}'}"), "op/files/rod.yaml": named("Rod"),
		"op/charts/lib/Chart.yaml":       "apiVersion: v2\nname: lib\nversion: 1.0.0\ntype: library",
		"op/charts/lib/templates/_l.tpl": `{{ define "lib.labels" }}app: {{ .Chart.Name }}{{ end }}`,
		"op/charts/sub-1.0.0.tgz": folder{
			"sub/Chart.yaml":         "apiVersion: v2\nname: sub\nversion: 1.0.0",
			"sub/templates/all.yaml": `{{ include "sub.crd" . }}`,
			"sub/templates/_crd.tpl": `{{ define "sub.crd" }}` + strings.NewReplacer("Widget", "{{ .Values.kind }}", "widgets", "{{ lower .Values.kind }}s", "16", "{{ .Values.global.length }}").Replace(widget) + "{{ end }}",
		}.tgz(t),
	}.everywhere(t, m, "op")
	rendered := testenv.MustRun(t, m.Dir, nil, testenv.Tool(t, "helm"), "template", "--include-crds", "in/op").Stdout
	if m.Write("rendered.yaml", rendered); strings.Count(rendered, "kind: CustomResourceDefinition") != 6 {
		t.Fatalf("helm has rendered\n%s", rendered)
	}
	want := generate(t, m, "rendered.yaml")
	for _, input := range inputs {
		checkSame(t, input, generate(t, m, input), want)
	}
}

func checkValuesInTheConfig(t *testing.T, m *testenv.Module) {
	folder{
		"op/Chart.yaml": chartFile, "op/templates/w.yaml": withField(widget, "{{ .Values.name }}: {type: {{ .Values.type }}}"), "values.yaml": "name: size\ntype: string",
		"crdloom.yaml": "version: 1\ninputs: [op]\nhelmValues: [values.yaml]\ntargets:\n- types: {output: a}\n- types: {output: b, helmSet: [type=boolean]}",
	}.write(t, m)
	m.Gen("run", "--config", "in/crdloom.yaml")
	for output, want := range map[string]string{"in/a": "Size *string", "in/b": "Size *bool"} {
		var all string
		for _, content := range filesBelow(t, m.Path(output)) {
			all += strings.Join(strings.Fields(content), " ")
		}
		if !strings.Contains(all, want) {
			t.Errorf("%s has no %s", output, want)
		}
	}
}

func checkCharts(t *testing.T, m *testenv.Module) {
	chart := func(values, template string) folder {
		return folder{"Chart.yaml": chartFile, "values.yaml": values, "templates/crd.yaml": template, "templates/app.yaml": `{{ fail "not for CRDs" }}`}
	}
	only, gear, other := []string{widget}, named("Gear"), withField(widget, "other: {type: string}")
	channels := chart("crds: {enabled: false, channel: standard}", guarded(`and .Values.crds.enabled (eq .Values.crds.channel "standard")`, widget)).
		with(folder{"templates/x.yaml": guarded(`and .Values.crds.enabled (eq .Values.crds.channel "x")`, other)})
	needsLibrary := folder{"Chart.yaml": chartFile + "dependencies:\n- {name: lib, version: 1.0.0, repository: 'https://example.com/charts'}"}
	withSubchart := folder{
		"Chart.yaml": chartFile + "dependencies: [{name: sub, condition: sub.enabled}]", "values.yaml": "sub: {enabled: false}", "crds/w.yaml": widget,
		"charts/sub/Chart.yaml": "name: sub", "charts/sub/values.yaml": "crds: false", "charts/sub/templates/g.yaml": guarded(".Values.crds", gear),
	}
	checkReadings(t, m, []reading{
		{name: "off by default", files: chart("crds: {enabled: false}", guarded(".Values.crds.enabled", widget)), want: only, says: "with crds.enabled=true"},
		{name: "a value that is not there", files: chart("", guarded(".Values.install", widget)), want: only},
		{name: "two switches", files: chart("a: false\nskip: true", guarded("and .Values.a (not .Values.skip)", widget)), want: only},
		{name: "through with", files: chart("crds: {install: false}", "{{- with .Values.crds }}\n"+guarded(".install", widget)+"{{- end }}"), want: only},
		{name: "through a map", files: chart("gates: {}", guarded(`get .Values.gates "a.b"`, widget)), want: only, says: `gates.a\.b=true`},
		{name: "through a helper", files: chart("x: false", guarded(`include "on" .`, widget)).with(folder{"templates/_h.tpl": `{{ define "on" }}{{ if .Values.x }}1{{ end }}{{ end }}`}), want: only},
		{name: "a switch for each", files: chart("a: false\nb: false", guarded(".Values.a", widget)+"---\n"+guarded(".Values.b", gear)), want: []string{widget, gear}},
		{name: "the default channel", files: channels, want: only},
		{name: "a chosen channel", files: channels, args: "in --helm-set crds.channel=x", want: []string{other}, says: "with crds.enabled=true"},
		{name: "switched off by the user", files: chart("a: true", guarded(".Values.a", gear)+"---\n"+widget), args: "in --helm-set a=false", want: only, says: "leave out the CRD gears"},
		{name: "no switch", files: chart("", guarded(`.Capabilities.APIVersions.Has "x/v1"`, gear)+"---\n"+widget), want: only, says: "warning: found no value that switches on the CRD gears"},
		{name: "a required label", files: chart("", labelled(widget, `printf "a: %s" (required "who?" .Values.owner)`)), want: only},
		{name: "a required type", files: chart("", withField(widget, `x: {type: {{ required "which?" .Values.type }}}`)), says: "in/templates/crd.yaml:22: Helm cannot render this CRD"},
		{name: "values that another template sets", files: chart("defaults: {crd: {type: integer}}", withField(widget, "x: {type: {{ .Values.crd.type }}}")).
			with(folder{"templates/zzz.yaml": `{{ $_ := set $ "Values" .Values.defaults }}`}), want: []string{withField(widget, "x: {type: integer}")}},
		{name: "objects among the values", files: chart("extra:\n- "+strings.ReplaceAll(widget, "\n", "\n  "), "{{ range .Values.extra }}\n---\n{{ toYaml . }}\n{{ end }}"), want: only},
		{name: "a fault in a schema", files: chart("", labelled(withField(widget, "odd: {type: text}"), `"a: b\nc: d\ne: f"`)), says: "in/templates/crd.yaml:24: odd:"},
		{name: "a template that does not parse", files: chart("", widget+"{{ end }}"), says: "in/templates/crd.yaml:22: Helm cannot render this CRD: parse error"},
		{name: "a loose copy", files: chart("", widget).with(folder{"ci/old.yaml": other, "ci/gear.yaml": gear}), want: []string{widget, gear}, says: "not the copies that differ in in/ci/old.yaml"},

		{name: "a required value that is transformed", files: chart("", withField(widget, `x: {type: string, enum: [{{ required "which?" .Values.x | upper }}]}`)), says: "crd.yaml:22: Helm cannot render this CRD: which?"},
		{name: "a required value in a condition", files: chart("", widget+guarded(`eq (required "which?" .Values.x) "all"`, "          more: {type: string}\n")), says: "crd.yaml:22: Helm cannot render this CRD: which?"},
		{name: "a required value of another object", files: chart("", "kind: Secret\nstringData:\n  a: {{ required \"a?\" .Values.a }}\n---\n"+widget), want: only, says: "crd.yaml:3: note: leaving out this line"},
		{name: "a required value of a webhook", files: chart("", widget+"  conversion:\n    strategy: Webhook\n    webhook:\n      clientConfig:\n        url: {{ required \"url?\" .Values.url }}\n"),
			says: "crd.yaml:26: Helm cannot render this CRD: url?"},
		{name: "an assignment among the labels", files: chart("", "{{ $n := 1 }}"+labelled(withField(widget, "x: {type: integer, maximum: {{ $n }}}"), `$n = required "n?" .Values.n`)), says: "Helm cannot render this CRD: n?"},
		{name: "a failing checksum", files: chart("", `{{ template "w" . }}`).with(folder{
			"templates/_w.tpl": `{{ define "w" }}` + widget + "{{ end }}", "templates/pod.yaml": `{{ include (print $.Template.BasePath "/app.yaml") . | sha256sum }}`,
		}), want: only},
		{name: "a failing template that changes other values", files: chart("a: {}", labelled(widget, `"a: b"`)).with(folder{"templates/z.yaml": `{{ fail "no" }}{{ $_ := merge .Values.pod .Values.a }}`}), want: only},
		{name: "named templates that do not parse", files: chart("", labelled(widget, `include "l" .`)).with(folder{"templates/_l.tpl": `{{ define "l" }}{{ nope }}{{ end }}`}), says: `_l.tpl:1: Helm cannot render this chart: parse error: function "nope" not defined` + "\n"},
		{name: "one plural in two groups", files: chart("", guarded(`has "w" .Values.list`, strings.ReplaceAll(widget, "example.com", "example.org"))).with(folder{"crds/w.yaml": widget}), want: only, says: "warning: found no value"},
		{name: "a switch that is a string", files: chart("", guarded(`and .Values.b (eq .Values.b "true")`, widget)), want: only, says: `with b="true"`},
		{name: "a switch for each entry of a map", files: chart("crds: {Gear: false, Widget: true}", "{{ range $kind, $on := .Values.crds }}\n---\n"+
			guarded("$on", strings.NewReplacer("Widget", "{{ $kind }}", "widgets", "{{ lower $kind }}s").Replace(widget))+"{{ end }}"), want: []string{widget, gear}, says: "with crds.Gear=true"},
		{name: "a loose copy with another version", files: chart("", widget).with(folder{"old/w.yaml": strings.Replace(widget, "name: v1", "name: v1beta1", 1)}), want: only, says: "not the copies that differ in in/old/w.yaml"},
		{name: "an example chart", files: chart("", widget).with(folder{"example/Chart.yaml": chartFile, "example/crds/w.yaml": other}), want: only, says: "in/example: note: passing over all CRDs here"},
		{name: "a global condition further down", files: folder{
			"Chart.yaml": chartFile + "dependencies: [{name: mid}]", "values.yaml": "global: {crds: false}", "crds/w.yaml": widget,
			"charts/mid/Chart.yaml": "name: mid\ndependencies: [{name: sub, condition: global.crds}]", "charts/mid/charts/sub/Chart.yaml": "name: sub", "charts/mid/charts/sub/crds/g.yaml": gear,
		}, want: []string{widget, gear}, says: "with global.crds=true"},
		{name: "a subchart that a template's switch turns on", files: withSubchart.with(folder{"templates/c.yaml": guarded(".Values.sub.enabled", named("Cog"))}), want: []string{widget, gear, named("Cog")}, says: "sub.crds=true"},
		{name: "a required value behind a switch", files: chart("a: false", guarded(".Values.a", withField(gear, `x: {type: {{ required "which?" .Values.x }}}`))+"---\n"+widget),
			want: only, says: "warning: the CRD gears is off by default, and is missing; switched on, Helm cannot render this CRD: which?"},
		{name: "a failing template that includes a CRD", files: chart("", widget).with(folder{"templates/_g.tpl": `{{ define "g" }}` + gear + "{{ end }}", "templates/g.yaml": "{{ .Values.a.b }}\n" + `{{ template "g" . }}`}),
			says: "in/templates/g.yaml:1: Helm cannot render this chart: nil pointer"},
		{name: "a failing template that sets values", files: chart("", labelled(widget, `printf "a: '%v'" .Values.owner`)).with(folder{"templates/z.yaml": `{{ fail "no" }}{{ $_ := set .Values "owner" 1 }}`}), says: "in/templates/z.yaml:1: Helm cannot render"},
		{name: "other templates that fail", files: chart("", widget).with(folder{"templates/a.yaml": "{{ end }}", "templates/b.yaml": `{{ template "c" . }}`, "templates/_c.tpl": `{{ define "c" }}{{ .a.b.c }}{{ end }}`, "templates/NOTES.txt": "{{ .a.b }}"}), want: only},
		{name: "a switch that would change a CRD", files: chart("a: false", widget+guarded(".Values.a", "          other: {type: string}\n---\n"+gear)), want: []string{widget, gear}, says: "with a=true"},
		{name: "a switch that would rename a CRD", files: chart("a: false", strings.ReplaceAll(widget, "widgets", `{{ if .Values.a }}old{{ end }}widgets`)), want: only},
		{name: "a condition that is also printed", files: chart("", guarded(".Values.x", withField(gear, "{{ .Values.x }}: {type: string}"))+"---\n"+widget), want: only, says: "warning: found no value"},
		{name: "an include that recurses", files: chart("", widget+`{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`),
			says: "in/templates/crd.yaml:22: Helm cannot render this CRD: an include recurses without end: rendering template has a nested reference name: a: unable to execute template\n"},
		{name: "a version of Kubernetes", files: chart("", widget+guarded(`eq .Capabilities.KubeVersion.Minor "34"`, "          other: {type: string}\n")), args: "in --kubernetes v0.34.1", want: []string{other}},
		{name: "a chart for another Kubernetes", files: chart("", widget).with(folder{"Chart.yaml": chartFile + "kubeVersion: <1.20"}), want: only, says: "in/Chart.yaml: warning: the chart asks for Kubernetes <1.20"},
		{name: "a kustomization in crds/", files: chart("", "").with(folder{"crds/w.yaml": widget, "crds/kustomization.yaml": "resources: [w.yaml, gone.yaml]"}), want: only},
		{name: "CRDs whose files are named like a kustomization", files: chart("", "").with(folder{"crds/kustomization.yaml": widget, "crds/kustomization.example.com.yaml": gear}), want: []string{widget, gear}},
		{name: "a placeholder for a version", files: chart("", widget).with(folder{"Chart.yaml": "name: op\nversion: VERSION"}), want: only},
		{name: "values that do not parse", files: withSubchart.with(folder{"charts/sub/values.yaml": "a: 1\nb: c: d"}), says: "in/charts/sub/values.yaml:2: Helm cannot load the chart: cannot load values.yaml"},
		{name: "a setting that does not parse", files: chart("", widget), args: "in --helm-set a=1,b", says: `the Helm value "a=1,b" cannot be read: key "b" has no value`},
		{name: "a broken chart in a repository", files: folder{"w.yaml": widget, "test/Chart.yaml": "name: a/b"}, want: only, says: "warning: passing over a chart that names no CRD"},

		{name: "a subchart that is off", files: withSubchart, want: []string{widget, gear}, says: "sub.crds=true"},
		{name: "a subchart that the user turns off", files: withSubchart, args: "in --helm-set sub.enabled=false", want: only},
		{name: "a file:// dependency", files: folder{
			"op/Chart.yaml": chartFile + "dependencies: [{name: sub, repository: 'file://../sub'}]", "op/crds/w.yaml": widget, "sub/Chart.yaml": "name: sub", "sub/crds/g.yaml": gear,
		}, args: "in/op", want: []string{widget, gear}},
		{name: "a missing library in the labels", files: chart("", labelled(widget, `include "lib.labels" .`)).with(needsLibrary), want: only,
			says: "in/Chart.yaml:5:10: warning: the dependency lib is not in charts/, so any CRDs of its own are missing; run `helm dependency build`, or add the input 'helm+https://example.com/charts/lib?version=1.0.0'"},
		{name: "a missing library in the schema", files: chart("", withField(widget, `{{ include "lib.fields" . }}`)).with(needsLibrary),
			says: "warning: the dependency lib"},

		{name: "too large", files: chart("", widget+`{{ $s := "x" }}{{ range until 40 }}{{ $s = cat $s $s }}{{ end }}`), says: "than the limit, which is"},
		{name: "too long", files: chart("", widget+`{{ range 1000000 }}{{ range 1000000 }}{{ end }}{{ end }}`), says: "in/templates/crd.yaml: the template cannot be rendered: it takes longer than the limit, which is 5s"},
	})
}

func checkConfinementOfCharts(t *testing.T, m *testenv.Module) {
	const canary = "hunter2"
	files := folder{
		"repo/op/Chart.yaml": chartFile, "repo/op/templates/w.yaml": withField(widget, `x: {type: string, description: "{{ .Files.Get "note" }}"}`),
		"repo/.git/config": canary, "repo/public": "in the repository", "private": canary, "sub/Chart.yaml": "name: sub",
	}
	for _, c := range []struct {
		target, says string
		more         folder
	}{
		{target: "../public"},
		{target: "../../private", says: "in/repo/op/note: the link leads out of the git repository"},
		{target: "../.git/config", says: "in/repo/op/note: the link leads out of the git repository"},
		{target: "../../private", more: folder{"repo/op/.helmignore": "note"}},
		{target: "../public", more: folder{"repo/op/requirements.yaml": "dependencies: [{name: sub, repository: 'file://../../sub'}]"}, says: "the dependency sub is outside the repository"},
	} {
		files.with(c.more).write(t, m)
		if err := errors.Join(os.RemoveAll(m.Path("got")), os.Symlink(c.target, m.Path("in/repo/op/note"))); err != nil {
			t.Fatal(err)
		}
		result := m.TryGen("types", "in/repo/op", "-o", "got")
		if (result.ExitCode == 0) != (c.says == "") || !strings.Contains(result.Stderr, c.says) || strings.Contains(result.Stderr, canary) {
			t.Errorf("%+v: exit %d: %s", c, result.ExitCode, result.Stderr)
		} else if c.says == "" && strings.Contains(fmt.Sprint(filesBelow(t, m.Path("got"))), canary) {
			t.Errorf("%+v: the output has the private file", c)
		}
	}
}

// checkCapabilities compares what a template is told with what Helm learns from a real server.
func checkCapabilities(t *testing.T, m *testenv.Module) {
	folder{"Chart.yaml": chartFile, "templates/w.yaml": withField(widget, `x: {type: string, description: "[{{ join " " .Capabilities.APIVersions }}]"}`)}.write(t, m)
	listed := func(text string) []string {
		return strings.Fields(regexp.MustCompile(`(?s)\[([^\[\]]*apps/v1[^\[\]]*)\]`).FindStringSubmatch(text)[1])
	}
	want := listed(testenv.MustRun(t, m.Dir, m.Env, testenv.Tool(t, "helm"), "install", "op", "in", "--dry-run=server").Stdout)
	got := listed(fmt.Sprint(generate(t, m, "in", "--kubernetes", "1.34")))
	for _, name := range want {
		// The server also has the test's CRDs, and names the options of some subresources.
		if !slices.Contains(got, name) && !strings.Contains(name, "example.") && !strings.HasSuffix(name, "Options") {
			t.Errorf("templates are not told of %s", name)
		}
	}
	for _, name := range got {
		if !slices.Contains(want, name) && name != "//" {
			t.Errorf("templates are told of %s, which the server lacks", name)
		}
	}
}
