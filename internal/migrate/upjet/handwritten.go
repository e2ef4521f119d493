package upjet

import (
	"cmp"
	"go/token"
	"strings"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/schema"
)

// readHandWritten records the names and types of a kind that is no managed resource,
// such as ProviderConfig. No rule gives them, so all are recorded. It returns the
// type of Crossplane's that the struct embeds, or "".
func (k *kindReader) readHandWritten(node *schema.Node, declared *goStruct, depth int) (embeds string) {
	for _, field := range declared.fields {
		property, runtimeType := node.Property(field.key), field.runtimeType(declared.file)
		switch inlined := k.source.structs[field.leaf()]; {
		case field.key == "" && runtimeType != "":
			embeds = runtimeType
		case field.key == "" && inlined != nil && depth < deepestNesting:
			if name := k.readHandWritten(node, inlined, depth+1); name != "" {
				embeds = name
			}
		case property != nil && !property.IsObjectHeader():
			k.facts.Fields[property.Path()] = k.handWrittenField(property, field, declared.file)
		}
	}
	return embeds
}

func (k *kindReader) handWrittenField(property *schema.Node, field goField, file *sourceFile) config.FieldFacts {
	held, leaf := property.Innermost(), field.leaf()
	imported, name := field.origin(file)
	wrappers, recordedLeaf := strings.TrimSuffix(field.goType, leaf), config.UsualType
	facts := config.FieldFacts{Name: cmp.Or(field.name, name)}
	switch declared := k.source.structs[name]; {
	case field.runtimeType(file) != "":
		recordedLeaf = config.RuntimeQualifier + name
	case held.Type == schema.Struct && imported == "" && declared != nil:
		facts.TypeName, facts.Embeds = name, k.readHandWritten(held, declared, 0)
	// A struct of another module, such as upjet, is declared anew under its own name.
	case held.Type == schema.Struct && imported != "" && declared == nil && !strings.HasPrefix(imported, "k8s.io/"),
		len(held.StringEnum()) > 0 && imported == "" && token.IsExported(name):
		facts.TypeName = name
	case held.Type != schema.Struct:
		recordedLeaf = leaf
	}
	// The type is not recorded if a named list or map hides where its pointers are.
	levels, isNullable := 0, property.Nullable
	for node := property; node.Elem != nil; node = node.Elem {
		levels, isNullable = levels+1, isNullable || node.Elem.Nullable
	}
	if strings.Count(wrappers, "]") == levels && !isNullable {
		facts.Type = wrappers + recordedLeaf
	}
	return facts
}

// origin returns the import path and the name of the field's leaf type. The path is empty in the type's own package.
func (f goField) origin(file *sourceFile) (imported, name string) {
	if qualifier, name, isImported := strings.Cut(f.leaf(), "."); isImported {
		return cmp.Or(file.imports[qualifier], qualifier), name
	}
	return "", f.leaf()
}

// runtimeType returns the name of the field's type if that is one of Crossplane's, and else "".
func (f goField) runtimeType(file *sourceFile) string {
	if imported, name := f.origin(file); strings.HasPrefix(imported, "github.com/crossplane/crossplane") && strings.Contains(imported, "/apis/") {
		return name
	}
	return ""
}
