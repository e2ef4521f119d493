package gomod

import (
	"strings"

	"golang.org/x/mod/semver"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// runtimeRelease is the crossplane-runtime that a target is written for. It is zero if there is none.
type runtimeRelease struct {
	module, version string
	// isPresent says that the user's module builds with this version already.
	isPresent bool
}

// kubernetes returns the release that the runtime is built on, or zero.
func (r runtimeRelease) kubernetes() skew.Release { return kubernetesOfRuntimes.at(r.version) }

// WithRuntimeVersion tells a target's options which release of crossplane-runtime its go.mod has, or is to get.
func WithRuntimeVersion(options config.Types) config.Types {
	return config.WithRuntimeVersion(options, moduleOf(options).runtimeFor(options.Crossplane, skew.ReleaseOf(options)).version)
}

// runtimeFor returns the release of "v1" or "v2" that the module, which may be nil, builds with.
// Failing that, it returns one that suits a release of Kubernetes, where zero is the newest.
func (m *Module) runtimeFor(name string, release skew.Release) runtimeRelease {
	runtime := crossplane.RuntimeNamed(name)
	if runtime == nil {
		return runtimeRelease{}
	}
	if version := m.runtimeVersion(runtime); semver.Compare(version, oldestRuntime) >= 0 {
		return runtimeRelease{runtime.Module, version, true}
	}
	offered := offeredRuntimes[name]
	for len(offered) > 1 && release.Before(kubernetesOfRuntimes.at(offered[0])) {
		offered = offered[1:]
	}
	return runtimeRelease{runtime.Module, offered[0], false}
}

// runtimeVersion returns the version of a runtime's module that the go command would build with, or "".
func (m *Module) runtimeVersion(runtime *crossplane.Runtime) string {
	if m == nil {
		return ""
	}
	// Until go mod tidy has run, go.mod may list the SDK alone, or an older runtime than the SDK's.
	version := m.requires[runtime.Module]
	if ofSDK := runtimesOfSDKs.at(m.requires[functionSDK]); semver.Major(ofSDK) == runtime.Name {
		version = later(version, ofSDK)
	}
	replacement, isReplaced := m.replacements[runtime.Module]
	if version != "" && semver.Major(replacement.Version) == runtime.Name {
		version = replacement.Version
	}
	// The version of a folder or of an untagged commit does not say where its types are. Their module does.
	isInexact := isReplaced && replacement.Version == "" || semver.Prerelease(version) != ""
	switch {
	case semver.Major(version) == crossplane.V2.Name && isInexact && m.requires[crossplane.TypesModule] != "":
		return later(version, firstWithTypesModule)
	case strings.HasPrefix(version, firstWithTypesModule+"-rc.0"):
		return crossplane.EarlyV2.LastRelease
	default:
		return version
	}
}
