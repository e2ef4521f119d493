package crossplane

import (
	"slices"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema"
)

// Facts are what a provider knows of one managed resource, and its CRD does not say.
type Facts struct {
	// TerraformType is empty for a kind that gets no Terraformed methods.
	TerraformType string
	// SchemaVersion is nil where nothing tells it.
	SchemaVersion *int
	// Attributes has an entry for each property that something is known of.
	Attributes map[*schema.Node]Attribute
	// Sensitive maps the Terraform paths of sensitive attributes to their places in
	// the resource. ConnectionDetails adds the secret references that it lacks.
	Sensitive map[string]string
	// Links are all of the kind's references.
	Links []Link

	// IsRecorded says that the facts file has the kind.
	IsRecorded bool
	// Spellings has the properties whose names or types in the provider's package differ
	// from upjet's rules. The Sections and the root may be among them.
	Spellings map[*schema.Node]Spelling
	// UnusedTypes are the kind's structs in that package that no field leads to.
	UnusedTypes map[string][]config.UnusedField
}

// Attribute describes the Terraform attribute or block behind a property.
type Attribute struct {
	// Name is empty where the property's key gives it.
	Name string
	// IsMissing says that Terraform has no such attribute: only Crossplane reads the property.
	IsMissing bool
	Required  bool
	// WrittenAsNull says that Terraform needs the key even when it is not set.
	WrittenAsNull bool
	// IsObject says that Terraform holds one object here, and no list of one.
	IsObject bool
	// SkipLateInit is "", config.SkipAlways or config.SkipIfInInitProvider.
	SkipLateInit string
}

// Spelling is a property's name and type in the provider's Go package. Empty fields follow upjet's rules.
type Spelling struct {
	Pos        diag.Position
	Name, Type string
	// TypeNames are those of a block's Variants.
	TypeNames []string
	// TypeName and Embeds are for kinds that are no managed resources; see config.FieldFacts.
	TypeName, Embeds string
}

// Link is a reference with what it takes to resolve it.
type Link struct {
	Reference
	// Versions are those at which the target may be read, best first. Without
	// any, the cluster decides.
	Versions []string
	// Value is the path of what is copied from the target. Extractor names a hook
	// that computes it instead. Both are empty if neither is known.
	Value, Extractor string
	// SharedExtractor is that hook's name among those that serve all kinds.
	SharedExtractor string
}

// IsConfigured reports whether the link can be resolved, once its hook is set if it has one.
func (l Link) IsConfigured() bool { return l.Value+l.Extractor != "" && l.Target.Kind != "" }

func (f *Facts) update(node *schema.Node, change func(*Attribute)) {
	attribute := f.Attributes[node]
	change(&attribute)
	f.Attributes[node] = attribute
}

// Extractors returns the names of the hooks that the links use, sorted.
func (f *Facts) Extractors() []string {
	var names []string
	for _, link := range f.Links {
		if link.Extractor != "" && link.IsConfigured() {
			names = append(names, link.Extractor)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
