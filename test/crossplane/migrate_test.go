package crossplane

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestAMigratedProviderAgreesWithItsSource(t *testing.T) {
	module := testenv.NewModule(t)
	module.Gen("migrate", "--from", rain("apis"), "-o", "apis")
	if got, want := testenv.ReadFile(t, module.Path("crdloom-provider.yaml")), testenv.ReadFile(t, rain("..", "rain-facts.yaml")); got != want {
		t.Errorf("got the facts:\n%s", got)
	}
	module.Gen("run", "--check")

	compare := func() testenv.Result {
		return testenv.Run(t, testenv.Repo("test"), nil, "go", "run", "./crossplane/compare", "-v", rain("apis"), module.Path("apis"))
	}
	if result := compare(); result.ExitCode != 0 || !strings.Contains(result.Stdout, "7 of       7  targets of references") {
		t.Errorf("got exit %d and:\n%s%s", result.ExitCode, result.Stdout, result.Stderr)
	}
	module.Write("crdloom-provider.yaml", "version: 1")
	module.Gen("run")
	if result := compare(); result.ExitCode == 0 || !strings.Contains(result.Stdout, "BootVolumeParameters") {
		t.Errorf("without the facts, got exit %d and:\n%s", result.ExitCode, result.Stdout)
	}
}

func TestMigratingOneKindOfAProvider(t *testing.T) {
	module := testenv.NewModule(t)
	module.Write("main.go", `package main

import compute "example.com/provider-rain/apis/cluster/compute/v1"

func main() { _ = compute.MachineParameters{Disk: []compute.BootVolumeParameters{}} }
`)
	result := module.Gen("migrate", "--from", rain("apis"), "-o", "apis", "--include", "Machine")
	if !strings.Contains(result.Stderr, "sets the hook extractors.PrefixedID") {
		t.Errorf("the hook is not listed:\n%s", result.Stderr)
	}
	if main := testenv.ReadFile(t, module.Path("main.go")); !strings.Contains(main, testenv.ModulePath+"/apis/compute.rain.example.com/v1") {
		t.Errorf("the import is not rewritten:\n%s", main)
	}
	facts := testenv.ReadFile(t, module.Path("crdloom-provider.yaml"))
	if strings.Count(facts, "terraformType") != 1 || !strings.Contains(facts, "value: status.atProvider.zone") || exists(module.Path("apis/net.rain.example.com")) {
		t.Errorf("other kinds came along, or a target went unread:\n%s", facts)
	}
}

func TestAProvidersNextReleaseKeepsOurNames(t *testing.T) {
	module, provider := testenv.NewModule(t), t.TempDir()
	files := testenv.ReadTree(t, rain())
	testenv.WriteTree(t, provider, files)
	module.Gen("migrate", "--from", filepath.Join(provider, "apis", "cluster"), "-o", "apis", "--include", "Machine")
	release := func(oldAndNew ...string) {
		for name, content := range files {
			files[name] = strings.NewReplacer(oldAndNew...).Replace(content)
		}
		testenv.WriteTree(t, provider, files)
	}

	release("BootVolume", "RootDisk", "OAuthScope", "OauthScope", "\tAliases ", "\tNicknames ")
	module.Gen("migrate", "--to", "latest")
	module.Gen("migrate", "--include", "Resource")
	types := testenv.ReadFile(t, module.Path("apis/compute.rain.example.com/v1/machine_types.go"))
	if !strings.Contains(types, "type BootVolumeParameters struct") || !strings.Contains(types, "OAuthScope ") || strings.Contains(types, "Nicknames") {
		t.Errorf("a name has changed:\n%s", types)
	}
	module.Gen("run", "--check", "--no-cache")

	// No CRD has this type, so only the facts file tells that it is gone.
	release("LoginParameters", "SigninParameters")
	if result := module.TryGen("migrate", "--to", "latest"); result.ExitCode != 1 || !strings.Contains(result.Stdout, "LoginParameters: removed") {
		t.Errorf("got exit %d and:\n%s%s", result.ExitCode, result.Stdout, result.Stderr)
	}
}
