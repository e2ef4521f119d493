package clients

import (
	"maps"
	"strings"
	"testing"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/test/testenv"
)

func TestApplyConfigurationsAlone(t *testing.T) {
	module := testenv.NewModule(t)
	module.Env = append(module.Env, "CRDLOOM_CACHE="+cacheDir)
	args := []string{"types", testenv.Repo("test", "clients", "testdata", "crds"), "-o", "api"}
	module.Gen(append(args, "--clients")...)
	want := testenv.ReadTree(t, module.Path("api/client"))
	maps.DeleteFunc(want, func(name, _ string) bool { return !strings.HasPrefix(name, "applyconfiguration/") })

	module.Env = append(module.Env, "PATH="+t.TempDir(), "GOPROXY=off", "CRDLOOM_CACHE="+t.TempDir())
	module.Gen(append(args, "--apply-configurations")...)
	if got := testenv.ReadTree(t, module.Path("api/client")); len(want) == 0 || !maps.Equal(got, want) {
		t.Errorf("the folder has %d files, which are not the %d apply configurations of --clients", len(got), len(want))
	}

	module.Gen(args...)
	for name := range testenv.ReadTree(t, module.Path("api")) {
		if strings.HasPrefix(name, "client/") {
			t.Errorf("%s outlived its flag", name)
		}
	}
}

func TestApplyConfigurationsAloneCompile(t *testing.T) {
	options := crdloom.TypesOptions{Module: importPath, ApplyConfigurations: true}
	if err := options.Set("keep-unknown", "false"); err != nil {
		t.Fatal(err)
	}
	inputs := crdsOf(t, "a.example.com v1 Store stores ttl: {type: integer, nullable: true, default: 1}")
	typeCheck(t, generate(t, inputs, options)).has("applyconfiguration/a.example.com/v1", `Store("a", "b").WithSpec(StoreSpec().WithTTLNull())`)

	const want = "--apply-configurations writes to the folder client; choose another for a.example.com"
	if _, err := tryGenerate(t, withFolder(t, inputs, "a.example.com", "Client"), options); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
