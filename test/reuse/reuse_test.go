// Package reuse tests --reuse-k8s on CRDs that were made from the real types.
package reuse

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/genall"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

func controllerGen(t *testing.T, module *testenv.Module, options crd.Generator, from, to string) {
	t.Helper()
	var generator genall.Generator = options
	runtime, err := genall.Generators{&generator}.ForRootsWithConfig(&packages.Config{Dir: module.Dir}, from)
	if err != nil {
		t.Fatal(err)
	}
	var errs bytes.Buffer
	runtime.ErrorWriter, runtime.OutputRules.Default = &errs, genall.OutputToDirectory(module.Path(to))
	if failed := runtime.Run(); failed {
		t.Fatalf("controller-gen failed on %s: %s", from, &errs)
	}
}

// specFields returns the name and type of each field of AppSpec.
func specFields(source string) (fields []string) {
	_, spec, _ := strings.Cut(source, "type AppSpec struct {")
	for _, match := range regexp.MustCompile("(?m)^\t(\\w+) +(\\S+) +`").FindAllStringSubmatch(spec, -1) {
		fields = append(fields, match[1]+" "+match[2])
	}
	return fields
}

// Without descriptions, structure and keys alone must find the authors' types.
func TestTheAuthorsTypesComeBack(t *testing.T) {
	module := testenv.NewModule(t)
	module.Copy("testdata/upstream", "upstream")
	controllerGen(t, module, crd.Generator{MaxDescLen: new(0), GenerateEmbeddedObjectMeta: new(true)}, "./upstream", "crds")
	module.Gen("types", "crds", "-o", "short", "--make-crds")
	result := module.Gen("types", "crds", "-o", "path", "--naming", "path", "--reuse-k8s", "--make-crds", "--verbose")

	want := specFields(testenv.ReadFile(t, "testdata/upstream/types.go"))
	for _, dir := range []string{"short", "path"} {
		if got := specFields(testenv.ReadFile(t, module.Path(dir+"/example.com/v1/app_types.go"))); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("under %s names got the fields %q, want %q", dir, got, want)
		}
	}
	if note := "spec.template: reusing corev1.PodTemplateSpec"; !strings.Contains(result.Stderr, note) {
		t.Errorf("--verbose lacks %q:\n%s", note, result.Stderr)
	}

	api := roundtrip.Load(t, module.Path("crds"))
	var sets []roundtrip.Set
	for _, dir := range []string{"short", "path"} {
		controllerGen(t, module, crd.Generator{MaxDescLen: new(0), GenerateEmbeddedObjectMeta: new(true)}, "./"+dir+"/...", dir+"-crds")
		const file = "crds/example.com_apps.yaml"
		if testenv.ReadFile(t, module.Path(file)) != testenv.ReadFile(t, module.Path(dir+"-"+file)) {
			t.Errorf("controller-gen makes another CRD of the types under %s names than of the authors'", dir)
		}
		sets = append(sets, roundtrip.Set{Dir: dir, API: api, Objects: roundtrip.AwkwardObjects(api, 30)})
	}
	roundtrip.Check(t, module, sets...)
}

// The CRD was made before Kubernetes added a field to the type.
func TestSharedOlderCopyIsReusedUnderShortNames(t *testing.T) {
	crd := testenv.Shared(t, "corpus", "operators", "prometheus", "crds", "monitoring.coreos.com_alertmanagers.yaml")
	module := testenv.NewModule(t)
	for naming, want := range map[string]string{"short": "reusing", "path": "not reusing"} {
		notes := module.Gen("types", crd, "-o", naming, "--reuse-k8s", "--naming", naming, "--verbose").Stderr
		if want = "spec.storage.emptyDir: " + want + " corev1.EmptyDirVolumeSource"; !strings.Contains(notes, want) {
			t.Errorf("under --naming %s no note says %s", naming, want)
		}
	}
}

func TestCorpusPrometheusTakesCoreValues(t *testing.T) {
	set := testenv.Shared(t, "corpus", "operators", "prometheus")
	module := testenv.NewModule(t)
	args := []string{"types", set + "/crds", "-o", "api"}
	if !testenv.FullCorpus() {
		args = append(args, "--include", "Prometheus")
	}
	module.Gen(args...)
	module.Copy("testdata/assign", "assign")
	const want = `{"containers":[{"name":"proxy","image":"proxy:1","resources":{}}],"resources":{"limits":{"memory":"1Gi"}}}` + "\n"
	if got := module.Go("run", "./assign").Stdout; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if testenv.FullCorpus() {
		api := roundtrip.Load(t, set+"/crds")
		objects := append(roundtrip.ReadObjects(t, set+"/objects.yaml"), roundtrip.RandomObjects(api, 5)...)
		roundtrip.Check(t, module, roundtrip.Set{Dir: "api", API: api, Objects: objects})
	}
}
