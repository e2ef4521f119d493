package crossplane

import (
	"strings"

	"golang.org/x/mod/semver"

	"github.com/crdloom/crdloom/internal/config"
)

// Runtime is a series of releases of Crossplane's libraries that take the same generated code.
type Runtime struct {
	// Name is the value of --crossplane.
	Name string
	// TypesPath is the package of its API types, Module that of crossplane-runtime.
	TypesPath, Module string
	// Namespaced is nil in a runtime that has no namespaced resources or references.
	Cluster, Namespaced *Envelope
	// LastRelease is empty if the series is the newest of its major version.
	LastRelease string
}

// TypesModule has the API types of V2.
const TypesModule = "github.com/crossplane/crossplane/apis/v2"

const (
	moduleV1 = "github.com/crossplane/crossplane-runtime"
	moduleV2 = moduleV1 + "/v2"
	// namespacedTypesPath has the two types of EarlyV2 that its TypesPath lacks.
	namespacedTypesPath = moduleV2 + "/apis/common/v2"
)

// The runtimes that generated code can use.
var (
	// EarlyV1 has other types than V1 for three references of composites and claims.
	EarlyV1 = &Runtime{Name: "v1", Module: moduleV1, TypesPath: V1.TypesPath, Cluster: V1.Cluster, LastRelease: "v1.17.0"}
	V1      = &Runtime{
		Name: "v1", Module: moduleV1, TypesPath: moduleV1 + "/apis/common/v1",
		Cluster: &Envelope{&Embedded{"ResourceSpec", specV1}, resourceStatus},
	}
	// EarlyV2 has the API types in its own module, under the names of V1.
	EarlyV2 = &Runtime{
		Name: "v2", Module: moduleV2, TypesPath: moduleV2 + "/apis/common/v1", LastRelease: "v2.2.0",
		Cluster:    &Envelope{&Embedded{"ResourceSpec", clusterSpecV2}, resourceStatus},
		Namespaced: &Envelope{namespacedSpec, resourceStatus},
	}
	V2 = &Runtime{
		Name: "v2", Module: moduleV2, TypesPath: TypesModule + "/core/v2",
		Cluster:    &Envelope{&Embedded{"ClusterManagedResourceSpec", clusterSpecV2}, managedStatus},
		Namespaced: &Envelope{namespacedSpec, managedStatus},
	}
)

// RuntimeNamed returns the newest runtime for a value of --crossplane, and nil for none.
func RuntimeNamed(name string) *Runtime { return map[string]*Runtime{V1.Name: V1, V2.Name: V2}[name] }

// RuntimeOf returns the runtime that a target is written for, or nil.
func RuntimeOf(options config.Types) *Runtime {
	release := semver.MajorMinor(config.RuntimeVersion(options))
	for _, early := range []*Runtime{EarlyV1, EarlyV2} {
		if early.Name == options.Crossplane && release != "" && semver.Compare(release, early.LastRelease) <= 0 {
			return early
		}
	}
	return RuntimeNamed(options.Crossplane)
}

// IsV1 reports whether the runtime is one of Crossplane 1. A nil runtime is not.
func (r *Runtime) IsV1() bool { return r != nil && r.Name == V1.Name }

// PackageOf returns the import path of a type that a struct can embed.
func (r *Runtime) PackageOf(embedded *Embedded) string {
	if r == EarlyV2 && (embedded == namespacedSpec || embedded == typedUsageV2) {
		return namespacedTypesPath
	}
	return r.TypesPath
}

// HasPackage reports whether a package is one of those with the runtime's API types.
func (r *Runtime) HasPackage(importPath string) bool {
	return importPath == r.TypesPath || r == EarlyV2 && importPath == namespacedTypesPath
}

// RuntimeWith returns the newest runtime of the major version that a package belongs to, or nil.
func RuntimeWith(importPath string) *Runtime {
	switch {
	case importPath == V2.TypesPath, strings.HasPrefix(importPath, moduleV2+"/"):
		return V2
	case strings.HasPrefix(importPath, moduleV1+"/"):
		return V1
	default:
		return nil
	}
}

// Owns reports whether a package belongs to the runtime's major version.
func (r *Runtime) Owns(importPath string) bool {
	return RuntimeWith(importPath) == RuntimeNamed(r.Name)
}

// OtherTypesPath returns where the other releases of the same major version have the types of TypesPath, or "".
func (r *Runtime) OtherTypesPath() string {
	return map[*Runtime]string{EarlyV2: V2.TypesPath, V2: EarlyV2.TypesPath}[r]
}
