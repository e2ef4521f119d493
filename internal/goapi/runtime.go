package goapi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/managed"
	"github.com/crdloom/crdloom/internal/schema"
)

// Runtime is one major version of Crossplane's libraries.
type Runtime struct {
	// Name is the value of --crossplane.
	Name string
	// TypesPath is the package of its API types, Module that of crossplane-runtime.
	TypesPath, Module string
	// HasNamespaces says that it has the namespaced and local forms of references.
	HasNamespaces bool

	cluster, namespaced *Envelope
}

// Envelope is the pair of a runtime's types that a managed resource embeds.
type Envelope struct {
	Runtime      *Runtime
	Spec, Status *Inlined
}

// Inlined is a runtime's type that stands for some properties of its holder.
type Inlined struct {
	Type *Type
	managed.Members
}

// The runtimes that generated code can use.
var (
	CrossplaneV1 = newRuntime(
		&Runtime{Name: "v1", Module: "github.com/crossplane/crossplane-runtime", TypesPath: "github.com/crossplane/crossplane-runtime/apis/common/v1"},
		inlining{"ResourceStatus", managed.StatusV1}, inlining{"ResourceSpec", managed.SpecV1}, inlining{})
	CrossplaneV2 = newRuntime(
		&Runtime{Name: "v2", Module: "github.com/crossplane/crossplane-runtime/v2", TypesPath: "github.com/crossplane/crossplane/apis/v2/core/v2"},
		inlining{"ManagedResourceStatus", managed.StatusV2},
		inlining{"ClusterManagedResourceSpec", managed.ClusterSpecV2}, inlining{"ManagedResourceSpec", managed.NamespacedSpecV2})
)

type inlining struct {
	name    string
	members managed.Members
}

func newRuntime(runtime *Runtime, status, clusterSpec, namespacedSpec inlining) *Runtime {
	envelope := func(spec inlining) *Envelope {
		return &Envelope{runtime, &Inlined{runtime.Type(spec.name), spec.members}, &Inlined{runtime.Type(status.name), status.members}}
	}
	runtime.cluster = envelope(clusterSpec)
	if runtime.HasNamespaces = namespacedSpec.name != ""; runtime.HasNamespaces {
		runtime.namespaced = envelope(namespacedSpec)
	}
	return runtime
}

// Type returns one of the runtime's API types.
func (r *Runtime) Type(name string) *Type { return ImportedType(r.TypesPath, name) }

// IsNamespaced reports whether the envelope is that of v2's namespaced resources.
func (e *Envelope) IsNamespaced() bool { return e == e.Runtime.namespaced }

// envelopeFor returns the envelope that can hold a kind, or the property that
// keeps the one for its scope from it.
func (r *Runtime) envelopeFor(kind *schema.Kind) (*Envelope, *schema.Node) {
	candidates := []*Envelope{r.cluster}
	if r.HasNamespaces && kind.Namespaced {
		// Before v2, a namespaced resource had the same spec as any other.
		candidates = []*Envelope{r.namespaced, r.cluster}
	}
	i := slices.IndexFunc(candidates, func(e *Envelope) bool { return e.misfit(kind) == nil })
	if i < 0 {
		return nil, candidates[0].misfit(kind)
	}
	return candidates[i], nil
}

func (e *Envelope) misfit(kind *schema.Kind) *schema.Node {
	if misfit := e.Spec.Misfit(kind.Schema.Find("spec")); misfit != nil {
		return misfit
	}
	return e.Status.Misfit(kind.Schema.Find("status"))
}

// chooseEnvelope returns nil without a runtime, and after an error.
func (b *builder) chooseEnvelope() *Envelope {
	if b.Runtime == nil {
		return nil
	}
	kind := b.kind.Schema
	refuse := func(node *schema.Node, cause, advice string) *Envelope {
		b.diags.Errorf(node.Pos, "%s cannot be a Crossplane %s managed resource: %s; %s", kind.Names, b.Runtime.Name, cause, advice)
		return nil
	}
	const withoutRuntime = "use --crossplane none, or leave the kind out with --exclude"
	if kind.Schema.Find("status", "conditions") == nil {
		return refuse(kind.Schema, "it has no status.conditions", withoutRuntime)
	}
	sections := []*schema.Node{kind.Schema.Find("spec"), kind.Schema.Find("status")}
	for _, section := range sections {
		if !b.isSection(section) {
			return refuse(section, "its "+section.Key+" can be null", withoutRuntime)
		}
	}
	envelope, misfit := b.Runtime.envelopeFor(kind)
	if envelope == nil {
		advice := withoutRuntime
		for _, other := range []*Runtime{CrossplaneV1, CrossplaneV2} {
			if fitting, _ := other.envelopeFor(kind); fitting != nil {
				advice = "use --crossplane " + other.Name
			}
		}
		return refuse(misfit, fmt.Sprintf("that runtime's type cannot hold its %s", misfit.Path()), advice)
	}
	for _, section := range sections {
		b.refuseOverrides(section, envelope.typeAt(section))
	}
	return envelope
}

func (b *builder) refuseOverrides(section *schema.Node, inlined *Inlined) {
	refuse := func(node *schema.Node) {
		b.diags.Errorf(b.Overrides[node].Pos, "%s is held in Crossplane's own %s, and cannot be overridden under --crossplane %s",
			node.Path(), inlined.Type.Name, b.Runtime.Name)
	}
	if b.Overrides[section].Type != nil {
		refuse(section)
	}
	for _, property := range section.Properties {
		property.Walk(func(node *schema.Node) bool {
			if _, overridden := b.Overrides[node]; overridden && inlined.has(property) {
				refuse(node)
			}
			return inlined.has(property)
		})
	}
}

// typeAt returns what a struct embeds, or nil. So does a nil envelope.
func (e *Envelope) typeAt(node *schema.Node) *Inlined {
	switch {
	case e == nil || node.Role != schema.Property || node.Parent.Role != schema.Root:
		return nil
	case node.Key == "spec":
		return e.Spec
	case node.Key == "status":
		return e.Status
	default:
		return nil
	}
}

func (i *Inlined) has(property *schema.Node) bool { return i != nil && i.Has(property.Key) }

func (i *Inlined) fields() []*Field {
	if i == nil {
		return nil
	}
	return []*Field{{Name: i.Type.Name, Type: i.Type, Embedded: true}}
}

// runtimeType returns the runtime's type for a reference, a selector or a
// secret reference, or nil.
func (b *builder) runtimeType(node *schema.Node) *Type {
	if b.kind.Envelope == nil {
		return nil
	}
	part, hasNamespace := managed.PartOf(node), node.Property("namespace") != nil
	if part == managed.ValuePart {
		// Providers that upjet did not generate give a secret's key any name.
		if shape := crossplaneShapeOf(node); shape != nil && strings.Contains(shape.name, "Secret") {
			part = managed.SecretPart
		}
	}
	var name string
	needsNamespaces := false
	switch part {
	case managed.ValuePart:
		return nil
	case managed.ReferencePart, managed.SelectorPart:
		name = map[managed.Part]string{managed.ReferencePart: "Reference", managed.SelectorPart: "Selector"}[part]
		if hasNamespace {
			name, needsNamespaces = "Namespaced"+name, true
		}
	case managed.SecretPart:
		name = "SecretReference"
		if node.Property("key") != nil {
			name, needsNamespaces = "SecretKeySelector", !hasNamespace
		}
		if !hasNamespace {
			name = "Local" + name
		}
	}
	if needsNamespaces && !b.Runtime.HasNamespaces {
		return nil
	}
	return b.Runtime.Type(name)
}
