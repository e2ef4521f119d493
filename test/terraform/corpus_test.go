package terraform

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

func needFullCorpus(t *testing.T) {
	t.Helper()
	if !testenv.FullCorpus() {
		t.Skip("this test builds large providers; run make corpus")
	}
}

func TestCorpusObjectsRoundTrip(t *testing.T) {
	needFullCorpus(t)
	var inputs []string
	var objects []map[string]any
	for _, set := range []string{"reference/aks", "reference/gke", "reference/tke", gatewayAPI, "corpus/operators/prometheus", "corpus/operators/strimzi"} {
		inputs = append(inputs, testenv.Shared(t, set, "crds"))
		objects = append(objects, roundtrip.ReadObjects(t, testenv.Shared(t, set, "objects.yaml"))...)
	}
	var unserved []string
	for kind := range roundtrip.Load(t, inputs...).Kinds() {
		if !kind.Served {
			unserved = append(unserved, kind.String())
		}
	}
	p := generate(t, testenv.NewModule(t), inputs...).build()
	all := len(objects)
	objects = slices.DeleteFunc(objects, func(object map[string]any) bool { return slices.Contains(unserved, kindName(object)) })
	t.Logf("%d of %d objects are of a version that is not served", all-len(objects), all)
	for _, object := range objects {
		// A server refuses an object without a name, and so does the provider.
		if object["metadata"] == nil {
			t.Logf("naming a %s that has no metadata", kindName(object))
			object["metadata"] = map[string]any{"name": "unnamed"}
		}
	}
	t.Run("HCL", func(t *testing.T) { checkRoundTrip(t, p, "tofu", objects, expected) })
	t.Run("function", func(t *testing.T) { checkFunctionRoundTrip(t, p, "tofu", objects) })
	t.Run("ManifestData", func(t *testing.T) { checkDataStructs(t, p, objects) })
	t.Run("examples", func(t *testing.T) { testExamples(t, p, startServer(t, inputs...)) })
}

// A provider runs ValidateImplementation on all its schemas when it is loaded.
func TestCorpusExamplesApply(t *testing.T) {
	needFullCorpus(t)
	for _, set := range []string{"catalog", "gcp"} {
		t.Run(set, func(t *testing.T) {
			checkExamplesApply(t, testenv.NewModule(t), testenv.Shared(t, "corpus", set, "crds"))
		})
	}
	t.Run("malformed", func(t *testing.T) {
		module := testenv.NewModule(t)
		paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "corpus/catalog/malformed"), "*.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		understood := slices.DeleteFunc(paths, func(path string) bool {
			return module.TryGen("terraform", path, "-o", "provider", "--check").ExitCode == 2
		})
		checkExamplesApply(t, module, understood...)
	})
}

func checkExamplesApply(t *testing.T, module *testenv.Module, inputs ...string) {
	t.Helper()
	p := generate(t, module, inputs...).build()
	module.CheckFormat("provider")
	files := p.examples(t)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.Contains(p.warnings, "found no valid example for "+name+",") })
	if manifests := p.workspace(t, "tofu", files).apply(); len(files) == 0 || len(manifests) != len(files) {
		t.Errorf("%d examples gave %d manifests", len(files), len(manifests))
	}
	t.Logf("%d data sources, of which %d have no valid example", len(p.view.Kinds), len(p.view.Kinds)-len(files))
}

// BenchmarkProviderOf300CRDs takes files at even steps through the catalog. Its
// build has the dependencies, and none of the provider's packages, in Go's cache.
func BenchmarkProviderOf300CRDs(b *testing.B) {
	const count = 300
	var all []string
	err := filepath.WalkDir(testenv.Shared(b, "corpus/catalog/crds"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".yaml" {
			all = append(all, path)
		}
		return err
	})
	if err != nil || len(all) < count {
		b.Fatalf("found %d files: %v", len(all), err)
	}
	inputs := make([]string, count)
	for i := range inputs {
		inputs[i] = all[i*len(all)/count]
	}
	for name, flags := range map[string][]string{"typed": {"--strict=false"}, "strict": nil} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				measureProvider(b, generateWith(b, testenv.NewModule(b), flags, inputs...))
			}
		})
	}
}

func measureProvider(b *testing.B, p *provider) {
	measure(b, "build", p.module.Dir, p.module.Env, "go", "build", "-ldflags=", "-o", p.binary(), "./provider")
	info, err := os.Stat(p.binary())
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(info.Size())/(1<<20), "binary-MiB")
	first := p.view.Names(p.view.Kinds[0]).Name
	w := p.workspace(b, "tofu", map[string]string{first: p.examples(b)[first]})
	measure(b, "plan", w.dir, w.env, w.tool, "plan")
}

// measure reports a command's time, the CPU time of it and its children, and the
// memory of the largest of them.
func measure(b *testing.B, what, dir string, env []string, program string, args ...string) {
	b.Helper()
	command := exec.CommandContext(b.Context(), program, args...)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	start := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", what, err, output)
	}
	b.ReportMetric(time.Since(start).Seconds(), what+"-s")
	b.ReportMetric((command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), what+"-CPU-s")
	if usage, isUnix := command.ProcessState.SysUsage().(*syscall.Rusage); isUnix && runtime.GOOS == "linux" {
		b.ReportMetric(float64(usage.Maxrss)/(1<<10), what+"-MiB")
	}
}
