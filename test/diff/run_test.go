package diff_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/crdloom/crdloom/internal/compare/diff"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/testenv"
)

// bump is two sets of CRDs, and the settings under which they are compared.
type bump struct {
	old, new []source.File
	options  config.Types
	filter   schema.Filter
	// config is the text of crdloom.yaml, less its version.
	config string
}

func inMemory(content string) []source.File {
	return []source.File{{Name: "crds.yaml", Read: func() ([]byte, error) { return []byte(content), nil }}}
}

func onDisk(tb testing.TB, dir string) []source.File {
	return source.Resolve(tb.Context(), []string{dir}, source.Options{}, new(diag.List))
}

func (b bump) job(tb testing.TB, files []source.File) *pipeline.Job {
	job := &pipeline.Job{Files: files, Filter: b.filter, Config: new(config.Config), Diags: new(diag.List)}
	if b.config != "" {
		dir := filepath.Dir(tb.TempDir())
		path := filepath.Join(dir, "crdloom.yaml")
		if err := os.WriteFile(path, []byte("version: 1\n"+b.config), 0o644); err != nil {
			tb.Fatal(err)
		}
		job.Config = config.Load(path, job.Diags)
	}
	return job
}

func (b bump) settings() config.Types {
	options := b.options
	options.Module = "example.com/api"
	return options
}

// run returns a nil report after an error.
func (b bump) run(tb testing.TB, format string) (report []byte, breaking bool, diagnostics []diag.Diagnostic) {
	older, newer := b.job(tb, b.old), b.job(tb, b.new)
	report, breaking = pipeline.Diff(older, newer, b.settings(), format)
	return report, breaking, append(older.Diags.Sorted(), newer.Diags.Sorted()...)
}

func (b bump) report(tb testing.TB) diff.Report {
	tb.Helper()
	data, breaking, diagnostics := b.run(tb, "json")
	var report diff.Report
	if err := json.Unmarshal(data, &report); err != nil {
		tb.Fatalf("%v: %v", err, diagnostics)
	}
	if breaking != report.Breaking || breaking != (len(report.Go)+len(report.Objects) > 0) {
		tb.Fatalf("breaking is %t for %s", breaking, data)
	}
	return report
}

// widget returns a CRD whose spec has these properties, written in YAML's flow style.
func widget(properties string) string { return crd("Widget", properties, "v1") }

func crd(kind, properties string, versions ...string) string {
	text := "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, scope: Namespaced, " +
		"names: {kind: " + kind + ", plural: things}, versions: ["
	for _, version := range versions {
		text += "{name: " + version + ", served: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {" + properties + "}}}}}},"
	}
	return text + "]}}\n"
}

func BenchmarkDiffGCP(b *testing.B) {
	files := onDisk(b, testenv.Shared(b, "corpus", "gcp", "crds"))
	for name, options := range map[string]config.Types{"default": {}, "upjet": {Naming: "upjet", Crossplane: "v2", Conversion: new(true)}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				bump{old: files, new: files, options: options}.report(b)
			}
		})
	}
}
