package crossplane

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
)

// Provider finds the Facts of the kinds in one set of inputs.
type Provider struct {
	config   config.Crossplane
	recorded *config.ProviderFacts
	known    []schema.Names
	// kinds has the kinds in known, without their versions.
	kinds map[Target]bool
	// resources is nil without a Terraform schema.
	resources map[string]terraformResource
	// excluded kinds are not generated and only reserve names, so their faults are not reported.
	excluded map[*schema.Kind]bool
	diags    *diag.List
}

// Load reads the facts file and the Terraform schema, and checks the config against the inputs.
func Load(file *config.Config, api *schema.API, diags *diag.List) *Provider {
	p := Recorded(file.ProviderFacts(diags), api, diags)
	p.config = file.Crossplane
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

// Recorded returns a provider that knows only what a facts file says.
func Recorded(recorded *config.ProviderFacts, api *schema.API, diags *diag.List) *Provider {
	p := &Provider{recorded: recorded, known: api.Known, kinds: map[Target]bool{}, excluded: map[*schema.Kind]bool{}, diags: diags}
	for _, kind := range api.Known {
		p.kinds[Target{kind.Group, kind.Name}] = true
	}
	for _, group := range api.Groups {
		for _, version := range group.Versions {
			for _, kind := range version.Excluded {
				p.excluded[kind] = true
			}
		}
	}
	return p
}

// Speller spells names as the provider does, and then as initialisms say.
func (p *Provider) Speller(initialisms ...string) *naming.UpjetSpeller {
	return naming.NewUpjetSpeller(slices.Concat(p.recorded.Acronyms, initialisms)...)
}

// Facts returns what is known of a kind. Only a managed resource has more than Spellings.
func (p *Provider) Facts(kind *schema.Kind) *Facts {
	facts := &Facts{Attributes: map[*schema.Node]Attribute{}, Sensitive: map[string]string{}, Spellings: map[*schema.Node]Spelling{}}
	facts.Links = p.links(kind, p.applyRecorded(facts, kind))
	if !kind.IsManaged() {
		return facts
	}
	entries := slices.DeleteFunc(slices.Clone(p.config.Resources), func(entry config.CrossplaneResource) bool { return !kind.Matches(entry.Kind) })
	typePos := p.recorded.Kinds[kind.String()].Pos
	for _, entry := range entries {
		// A prefix is a guess, so it never replaces what the provider's source said.
		if entry.TerraformType != "" {
			facts.TerraformType, typePos = entry.TerraformType, entry.Pos
		} else if entry.TerraformPrefix != "" && !facts.IsRecorded {
			facts.TerraformType, typePos = strings.TrimSuffix(entry.TerraformPrefix, "_")+"_"+naming.Snake(kind.Name), entry.Pos
		}
		applyFields(facts, kind, entry)
	}
	if p.resources != nil && facts.TerraformType != "" {
		p.applySchema(facts, kind, typePos)
	}
	for _, entry := range entries {
		facts.SchemaVersion = cmp.Or(entry.SchemaVersion, facts.SchemaVersion)
		for _, path := range entry.ConnectionDetails {
			if place, hasBlock := observedPlace(facts, kind, path.Value); hasBlock {
				facts.Sensitive[path.Value] = place
			}
		}
	}
	return facts
}

func applyFields(facts *Facts, kind *schema.Kind, entry config.CrossplaneResource) {
	for path, name := range entry.TerraformNames {
		for _, node := range fieldsAt(kind, path) {
			facts.update(node, func(attribute *Attribute) { attribute.Name, attribute.IsMissing = name.Value, false })
		}
	}
	for _, path := range entry.SkipLateInit {
		for _, node := range fieldsAt(kind, path.Value) {
			facts.update(node, func(attribute *Attribute) { attribute.SkipLateInit = config.SkipAlways })
		}
	}
}

// plainPath drops the brackets of a path, so that it also fits a version in which a list has become an object.
var plainPath = strings.NewReplacer("[]", "", "[*]", "", "{}", "").Replace

// fieldsAt returns the property at a path in each section that has one.
func fieldsAt(kind *schema.Kind, path string) []*schema.Node {
	var fields []*schema.Node
	for _, section := range Sections(kind) {
		if node := section.Lookup(plainPath(path)); node != nil && node != section {
			fields = append(fields, node)
		}
	}
	return fields
}

// observedPlace returns where the attribute at a Terraform path would be in
// status.atProvider, and whether the kind has the block that holds it. upjet
// leaves a block out of the CRD if all of it is sensitive.
func observedPlace(facts *Facts, kind *schema.Kind, path string) (place string, hasBlock bool) {
	block, place := Sections(kind)[2], "status.atProvider"
	names := strings.Split(path, ".")
	for _, name := range names[:len(names)-1] {
		property := propertyNamed(facts, block, plainPath(name))
		if property == nil || property.Innermost().Type != schema.Struct {
			block, place = nil, place+"."+naming.LowerCamel(name)
			continue
		}
		block, place = property.Innermost(), place+"."+property.Key
		if property.Type != schema.Struct {
			place += "[*]"
		}
	}
	return place + "." + naming.LowerCamel(names[len(names)-1]), block != nil || len(names) == 1
}

func propertyNamed(facts *Facts, block *schema.Node, name string) *schema.Node {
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
