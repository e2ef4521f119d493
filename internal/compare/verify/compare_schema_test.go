package verify

import (
	"testing"

	"github.com/crdloom/crdloom/internal/schema/crdtest"
)

func TestALostKeywordIsADifferenceUnlessAGapForetoldIt(t *testing.T) {
	kind := crdtest.API(t, crdtest.CRD{Root: `properties: {a: {type: string, maxLength: 3}}`}).Groups[0].Versions[0].Kinds[0]
	node := kind.Schema.Property("a")
	for _, gaps := range []map[gapKey]string{nil, {{node, "maxLength"}: "no marker says it"}} {
		c := &comparison{result: &KindResult{Kind: kind}, gaps: gaps}
		c.node(node, new(node.Props()), &props{Type: "string"}, "")
		if len(c.result.Inexpressible) != len(gaps) || len(c.result.Differences) != 1-len(gaps) {
			t.Errorf("with the gaps %v: %+v", gaps, c.result)
		}
	}
}
