package config

import (
	"go/token"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// FactsFileName is where gen migrate writes a provider's facts, beside the config.
const FactsFileName = "crdloom-provider.yaml"

// FactsVersion is the format of the facts file that this release reads and writes.
const FactsVersion = 1

// ProviderFacts is the facts file: what a provider's Go source says, and its CRDs do not.
type ProviderFacts struct {
	Pos diag.Position `yaml:"-"`

	Version int `yaml:"version" required:"true"`
	// Acronyms are the words that the provider spells otherwise than upjet does by itself.
	Acronyms []string `yaml:"acronyms"`
	// Kinds are keyed by group/version/Kind.
	Kinds map[string]KindFacts `yaml:"kinds"`
}

// KindFacts are the facts of one kind at one version.
type KindFacts struct {
	Pos diag.Position `yaml:"-"`

	// TerraformType is empty for a kind that the provider's authors wrote by hand.
	TerraformType string `yaml:"terraformType"`
	SchemaVersion int    `yaml:"schemaVersion"`
	// ConnectionDetails is the result of GetConnectionDetailsMapping.
	ConnectionDetails map[string]string `yaml:"connectionDetails"`
	// TypeNames are the types of forProvider, initProvider and atProvider.
	TypeNames []string `yaml:"typeNames"`
	// Embeds is as in FieldFacts, for the kind's own struct.
	Embeds string `yaml:"embeds"`
	// Fields are keyed by a path below forProvider, initProvider and atProvider, such as
	// disk.sizeGb. A path from the root, such as spec.forProvider.disk.sizeGb, adds facts for
	// that section alone. A kind that is no managed resource has only paths from the root.
	Fields map[string]FieldFacts `yaml:"fields"`
	// UnusedTypes are the provider's structs that no field leads to, so that no schema describes them.
	UnusedTypes map[string][]UnusedField `yaml:"unusedTypes"`
}

// UnusedField is a field of one of the UnusedTypes, with its json name and its tf tag.
type UnusedField struct {
	Pos diag.Position `yaml:"-"`

	Name string `yaml:"name" required:"true"`
	Type string `yaml:"type" required:"true"`
	JSON string `yaml:"json" required:"true"`
	TF   string `yaml:"tf" required:"true"`
}

// FieldFacts say where a field differs from what its CRD suggests.
type FieldFacts struct {
	Pos diag.Position `yaml:"-"`

	// Name and Type are the field's in Go.
	Name string `yaml:"name"`
	Type string `yaml:"type"`
	// TypeNames are a block's Parameters, InitParameters and Observation types.
	TypeNames []string `yaml:"typeNames"`
	// TypeName is that of the struct or enum in a kind that is no managed resource.
	// Embeds names a type of Crossplane's that stands for some of that struct's fields.
	TypeName string `yaml:"typeName"`
	Embeds   string `yaml:"embeds"`

	// TerraformName is NotInTerraform for a field that only Crossplane has.
	TerraformName string `yaml:"terraformName"`
	Required      bool   `yaml:"required"`
	WrittenAsNull bool   `yaml:"writtenAsNull"`
	SkipLateInit  string `yaml:"skipLateInit" enum:"always,ifInInitProvider"`

	// Target is the group/version/Kind that the field's reference points to.
	Target string `yaml:"target"`
	// Value is as in a CrossplaneReference. Extractor names a hook in its place.
	Value     string `yaml:"value"`
	Extractor string `yaml:"extractor"`
	// SharedExtractor names the hook that serves all kinds, where two of the provider's functions are called Extractor.
	SharedExtractor string `yaml:"sharedExtractor"`
}

// Values of FieldFacts.
const (
	NotInTerraform       = "-"
	SkipAlways           = "always"
	SkipIfInInitProvider = "ifInInitProvider"
)

// What may follow the pointers, lists and maps of a FieldFacts.Type, besides a scalar.
const (
	// UsualType is the type that would be generated anyway.
	UsualType = "T"
	// ParametersType is the struct that the block has in forProvider.
	ParametersType = "Parameters"
	// RuntimeQualifier goes before a type of Crossplane's.
	RuntimeQualifier = "crossplane."
)

// ProviderFacts reads the facts file that the config names. Without one, and
// after an error, the result is empty.
func (c *Config) ProviderFacts(diags *diag.List) *ProviderFacts {
	named := c.Crossplane.Facts
	if named.Value == "" {
		return new(ProviderFacts)
	}
	path, content := c.namedFile(named), c.Crossplane.FactsContent
	if content == nil {
		var err error
		if content, err = os.ReadFile(path); err != nil {
			diags.Errorf(named.Pos, "reading the provider's facts: %v; gen migrate writes that file", err)
			return new(ProviderFacts)
		}
	}
	facts, faults := new(ProviderFacts), new(diag.List)
	content, err := yamltree.DecodeText(content)
	switch documents := slices.DeleteFunc(yamltree.NewSpan(path, content).Parse(faults), yamltree.IsNull); {
	case err != nil:
		faults.Errorf(diag.Position{File: path}, "%v", err)
	case faults.HasErrors():
	case len(documents) != 1:
		faults.Errorf(diag.Position{File: path, Line: 1}, "the facts file has %d documents; it must have one, as gen migrate writes it", len(documents))
	default:
		facts.decode(path, documents[0], faults)
	}
	diags.Add(faults.Sorted()...)
	if faults.HasErrors() {
		return new(ProviderFacts)
	}
	return facts
}

func (f *ProviderFacts) decode(path string, root *yaml.Node, faults *diag.List) {
	if version := yamltree.Get(root, "version"); version != nil && yamltree.Value(version) != int64(FactsVersion) {
		faults.Errorf(yamltree.Position(path, version), "version %s is not known; this crdloom reads version %d", version.Value, FactsVersion)
		return
	}
	Decode(path, root, f, faults)
	if faults.HasErrors() {
		return
	}
	checkGoNames(f.Pos, faults, f.Acronyms...)
	for name, kind := range f.Kinds {
		checkKindName(kind.Pos, name, faults)
		checkTypeNames(kind.Pos, kind.TypeNames, faults)
		CrossplaneResource{Pos: kind.Pos, TerraformType: kind.TerraformType, SchemaVersion: &kind.SchemaVersion}.check(faults)
		for _, field := range kind.Fields {
			field.check(faults)
		}
		for typeName, fields := range kind.UnusedTypes {
			checkGoNames(kind.Pos, faults, typeName)
			checkUnusedFields(fields, faults)
		}
	}
}

func (f FieldFacts) check(diags *diag.List) {
	checkGoNames(f.Pos, diags, f.Name, f.TypeName, f.Embeds, f.Extractor, f.SharedExtractor)
	checkTypeNames(f.Pos, f.TypeNames, diags)
	if f.TerraformName != "" && !terraformName.MatchString(f.TerraformName) {
		diags.Errorf(f.Pos, "%q is no Terraform name; use letters, digits and underscores", f.TerraformName)
	}
	if f.Target != "" {
		checkKindName(f.Pos, f.Target, diags)
	}
	if f.Value != "" {
		CrossplaneReference{Pos: f.Pos, Value: f.Value, Extractor: f.Extractor}.check(diags)
	}
}

func checkUnusedFields(fields []UnusedField, diags *diag.List) {
	seen := map[string]bool{"": true}
	for _, field := range fields {
		checkGoNames(field.Pos, diags, field.Name)
		if seen[field.Name] || !terraformName.MatchString(field.JSON) || !terraformName.MatchString(strings.TrimSuffix(field.TF, ",omitempty")) {
			diags.Errorf(field.Pos, "a field needs a name of its own, and a json and a tf name of letters, digits and underscores")
		}
		seen[field.Name] = true
	}
}

var versionAndKind = regexp.MustCompile(`^[a-z0-9-]+/[A-Za-z][\w-]*$`)

func checkKindName(at diag.Position, name string, diags *diag.List) {
	if group, rest, _ := strings.Cut(name, "/"); len(validation.IsDNS1123Subdomain(group)) > 0 || !versionAndKind.MatchString(rest) {
		diags.Errorf(at, "%q names no kind; write it as group/version/Kind", name)
	}
}

func checkTypeNames(at diag.Position, names []string, diags *diag.List) {
	checkGoNames(at, diags, names...)
	if len(names) != 0 && len(names) != 3 {
		diags.Errorf(at, "typeNames has %d names; it needs those of the Parameters, the InitParameters and the Observation", len(names))
	}
}

func checkGoNames(at diag.Position, diags *diag.List, names ...string) {
	for _, name := range names {
		if name != "" && (!token.IsIdentifier(name) || !token.IsExported(name)) {
			diags.Errorf(at, "%q is no exported Go identifier", name)
		}
	}
}
