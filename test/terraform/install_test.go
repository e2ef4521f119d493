package terraform

import (
	"debug/pe"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// initPlanAndApply runs a configuration with this CLI configuration, which has no dev_overrides.
func initPlanAndApply(t *testing.T, p *provider, tool, cliConfig string, env ...string) {
	t.Helper()
	w := p.workspace(t, tool, map[string]string{
		"settings": `provider "k8s" { offline = true }`,
		"function": p.read(t, "examples/functions/manifest/function.tf"),
		"gadget":   gadget("g", "") + output("gadget", "nonsensitive(data."+gadgetSource+".g.yaml)"),
	})
	testenv.WriteTree(t, w.dir, map[string]string{"cli.tfrc": cliConfig})
	w.env = append(append(w.env, "TF_CLI_CONFIG_FILE="+filepath.Join(w.dir, "cli.tfrc")), env...)
	w.must("init")
	w.must("plan")
	if got := w.outputs(); !strings.Contains(got["gadget"], "kind: Gadget") || !strings.Contains(got["manifest"], "apiVersion: ") {
		t.Errorf("the outputs are %q", got)
	}
}

func testInitFromANamedMirror(t *testing.T, p *provider, tool string) {
	initPlanAndApply(t, p, tool, fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", p.module.Path("mirror")))
}

func testInstall(t *testing.T, p *provider) {
	home := t.TempDir()
	install := func(args ...string) testenv.Result {
		return testenv.Run(t, home, []string{"HOME=" + home}, p.binary(), append([]string{"install"}, args...)...)
	}
	installed := filepath.Join(home, ".terraform.d/plugins", p.view.Address, "1.2.3", platform, "terraform-provider-k8s_v1.2.3")
	if got := install("-version", "v1.2.3"); got.Stdout != "Installed "+installed+"\n" {
		t.Fatalf("got %+v", got)
	}
	forBothTools(t, p, func(t *testing.T, p *provider, tool string) { initPlanAndApply(t, p, tool, "", "HOME="+home) })

	if err := os.WriteFile(installed, []byte("an older build"), 0o755); err != nil {
		t.Fatal(err)
	}
	if got := install("-version", "1.2.3"); !strings.Contains(got.Stdout, "It replaces another build of 1.2.3") {
		t.Errorf("got %+v", got)
	}
	for want, args := range map[string][]string{
		`"../1" is not of the form 1.2.3`:        {"-version", "../1"},
		"name a folder with -mirror":             {"folder"},
		`"linux" is not of the form linux_arm64`: {"-platform", "linux"},
		"needs go and the provider's module":     {"-platform", "plan9_amd64"},
	} {
		if got := install(args...); got.ExitCode == 0 || !strings.Contains(got.Stderr, want) {
			t.Errorf("%v gives %+v", args, got)
		}
	}
}

// A whole provider takes minutes to build for a new platform, so this program has only its install command.
const installOnly = `package main

import (
	"log"
	"os"

	"` + testenv.ModulePath + `/provider/internal/mirror"
)

func main() {
	if err := mirror.Install("example.com/acme/k8s", os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
`

func testInstallForAnotherPlatform(t *testing.T, p *provider) {
	p.module.Write("provider/installonly/main.go", installOnly)
	p.module.Go("run", "./provider/installonly", "-mirror", "other", "-platform", "windows_arm64")
	program, err := pe.Open(p.module.Path("other/example.com/acme/k8s/0.1.0/windows_arm64/terraform-provider-k8s_v0.1.0.exe"))
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if program.Machine != pe.IMAGE_FILE_MACHINE_ARM64 {
		t.Errorf("it is built for the machine %#x", program.Machine)
	}
}
