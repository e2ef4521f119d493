package crossplane

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/test/testenv"
)

// BenchmarkWholeProvider reads and generates a provider in memory, with everything that Crossplane adds.
func BenchmarkWholeProvider(b *testing.B) {
	dir := b.TempDir()
	testenv.WriteTree(b, dir, map[string]string{"facts.yaml": `version: 1
crossplane:
  resources: [{kind: "*", terraformPrefix: any}]
  references: [{value: externalName}]
`})
	inputs := crdloom.Options{Inputs: []string{testenv.Shared(b, "corpus", "gcp", "crds")}, Config: filepath.Join(dir, "facts.yaml"), NoCache: true}
	options := crdloom.TypesOptions{Dir: filepath.Join(dir, "apis"), Module: testenv.ModulePath, Naming: "upjet", Crossplane: "v2"}
	for b.Loop() {
		if _, err := crdloom.Types(b.Context(), inputs, options); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkSmallProgram builds a program that imports one generated package.
// A warm build finds its dependencies compiled; a cold one finds nothing.
func BenchmarkSmallProgram(b *testing.B) {
	for _, cache := range []string{"warm", "cold"} {
		for _, runtime := range []string{"none", "v1", "v2"} {
			b.Run(cache+"/"+runtime, func(b *testing.B) { buildSmallProgram(b, runtime, cache == "cold") })
		}
	}
}

func buildSmallProgram(b *testing.B, runtime string, cold bool) {
	requirements := testenv.Repo("test")
	if runtime == "v1" {
		requirements = testenv.Repo("test", "crossplanev1")
	}
	var module *testenv.Module
	var cpu time.Duration
	for b.Loop() {
		b.StopTimer()
		// In another folder, the generated package is compiled again.
		module = testenv.NewModuleFrom(b, requirements)
		module.Write("facts.yaml", manualsConfig(b))
		module.Gen("types", testenv.Shared(b, "reference", "gke", "crds"), "-o", "apis", "--config=facts.yaml", "--naming", "upjet", "--crossplane", runtime)
		module.Copy(testdata("small"), "small")
		build := exec.CommandContext(b.Context(), "go", "build", "-o", "program", "./small")
		build.Dir, build.Env = module.Dir, append(os.Environ(), module.Env...)
		if cold {
			build.Env = append(build.Env, "GOCACHE="+b.TempDir())
		}
		b.StartTimer()
		if output, err := build.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		cpu += build.ProcessState.UserTime() + build.ProcessState.SystemTime()
	}
	modules := strings.Fields(module.Go("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}", "./small").Stdout)
	b.ReportMetric(float64(len(modules)), "packages")
	b.ReportMetric(float64(len(slices.Compact(slices.Sorted(slices.Values(modules))))), "modules")
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
}
