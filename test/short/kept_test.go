package short

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// writeWidget writes the Widget of testdata as it is at a step, from 1 to 3.
func writeWidget(t *testing.T, module *testenv.Module, step int) {
	t.Helper()
	notYet := []string{`# step [23]`, `# (step 3|until step 2)`, `# until step 2`}[step-1]
	module.Write("crd.yaml", regexp.MustCompile(`(?m)^.*`+notYet+`\n`).ReplaceAllString(testenv.ReadFile(t, "testdata/kept/widget.yaml"), ""))
}

func wantAll(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func TestEveryOutputAllowsForAKeyWithoutAField(t *testing.T) {
	module := testenv.NewModule(t)
	flags := []string{"-o", "api", "--reuse-k8s", "--getters", "--conversion", "--clients", "--validation"}
	var said string
	for step := 1; step <= 3; step++ {
		writeWidget(t, module, step)
		said = module.Gen(append([]string{"types", "crd.yaml"}, flags...)...).Stderr
		module.Write(fmt.Sprintf("callers/step%d/caller.go", step), callerOf(t, module, "api"))
	}
	wantAll(t, said,
		"v1 Widget spec.configRef.port has no Go field", ".Port has the type *int64 for v1 Widget spec.secretRef;",
		"spec.selector has outgrown metav1.LabelSelector, which has no Go field for matchExpressions[].weight, namespace;",
		"status.conditions has outgrown metav1.Condition, which has no Go field for severity;",
		"spec.tolerations has outgrown corev1.Toleration, since spec.tolerations[] keeps unknown fields",
		"spec.since has outgrown metav1.Time")

	module.Write("object.yaml", testenv.ReadFile(t, "testdata/kept/object.yaml"))
	verified := module.Gen(append([]string{"verify", "crd.yaml", "--verbose", "--objects", "object.yaml"}, flags...)...).Stdout
	wantAll(t, verified, "spec.configRef.port: the schema: the names file keeps a Go type that has no field for it")

	module.Gen("docs", "crd.yaml", "-o", "site", "--format", "markdown", "--names", "api/crdloom-names.yaml")
	if page := testenv.ReadFile(t, module.Path("site/example.com/v1/widget.md")); strings.Contains(page, "Spec.ConfigRef.Port") || !strings.Contains(page, "Spec.SecretRef.Port") {
		t.Errorf("only secretRef has a Go field for its port:\n%s", page)
	}

	module.Write("use/manifests.go", module.Gen("convert", "object.yaml", "--crds", "crd.yaml", "-o", "api", "--package", "main").Stdout)
	module.Copy("testdata/kept/use", "use")
	wantAll(t, module.Go("run", "./use").Stdout, `"port":"https"`, `"since":"yesterday"`, `"weight":2`, `"vendor":"any"`, `"secretRef":{"port":443}`)
	module.Go("build", "-p=2", "./...")
	api := roundtrip.Load(t, module.Path("crd.yaml"))
	roundtrip.Check(t, module, roundtrip.Set{Dir: "api", API: api, Objects: roundtrip.RandomObjects(api, 20)})
}

// fieldLines returns the lines of a names file that declare a field.
func fieldLines(t *testing.T, module *testenv.Module, file string) []string {
	t.Helper()
	return regexp.MustCompile(`(?m)^ {10}\S.*`).FindAllString(testenv.ReadFile(t, module.Path(file)), -1)
}

func TestTheEditThatIsAskedForGivesAKeyItsField(t *testing.T) {
	module := testenv.NewModule(t)
	for i, flags := range namings {
		dir := fmt.Sprint("api", i)
		command := append([]string{"types", "crd.yaml", "-o", dir}, flags...)
		for step := 1; step <= 3; step++ {
			writeWidget(t, module, step)
			module.Gen(command...)
		}
		before := fieldLines(t, module, dir+"/crdloom-names.yaml")
		edits := followRemedies(t, module, command)
		after := fieldLines(t, module, dir+"/crdloom-names.yaml")
		wantAll(t, strings.Join(after, "\n"), "Port *int64", "Port *string", "Port *bool", "Namespace *string", "Weight *int64", "Severity *string", "Since *string")
		if changed := slices.DeleteFunc(before, func(line string) bool { return slices.Contains(after, line) }); len(changed) > edits {
			t.Errorf("with %q, %d edits changed %q", flags, edits, changed)
		}
	}
}

func TestGrowthKeepsTheAuthorsTypes(t *testing.T) {
	module := testenv.NewModule(t)
	const names = "api/crdloom-names.yaml"
	module.Write(names, testenv.ReadFile(t, "testdata/kept/authors-names.yaml"))
	run := func(secret, config, inSelector, inOlder, inEmptyDir string) string {
		version := func(name, more string) string {
			spec := "secretRef: " + object("name: "+text+secret) + ", configRef: " + object("name: "+text+config) +
				", selector: " + object(labels+", "+expressions+inSelector) + ", emptyDir: " + object("medium: "+text+inEmptyDir)
			return "{name: " + name + ", served: true, schema: {openAPIV3Schema: " + object("spec: "+object(spec+more)) + "}}"
		}
		module.Write("crd.yaml", "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, scope: Cluster, "+
			"names: {kind: Plan, plural: plans}, versions: ["+version("v1", ", size: "+text)+", "+version("v1beta1", inOlder)+"]}}")
		return module.Gen("types", "crd.yaml", "-o", "api").Stderr
	}
	grown := func() string {
		return run(", port: "+timestamp, ", port: {type: boolean}", ", namespace: "+text, ", size: {type: integer}", ", colour: "+text)
	}
	run("", "", "", "", "")
	before := fieldLines(t, module, names)
	wantAll(t, grown(), "v1beta1 Plan spec.configRef.port, like v1 Plan spec.configRef.port, has no Go field", "metav1.LabelSelector, which has no Go field for namespace",
		"corev1.VolumeSource, which has no Go field for emptyDir.colour", `delete the word "emptyDir" from this line of the entry plan-spec`,
		`v1beta1 Plan spec.size has no Go field`, `delete the line "is" of the entry plan, which gives v1beta1.Plan fields of its own`)
	if after := fieldLines(t, module, names); !slices.Equal(before, after) {
		t.Errorf("the fields were %q, and are %q", before, after)
	}
	api := roundtrip.Load(t, module.Path("crd.yaml"))
	roundtrip.Check(t, module, roundtrip.Set{Dir: "api", API: api, Objects: roundtrip.RandomObjects(api, 20)})

	module.Write(names, strings.NewReplacer("inline emptyDir", "inline", "        is: example.com/v1:plan\n", "").Replace(testenv.ReadFile(t, module.Path(names))))
	followRemedies(t, module, []string{"types", "crd.yaml", "-o", "api"})
	if said := grown(); strings.Contains(said, "warning") {
		t.Errorf("after the edits, the run says:\n%s", said)
	}
	wantAll(t, strings.Join(fieldLines(t, module, names), "\n"), "Port *metav1.Time", "Port *bool", "Namespace *string", "Colour *string", "Size *string", "Size *int64")
	roundtrip.Check(t, module, roundtrip.Set{Dir: "api", API: api, Objects: roundtrip.RandomObjects(api, 20)})
}
