package verify

import (
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/markers"
)

// heldByRuntime is the Keyword of a gap for a property that is a field of one of Crossplane's types.
const heldByRuntime = "held by the runtime"

// gapsOf returns what no marker can say of a kind, and what stand-ins hide.
func gapsOf(kind *goapi.Kind, standIns standIns) []markers.Gap {
	held := runtimeProperties(kind)
	// The Go view has no field for what an embedded type holds, which markers.Gaps takes for a loss.
	gaps := slices.DeleteFunc(markers.Gaps(kind), func(gap markers.Gap) bool { return slices.Contains(held, gap.Node) })
	for _, node := range held {
		reason := "it is inside Crossplane's " + kind.Envelope.At(node.Parent).Name
		gaps = append(gaps,
			markers.Gap{Node: node, Keyword: heldByRuntime, Reason: reason},
			markers.Gap{Node: node.Parent, Keyword: markers.RequiredKeyword(node.Key), Reason: reason})
	}
	eachImported(kind.Schema.Schema, kind.Root, func(node *schema.Node, t *goapi.Type) {
		if standIns[t.ImportPath] != nil && node.Type == schema.Struct {
			gaps = append(gaps, markers.Gap{Node: node, Keyword: markers.Everything, Reason: t.String() + " is not verified"})
		}
	})
	return gaps
}

// runtimeProperties returns the properties that are fields of an embedded type of Crossplane.
func runtimeProperties(kind *goapi.Kind) (held []*schema.Node) {
	for _, section := range kind.Schema.Schema.Properties {
		for _, property := range section.Properties {
			if kind.Envelope.At(section).Has(property.Key) {
				held = append(held, property)
			}
		}
	}
	return held
}

// eachImported visits the nodes below a struct whose Go type is another module's.
func eachImported(node *schema.Node, decl *goapi.Decl, visit func(*schema.Node, *goapi.Type)) {
	for _, property := range node.Properties {
		field := decl.Field(property.Key)
		if field == nil || field.Node == nil {
			continue
		}
		if t := field.Type.Innermost(); t.Form == goapi.Imported {
			visit(property.Innermost(), t)
		} else if t.Struct() != nil {
			eachImported(property.Innermost(), t.Struct(), visit)
		}
	}
}
