package gomod

import (
	"cmp"
	"fmt"

	"golang.org/x/mod/semver"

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

// offeredRuntimes are the releases of crossplane-runtime for a go.mod that has none, newest first.
var offeredRuntimes = map[string][]string{"v1": {"v1.20.0"}, "v2": {"v2.5.0", "v2.4.3"}}

// kubernetesOfV1 is what a go.mod gets with that runtime, if it has no Kubernetes either.
const kubernetesOfV1 = "v0.32.3"

const (
	functionSDK = "github.com/crossplane/function-sdk-go"
	// oldestRuntime is the first that is built on a supported Kubernetes.
	oldestRuntime = "v1.17.0"
	// firstWithTypesModule is the first runtime that takes its API types from Crossplane's own module.
	firstWithTypesModule = "v2.3.0"
)

// These say what each release requires in its go.mod.
var (
	runtimesOfSDKs       = history[string]{{"v0.3.0", "v1.17.0"}, {"v0.4.0", "v1.18.0"}, {"v0.5.0", "v2.0.0"}, {"v0.6.0", "v2.2.0"}, {"v0.7.0", "v2.3.0"}}
	kubernetesOfRuntimes = history[skew.Release]{{oldestRuntime, 30}, {"v1.18.0", 31}, {"v2.0.0-0", 33}, {"v2.1.0", 34}, {"v2.2.0", 35}, {"v2.5.0", 37}}
)

// history lists the versions of a module at which a value changed, oldest first.
type history[Value any] []struct {
	since string
	value Value
}

// at returns the value for a version, which is zero before the first entry.
func (h history[Value]) at(version string) (value Value) {
	for _, change := range h {
		if semver.Compare(change.since, version) <= 0 {
			value = change.value
		}
	}
	return value
}

// controllerRuntimeLag is the distance between minor versions: controller-runtime v0.25 is for Kubernetes 1.37.
const controllerRuntimeLag = 12

var testedControllerRuntime = map[skew.Release]string{32: "v0.19.0", 35: "v0.23.1", 37: "v0.25.2"}

func controllerRuntimeFor(kubernetesVersion string) string {
	release, _ := skew.ParseRelease(kubernetesVersion)
	return cmp.Or(testedControllerRuntime[release], fmt.Sprintf("v0.%d.0", int(release-controllerRuntimeLag)))
}
