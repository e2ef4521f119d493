package gomod

import (
	"strings"

	"golang.org/x/mod/module"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// Requirements returns the modules for a new go.mod in which a target on a Crossplane runtime compiles.
func Requirements(options config.Types, imports []string) []module.Version {
	target := Target{Imports: imports, Crossplane: options.Crossplane, Release: skew.ReleaseOf(options)}
	m := &Module{requires: map[string]string{}}
	var required []module.Version
	switch runtime := crossplane.RuntimeOf(options); {
	case runtime.LastRelease != "":
		m.requires[runtime.Module] = runtime.LastRelease
		required = append(required, module.Version{Path: runtime.Module, Version: runtime.LastRelease})
		target.Release = max(target.Release, kubernetesOfRuntimes.at(runtime.LastRelease))
	case runtime == crossplane.V2:
		// The toolchain pins the newest release, which takes the same code.
		target.Release = skew.Newest
	}
	for argument := range strings.FieldsSeq(m.Advise(target).Command) {
		if path, version, hasVersion := strings.Cut(argument, "@"); hasVersion {
			required = append(required, module.Version{Path: path, Version: version})
		}
	}
	return required
}
