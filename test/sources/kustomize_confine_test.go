package sources

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func symlink(t *testing.T, target, link string) {
	t.Helper()
	if err := os.Symlink(target, link); err != nil {
		t.Skipf("this test needs links: %v", err)
	}
}

func TestAKustomizationReadsNothingOutsideItsRepository(t *testing.T) {
	const refusal = " leads out of the repository that holds the input"
	m := testenv.NewModule(t)
	m.Write("private/a.yaml", named("Canary"))
	m.Write("private/kustomization.yaml", "resources: [a.yaml]")
	m.Write("private/canary.yaml", "kind: CustomResourceDefinition\ncanary: b: c")
	folder{".git/config": "canary", "k/w.yaml": widget}.write(t, m)
	symlink(t, m.Path("private"), m.Path("in/k/link"))
	symlink(t, m.Path("private/a.yaml"), m.Path("in/k/link.yaml"))
	check := func(kustomization string, exitCode int, says string, args ...string) {
		t.Helper()
		m.Write("in/k/kustomization.yaml", kustomization)
		result := m.TryGen(args...)
		if said := result.Stdout + result.Stderr; result.ExitCode != exitCode || !strings.Contains(said, says) || strings.Contains(strings.ToLower(said), "canary") {
			t.Errorf("%s: exit %d: %s\nwant exit %d: %s", kustomization, result.ExitCode, said, exitCode, says)
		}
	}
	for _, field := range []string{
		"resources: [%s]", "components: [%s]", "crds: [%s]", "configurations: [%s]", "openapi: {path: %s}", "generators: [%s]", "replacements: [{path: %s}]",
		"patches: [{path: %s}]", "configMapGenerator: [{name: c, files: [key=%s]}]", "secretGenerator: [{name: s, envs: [%s]}]",
		"transformers:\n- |\n  {apiVersion: builtin, kind: PatchTransformer, metadata: {name: t}, path: %s}",
	} {
		check(fmt.Sprintf(field, "../../private/a.yaml"), 2, ": ../../private/a.yaml"+refusal, "types", "in/k", "-o", "api")
	}
	for _, name := range []string{m.Path("private/a.yaml"), "link.yaml", "link/a.yaml", "link/canari.yaml", "link", "../../private", "../.git/config"} {
		check("resources:\n- "+name, 2, "in/k/kustomization.yaml:2:3: "+name+refusal, "types", "in/k", "-o", "api")
	}
	check("resources: [link.yaml]", 2, refusal, "validate", "in/k", "--crds", "in/k/w.yaml")

	// Nor does the walk follow the links, whether the build has failed or has no need of them.
	for _, listed := range []string{"w.yaml", "w.yaml, link.yaml"} {
		check("resources: ["+listed+"]", 0, "in/k/link: warning: passing over a link that leads out of the input", "types", "in", "-o", "api", "--verbose")
	}
}

func TestAKustomizationLeavesItsFolderOnlyInARepository(t *testing.T) {
	files := folder{"w.yaml": widget, "k/kustomization.yaml": "resources: [../w.yaml]"}
	base := folder{"base/w.yaml": widget, "base/kustomization.yaml": "resources: [w.yaml]", "k/kustomization.yaml": "resources: [../base]"}
	m := testenv.NewModule(t)
	checkReadings(t, m, []reading{
		{name: "a file", files: files, args: "in/k", says: "in/k/kustomization.yaml:1:13: ../w.yaml leads out of the kustomization's folder, which kubectl refuses"},
		{name: "a file in a repository", files: files.with(folder{".git": "gitdir: elsewhere"}), args: "in/k", want: []string{widget}},
		{name: "a base", files: base, args: "in/k", want: []string{widget}},
	})

	// gen diff reads a copy of the last commit.
	files.with(folder{"crdloom.yaml": "version: 1\ninputs: [k]\ntargets: [{types: {output: api, module: example.com/api}}]\n"}).everywhere(t, m, "k")
	m.Write("in/w.yaml", strings.Replace(widget, "first:", "third:", 1))
	expectRun(t, m, 1, "first", "diff", "--config", "in/crdloom.yaml")
}

func TestAKustomizationFileMayBeALink(t *testing.T) {
	m := testenv.NewModule(t)
	folder{"w.yaml": widget, "prod.yaml": "resources: [w.yaml]\n" + patchesAll, "patch.yaml": addField("size", "{type: integer}")}.write(t, m)
	symlink(t, "prod.yaml", m.Path("in/kustomization.yaml"))
	m.Write("want.yaml", withField(widget, "size: {type: integer}"))
	checkSame(t, "in", generate(t, m, "in"), generate(t, m, "want.yaml"))
}
