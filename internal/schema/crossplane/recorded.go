package crossplane

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/schema"
)

// applyRecorded takes what the facts file says of a kind. It returns the entry
// of each field that has a reference.
func (p *Provider) applyRecorded(facts *Facts, kind *schema.Kind) map[*schema.Node]config.FieldFacts {
	recorded, found := p.recorded.Kinds[kind.String()]
	if !found {
		return nil
	}
	facts.IsRecorded, facts.TerraformType, facts.SchemaVersion = true, recorded.TerraformType, &recorded.SchemaVersion
	facts.UnusedTypes = recorded.UnusedTypes
	maps.Copy(facts.Sensitive, recorded.ConnectionDetails)
	for _, section := range Sections(kind) {
		if section != nil && recorded.TypeNames != nil {
			facts.Spellings[section] = Spelling{Pos: recorded.Pos, TypeNames: recorded.TypeNames}
		}
	}
	if recorded.Embeds != "" {
		facts.Spellings[kind.Schema] = Spelling{Pos: recorded.Pos, Embeds: recorded.Embeds}
	}
	references := map[*schema.Node]config.FieldFacts{}
	// A field's path from the root is the longer of its two, so its entry comes last and wins.
	paths := slices.SortedFunc(maps.Keys(recorded.Fields), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	for _, path := range paths {
		field, nodes := recorded.Fields[path], fieldsAt(kind, path)
		if node := kind.Schema.Lookup(path); node != nil && (VariantOf(node.Parent) != "" || !kind.IsManaged()) {
			nodes = []*schema.Node{node}
		}
		if nodes == nil && !p.excluded[kind] {
			p.diags.Warnf(field.Pos, "%s has no field %s; if the provider has changed, run gen migrate again to renew this file", kind.Names, path)
		}
		for _, node := range nodes {
			applyRecordedField(facts, node, field)
			if field.Target+field.Value+field.Extractor != "" {
				references[node] = field
			}
		}
	}
	return references
}

func applyRecordedField(facts *Facts, node *schema.Node, field config.FieldFacts) {
	facts.update(node, func(attribute *Attribute) {
		if field.TerraformName == config.NotInTerraform {
			attribute.IsMissing = true
		} else if field.TerraformName != "" {
			attribute.Name = field.TerraformName
		}
		attribute.Required = attribute.Required || field.Required
		attribute.WrittenAsNull = attribute.WrittenAsNull || field.WrittenAsNull && node.Keys()[0] == "spec"
		attribute.SkipLateInit = cmp.Or(field.SkipLateInit, attribute.SkipLateInit)
	})
	if field.Name+field.Type+field.TypeName+field.Embeds == "" && field.TypeNames == nil {
		return
	}
	spelling := facts.Spellings[node]
	spelling.Pos, spelling.Name, spelling.Type = field.Pos, cmp.Or(field.Name, spelling.Name), cmp.Or(field.Type, spelling.Type)
	spelling.TypeName, spelling.Embeds = field.TypeName, field.Embeds
	if field.TypeNames != nil {
		spelling.TypeNames = field.TypeNames
	}
	facts.Spellings[node] = spelling
}
