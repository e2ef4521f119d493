package resolve

import (
	"maps"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// followMovedTypes points the graph at the package where a runtime has its types. The names
// file may be from a release that had them in another, and its fields are to stay as they are.
func followMovedTypes(graph *goapi.Graph, runtime *crossplane.Runtime) {
	if runtime == nil || runtime.OtherTypesPath() == "" {
		return
	}
	from := runtime.OtherTypesPath()
	var follow func(t *goapi.Type) *goapi.Type
	follow = func(t *goapi.Type) *goapi.Type {
		if t == nil || t.Innermost().ImportPath != from || !runtime.HasFieldType(t.Innermost().Name) {
			return t
		}
		moved := *t
		if t.Elem == nil {
			moved.ImportPath = runtime.TypesPath
		} else {
			moved.Elem = follow(t.Elem)
		}
		return &moved
	}
	graph.MapTypes(follow)
	for name, method := range maps.Clone(graph.Imported) {
		if typeName, isMoved := strings.CutPrefix(name, from+"."); isMoved && runtime.HasFieldType(typeName) {
			delete(graph.Imported, name)
			graph.Imported[runtime.TypesPath+"."+typeName] = method
		}
	}
}

// chooseEnvelope returns nil without a runtime, and after an error.
func (b *builder) chooseEnvelope() *crossplane.Envelope {
	if b.Runtime == nil {
		return nil
	}
	envelope := b.Runtime.EnvelopeFor(b.kind.Schema, b.Diags)
	for _, section := range b.kind.Schema.Schema.Properties {
		if embedded := envelope.At(section); embedded != nil {
			b.refuseOverrides(section, embedded)
		}
	}
	return envelope
}

func (b *builder) refuseOverrides(section *schema.Node, embedded *crossplane.Embedded) {
	refuse := func(node *schema.Node) {
		b.Diags.Errorf(b.Overrides[node].Pos, "%s is held in Crossplane's own %s, and cannot be overridden under --crossplane %s",
			node.Path(), embedded.Name, b.Runtime.Name)
	}
	if b.Overrides[section].Type != nil {
		refuse(section)
	}
	for _, property := range section.Properties {
		property.Walk(func(node *schema.Node) bool {
			if _, overridden := b.Overrides[node]; overridden && embedded.Has(property.Key) {
				refuse(node)
			}
			return embedded.Has(property.Key)
		})
	}
}

func (b *builder) embeddedFields(embedded *crossplane.Embedded) []*goapi.Field {
	if embedded == nil {
		return nil
	}
	field := &goapi.Field{Name: embedded.Name, Type: goapi.ImportedType(b.Runtime.PackageOf(embedded), embedded.Name), Embedded: true}
	// An empty list pauses the resource. Were it dropped, the server would default it to full management.
	if embedded.Has("managementPolicies") {
		field.KeptLists = map[string]string{"managementPolicies": "ManagementPolicies"}
	}
	return []*goapi.Field{field}
}

// runtimeType returns the runtime's type for a reference, a selector or a
// secret reference, or nil.
func (b *builder) runtimeType(node *schema.Node) *goapi.Type {
	if b.kind.Envelope == nil {
		return nil
	}
	if name := b.Runtime.TypeName(node); name != "" {
		return goapi.ImportedType(b.Runtime.TypesPath, name)
	}
	return nil
}
