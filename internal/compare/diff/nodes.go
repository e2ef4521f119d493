package diff

import (
	"bytes"

	"github.com/crdloom/crdloom/internal/schema"
)

func (d *kindDiff) node(old, now *schema.Node) {
	d.text(old.Description, now.Description)
	if old.Type != now.Type {
		widened := widens(old, now)
		d.at(!widened, now, Change{Code: "type-changed", Message: "type changed", Old: typeText(old), New: typeText(now)})
		if !widened {
			d.acrossList(old, now)
			return
		}
	}
	if old.Nullable && !now.Nullable {
		d.at(true, now, Change{Code: "nullable-changed", Message: "no longer nullable"})
	} else if now.Nullable && !old.Nullable {
		d.at(false, now, Change{Code: "nullable-changed", Message: "now nullable"})
	}
	if !bytes.Equal(old.Default, now.Default) {
		d.at(true, now, Change{Code: "default-changed", Message: "default changed", Old: orNone(string(old.Default)), New: orNone(string(now.Default))})
	}
	if old.EmbeddedResource && !now.EmbeddedResource {
		d.at(!keepsUnknown(now), now, Change{Code: "embedded-resource-changed", Message: "no longer an embedded resource"})
	} else if now.EmbeddedResource && !old.EmbeddedResource {
		d.at(true, now, Change{Code: "embedded-resource-changed", Message: "now an embedded resource, which needs apiVersion and kind"})
	}
	d.format(old, now)
	if old.IsConstrained() || now.IsConstrained() {
		d.constraints(old, now)
	}
	switch {
	case old.Type != now.Type:
	case now.Type == schema.Struct:
		d.properties(old, now)
	case now.Type == schema.List || now.Type == schema.Map:
		d.node(old.Elem, now.Elem)
	}
}

// at reports a change at a node. Building a path is costly, so it is done only here.
func (d *kindDiff) at(breaks bool, node *schema.Node, change Change) {
	d.report(breaks, node.Path(), change)
}

// acrossList compares the fields where a list became its item or the reverse, so that this change does not hide theirs.
func (d *kindDiff) acrossList(old, now *schema.Node) {
	switch {
	case old.Type == schema.List && old.Elem.Type == schema.Struct && now.Type == schema.Struct:
		d.properties(old.Elem, now)
	case now.Type == schema.List && now.Elem.Type == schema.Struct && old.Type == schema.Struct:
		d.properties(old, now.Elem)
	}
}

func typeText(node *schema.Node) string {
	if node.Type == schema.List || node.Type == schema.Map {
		return node.Type.String() + " of " + typeText(node.Elem)
	}
	return node.Type.String()
}

func widens(old, now *schema.Node) bool {
	switch now.Type {
	case schema.Any:
		return true
	case schema.Number:
		return old.Type == schema.Integer
	case schema.IntOrString:
		return old.Type == schema.Integer || old.Type == schema.String
	case schema.FreeForm:
		return old.Type == schema.Struct || old.Type == schema.Map
	default:
		return false
	}
}

func keepsUnknown(node *schema.Node) bool {
	return node.Open || node.Type == schema.FreeForm || node.Type == schema.Any
}

func (d *kindDiff) properties(old, now *schema.Node) {
	if old.Open && !now.Open {
		d.at(true, now, Change{Code: "unknown-fields-changed", Message: "unknown fields are now pruned"})
	} else if now.Open && !old.Open {
		d.at(false, now, Change{Code: "unknown-fields-changed", Message: "unknown fields are now kept"})
	}
	for _, was := range old.Properties {
		switch is := now.Property(was.Key); {
		case is != nil:
			d.node(was, is)
		case inHeader(was):
			d.node(was, undeclared(was))
		default:
			d.report(true, schema.JoinPath(now.Path(), was.Key), Change{Code: "field-removed", Message: "field removed"})
		}
	}
	for _, is := range now.Properties {
		switch {
		case old.Property(is.Key) != nil:
		case inHeader(is):
			d.node(undeclared(is), is)
		default:
			d.added.Fields = append(d.added.Fields, is.Path())
		}
	}
}

// inHeader finds what a server keeps whether or not the schema declares it.
func inHeader(node *schema.Node) bool {
	for ; node != nil; node = node.Parent {
		if node.IsObjectHeader() {
			return true
		}
	}
	return false
}

// undeclared returns the schema that a server applies to a part of the header that the CRD does not declare.
func undeclared(node *schema.Node) *schema.Node {
	return &schema.Node{
		Parent: node.Parent, Role: node.Role, Key: node.Key, Type: node.Type, Elem: node.Elem, Open: node.Open,
		Constraints: new(schema.Constraints),
	}
}

func (d *kindDiff) format(old, now *schema.Node) {
	if old.Format == now.Format {
		return
	}
	// Every integer fits int64, and every number a double.
	allowsAll := now.Format == "" || now.Format == "int64" || now.Format == "double"
	d.at(!allowsAll, now, Change{Code: "format-changed", Message: "format changed", Old: orNone(old.Format), New: orNone(now.Format)})
}
