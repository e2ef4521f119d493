package sources

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/crdloom/crdloom"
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

func TestARemoteInputKeepsWhatABuildReads(t *testing.T) {
	m := testenv.NewModule(t)
	inputs := folder{
		"k/kustomization.yaml": "resources: [../w.yaml, ../one.yaml]\nconfigMapGenerator: [{name: c, envs: [../data/.env]}]\n" +
			"replacements: [{source: {name: c, fieldPath: data.TEXT}, targets: [{select: {kind: Widget}, fieldPaths: [second]}]}]",
		"w.yaml": widget, "one.yaml": "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: one}\nsecond: short", "data/.env": "TEXT=far too long",
	}.everywhere(t, m, "k")
	m.Write("crdloom.yaml", "version: 1\ninputs: ['"+inputs[2]+"']\ntargets: [{types: {output: api}}]\n")
	m.Gen("run")
	// From here on only the cache has the files.
	folder{}.write(t, m)
	m.Gen("run", "--check")
	expectRun(t, m, 1, "second: Too long", "validate", inputs[2])
}

func TestAKustomizationsSchemaCountsForItAlone(t *testing.T) {
	const schema = `{"definitions": {"crd": {"x-kubernetes-group-version-kind": [{"group": "apiextensions.k8s.io", "version": "v1", "kind": "CustomResourceDefinition"}],
  "properties": {"spec": {"properties": {"versions": {"type": "array", "items": {}, "x-kubernetes-patch-merge-key": "name", "x-kubernetes-patch-strategy": "merge"}}}}}}}`
	m, files := testenv.NewModule(t), folder{}
	var want []string
	// With the schema, the patch adds a version. Without it, the patch replaces the list.
	for i := range 12 {
		kind := fmt.Sprint("Kind", i)
		files[kind+"/crd.yaml"], files[kind+"/patch.yaml"] = named(kind), strings.Replace(named(kind), "name: v1", "name: v2", 1)
		files[kind+"/kustomization.yaml"] = "resources: [crd.yaml]\npatches: [{path: patch.yaml}]\n"
		if i%3 == 1 {
			files[kind+"/crd.yaml"] = strings.Replace(named(kind), "storage: true", "storage: false", 1)
			files[kind+"/kustomization.yaml"] += "openapi: {path: schema.json}"
			files[kind+"/schema.json"], want = schema, append(want, files[kind+"/crd.yaml"])
		}
		want = append(want, files[kind+"/patch.yaml"])
	}
	files.write(t, m)
	m.Write("want.yaml", strings.Join(want, "---\n"))
	m.Gen("types", "want.yaml", "-o", "want", "--module", testenv.ModulePath+"/api")
	checkSame(t, "in", generate(t, m, "in"), filesBelow(t, m.Path("want")))
}

// This program does not link kustomize, so the engine is built.
func TestTheLibraryBuildsAKustomization(t *testing.T) {
	m := testenv.NewModule(t)
	folder{"kustomization.yaml": "resources: [w.yaml]\n" + patchesAll, "w.yaml": widget, "patch.yaml": addField("added", "{type: integer}")}.write(t, m)
	t.Setenv("CRDLOOM_CACHE", t.TempDir())
	m.Write("one.yaml", "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: one}\nadded: 1")
	report, err := crdloom.Convert(t.Context(), crdloom.Options{Inputs: []string{m.Path("in")}}, crdloom.ConvertOptions{Manifests: []string{m.Path("one.yaml")}, To: "hcl"})
	if err != nil || report.Failed || !strings.Contains(string(report.Content), "added = 1") {
		t.Errorf("got %+v and %v", report, err)
	}
	if imports := m.Go("list", "-deps", "github.com/crdloom/crdloom").Stdout; strings.Contains(imports, "sigs.k8s.io/kustomize") {
		t.Error("the library links kustomize")
	}
}

func TestKustomizations(t *testing.T) {
	patched, other := withField(widget, "size: {type: integer}"), withField(widget, "other: {type: string}")
	base := folder{"kustomization.yaml": "resources: [bases/w.yaml]\n" + patchesAll, "bases/w.yaml": widget, "patch.yaml": addField("size", "{type: integer}")}
	overlay := folder{"base/kustomization.yaml": "resources: [w.yaml]", "base/w.yaml": widget, "prod/kustomization.yaml": "resources: [../base]\n" + patchesAll, "prod/patch.yaml": base["patch.yaml"]}
	utf16 := folder{}
	for name, content := range base {
		utf16[name] = asUTF16(binary.LittleEndian, strings.ReplaceAll(content, "\n", "\r\n"))
	}
	aliases := "a0: &a0 [x, x, x, x]\n"
	for i := range 7 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	var doubling strings.Builder
	for i := range 40 {
		fmt.Fprintf(&doubling, "- {op: copy, from: /spec, path: /spec/copy%d}\n", i)
	}
	checkReadings(t, testenv.NewModule(t), []reading{
		{name: "a JSON patch", files: base, want: []string{patched}},
		{name: "through a glob", files: base, args: "in/**/*.yaml", want: []string{patched}},
		{name: "the bases alone", files: base, args: "in/bases", want: []string{widget}},
		{name: "as Windows saves it", files: base.with(folder{"patch.yaml": "\ufeff" + strings.ReplaceAll(base["patch.yaml"], "\n", "\r\n")}), want: []string{patched}},
		{name: "as PowerShell saves it", files: utf16, want: []string{patched}},
		{name: "an empty patch", files: base.with(folder{"patch.yaml": ""}), want: []string{widget}, says: "in/patch.yaml: warning: the file is empty"},
		{name: "unlisted files", files: base.with(folder{"bases/g.yaml": named("Gear"), "unused.yaml": addWebhook, "bare.yaml": patchHead}), want: []string{patched, named("Gear")}},
		{name: "an unlisted copy", files: base.with(folder{"all.yaml": other + "---\n" + named("Gear")}), want: []string{patched, named("Gear")}, says: "not the copies that differ in in/all.yaml"},
		{name: "another channel", files: base.with(folder{"x/kustomization.yaml": "resources: [w.yaml, g.yaml]", "x/w.yaml": other, "x/g.yaml": named("Gear")}),
			want: []string{patched}, says: "in/x: note: passing over all CRDs here"},
		{name: "an overlay beside its base", files: overlay, want: []string{patched}, says: "in/base: note: passing over"},
		{name: "two overlays", files: overlay.with(folder{"dev/kustomization.yaml": "resources: [../base]"}), says: "gen types in/prod -o"},
		{name: "a broken overlay that a walk finds", files: overlay.with(folder{"prod/patch.yaml": "- {op: remove, path: /nothing}"}),
			want: []string{widget}, says: "warning: kustomize cannot build this"},
		{name: "a manifest of Flux", files: folder{"w.yaml": widget, "kustomization.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization"}, want: []string{widget}},
		{name: "a remote base that a walk finds", files: folder{"w.yaml": widget, "app/kustomization.yaml": "resources: ['http://127.0.0.1:1/app']"}, want: []string{widget}},
		{name: "a remote base beside CRDs", files: folder{"app/w.yaml": widget, "app/kustomization.yaml": "resources: [w.yaml, 'http://127.0.0.1:1/app']"},
			want: []string{widget}, says: "warning: http://127.0.0.1:1/app is remote"},
		{name: "a misspelled list that a walk finds", files: folder{"app/w.yaml": widget, "app/kustomization.yaml": "resource: [w.yaml]"}, want: []string{widget}, says: "warning: kustomize cannot build this"},
		{name: "a refused path that a walk finds", files: folder{"w.yaml": widget, "app/kustomization.yaml": "resources: [../w.yaml]"}, want: []string{widget}, says: "warning: ../w.yaml leads out"},
		{name: "a CRD that is also a ConfigMap's data", files: folder{".git": "", "w.yaml": widget, "app/kustomization.yaml": "configMapGenerator: [{name: c, files: [../w.yaml]}]"}, want: []string{widget}},

		{name: "CRDs that would lose their patch", files: overlay.with(folder{"base/kustomization.yaml": "resources: [w.yaml]\n" + patchesAll}), says: "in/base/kustomization.yaml:3:10: patch.yaml does not exist"},
		{name: "an unknown key", files: base.with(folder{"kustomization.yaml": "namePrefix: a\nresource: [bases/w.yaml]"}), says: `in/kustomization.yaml:2:1: kustomize cannot build this: invalid Kustomization: json: unknown field "resource"`},
		{name: "a missing file of a generator", files: base.with(folder{"kustomization.yaml": "secretGenerator:\n- {name: s, files: [k=bases/v.yaml]}"}), says: `in/kustomization.yaml:2:21: bases/v.yaml does not exist; did you mean "w.yaml"?`},
		{name: "a remote file of a generator", files: base.with(folder{"kustomization.yaml": "secretGenerator:\n- {name: s, envs: ['http://me:hunter2@127.0.0.1:1/a?token=b']}"}), says: "in/kustomization.yaml:2:20: http://127.0.0.1:1/a is remote"},
		{name: "too many aliases", files: base.with(folder{"bases/w.yaml": widget + aliases}), says: "in/bases/w.yaml:28:10: aliases expand past the limit"},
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
