package managed

import "github.com/crdloom/crdloom/internal/schema"

// Facts are what a provider knows of one managed resource, and its CRD does not say.
type Facts struct {
	// TerraformType is empty for a kind that gets no Terraformed methods.
	TerraformType string
	// SchemaVersion is nil where nothing tells it.
	SchemaVersion *int
	// Attributes has an entry for each property that something is known of.
	Attributes map[*schema.Node]Attribute
	// SensitiveOutputs maps the Terraform path of each sensitive attribute that
	// is only observed to the place that it would have in status.atProvider.
	SensitiveOutputs map[string]string
	// Links are all of the kind's references.
	Links []Link
}

// Attribute describes the Terraform attribute or block behind a property.
type Attribute struct {
	// Name is empty where the property's key gives it.
	Name     string
	Required bool
	// WrittenAsNull says that Terraform needs the key even when it is not set.
	WrittenAsNull bool
	// IsObject says that Terraform holds one object here, and no list of one.
	IsObject     bool
	SkipLateInit bool
}

// Link is a reference with what it takes to resolve it.
type Link struct {
	Reference
	// Versions are those at which the target may be read, best first. Without
	// any, the cluster decides.
	Versions []string
	// Value is the path of what is copied from the target, or empty if unknown.
	Value string
}

// IsConfigured reports whether the link can be resolved.
func (l Link) IsConfigured() bool { return l.Value != "" && l.Target.Kind != "" }
