package sources

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestRandomKustomizationsGiveWhatKubectlBuilds(t *testing.T) { compareWithKubectl(t, 0, 30) }

func TestCorpusOfRandomKustomizations(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("this runs under make corpus")
	}
	compareWithKubectl(t, 30, 600)
}

func compareWithKubectl(t *testing.T, from, to uint64) {
	kubectl, m := testenv.Tool(t, "kubectl"), testenv.NewModule(t)
	types := func(input string) (map[string]string, testenv.Result) {
		if err := os.RemoveAll(m.Path("api")); err != nil {
			t.Fatal(err)
		}
		result := m.TryGen("types", input, "-o", "api", "--embed-crds")
		if result.ExitCode != 0 {
			return nil, result
		}
		return filesBelow(t, m.Path("api")), result
	}
	var refused, generated uint64
	for seed := from; seed < to; seed++ {
		files := randomKustomization(rand.New(rand.NewPCG(testenv.Seed(), seed)))
		files.write(t, m)
		what := fmt.Sprintf("seed %d, with\n%s", seed, files["top/kustomization.yaml"])
		got, result := types("in/top")
		built := testenv.Run(t, m.Dir, nil, kubectl, "kustomize", "in/top")
		if built.ExitCode != 0 {
			refused++
			if result.ExitCode != 2 || !regexp.MustCompile(`(?m)^in/\S+:\d`).MatchString(result.Stderr) {
				t.Errorf("%s: exit %d: %s\nwant a file and a line for %s", what, result.ExitCode, result.Stderr, built.Stderr)
			}
			continue
		}
		m.Write("built.yaml", built.Stdout)
		if want, piped := types("built.yaml"); result.ExitCode != piped.ExitCode {
			t.Errorf("%s: exit %d: %s\nwant exit %d: %s", what, result.ExitCode, result.Stderr, piped.ExitCode, piped.Stderr)
		} else if want != nil {
			generated++
			checkSame(t, what, got, want)
		}
	}
	t.Logf("of %d, kubectl has refused %d, and %d have given Go", to-from, refused, generated)
	if generated < (to-from)/3 {
		t.Error("too few have given Go")
	}
}

// randomKustomization has the folder top, and up to two bases below one another.
func randomKustomization(random *rand.Rand) folder {
	files := folder{}
	layers := []string{"base", "middle", "top"}[random.IntN(3):]
	for i, dir := range layers {
		kind := "Of" + dir
		layer := folder{"crd.yaml": randomCRD(random, kind), "kustomization.yaml": "resources:\n- crd.yaml\n"}
		if i > 0 {
			layer["kustomization.yaml"] += "- ../" + layers[i-1] + "\n"
		}
		choices := kustomizeFeatures(dir, "of"+layers[random.IntN(i+1)]+"s.example.com")
		choices = slices.DeleteFunc(choices, func(folder) bool { return random.IntN(5) > 0 })
		if random.IntN(8) == 0 {
			choices = slices.Insert(choices, 0, kustomizeFaults[random.IntN(len(kustomizeFaults))])
		}
		// Entries of resources go first, to continue that list.
		var more, fields string
		for _, choice := range choices {
			text := choice["kustomization.yaml"]
			if strings.HasPrefix(text, "- ") {
				more += text + "\n"
			} else if key, _, _ := strings.Cut(text, ":"); !strings.Contains("\n"+fields, "\n"+key+":") {
				fields += text + "\n"
			} else {
				continue
			}
			layer = choice.with(layer)
		}
		layer["kustomization.yaml"] += more + fields
		for _, name := range slices.Sorted(maps.Keys(layer)) {
			content := layer[name]
			if random.IntN(10) == 0 {
				content = strings.ReplaceAll(content, "\n", "\r\n")
			}
			files[dir+"/"+name] = content
		}
	}
	return files
}

func randomCRD(random *rand.Rand, kind string) string {
	crd := named(kind)
	for _, field := range []string{
		"y: {type: integer}", "no: {type: string}", "mode: {type: string, enum: [on, off, yes, N]}", "flag: {type: boolean, default: True}",
		"octal: {type: integer, default: 017, maximum: 0x20, minimum: 0o7}", "real: {type: number, default: 1.10, maximum: 1e3, minimum: -.5}",
		"long: {type: integer, default: 1_000, maximum: 9007199254740993}", "day: {type: string, default: 2001-02-03, enum: [2001-02-03, 12:30:45, '1.0', '~']}",
		"one: &one {type: string, maxLength: 3}\n          other: *one\n          merged: {<<: *one, maxLength: 4}",
		`text: {type: string, description: "a <b> & \u00e9\t\u2028 $(ABOUT) "}`, "empty: {type: string, description: null, default: ''}",
	} {
		if random.IntN(4) == 0 {
			crd = withField(crd, field)
		}
	}
	if random.IntN(6) == 0 {
		return "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(crd, "\n", "\n  ")
	}
	return crd
}

// kustomizeFeatures are parts of the kustomization in a folder, which change the CRD of a name or add others.
func kustomizeFeatures(dir, name string) []folder {
	const own, description = "kustomization.yaml", "spec.versions.0.schema.openAPIV3Schema.description"
	head := strings.Replace(patchHead, "widgets.example.com", name, 1)
	target := "target: {name: " + name + "}"
	settings := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: about-" + dir + "}\ndata: {about: on the " + dir + "}\n"
	xrd := strings.NewReplacer("apiextensions.k8s.io/v1", "apiextensions.crossplane.io/v2", "CustomResource", "CompositeResource", "storage:", "referenceable:").Replace(named("X" + dir))
	return []folder{
		{own: "- xrd.yaml", "xrd.yaml": xrd},
		{own: "- local.yaml", "local.yaml": strings.Replace(named("Local"+dir), "metadata:", "metadata:\n  annotations: {config.kubernetes.io/local-config: 'true'}", 1)},
		{own: "namePrefix: " + dir + "-"},
		{own: "nameSuffix: -" + dir},
		{own: "namespace: " + dir},
		{own: "commonLabels: {tier: " + dir + "}"},
		{own: "labels: [{pairs: {team: " + dir + ", 'on': 'yes'}}]"},
		{own: "commonAnnotations: {from: " + dir + ", count: '017'}"},
		{own: "buildMetadata: [originAnnotations]"},
		{own: "patches: [{path: add.yaml, " + target + "}]", "add.yaml": addField(dir, "{type: string, enum: [a, 'on']}")},
		{own: "patches:\n- " + target + "\n  patch: |\n    - {op: replace, path: " + fields + "/first/maxLength, value: 0x10}"},
		{own: "patchesJson6902: [{path: add.json, " + target + "}]", "add.json": `[{"op": "add", "path": "/spec/names/shortNames", "value": ["` + dir + `"]}]`},
		{own: "patchesStrategicMerge: [merge.yaml]", "merge.yaml": head + "spec:\n  scope: Cluster\n  names: {categories: [y, " + dir + "]}\n"},
		{own: "components: [part]", "part/gear.yaml": named("Gear" + dir), "part/add.yaml": addField("part"+dir, "{type: boolean}"),
			"part/" + own: "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [gear.yaml]\npatches: [{path: add.yaml, " + target + "}]"},
		{own: "transformers: [transformer.yaml]", "moved.yaml": addField("moved"+dir, "{type: integer}"),
			"transformer.yaml": "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: t}\npath: moved.yaml\n" + target},
		{own: "configMapGenerator: [{name: " + dir + ", envs: [.env], files: [text=about.txt]}]\nreplacements: [{path: replace.yaml}]", ".env": "A=b\n", "about.txt": "From " + dir + ".\n",
			"replace.yaml": "source: {name: " + dir + ", fieldPath: data.text}\ntargets: [{select: {name: " + name + "}, fieldPaths: [" + description + "]}]"},
		{own: "- about.yaml", "about.yaml": settings},
		{own: "components: [vars]", "vars/about.yaml": strings.Replace(settings, "about-", "var-", 1), "vars/where.yaml": "varReference: [{kind: CustomResourceDefinition, path: metadata/annotations}]",
			"vars/" + own: "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [about.yaml]\nconfigurations: [where.yaml]\ncommonAnnotations: {about: $(" + dir + ")}\n" +
				"vars: [{name: " + dir + ", objref: {apiVersion: v1, kind: ConfigMap, name: var-" + dir + "}, fieldref: {fieldPath: data.about}}]"},
	}
}

// kustomizeFaults are parts of a kustomization that kubectl refuses.
var kustomizeFaults = []folder{
	{"kustomization.yaml": "- missing.yaml"},
	{"kustomization.yaml": "- ./crd.yaml"},
	{"kustomization.yaml": "- ../loose.yaml", "../loose.yaml": named("Loose")},
	{"kustomization.yaml": "- nameless.yaml", "nameless.yaml": "apiVersion: v1\nkind: ConfigMap\n"},
	{"kustomization.yaml": "- twice.yaml", "twice.yaml": withField(named("Twice"), "first: {type: integer}")},
	{"kustomization.yaml": "- broken.yaml", "broken.yaml": "a: b: c"},
	{"kustomization.yaml": "resource: [crd.yaml]"},
	{"kustomization.yaml": "images: none"},
	{"kustomization.yaml": "secretGenerator: [{name: s, files: [../key.txt]}]", "../key.txt": "key"},
	{"kustomization.yaml": "secretGenerator: [{name: s, envs: [missing.env]}]"},
	{"kustomization.yaml": "patches: [{path: stray.yaml}]", "stray.yaml": addWebhook},
	{"kustomization.yaml": "patches: [{path: remove.yaml, target: {kind: CustomResourceDefinition}}]", "remove.yaml": "- {op: remove, path: /spec/nothing}"},
	{"kustomization.yaml": "replacements: [{source: {kind: Nothing}, targets: [{select: {kind: Other}}]}]"},
}
