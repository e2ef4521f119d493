package config

import (
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/crdloom/crdloom/internal/diag"
)

// Crossplane holds what a provider knows and its CRDs do not say.
type Crossplane struct {
	Facts Text `yaml:"facts" doc:"The file of facts that gen migrate read from the provider's Go source. The other keys here win over it."`
	// FactsContent, if set, stands for that file before it is written.
	FactsContent []byte `yaml:"-"`

	TerraformSchema Text                  `yaml:"terraformSchema" doc:"A file with the output of terraform providers schema -json."`
	Resources       []CrossplaneResource  `yaml:"resources" doc:"Facts about managed resources. Of two entries that state the same fact, the later wins."`
	References      []CrossplaneReference `yaml:"references" doc:"What references copy. An entry with a field wins over one without, and then the later wins."`
}

// CrossplaneResource states what the Terraformed methods of some kinds need.
type CrossplaneResource struct {
	Pos diag.Position `yaml:"-"`

	Kind string `yaml:"kind" required:"true" doc:"The kinds that it applies to, as a pattern like those of include."`

	TerraformType     string          `yaml:"terraformType" doc:"The Terraform resource type, such as google_container_cluster."`
	TerraformPrefix   string          `yaml:"terraformPrefix" doc:"What precedes the kind in snake case in the resource type, such as google_container."`
	SchemaVersion     *int            `yaml:"schemaVersion" doc:"The version of the resource's Terraform schema."`
	TerraformNames    map[string]Text `yaml:"terraformNames" doc:"Terraform names that the keys do not give, by field, such as nodeConfig.diskSizeGb."`
	ConnectionDetails []Text          `yaml:"connectionDetails" doc:"Sensitive attributes that are only observed, such as master_auth[*].client_key."`
	SkipLateInit      []Text          `yaml:"skipLateInit" doc:"The fields that late initialisation leaves unset, such as addonsConfig.dnsCacheConfig."`
}

// CrossplaneReference states how some references are resolved.
type CrossplaneReference struct {
	Pos diag.Position `yaml:"-"`

	Kind  string `yaml:"kind" doc:"The kinds that have the reference, as a pattern like those of include. Without it, all."`
	Field string `yaml:"field" doc:"The field that it fills, below forProvider or initProvider. Without it, every field."`

	Value         string `yaml:"value" doc:"What to copy from the target: externalName, resourceID, or a path such as status.atProvider.selfLink."`
	Extractor     string `yaml:"extractor" doc:"In place of value, the name of a hook that your program sets to compute it."`
	TargetGroup   string `yaml:"targetGroup" doc:"The target's API group, where the reference's description does not give it."`
	TargetKind    string `yaml:"targetKind" doc:"The target's kind, where the reference's description does not give it."`
	TargetVersion string `yaml:"targetVersion" doc:"The version at which the target is read."`
}

// ExternalName and ResourceID are the values of CrossplaneReference.Value that are not paths.
const (
	ExternalName = "externalName"
	ResourceID   = "resourceID"
)

// ExtraFiles returns the files that the config names, and that output depends on.
func (c *Config) ExtraFiles() []string {
	return slices.DeleteFunc([]string{c.namedFile(c.Crossplane.Facts), c.TerraformSchemaPath()}, func(path string) bool { return path == "" })
}

// TerraformSchemaPath returns where the Terraform schema is, or "".
func (c *Config) TerraformSchemaPath() string { return c.namedFile(c.Crossplane.TerraformSchema) }

func (c *Config) namedFile(name Text) string {
	if name.Value == "" {
		return ""
	}
	return c.Path(filepath.FromSlash(name.Value))
}

var (
	terraformName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	terraformPath = regexp.MustCompile(`^\w+(\[\*\])?(\.\w+(\[\*\])?)*$`)
	valuePath     = regexp.MustCompile(`^(metadata|spec|status)(\.[\w-]+|\[[^\[\]*]+\])+$`)
)

// IsValuePath reports whether a path can name what a reference copies from its target.
func IsValuePath(path string) bool { return valuePath.MatchString(path) }

// Check reports the faults that can be found without reading the inputs.
func (c Crossplane) Check(diags *diag.List) {
	for _, resource := range c.Resources {
		resource.check(diags)
	}
	for _, reference := range c.References {
		reference.check(diags)
	}
}

func (r CrossplaneResource) check(diags *diag.List) {
	if r.TerraformType != "" && r.TerraformPrefix != "" {
		diags.Errorf(r.Pos, "terraformType and terraformPrefix both give the resource type; keep one")
	}
	if r.SchemaVersion != nil && *r.SchemaVersion < 0 {
		diags.Errorf(r.Pos, "schemaVersion is %d; it cannot be negative", *r.SchemaVersion)
	}
	names := slices.Collect(maps.Values(r.TerraformNames))
	if name := r.TerraformType + r.TerraformPrefix; name != "" {
		names = append(names, Text{r.Pos, name})
	}
	for _, name := range names {
		if !terraformName.MatchString(name.Value) || name.Value == "-" {
			diags.Errorf(name.Pos, "%q is no Terraform name; use letters, digits and underscores", name.Value)
		}
	}
	for _, path := range r.ConnectionDetails {
		if !terraformPath.MatchString(path.Value) {
			diags.Errorf(path.Pos, "%q is no Terraform path, such as master_auth[*].client_key", path.Value)
		}
	}
}

func (r CrossplaneReference) check(diags *diag.List) {
	switch {
	case r.Value != "" && r.Extractor != "":
		diags.Errorf(r.Pos, "value and extractor both say what to copy; keep one")
	case r.Value+r.Extractor+r.TargetGroup+r.TargetKind+r.TargetVersion == "":
		diags.Errorf(r.Pos, "the reference states nothing; give it a value")
	case r.Value != "" && r.Value != ExternalName && r.Value != ResourceID && !valuePath.MatchString(r.Value):
		diags.Errorf(r.Pos, "the value %q must be %s, %s, or a path in the target such as status.atProvider.selfLink", r.Value, ExternalName, ResourceID)
	}
	checkGoNames(r.Pos, diags, r.Extractor)
	for _, name := range []string{r.TargetGroup, r.TargetVersion} {
		if name != "" && len(validation.IsDNS1123Subdomain(name)) > 0 {
			diags.Errorf(r.Pos, "%q is no API group or version", name)
		}
	}
	if r.TargetKind != "" && !token.IsIdentifier(r.TargetKind) {
		diags.Errorf(r.Pos, "the targetKind %q is no kind", r.TargetKind)
	}
	if r.TargetKind != "" && r.Field == "" {
		diags.Errorf(r.Pos, "targetKind needs a field, or it would redirect every reference")
	}
}
