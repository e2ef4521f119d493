package gomod

import (
	"cmp"
	"fmt"

	"github.com/crdloom/crdloom/internal/view/skew"
)

const (
	apimachinery      = "k8s.io/apimachinery"
	controllerRuntime = "sigs.k8s.io/controller-runtime"
)

// kubernetes lists modules that must all be on one release.
var kubernetes = []string{
	apimachinery, "k8s.io/api", "k8s.io/client-go", "k8s.io/apiextensions-apiserver", "k8s.io/apiserver", "k8s.io/component-base",
}

// testedKubernetes is what a go.mod without Kubernetes gets.
const testedKubernetes = "v0.37.2"

// The versions below are those that the tests compile output with.

var terraformModules = map[string]string{
	"github.com/hashicorp/terraform-plugin-framework":            "v1.19.0",
	"github.com/hashicorp/terraform-plugin-framework-validators": "v0.19.0",
}

var crossplaneRuntimes = map[string]struct {
	// kubernetes is the version that the runtime is built on.
	kubernetes string
	modules    map[string]string
}{
	"v1": {"v0.32.3", map[string]string{
		"github.com/crossplane/crossplane-runtime": "v1.20.0",
		"github.com/crossplane/upjet":              "v1.11.0",
	}},
	"v2": {testedKubernetes, map[string]string{
		"github.com/crossplane/crossplane-runtime/v2": "v2.5.0",
		"github.com/crossplane/crossplane/apis/v2":    "v2.5.0",
		"github.com/crossplane/upjet/v2":              "v2.5.1",
	}},
}

// CrossplaneRelease returns the Kubernetes that the runtime "v1" or "v2" is built on.
func CrossplaneRelease(runtime string) skew.Release {
	release, _ := skew.ParseRelease(crossplaneRuntimes[runtime].kubernetes)
	return release
}

// controllerRuntimeLag is the distance between minor versions: controller-runtime v0.25 is for Kubernetes 1.37.
const controllerRuntimeLag = 12

var testedControllerRuntime = map[skew.Release]string{32: "v0.19.0", 37: "v0.25.2"}

func controllerRuntimeFor(kubernetesVersion string) string {
	release, _ := skew.ParseRelease(kubernetesVersion)
	return cmp.Or(testedControllerRuntime[release], fmt.Sprintf("v0.%d.0", int(release-controllerRuntimeLag)))
}
