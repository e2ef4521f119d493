package upjet

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/resolve"
)

// acronyms returns the words that most of the provider's fields spell differently from upjet's default.
func acronyms(kinds []*kindReader) []string {
	counts := map[string]map[string]int{}
	for _, k := range kinds {
		for _, pairs := range k.pairs {
			words, name := strings.Split(pairs[0].terraform, "_"), pairs[0].name
			if !strings.EqualFold(strings.Join(words, ""), name) || len(strings.Join(words, "")) != len(name) {
				continue
			}
			for _, word := range words {
				if counts[word] == nil {
					counts[word] = map[string]int{}
				}
				counts[word][name[:len(word)]]++
				name = name[len(word):]
			}
		}
	}
	var found []string
	usual := naming.NewUpjetSpeller()
	for word, spellings := range counts {
		commonest := slices.MaxFunc(slices.Sorted(maps.Keys(spellings)), func(a, b string) int { return spellings[a] - spellings[b] })
		if commonest != usual.Field(word) && commonest == naming.Exported(commonest) {
			found = append(found, commonest)
		}
	}
	slices.Sort(found)
	return found
}

// compareSpelling records where the provider's names and types differ from ours.
func (k *kindReader) compareSpelling(ours *goapi.Kind) {
	fields, keptNames := map[*schema.Node]*goapi.Field{}, map[*schema.Node]string{}
	for _, decl := range ours.Nested {
		kept := k.keptFieldNames(decl.For)
		for _, field := range decl.Fields {
			for _, use := range field.Uses {
				fields[use], keptNames[use] = field, kept[field.Key]
			}
		}
	}
	record(k, func(f *config.FieldFacts, name string) { f.Name = name }, func(p pair) (string, bool) {
		name := cmp.Or(keptNames[p.node], p.name)
		if field := fields[p.node]; field == nil || field.Name == p.name || field.Name == name {
			return "", field != nil
		}
		return name, true
	})
	record(k, func(f *config.FieldFacts, goType string) { f.Type = goType }, func(p pair) (string, bool) {
		field := fields[p.node]
		if field == nil {
			return "", false
		}
		goType := k.recordedType(p)
		// Where a block has nothing to observe, an Observation holds its Parameters anyway.
		hasLeaf := field.Type.Innermost().String() == p.leaf() || strings.HasSuffix(goType, config.UsualType) ||
			strings.HasSuffix(goType, config.ParametersType) && field.Type.Struct() == ours.Blocks[crossplane.FieldPath(p.node)][0]
		if respelled := resolve.WithPointersOf(goType, field.Type, p.node); respelled == nil || hasLeaf && respelled.String() == field.Type.String() {
			return "", true
		}
		return goType, true
	})
	k.compareTypeNames(ours)
}

// recordedType spells a field's type as the facts file does. The name of a struct is a fact of its own.
func (k *kindReader) recordedType(p pair) string {
	wrappers, parameters := strings.TrimSuffix(p.goType, p.leaf()), k.blocks[crossplane.FieldPath(p.node)][0]
	switch held := p.node.Innermost(); {
	case parameters != nil && parameters.name == p.leaf() && p.variant() != "Parameters":
		return wrappers + config.ParametersType
	case held.Type == schema.Struct || held.Type == schema.Any || held.Type == schema.FreeForm:
		return wrappers + config.UsualType
	default:
		return p.goType
	}
}

func (k *kindReader) compareTypeNames(ours *goapi.Kind) {
	// unused has the structs in the kind's file that no field of its CRD has.
	unused := map[string]bool{}
	for name, declared := range k.source.structs {
		unused[name] = declared.file == k.source.structs[k.kind.Name].file && blockTypeName.MatchString(name) && name != k.kind.Name
	}
	for _, structs := range k.blocks {
		for _, declared := range structs {
			if declared != nil {
				delete(unused, declared.name)
			}
		}
	}
	unclaimed := maps.Clone(unused)
	for _, path := range slices.Sorted(maps.Keys(ours.Blocks)) {
		structs, decls := k.blocks[path], ours.Blocks[path]
		// initProvider and atProvider may hold the Parameters type, and their own is then unused.
		for i := 1; i < len(structs); i++ {
			if structs[i] == structs[0] {
				structs[i] = nil
			}
		}
		names, differs := make([]string, len(structs)), false
		for i, declared := range structs {
			if declared != nil {
				names[i] = declared.name
			} else {
				names[i] = unusedVariant(structs, i, decls[i].Name, unclaimed)
			}
			isUsual := names[i] == decls[i].Name
			if names[i] != "" {
				names[i] = k.keptTypeName(decls[i].For, names[i])
			}
			differs = differs || !isUsual && names[i] != "" && names[i] != decls[i].Name
		}
		if differs && path == "" {
			k.facts.TypeNames = names
		} else if differs {
			k.update(path, func(field *config.FieldFacts) { field.TypeNames = names })
		}
	}
	k.facts.UnusedTypes = map[string][]config.UnusedField{}
	for name, isUnused := range unused {
		if declared := k.source.structs[name]; isUnused && k.facts.TerraformType != "" && (unclaimed[name] || len(declared.fields) > 0) {
			k.facts.UnusedTypes[name] = unusedFields(declared)
		}
	}
}

var blockTypeName = regexp.MustCompile(`(Parameters|Observation)(_\d+)?$`)

func unusedFields(declared *goStruct) []config.UnusedField {
	var fields []config.UnusedField
	for _, field := range declared.fields {
		unused := config.UnusedField{Name: field.name, Type: field.goType, JSON: field.key, TF: field.terraform}
		if name := field.runtimeType(declared.file); name != "" {
			unused.Type = strings.TrimSuffix(field.goType, field.leaf()) + config.RuntimeQualifier + name
		}
		if field.terraformOmits {
			unused.TF += ",omitempty"
		}
		if unused.Name != "" && unused.JSON != "" && field.terraform != "" {
			fields = append(fields, unused)
		}
	}
	return fields
}

// unusedVariant finds the provider's name for a block's type that no field has,
// by the names of the block's other types. It returns "" if there is none.
func unusedVariant(structs [3]*goStruct, variant int, ours string, unused map[string]bool) string {
	var candidates []string
	for i, declared := range structs {
		if declared == nil {
			continue
		}
		if at := strings.LastIndex(declared.name, crossplane.Variants[i]); at >= 0 {
			candidates = append(candidates, declared.name[:at]+crossplane.Variants[variant]+declared.name[at+len(crossplane.Variants[i]):])
		}
	}
	for _, name := range append(candidates, ours) {
		if unused[name] {
			delete(unused, name)
			return name
		}
	}
	return ""
}
