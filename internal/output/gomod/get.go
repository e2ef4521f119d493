package gomod

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/skew"
)

// Target is one output folder in a module.
type Target struct {
	ImportPath string
	// Imports are those of its files.
	Imports []string
	// Crossplane is "v1" or "v2" for a target on that runtime.
	Crossplane string
	// Release is the Kubernetes that it was made for, or zero if none was chosen. A target on a runtime has one.
	Release skew.Release
}

// leastVersion returns the oldest version of Kubernetes' modules that the target works with.
func (t Target) leastVersion() string {
	switch {
	case t.Release != 0:
		return t.Release.Modules() + ".0"
	case slices.Contains(t.Imports, "k8s.io/client-go/gentype"):
		return skew.Newest.Modules() + ".0"
	default:
		return skew.FirstWithOmitZero.Modules() + ".0"
	}
}

func later(a, b string) string { return slices.MaxFunc([]string{a, b}, semver.Compare) }

// Advice is what a module must change for its targets to compile.
type Advice struct {
	// Command is a go get line, or "" if the module has all that they need.
	Command string
	// TooOld says of each module that the command raises which version it needs.
	TooOld []string
}

// Advise compares the module with what some targets import.
func (m *Module) Advise(targets ...Target) Advice {
	least, offered := m.versionsFor(targets)
	var advice Advice
	lacking := false
	wanted := map[string]bool{}
	for _, target := range targets {
		for _, importPath := range target.Imports {
			if host, _, _ := strings.Cut(importPath, "/"); !strings.Contains(host, ".") || isWithin(importPath, m.path) {
				continue
			}
			switch module := provider(importPath, offered); {
			case module == "":
				lacking = lacking || provider(importPath, m.requires) == ""
			case m.requires[module] == "":
				wanted[module] = true
			case m.isBehind(module, least[module]) && !wanted[module]:
				wanted[module] = true
				advice.TooOld = append(advice.TooOld, fmt.Sprintf("%s %s, where the output needs %s or later", module, m.requires[module], least[module]))
			}
		}
	}
	if len(wanted) == 0 && !lacking {
		return advice
	}
	m.addCompanions(wanted, offered)
	for _, target := range targets {
		m.leaveToRuntime(m.runtimeFor(target.Crossplane, target.Release), wanted, offered)
	}
	command := []string{"go", "get"}
	for _, module := range slices.Sorted(maps.Keys(wanted)) {
		if wanted[module] {
			command = append(command, module+"@"+offered[module])
		}
	}
	// With the generated packages named, go get also adds what the modules need in turn.
	for _, target := range targets {
		command = append(command, target.ImportPath+"/...")
	}
	slices.Sort(advice.TooOld)
	advice.Command = strings.Join(command, " ")
	return advice
}

// addCompanions keeps all of Kubernetes' modules on one release.
func (m *Module) addCompanions(wanted map[string]bool, offered map[string]string) {
	// Crossplane and controller-runtime would bring these on releases of their own.
	for module := range maps.Clone(wanted) {
		if module == controllerRuntime || strings.HasPrefix(module, "github.com/crossplane/") {
			for _, brought := range []string{apimachinery, "k8s.io/api", "k8s.io/client-go", "k8s.io/apiextensions-apiserver"} {
				wanted[brought] = wanted[brought] || m.requires[brought] == ""
			}
		}
	}
	for _, module := range append([]string{controllerRuntime}, kubernetes...) {
		wanted[module] = wanted[module] || wanted[apimachinery] && m.isBehind(module, offered[module])
	}
}

// leaveToRuntime takes out of wanted the new modules that a runtime brings. If the line named
// an older patch of one than the runtime requires, go get would downgrade the runtime, or fail.
func (m *Module) leaveToRuntime(runtime runtimeRelease, wanted map[string]bool, offered map[string]string) {
	var brought []string
	if runtime.isPresent {
		brought = []string{runtime.module, crossplane.TypesModule}
	}
	// A go.mod without Kubernetes gets the tested versions, which suit the runtime that it gets.
	joinsKubernetes := (wanted[runtime.module] || wanted[crossplane.TypesModule]) && m.kubernetesVersion() != ""
	release, _ := skew.ParseRelease(offered[apimachinery])
	if (runtime.isPresent || joinsKubernetes) && release == runtime.kubernetes() {
		brought = slices.Concat(brought, kubernetes, []string{controllerRuntime})
	}
	for _, module := range brought {
		wanted[module] = wanted[module] && m.requires[module] != ""
	}
}

// versionsFor returns, for each known module, the oldest version that the targets
// work with, and the version to get that suits this go.mod.
func (m *Module) versionsFor(targets []Target) (least, offered map[string]string) {
	least, offered = maps.Clone(terraformModules), maps.Clone(terraformModules)
	var needed, preferred string
	for _, target := range targets {
		runtime := m.runtimeFor(target.Crossplane, target.Release)
		switch target.Crossplane {
		case crossplane.V1.Name:
			least[runtime.module], offered[runtime.module] = oldestRuntime, runtime.version
		case crossplane.V2.Name:
			offered[runtime.module], offered[crossplane.TypesModule] = runtime.version, runtime.version
		}
		needed = later(needed, target.leastVersion())
		switch {
		case target.Crossplane == crossplane.V1.Name && target.Release.Modules() == semver.MajorMinor(kubernetesOfV1):
			preferred = later(preferred, kubernetesOfV1)
		case target.Release == 0 || target.Release == skew.Newest:
			preferred = later(preferred, testedKubernetes)
		default:
			// go get resolves a version such as v0.30 to its last patch.
			preferred = later(preferred, target.Release.Modules())
		}
	}
	version := m.kubernetesVersion()
	if semver.Compare(version, needed) < 0 {
		version = preferred
	}
	for _, module := range kubernetes {
		least[module], offered[module] = needed, version
	}
	offered[controllerRuntime] = controllerRuntimeFor(version)
	return least, offered
}

// isBehind passes over v0.0.0, which stands in for a replaced module.
func (m *Module) isBehind(module, version string) bool {
	required := m.requires[module]
	return required != "" && required != "v0.0.0" && semver.Compare(required, version) < 0
}

// provider returns the module that holds a package, or "".
func provider(importPath string, modules map[string]string) string {
	for ; importPath != "." && importPath != "/"; importPath = path.Dir(importPath) {
		if modules[importPath] != "" {
			return importPath
		}
	}
	return ""
}

func isWithin(importPath, module string) bool {
	return importPath == module || strings.HasPrefix(importPath, module+"/")
}
