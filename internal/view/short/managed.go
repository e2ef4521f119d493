package short

import (
	"fmt"
	"strconv"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// block is one path in a managed resource, with its places in forProvider,
// initProvider and atProvider.
type block struct {
	places []*resolve.Place
	shape  string
}

// findBlocks describes each block by its key and all its variants. Two blocks then
// share all three types or none, and the three can have one name.
func (c *policy) findBlocks(places []*resolve.Place) {
	type blockKey struct {
		kind *goapi.Kind
		path string
	}
	blocks, shapeNumbers, numberOf := map[blockKey]*block{}, map[string]int{}, map[*resolve.Place]int{}
	var text []byte
	for _, p := range places {
		if !p.Kind.Schema.IsManaged() {
			continue
		}
		text = c.appendShape(text[:0], p, func(child *resolve.Place) int { return numberOf[child] })
		text = appendConstraints(text, p)
		if shapeNumbers[string(text)] == 0 {
			shapeNumbers[string(text)] = len(shapeNumbers) + 1
		}
		numberOf[p] = shapeNumbers[string(text)]
		if variant := variantOf(p); variant != "" {
			key := blockKey{p.Kind, fmt.Sprintf("%q", p.Node.Keys()[2:])}
			if blocks[key] == nil {
				blocks[key] = new(block)
			}
			b := blocks[key]
			c.blocks[p], b.places = b, append(b.places, p)
			b.shape += variant + strconv.Itoa(numberOf[p]) + strconv.Quote(p.Holder.Node.Key)
		}
	}
}

// variantOf returns the suffix that a block of a managed resource gets, or "".
func variantOf(p *resolve.Place) string {
	if p.Holder == nil || p.Form != goapi.Struct || !p.IsManaged || commonOf(p) != nil {
		return ""
	}
	return crossplane.VariantOf(p.Node)
}

// commonOf returns the object of Crossplane's that a place is, such as a reference, or nil.
func commonOf(p *resolve.Place) *crossplane.Common {
	if !p.IsManaged {
		return nil
	}
	// An ordinary block can have only a name too.
	if p.Common == crossplane.LocalReference && crossplane.VariantOf(p.Node) != "" && crossplane.PartOf(p.Node) == crossplane.ValuePart {
		return nil
	}
	return p.Common
}

// isSection reports whether a place is a kind's spec or status, or one of the
// three parts of a managed resource.
func isSection(p *resolve.Place) bool {
	if p.Form != goapi.Struct || p.Node.Role != schema.Property {
		return false
	}
	if variantOf(p) != "" {
		return variantOf(p.Parent()) == "" && isSection(p.Parent())
	}
	return p.Node.Parent.Role == schema.Root && (p.Node.Key == "spec" || p.Node.Key == "status")
}
