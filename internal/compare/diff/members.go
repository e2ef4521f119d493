package diff

import (
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/internal/schema/example"
)

// These mark the schemas that stand for values which a CRD keeps and does not describe. Under
// additionalProperties: true a server keeps any value, but prunes all keys of objects inside it.
var (
	keptWhole   = &schema.Constraints{PreserveUnknownFields: true}
	keptShallow = &schema.Constraints{AdditionalProperties: new(false)}
)

func undescribed(parent *schema.Node, role schema.Role, kept *schema.Constraints) *schema.Node {
	return &schema.Node{Parent: parent, Role: role, Type: schema.Any, Nullable: true, Constraints: kept}
}

func isAnyValue(node *schema.Node) bool { return node != nil && node.Constraints == keptWhole }

func isUndescribed(node *schema.Node) bool {
	return isAnyValue(node) || node.Constraints == keptShallow
}

// otherMembers returns the schema of what an object holds under keys that it does not declare, or nil if it keeps none.
func otherMembers(node *schema.Node) *schema.Node {
	switch {
	case node.Elem != nil && node.Elem.Role == schema.MapValue:
		return node.Elem
	case node.AdditionalProperties != nil && *node.AdditionalProperties:
		return undescribed(node, schema.MapValue, keptShallow)
	case node.AdditionalProperties == nil && (node.Open || node.Type == schema.FreeForm || node.Type == schema.Any):
		return undescribed(node, schema.MapValue, keptWhole)
	default:
		return nil
	}
}

// itemsOf returns nil for a node that cannot be a list.
func itemsOf(node *schema.Node) *schema.Node {
	switch {
	case node.Elem != nil && node.Elem.Role == schema.Item:
		return node.Elem
	case node.Constraints == keptShallow:
		return undescribed(node, schema.Item, keptShallow)
	case node.Type == schema.Any:
		return undescribed(node, schema.Item, keptWhole)
	default:
		return nil
	}
}

// members compares what two lists or objects hold.
func (d *kindDiff) members(old, now *schema.Node) {
	if was, is := itemsOf(old), itemsOf(now); was != nil && is != nil {
		d.below(example.Step{IsItem: true}, func() { d.others(was, is) })
	}
	if old.Type == schema.List {
		return
	}
	oldOthers, newOthers := otherMembers(old), otherMembers(now)
	for _, was := range old.Properties {
		d.below(example.Step{Key: was.Key}, func() { d.oldField(was, now, newOthers) })
	}
	for _, is := range now.Properties {
		if old.Property(is.Key) == nil {
			d.below(example.Step{Key: is.Key}, func() { d.newField(is, oldOthers) })
		}
	}
	if oldOthers == nil && newOthers == nil || inHeader(now) {
		return
	}
	key := "key"
	for old.Property(key) != nil || now.Property(key) != nil {
		key += "x"
	}
	d.below(example.Step{Key: key}, func() {
		switch {
		case oldOthers == nil:
			d.at(false, now, Change{Code: unknownFieldsCode, Message: "unknown fields are now kept"})
		case newOthers == nil:
			d.at(true, now, Change{Code: unknownFieldsCode, Message: "unknown fields are now pruned"}, d.try("example", example.Value(oldOthers, 0)))
		default:
			d.others(oldOthers, newOthers)
		}
	})
}

const unknownFieldsCode, fieldRemovedCode, fieldDeclaredCode = "unknown-fields-changed", "field-removed", "field-declared"

// others compares the schemas of items, or of the values of undeclared keys.
func (d *kindDiff) others(old, now *schema.Node) {
	switch {
	case !isUndescribed(old) || !isUndescribed(now):
		d.node(old, now)
	case isAnyValue(old) && !isAnyValue(now):
		change := Change{Code: unknownFieldsCode, Message: "fields inside unknown ones are now pruned"}
		d.at(true, now.Parent, change, d.try(map[string]any{"key": "example"}))
	}
}

func (d *kindDiff) oldField(was, newHolder, newOthers *schema.Node) {
	path := func() string { return schema.JoinPath(newHolder.Path(), was.Key) }
	switch is := newHolder.Property(was.Key); {
	case is != nil:
		d.node(was, is)
	case inHeader(was):
		d.node(was, undeclared(was))
	case newOthers != nil:
		d.asOne(path(), Change{Code: fieldRemovedCode, Message: "field removed, and now an unknown one"}, func() { d.node(was, newOthers) })
	default:
		d.report(true, path(), Change{Code: fieldRemovedCode, Message: "field removed"}, d.tryUsual())
	}
}

func (d *kindDiff) newField(is, oldOthers *schema.Node) {
	if inHeader(is) {
		d.node(undeclared(is), is)
		return
	}
	d.added.Fields = append(d.added.Fields, is.Path())
	if oldOthers != nil {
		if breaks := d.breaksOf(func() { d.node(oldOthers, is) }); len(breaks) > 0 {
			change := Change{Code: fieldDeclaredCode, Message: "an unknown field that was kept now has a schema", New: typeText(is)}
			d.report(true, is.Path(), change, trialsOf(breaks)...).parts = breaks
		}
	} else if is.Default != nil {
		d.filledIn = append(d.filledIn, is)
		// A server checks a default as it is written, without the defaults that it gets in turn.
		if !apiserver.TakesDefault(is.ValidationProps()) {
			d.at(true, is, Change{Code: defaultCode, Message: "new, with a default that is refused"}, d.try(example.Missing{}))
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
	bare := &schema.Node{Parent: node.Parent, Role: node.Role, Key: node.Key, Type: node.Type, Open: node.Open, Constraints: new(schema.Constraints)}
	if node.Elem != nil {
		bare.Elem = undeclared(node.Elem)
	}
	return bare
}

// limitsOnFilledIn reports the limits of a list or an object that may refuse what old objects gain inside it.
func (d *kindDiff) limitsOnFilledIn(old, now *schema.Node, filledIn []*schema.Node) {
	if len(filledIn) == 0 || !now.IsConstrained() {
		return
	}
	most := mostProperties(old)
	for _, gained := range filledIn {
		if gained.Parent == now {
			most = min(most+1, declaredProperties(now))
		}
		isCounted := gained.Parent == now && (now.MaxProperties != nil && most > *now.MaxProperties || now.Type == schema.Map && len(now.Rules) > 0)
		keys := gained.Keys()[len(now.Keys()):]
		if isCounted || len(now.Enum) > 0 || slices.ContainsFunc(now.Branches(), func(branch *schema.Node) bool { return looksAt(branch, keys) }) {
			change := Change{Code: defaultCode, Message: "its limits now apply to a value that the server adds or keeps", New: gained.Path()}
			d.at(true, now, change, d.tryNearBranches(old, now), d.trySized(old, mostProperties(old), keyCount))
			return
		}
	}
}

// looksAt reports whether a branch can tell if there is a value at the end of some keys.
func looksAt(branch *schema.Node, keys []string) bool {
	if len(keys) == 0 || len(branch.Enum) > 0 {
		return true
	}
	inner := branch.Property(keys[0])
	return len(keys) == 1 && (slices.Contains(branch.RequiredKeys, keys[0]) || branch.MinProperties != nil || branch.MaxProperties != nil) ||
		inner != nil && looksAt(inner, keys[1:]) || branch.Elem != nil && looksAt(branch.Elem, keys) ||
		slices.ContainsFunc(branch.Branches(), func(other *schema.Node) bool { return looksAt(other, keys) })
}
