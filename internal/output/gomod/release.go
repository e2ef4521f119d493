package gomod

import (
	"cmp"

	"golang.org/x/mod/semver"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/clients"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// leastRelease is the oldest Kubernetes that some output works with.
type leastRelease struct {
	release skew.Release
	// what needs it, and why.
	what, why string
}

func (l leastRelease) String() string {
	return l.what + " needs " + l.release.String() + " or later, since " + l.why
}

// leastReleaseFor returns the part of a target that needs the newest Kubernetes.
func leastReleaseFor(options config.Types, runtime runtimeRelease) leastRelease {
	least := leastRelease{skew.Oldest, "the output", "it is tested on no older one"}
	if options.Clients {
		least = leastRelease{clients.LeastRelease, "--clients", "the clients and their fakes are built on client-go's package gentype"}
	}
	if runtime.kubernetes() > least.release {
		why := "crossplane-runtime " + semver.MajorMinor(runtime.version) + " is built on that release"
		least = leastRelease{runtime.kubernetes(), "--crossplane " + options.Crossplane, why}
	}
	return least
}

// chooseRelease returns the release to generate for: the one given, or else that
// of the module, which may be nil. It is zero if nothing decides.
func chooseRelease(options config.Types, module *Module, runtime runtimeRelease) skew.Release {
	least := leastReleaseFor(options, runtime).release
	switch {
	case options.Kubernetes != "":
		return skew.ReleaseOf(options)
	case module.Kubernetes() != 0 || runtime.isPresent:
		return max(module.Kubernetes(), least)
	case options.Crossplane == crossplane.V1.Name:
		tested, _ := skew.ParseRelease(kubernetesOfV1)
		return tested
	case options.HasRuntime():
		return least
	default:
		return 0
	}
}

// moduleOf returns the module of a target's folder, or nil. With --module, a go.mod that cannot be read is no fault.
func moduleOf(options config.Types) *Module {
	if options.Dir == "" {
		return nil
	}
	module, _ := Enclosing(options.Dir)
	return module
}

// KubernetesRelease checks the release of a target, and returns it as an option.
func KubernetesRelease(at diag.Position, options config.Types, diags *diag.List) string {
	module := moduleOf(options)
	runtime := module.runtimeFor(options.Crossplane, cmp.Or(skew.ReleaseOf(options), module.Kubernetes()))
	least, required, chosen := leastReleaseFor(options, runtime), module.Kubernetes(), chooseRelease(options, module, runtime)
	switch isGiven := options.Kubernetes != ""; {
	case isGiven && chosen == 0:
		diags.Errorf(at, "--kubernetes is %q; it must be a release such as %s", options.Kubernetes, skew.Oldest)
	case isGiven && chosen.Before(least.release):
		diags.Errorf(at, "--kubernetes is %s, but %s", options.Kubernetes, least)
	case isGiven && options.HasApplyConfigurations() && chosen.Before(clients.FirstCurrentMerge) && required >= clients.FirstCurrentMerge:
		diags.Warnf(at, "what %s writes for Kubernetes %s does not compile with the %s of %s; leave out --kubernetes",
			options.ClientFlag(), chosen, required.Modules(), module.File)
	case !isGiven && required.Before(least.release):
		diags.Warnf(diag.Position{File: module.File}, "this module is on Kubernetes %s, but %s", required, least)
	}
	if chosen == 0 {
		return ""
	}
	return chosen.String()
}
