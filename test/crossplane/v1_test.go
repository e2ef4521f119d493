package crossplane

import (
	"testing"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// newV1Module has the older Kubernetes that Crossplane v1 needs. It gets a copy
// of the round-trip driver, since requiring the test module would raise that.
func newV1Module(t *testing.T) *testenv.Module {
	t.Helper()
	module := testenv.NewModuleFrom(t, testenv.Repo("test", "crossplanev1"))
	module.Copy(testenv.Repo("test", "roundtrip", "driver"), "_driver/roundtrip/driver")
	module.Write("_driver/go.mod", "module github.com/crdloom/crdloom/test\n\ngo 1.26\n")
	module.Go("mod", "edit", "-require=github.com/crdloom/crdloom/test@v0.0.0", "-replace=github.com/crdloom/crdloom/test=./_driver")
	return module
}

func TestCrossplaneV1(t *testing.T) {
	module := newV1Module(t)
	sky := generate(t, module, "sky", testdata(), 60,
		"--config="+testdata("sky.yaml"), "--naming", "upjet", "--crossplane", "v1", "--exclude", "storage.sky.m.example.com")
	module.Gen("types", testdata("xrds"), "-o", "composites", "--crossplane", "v1")
	module.CheckFormat("sky")
	module.Copy(testdata("v1"), ".")
	module.Go("build", unoptimised, "./assertions")
	module.Go("test", "-vet=off", "-ldflags=-w", unoptimised, "./user")
	roundtrip.Check(t, module, sky, generate(t, module, "random", randomManagedResources(t, module, 12), 10, "--naming", "upjet", "--crossplane", "v1"))
}

func TestSharedCRDsUnderCrossplaneV1(t *testing.T) {
	gke := testenv.Shared(t, "reference", "gke")
	module := newV1Module(t)
	module.Write("gke.yaml", manualsConfig(t))
	flags := []string{"--naming", "upjet", "--crossplane", "v1"}
	roundtrip.Check(t, module,
		generate(t, module, "gke", gke, 3, append(flags, "--config=gke.yaml")...),
		generate(t, module, "aks", testenv.Shared(t, "reference", "aks"), 3, flags...),
		generate(t, module, "tke", testenv.Shared(t, "reference", "tke"), 3, flags...),
		generate(t, module, "cases", testenv.Shared(t, "cases"), 0, flags...),
	)
	module.Copy(testdata("v1", "gkeassertions"), "gkeassertions")
	module.Go("build", unoptimised, "./gkeassertions")
}
