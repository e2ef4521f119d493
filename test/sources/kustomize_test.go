package sources

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

const (
	fields     = "/spec/versions/0/schema/openAPIV3Schema/properties"
	patchHead  = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: widgets.example.com\n"
	addWebhook = patchHead + "spec:\n  conversion: {strategy: Webhook}\n"
	patchesAll = "patches:\n- {path: patch.yaml, target: {kind: CustomResourceDefinition}}\n"
)

func addField(name, schema string) string {
	return "- op: add\n  path: " + fields + "/" + name + "\n  value: " + schema + "\n"
}

func TestAKustomizationGivesWhatKubectlBuilds(t *testing.T) {
	m := testenv.NewModule(t)
	inputs := folder{
		"base/kustomization.yaml": "resources: [the widget.yaml, gear.txt, cog.yaml]\npatchesStrategicMerge: [webhook.yaml]",
		"base/the widget.yaml":    widget, "base/gear.txt": named("Gear"), "base/cog.yaml": named("Cog"), "base/webhook.yaml": addWebhook,
		"extra/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n" + patchesAll,
		"extra/patch.yaml":         addField("fromComponent", "{type: integer}"),
		"crd/Kustomization": `resources: [../base]
components: [../extra]
namePrefix: my-
configMapGenerator: [{name: settings, envs: [.env]}]
transformers: [transformer.yaml]
patches:
- target: {name: gears.example.com}
  patch: |
    - {op: remove, path: ` + fields + `/first}
- patch: |
    {$patch: delete, apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cogs.example.com}}
replacements:
- source: {kind: ConfigMap, fieldPath: data.ABOUT}
  targets: [{select: {name: widgets.example.com}, fieldPaths: [spec.versions.0.schema.openAPIV3Schema.description]}]
`,
		"crd/.env":             "ABOUT=Replaced.\n",
		"crd/transformer.yaml": "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: t}\npath: added.yaml\ntarget: {name: widgets.example.com}",
		"crd/added.yaml":       addField("fromTransformer", "{type: boolean}"),
	}.everywhere(t, m, "crd")
	built := testenv.MustRun(t, m.Dir, nil, testenv.Tool(t, "kubectl"), "kustomize", "in/crd").Stdout
	if m.Write("built.yaml", built); !strings.Contains(built, "fromTransformer") || strings.Contains(built, "Cog") {
		t.Fatalf("kubectl has built\n%s", built)
	}
	want := generate(t, m, "built.yaml")
	for _, input := range inputs {
		checkSame(t, input, generate(t, m, input), want)
	}
}

func TestKustomizations(t *testing.T) {
	patched, other := withField(widget, "size: {type: integer}"), withField(widget, "other: {type: string}")
	base := folder{"kustomization.yaml": "resources: [bases/w.yaml]\n" + patchesAll, "bases/w.yaml": widget, "patch.yaml": addField("size", "{type: integer}")}
	overlay := folder{"base/kustomization.yaml": "resources: [w.yaml]", "base/w.yaml": widget, "prod/kustomization.yaml": "resources: [../base]\n" + patchesAll, "prod/patch.yaml": base["patch.yaml"]}
	var doubling strings.Builder
	for i := range 40 {
		fmt.Fprintf(&doubling, "- {op: copy, from: /spec, path: /spec/copy%d}\n", i)
	}
	checkReadings(t, testenv.NewModule(t), []reading{
		{name: "a JSON patch", files: base, want: []string{patched}},
		{name: "through a glob", files: base, args: "in/**/*.yaml", want: []string{patched}},
		{name: "the bases alone", files: base, args: "in/bases", want: []string{widget}},
		{name: "as Windows saves it", files: base.with(folder{"patch.yaml": "\ufeff" + strings.ReplaceAll(base["patch.yaml"], "\n", "\r\n")}), want: []string{patched}},
		{name: "an empty patch", files: base.with(folder{"patch.yaml": ""}), want: []string{widget}, says: "in/patch.yaml: warning: the file is empty"},
		{name: "unlisted files", files: base.with(folder{"bases/g.yaml": named("Gear"), "unused.yaml": addWebhook, "bare.yaml": patchHead}), want: []string{patched, named("Gear")}},
		{name: "an unlisted copy", files: base.with(folder{"all.yaml": other + "---\n" + named("Gear")}), want: []string{patched, named("Gear")}, says: "not the copies that differ in in/all.yaml"},
		{name: "another channel", files: base.with(folder{"x/kustomization.yaml": "resources: [w.yaml, g.yaml]", "x/w.yaml": other, "x/g.yaml": named("Gear")}),
			want: []string{patched}, says: "in/x: note: passing over all CRDs here"},
		{name: "an overlay beside its base", files: overlay, want: []string{patched}, says: "in/base: note: passing over"},
		{name: "two overlays", files: overlay.with(folder{"dev/kustomization.yaml": "resources: [../base]"}), says: "gen types in/prod -o"},
		{name: "a broken overlay that a walk finds", files: overlay.with(folder{"prod/patch.yaml": "- {op: remove, path: /nothing}"}),
			want: []string{widget}, says: "warning: kustomize cannot build this"},

		{name: "a fault in a resource", files: base.with(folder{"bases/w.yaml": withField(widget, "odd: {type: text}")}), says: "in/bases/w.yaml:22:"},
		{name: "a fault in a patch", files: base.with(folder{"patch.yaml": base["patch.yaml"] + addField("odd", "{type: text}")}), says: "in/patch.yaml:6:"},
		{name: "invalid YAML", files: base.with(folder{"bases/w.yaml": widget + "a: b: c\n"}), says: "in/bases/w.yaml:22: invalid YAML"},
		{name: "a patch that does not apply", files: base.with(folder{"patch.yaml": base["patch.yaml"] + addField("no/such", "1")}), says: "in/patch.yaml:4:3: kustomize cannot build this"},
		{name: "a missing resource", files: base.with(folder{"kustomization.yaml": "resources:\n- bases/v.yaml"}), says: `in/kustomization.yaml:2:3: bases/v.yaml does not exist; did you mean "w.yaml"?`},
		{name: "a remote base", files: base.with(folder{"kustomization.yaml": "resources:\n- http://me:hunter2@127.0.0.1:1/org/repo//crds?ref=v1"}),
			says: "in/kustomization.yaml:2:3: http://127.0.0.1:1/org/repo//crds?ref=v1 is remote"},
		{name: "a chart", files: base.with(folder{"kustomization.yaml": "helmCharts: [{name: op}]"}), says: "the chart op would need the helm program"},
		{name: "a plugin", files: base.with(folder{
			"kustomization.yaml": "resources: [bases/w.yaml]\ntransformers: [plugin.yaml]",
			"plugin.yaml":        "apiVersion: example.com/v1\nkind: Run\nmetadata: {name: r, annotations: {config.kubernetes.io/function: 'exec: {path: ./run.sh}'}}",
		}), says: "no plugin is run"},
		{name: "a cycle", files: base.with(folder{"kustomization.yaml": "resources: [a]", "a/kustomization.yaml": "resources: [..]"}), says: "includes this kustomization in turn"},
		{name: "a way out of an archive", files: folder{"w.yaml": widget, "a.tgz": folder{"kustomization.yaml": "resources: [../w.yaml]"}.tgz(t)}, args: "in/a.tgz", says: "../w.yaml does not exist"},
		{name: "a patch that doubles and doubles", files: base.with(folder{"patch.yaml": doubling.String()}), says: "than the limit, which is"},
	})
}
