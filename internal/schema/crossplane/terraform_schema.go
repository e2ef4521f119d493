package crossplane

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/yamltree"
	"github.com/crdloom/crdloom/internal/schema"
)

// terraformResource is one resource in the output of terraform providers schema -json.
type terraformResource struct {
	Version int            `json:"version"`
	Block   terraformBlock `json:"block"`
}

type terraformBlock struct {
	Attributes map[string]terraformAttribute `json:"attributes"`
	BlockTypes map[string]terraformAttribute `json:"block_types"`
	// NestingMode is set in an attribute's nested type.
	NestingMode string `json:"nesting_mode"`
}

// terraformAttribute is an attribute, or a nested block.
type terraformAttribute struct {
	Type       json.RawMessage `json:"type"`
	NestedType *terraformBlock `json:"nested_type"`
	Required   bool            `json:"required"`
	Optional   bool            `json:"optional"`
	Computed   bool            `json:"computed"`
	Sensitive  bool            `json:"sensitive"`

	Block       *terraformBlock `json:"block"`
	NestingMode string          `json:"nesting_mode"`
	MinItems    int             `json:"min_items"`
}

func readTerraformSchema(path string) (map[string]terraformResource, error) {
	content, err := os.ReadFile(path)
	if err == nil {
		content, err = yamltree.DecodeText(content)
	}
	if err != nil {
		return nil, err
	}
	var document struct {
		Providers map[string]struct {
			Resources map[string]terraformResource `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal(content, &document); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	resources := map[string]terraformResource{}
	for _, address := range slices.Sorted(maps.Keys(document.Providers)) {
		maps.Copy(resources, document.Providers[address].Resources)
	}
	if len(resources) == 0 {
		return nil, errors.New(path + " describes no resources; make it with terraform providers schema -json")
	}
	return resources, nil
}

// members returns the block's attributes and nested blocks by name.
func (b terraformBlock) members() map[string]terraformAttribute {
	members := make(map[string]terraformAttribute, len(b.Attributes)+len(b.BlockTypes))
	maps.Copy(members, b.Attributes)
	maps.Copy(members, b.BlockTypes)
	return members
}

// nested returns the block that an attribute holds, or nil, and whether it holds just one.
func (a terraformAttribute) nested() (block *terraformBlock, isObject bool) {
	block = cmp.Or(a.Block, a.NestedType)
	if block != nil {
		mode := cmp.Or(a.NestingMode, block.NestingMode)
		return block, mode == "single" || mode == "group"
	}
	sort, inner := splitType(a.Type)
	isObject = sort == "object"
	for sort != "object" && sort != "" {
		sort, inner = splitType(inner)
	}
	var types map[string]json.RawMessage
	if sort == "" || json.Unmarshal(inner, &types) != nil {
		return nil, false
	}
	block = &terraformBlock{Attributes: map[string]terraformAttribute{}}
	for name, t := range types {
		// An object type has no flags for its members: they have those of the attribute.
		block.Attributes[name] = terraformAttribute{Type: t, Optional: !a.isObserved(), Computed: a.Computed}
	}
	return block, isObject
}

// splitType takes a compound type apart: ["list", "string"]. Any other has no sort.
func splitType(t json.RawMessage) (sort string, inner json.RawMessage) {
	var pair []json.RawMessage
	if json.Unmarshal(t, &pair) != nil || len(pair) < 2 {
		return "", nil
	}
	return strings.Trim(string(pair[0]), `"`), pair[1]
}

func (a terraformAttribute) isObserved() bool { return a.Computed && !a.Optional }

func (p *Provider) applySchema(facts *Facts, kind *schema.Kind, typePos diag.Position) {
	resource, found := p.resources[facts.TerraformType]
	if !found && p.excluded[kind] {
		return
	}
	if !found {
		p.diags.Errorf(typePos, "the Terraform schema has no resource %s, for %s; give that kind a terraformType%s",
			facts.TerraformType, kind.Name, diag.Suggest(facts.TerraformType, slices.Collect(maps.Keys(p.resources))))
		return
	}
	// The provider's source is exact. Its Terraform schema is from before the provider's own changes.
	if facts.IsRecorded && facts.TerraformType == p.recorded.Kinds[kind.String()].TerraformType {
		return
	}
	facts.SchemaVersion = &resource.Version
	for _, section := range Sections(kind) {
		if section != nil {
			describe(facts, section, resource.Block, false)
		}
	}
	for _, path := range sensitiveOutputs(resource.Block, "", terraformAttribute{}) {
		facts.Sensitive[path], _ = observedPlace(facts, kind, path)
	}
}

// describe records the attributes behind a struct's properties. isTyped says that
// the block is an object type, whose every key Terraform wants to see.
func describe(facts *Facts, node *schema.Node, block terraformBlock, isTyped bool) {
	members := block.members()
	byLetters := make(map[string]string, len(members))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		byLetters[letters(name)] = name
	}
	for _, property := range node.Properties {
		name := facts.TerraformName(property)
		if _, found := members[name]; !found && facts.Attributes[property].Name == "" {
			name = byLetters[letters(ValueKey(property))]
		}
		member, found := members[name]
		if part := PartOf(property); part == ReferencePart || part == SelectorPart {
			continue
		}
		if !found {
			// Every Terraform state has an id, whether the schema lists it or not.
			isID := property.Key == "id" && VariantAt(node) == "Observation"
			facts.update(property, func(attribute *Attribute) { attribute.IsMissing = attribute.Name == "" && !isID })
			continue
		}
		nested, isObject := member.nested()
		facts.update(property, func(attribute *Attribute) {
			attribute.Name, attribute.IsObject = name, isObject
			attribute.Required, attribute.WrittenAsNull = member.Required || member.MinItems > 0, isTyped
		})
		if held := property.Innermost(); nested != nil && held.Type == schema.Struct {
			describe(facts, held, *nested, member.Type != nil && !member.isObserved() && property.Keys()[0] == "spec")
		}
	}
}

func letters(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// sensitiveOutputs returns the paths of sensitive attributes that are only observed.
// Whatever is inside a sensitive attribute is sensitive too, and likewise for observed.
func sensitiveOutputs(block terraformBlock, prefix string, holder terraformAttribute) []string {
	var paths []string
	for name, member := range block.members() {
		member.Sensitive = member.Sensitive || holder.Sensitive
		if holder.isObserved() {
			member.Computed, member.Optional = true, false
		}
		nested, isObject := member.nested()
		// upjet has no wildcard for the keys of a map of strings.
		if sort, _ := splitType(member.Type); nested != nil && !isObject || sort == "list" || sort == "set" {
			name += "[*]"
		}
		if member.Sensitive && member.isObserved() {
			paths = append(paths, prefix+name)
		}
		if nested != nil {
			paths = append(paths, sensitiveOutputs(*nested, prefix+name+".", member)...)
		}
	}
	return paths
}
