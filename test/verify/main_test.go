// Package verify tests markers and gen verify against the real controller-tools.
package verify

import (
	"log"
	"os"
	"testing"

	"github.com/crdloom/crdloom/internal/compare/verify"
	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/test/testenv"
)

// cacheDir lets all tests share one build of the controller-tools driver.
var cacheDir string

func TestMain(m *testing.M) {
	var err error
	if cacheDir, err = os.MkdirTemp("", "verify-cache-"); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := os.RemoveAll(cacheDir); err != nil {
		log.Print(err)
	}
}

func gen(t *testing.T, args ...string) testenv.Result {
	t.Helper()
	return testenv.Run(t, ".", []string{"CRDLOOM_CACHE=" + cacheDir}, testenv.Gen(t), args...)
}

func generate(tb testing.TB, options config.Types, inputs ...string) []verify.Package {
	tb.Helper()
	job := &pipeline.Job{Config: new(config.Config), Diags: new(diag.List)}
	job.Files = source.Resolve(tb.Context(), inputs, source.Options{}, job.Diags)
	packages := job.VerifiedPackages(options)
	if job.Diags.HasErrors() {
		tb.Fatal(job.Diags.Sorted())
	}
	return packages
}

func run(tb testing.TB, packages []verify.Package) *verify.Report {
	tb.Helper()
	report, err := verify.Run(tb.Context(), packages, verify.Options{CacheDir: cacheDir})
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

func checkFixedPoint(t *testing.T, report *verify.Report) {
	t.Helper()
	if len(report.Kinds) == 0 {
		t.Error("no kind was verified")
	}
	for _, result := range report.Kinds {
		if len(result.Differences) > 0 {
			t.Errorf("%s has %d differences, first %+v", result.Kind, len(result.Differences), result.Differences[0])
		}
	}
}
