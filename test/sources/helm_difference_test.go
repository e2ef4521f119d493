package sources

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/helm"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/test/testenv"
)

// chartMaker makes small charts. Each templated CRD quotes all the values that it sees, so no difference in them can hide.
type chartMaker struct {
	*rand.Rand
	t     *testing.T
	kinds int
}

func (c *chartMaker) oneOf(choices ...string) string { return choices[c.IntN(len(choices))] }

func (c *chartMaker) someOf(choices ...string) []string {
	return slices.DeleteFunc(choices, func(string) bool { return c.IntN(2) == 0 })
}

func (c *chartMaker) crd() string {
	c.kinds++
	return named(fmt.Sprint("Kind", c.kinds))
}

func (c *chartMaker) templatedCRD() string {
	// The name of a CRD tells two aliases of one subchart apart.
	crd := strings.ReplaceAll(c.crd(), "example.com", "{{ $.Template.BasePath | sha1sum | trunc 6 }}.example.com")
	return withField(crd, `seen: {type: string, description: {{ list $.Values $.Chart.Version (printf "%v %T" $.Values.size $.Values.size) | toJson | quote }}}`)
}

func (c *chartMaker) scalar() string {
	return c.oneOf("true", "false", "null", "no", "1.10", "010", "1000000", "x", "''", "0")
}

func (c *chartMaker) values() string {
	return strings.Join(c.someOf(
		"flag: "+c.oneOf("true", "false"), "size: "+c.scalar(), "deep: {a: "+c.scalar()+", list: [1, 2]}", "global: {g: "+c.scalar()+"}",
		"tags: {extras: "+c.oneOf("true", "false")+"}", "sub: {enabled: "+c.oneOf("true", "false")+", size: "+c.scalar()+"}",
		"other: {enabled: "+c.oneOf("true", "false", "x")+"}", "exports: {data: {imported: "+c.scalar()+"}}", "enabled: "+c.oneOf("true", "false"),
	), "\n") + "\n"
}

func (c *chartMaker) setting() string {
	return c.oneOf("flag", "size", "deep.a", "global.g", "sub.size", `deep.b\.c`, "deep.list[1]", "other.deep.a") + "=" +
		c.oneOf(c.scalar(), c.scalar(), "{b,a}", "x,flag=true", `a\,b`, "") + c.oneOf("", "", ",tags.extras=false", ",sub.enabled=false", ",other.enabled=true")
}

func (c *chartMaker) chart(name, version string, depth int) folder {
	files := folder{"Chart.yaml": fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", name, version), "values.yaml": c.values()}
	for range 1 + c.IntN(3) {
		file := fmt.Sprint(c.oneOf("a", "z", "nested/m"), c.kinds, c.oneOf(".yaml", ".yml", ".tpl", ".old.yaml"))
		switch template := "templates/" + file; c.IntN(11) {
		case 0:
			files["crds/"+file] = c.crd()
		case 1:
			files[template] = guarded(c.oneOf(".Values.flag", "not .Values.flag", ".Values.size", `semverCompare ">=1.30-0" .Capabilities.KubeVersion.Version`), c.templatedCRD())
		case 2:
			files["templates/_"+path.Base(file)] = fmt.Sprintf(`{{ define "%s.%s" }}%s{{ end }}`, name, file, c.templatedCRD())
			files[template] = fmt.Sprintf(`{{ include (printf "%%s.%s" "%s") . }}`, file, name)
		case 3:
			files["files/"+file] = c.templatedCRD()
			files["templates/files.yaml"] = "{{- range $name, $_ := .Files.Glob \"files/**\" }}\n---\n{{- tpl ($.Files.Get $name) $ }}\n{{- end }}"
		case 4:
			files["values.yaml"] += fmt.Sprintf("held%d: {text: %q}\n", c.kinds+1, c.crd())
			files[template] = fmt.Sprintf(`{{ range .Values.held%d }}{{ . }}{{ end }}`, c.kinds)
		case 5:
			files["templates/_set.tpl"] = `{{ define "set" }}{{ $_ := set .Values "flag" (not .Values.flag) }}{{ end }}`
			files[template] = `{{ include "set" . }}`
		case 6:
			files[template] = "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(c.templatedCRD(), "\n", "\n  ")
		case 7:
			hook := "  annotations: {helm.sh/hook: " + c.oneOf("pre-install", "crd-install") + "}\nspec:\n"
			files[template] = strings.Replace(c.templatedCRD(), "spec:\n", hook, 1)
		case 8:
			files[template] = "kind: ConfigMap\nmetadata: {name: x}\n--- " + c.templatedCRD()
		default:
			files[template] = c.templatedCRD()
		}
	}
	if c.IntN(3) == 0 {
		files[".helmignore"] = strings.Join(c.someOf("*.old.yaml", "nested/", "/templates/a*", "templates/*/*.yml", "# a*"), c.oneOf("\n", "\r\n"))
	}
	if depth > 0 && c.IntN(4) > 0 {
		c.addSubcharts(files, depth-1)
	}
	return files
}

func (c *chartMaker) addSubcharts(files folder, depth int) {
	files["Chart.yaml"] += "dependencies:\n"
	for _, alias := range append([]string{""}, c.someOf("alias: other")...) {
		files["Chart.yaml"] += "- {name: sub, version: '" + c.oneOf("1.0.0", "^1.0.0", "<2") + "', " + strings.Join(append(c.someOf(
			"condition: '"+c.oneOf("sub.enabled", "other.enabled", "absent,sub.enabled", "flag")+"'", "tags: [extras]",
			"import-values: ["+c.oneOf("data", "{child: deep, parent: deep}")+"]",
		), alias), ", ") + "}\n"
	}
	versions := []string{"1.0.0"}
	// Further down, Helm picks between two versions at random.
	if depth > 0 {
		versions = append(versions, c.someOf("2.0.0")...)
	}
	for _, version := range versions {
		inner, packed := c.chart("sub", version, depth), folder{}
		for name, content := range inner {
			packed["sub/"+name] = content
		}
		if version == "2.0.0" || c.IntN(2) == 0 {
			files["charts/sub-"+version+".tgz"] = packed.tgz(c.t)
			continue
		}
		for name, content := range packed {
			files["charts/"+name] = content
		}
	}
}

// definitionsIn returns the CRDs of some files as JSON, each once.
func definitionsIn(t *testing.T, files []source.File, diags *diag.List) []string {
	var mu sync.Mutex
	found := map[string]bool{}
	for _, file := range files {
		source.Objects(file, diags, func(object *yaml.Node) {
			mu.Lock()
			defer mu.Unlock()
			if yamltree.Text(object, "kind") == "CustomResourceDefinition" {
				found[encode(t, yamltree.Value(object))] = true
			}
		})
	}
	return slices.Sorted(maps.Keys(found))
}

func TestCorpusOfRandomChartsAgreesWithHelm(t *testing.T) {
	m, cache, seeds, compared := testenv.NewModule(t), t.TempDir(), 24, 0
	if testenv.FullCorpus() {
		seeds = 400
	}
	for seed := range seeds {
		c := &chartMaker{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), t: t}
		c.chart("op", "1.0.0", 2).write(t, m)
		options := source.Options{BaseDir: m.Dir, CacheDir: cache, RenderAnew: true}
		args := []string{"template", "--include-crds", "in"}
		if c.IntN(2) == 0 {
			values := c.values()
			m.Write("given.yaml", values)
			args, options.Helm.Values = append(args, "--values", "given.yaml"), []helm.Values{{Text: values, File: "given.yaml"}}
		}
		for range c.IntN(3) {
			setting := c.setting()
			args, options.Helm.Values = append(args, "--set", setting), append(options.Helm.Values, helm.Values{Text: setting})
		}
		rendered := testenv.Run(t, m.Dir, nil, testenv.Tool(t, "helm"), args...)
		if rendered.ExitCode != 0 {
			continue
		}
		compared++
		var diags diag.List
		m.Write("rendered.yaml", rendered.Stdout)
		want := definitionsIn(t, source.Resolve(t.Context(), []string{"rendered.yaml"}, options, &diags), &diags)
		files := source.Resolve(t.Context(), []string{"in"}, options, &diags)
		all := definitionsIn(t, files, &diags)
		got := definitionsIn(t, slices.DeleteFunc(files, func(file source.File) bool { return file.Ranks[m.Path("in")] > 0 }), &diags)
		said := fmt.Sprint(diags.Sorted())
		isNamed := strings.Contains(said, "switching on CRDs") || strings.Contains(said, "Helm does not install")
		if diags.HasErrors() || !slices.Equal(got, want) || len(all) > len(got) != isNamed {
			t.Errorf("seed %d, helm %q: %s\n%d CRDs in all, and by default\n%s\nwant\n%s", seed, args, said, len(all), strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
	if compared < seeds*2/3 {
		t.Errorf("Helm has rendered only %d of %d charts", compared, seeds)
	}
	t.Logf("compared %d charts", compared)
}
