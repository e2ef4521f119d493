package verify

import (
	"cmp"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/markers"
)

type props = apiextensionsv1.JSONSchemaProps

type gapKey struct {
	node    *schema.Node
	keyword string
}

// comparison collects what differs in one kind. A difference that matches a gap is inexpressible, and no failure.
type comparison struct {
	result *KindResult
	gaps   map[gapKey]string
	// envelope is nil unless the kind embeds Crossplane's types, which bring their own fields.
	envelope *crossplane.Envelope
}

// differ records a difference. reason, if set, says why it could not be helped.
func (c *comparison) differ(node *schema.Node, keyword, change, reason string) {
	finding := Finding{Pos: c.result.Kind.Pos}
	if node != nil {
		finding.Pos, finding.Path = node.Pos, node.Path()
	}
	if reason = cmp.Or(c.gaps[gapKey{node, keyword}], reason); reason != "" {
		finding.Message = keyword + ": " + reason
		c.result.Inexpressible = append(c.result.Inexpressible, finding)
	} else {
		finding.Message = keyword + " " + change
		c.result.Differences = append(c.result.Differences, finding)
	}
}

// node compares a node's schema with what came back, which may be nil. Within another
// package's type, inside is the reason why constraints are lost there.
func (c *comparison) node(node *schema.Node, want, got *props, inside string) {
	if reason := c.gaps[gapKey{node, markers.Everything}]; reason != "" {
		c.differ(node, "the schema", "", reason)
		return
	}
	header := c.gaps[gapKey{node, markers.Header}]
	if got == nil {
		c.differ(node, "the schema", "is lost", header)
		return
	}
	inside = cmp.Or(inside, header, c.gaps[gapKey{node, heldByRuntime}])
	below := cmp.Or(inside, c.gaps[gapKey{node, markers.Borrowed}])
	normalise(want, got)
	for keyword, values := range differingKeywords(want, got) {
		was, became := values[0], values[1]
		switch {
		case keyword == "type" && header == "":
			c.differ(node, keyword, change(was, became), "")
		case keyword == "description" && c.gaps[gapKey{node, markers.Introduced}] != "":
		// Another package's type brings its own constraints and descriptions.
		case inside != "" && (was == "" || keyword == "description"):
		case below != "" && was == "" && (keyword == "description" || keyword == "x-kubernetes-map-type"):
		default:
			c.differ(node, keyword, change(was, became), cmp.Or(inside, c.gaps[gapKey{node, markers.Authors}], c.gaps[gapKey{node, markers.Differing}]))
		}
	}
	c.required(node, want.Required, got.Required, below)
	c.properties(node, want, got, below)
	if node.Elem != nil {
		c.node(node.Elem, elem(want), elem(got), below)
	} else if elem(got) != nil && below == "" {
		c.differ(node, markers.Values, "appeared", "")
	}
}

func elem(of *props) *props {
	switch {
	case of.Items != nil:
		return of.Items.Schema
	case of.AdditionalProperties != nil:
		return of.AdditionalProperties.Schema
	default:
		return nil
	}
}

func (c *comparison) required(node *schema.Node, want, got []string, inside string) {
	byAuthors := c.gaps[gapKey{node, markers.Authors}]
	for _, key := range want {
		if !slices.Contains(got, key) {
			c.differ(node, markers.RequiredKeyword(key), "is lost", cmp.Or(inside, byAuthors))
		}
	}
	for _, key := range got {
		if !slices.Contains(want, key) && inside == "" {
			c.differ(node, markers.RequiredKeyword(key), "appeared", byAuthors)
		}
	}
}

func (c *comparison) properties(node *schema.Node, want, got *props, inside string) {
	// controller-gen leaves out all the fields of ObjectMeta.
	if inside != "" && len(want.Properties) > 0 && len(got.Properties) == 0 {
		c.differ(node, "properties", "", inside)
		return
	}
	for _, property := range node.Properties {
		var returned *props
		if found, exists := got.Properties[property.Key]; exists {
			returned = &found
		}
		c.node(property, new(want.Properties[property.Key]), returned, inside)
	}
	if inside != "" {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(got.Properties)) {
		added := schema.Node{Parent: node, Role: schema.Property, Key: key}
		if node.Property(key) == nil && !added.IsObjectHeader() && !c.envelope.At(node).Has(key) {
			c.differ(node, "the property "+schema.JoinPath("", key), "appeared", c.gaps[gapKey{node, markers.Other}])
		}
	}
}
