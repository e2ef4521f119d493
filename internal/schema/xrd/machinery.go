package xrd

import (
	_ "embed"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

//go:embed machinery.yaml
var machineryYAML []byte

var machinery = sync.OnceValue(func() *yaml.Node {
	var document yaml.Node
	if err := yaml.Unmarshal(machineryYAML, &document); err != nil {
		panic(err)
	}
	return yamltree.Normalize("machinery.yaml", &document, new(diag.List))
})

// defaults are the policies that an XRD chooses for its objects.
type defaults struct {
	update, delete string
}

// machineryOf returns what Crossplane adds to a kind of this form: root, spec,
// status and columns. Having no line of its own, it stands where at does.
func machineryOf(form string, policies defaults, at *yaml.Node) *yaml.Node {
	added := yamltree.Placed(yamltree.Get(machinery(), form), at)
	switch form {
	case claim:
		return yamltree.WithNested(added, yamltree.TextAt(at, policies.delete), "spec", "compositeDeletePolicy", "default")
	case legacyCluster:
		return yamltree.WithNested(added, yamltree.TextAt(at, policies.update), "spec", "compositionUpdatePolicy", "default")
	default:
		return yamltree.WithNested(added, yamltree.TextAt(at, policies.update), "spec", "crossplane", "properties", "compositionUpdatePolicy", "default")
	}
}
