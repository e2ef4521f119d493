// Package provider gathers what a Crossplane provider knows and its CRDs do not
// say. The config's crossplane section and a Terraform schema go in; the facts
// of each managed resource come out, or errors for entries that match nothing.
package provider

import (
	"cmp"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/managed"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
)

// Provider answers for the kinds of one set of inputs.
type Provider struct {
	config config.Crossplane
	known  []schema.Names
	// resources is nil without a Terraform schema.
	resources map[string]terraformResource
	// excluded kinds only take up names, so their faults are not reported.
	excluded map[*schema.Kind]bool
	diags    *diag.List
}

// Load reads the Terraform schema, and checks the config against the inputs.
func Load(file *config.Config, api *schema.API, diags *diag.List) *Provider {
	p := &Provider{config: file.Crossplane, known: api.Known, excluded: map[*schema.Kind]bool{}, diags: diags}
	for _, group := range api.Groups {
		for _, version := range group.Versions {
			for _, kind := range version.Excluded {
				p.excluded[kind] = true
			}
		}
	}
	p.config.Check(diags)
	if path := file.TerraformSchemaPath(); path != "" {
		var err error
		if p.resources, err = readTerraformSchema(path); err != nil {
			diags.Errorf(p.config.TerraformSchema.Pos, "reading the Terraform schema: %v", err)
		}
	}
	p.checkEntries(api)
	return p
}

// Facts returns what is known of a managed resource.
func (p *Provider) Facts(kind *schema.Kind) *managed.Facts {
	facts := &managed.Facts{Attributes: map[*schema.Node]managed.Attribute{}, SensitiveOutputs: map[string]string{}, Links: p.links(kind)}
	var entries []config.CrossplaneResource
	var typePos diag.Position
	for _, entry := range p.config.Resources {
		if !kind.Matches(entry.Kind) {
			continue
		}
		entries = append(entries, entry)
		if entry.TerraformType != "" {
			facts.TerraformType, typePos = entry.TerraformType, entry.Pos
		} else if entry.TerraformPrefix != "" {
			facts.TerraformType, typePos = strings.TrimSuffix(entry.TerraformPrefix, "_")+"_"+naming.Snake(kind.Name), entry.Pos
		}
	}
	for _, entry := range entries {
		applyFields(facts, kind, entry)
	}
	if p.resources != nil && facts.TerraformType != "" {
		p.applySchema(facts, kind, typePos)
	}
	for _, entry := range entries {
		facts.SchemaVersion = cmp.Or(entry.SchemaVersion, facts.SchemaVersion)
		for _, path := range entry.ConnectionDetails {
			if place, found := observedPlace(facts, kind, path.Value); found {
				facts.SensitiveOutputs[path.Value] = place
			}
		}
	}
	return facts
}

func applyFields(facts *managed.Facts, kind *schema.Kind, entry config.CrossplaneResource) {
	update := func(path string, change func(*managed.Attribute)) {
		for _, node := range fieldsAt(kind, path) {
			attribute := facts.Attributes[node]
			change(&attribute)
			facts.Attributes[node] = attribute
		}
	}
	for path, name := range entry.TerraformNames {
		update(path, func(attribute *managed.Attribute) { attribute.Name = name.Value })
	}
	for _, path := range entry.SkipLateInit {
		update(path.Value, func(attribute *managed.Attribute) { attribute.SkipLateInit = true })
	}
}

// plainPath drops what differs between a list and the object that it became.
var plainPath = strings.NewReplacer("[]", "", "[*]", "", "{}", "").Replace

// fieldsAt returns the property at a path in each section that has one.
func fieldsAt(kind *schema.Kind, path string) []*schema.Node {
	var fields []*schema.Node
	for _, section := range managed.Sections(kind) {
		if node := section.Lookup(plainPath(path)); node != nil && node != section {
			fields = append(fields, node)
		}
	}
	return fields
}

// observedPlace returns where the attribute at a Terraform path would be in
// status.atProvider, if the kind has the block that holds it.
func observedPlace(facts *managed.Facts, kind *schema.Kind, path string) (place string, found bool) {
	block, place := managed.Sections(kind)[2], "status.atProvider"
	names := strings.Split(path, ".")
	for _, name := range names[:len(names)-1] {
		property := propertyNamed(facts, block, plainPath(name))
		if property == nil || property.Innermost().Type != schema.Struct {
			return "", false
		}
		if block, place = property.Innermost(), place+"."+property.Key; property.Type != schema.Struct {
			place += "[*]"
		}
	}
	return place + "." + naming.LowerCamel(names[len(names)-1]), true
}

func propertyNamed(facts *managed.Facts, block *schema.Node, name string) *schema.Node {
	if block == nil {
		return nil
	}
	for _, property := range block.Properties {
		if facts.TerraformName(property) == name {
			return property
		}
	}
	return nil
}
