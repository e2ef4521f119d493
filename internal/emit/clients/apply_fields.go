package clients

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// withMetaConfiguration are the types whose configurations client-go has. Other
// packages' types are applied whole.
var withMetaConfiguration = []*goapi.Type{goapi.TypeMeta, goapi.ObjectMeta, goapi.Condition, goapi.LabelSelector}

// configurationMembers are what a configuration has besides a type's fields.
var configurationMembers = strings.Fields(`IsApplyConfiguration GetKind GetAPIVersion TypeMetaApplyConfiguration ObjectMetaApplyConfiguration`)

// fieldsOf returns those of a struct's configuration.
func (p *applyPackage) fieldsOf(decl *goapi.Decl) []*goapi.Field {
	isKind := slices.ContainsFunc(p.api.Kinds, func(k *goapi.Kind) bool { return k.Root == decl })
	var fields []*goapi.Field
	taken := naming.Scope{}
	for _, field := range promotedFields(decl) {
		out := p.optional(field)
		out.Name, out.Embedded = takeFreeName(taken, out.Name), field.IsInline() || isKind && field.Embedded && field.Type.Is(goapi.ObjectMeta)
		fields = append(fields, out)
	}
	return fields
}

// promotedFields flattens the generated structs that decl embeds. Their own setters would return the wrong type for a chain.
func promotedFields(decl *goapi.Decl) (fields []*goapi.Field) {
	for _, field := range decl.Fields {
		embedded := field.Type.Struct()
		if !field.IsInline() || embedded == nil {
			fields = append(fields, field)
			continue
		}
		for _, promoted := range promotedFields(embedded) {
			isHidden := func(other *goapi.Field) bool { return !other.IsInline() && other.Key == promoted.Key }
			if promoted.IsInline() || !slices.ContainsFunc(slices.Concat(decl.Fields, fields), isHidden) {
				fields = append(fields, promoted)
			}
		}
	}
	return fields
}

// optional returns a field as a configuration has it: written only once set.
func (p *applyPackage) optional(field *goapi.Field) *goapi.Field {
	out := &goapi.Field{Name: naming.Unreserved(field.Name, configurationMembers), Key: field.Key, Node: field.Node, PlainFlagName: field.PlainFlagName}
	out.Type, out.HasWholeUnits = p.configurationType(field.Type), field.HasWholeUnits
	if field.IsInline() {
		out.KeptLists = field.KeptLists
		return out
	}
	out.Type, out.Presence = out.Type.Nilable(), goapi.OmitZero
	if out.Type.Form == goapi.Pointer {
		out.Presence = goapi.OmitEmpty
	}
	if field.Flag == goapi.NullFlag || isRequiredAndNullable(field.Node) || slices.ContainsFunc(field.Uses, isRequiredAndNullable) {
		out.Flag = goapi.NullFlag
	}
	if strings.HasPrefix(out.Type.Innermost().ImportPath, "k8s.io/api/") {
		out.IsSparse, out.RequiredKeys = sparseKeys(append([]*schema.Node{field.Node}, field.Uses...))
	}
	return out
}

// sparseKeys reports whether some schemas have a struct, and returns the keys in them that
// must be sent even as an empty struct or a null.
func sparseKeys(nodes []*schema.Node) (hasStruct bool, keys []string) {
	for _, root := range nodes {
		if root == nil {
			continue
		}
		root.Walk(func(node *schema.Node) bool {
			hasStruct = hasStruct || node.Type == schema.Struct || node.Type == schema.FreeForm
			mayBeStruct := !slices.Contains([]schema.Type{schema.Boolean, schema.Integer, schema.Number, schema.String, schema.List}, node.Type)
			// Kubernetes' keys are all identifiers, and another could break the tag.
			if node != root && node.Required && (mayBeStruct || node.Nullable) && token.IsIdentifier(node.Key) {
				keys = append(keys, node.Key)
			}
			return true
		})
	}
	slices.Sort(keys)
	return hasStruct, slices.Compact(keys)
}

func isRequiredAndNullable(node *schema.Node) bool {
	return node != nil && node.Required && node.Nullable
}

func (p *applyPackage) configurationType(t *goapi.Type) *goapi.Type {
	switch {
	case t == nil:
		return nil
	case t.Form == goapi.Pointer && t.Elem.Decl != nil:
		// A named list of structs becomes a plain one, which needs no pointer.
		return p.configurationType(t.Elem).Nilable()
	case t.Elem != nil:
		return &goapi.Type{Form: t.Form, Key: p.configurationType(t.Key), Elem: p.configurationType(t.Elem)}
	case slices.ContainsFunc(withMetaConfiguration, t.Is):
		return goapi.ImportedType(metaApplyPath, t.Name+applySuffix)
	case t.Decl == nil:
		return t
	}
	switch home := t.Decl.Package; {
	case t.Struct() == nil:
		return goapi.ImportedType(home.ImportPath, t.Decl.Name)
	case t.Decl.Form != goapi.Struct:
		return p.configurationType(t.Decl.Target)
	case home == p.api:
		return goapi.TypeOf(p.configurations[t.Decl])
	default:
		// Configurations are declared where their types are, so values pass between versions as the types' do.
		return &goapi.Type{Form: goapi.Declared, Decl: &goapi.Decl{Name: t.Decl.Name + applySuffix}, ImportPath: path.Join(p.options.ImportPath, ApplyFolder, home.Dir)}
	}
}

// source returns a type as a file spells it.
func (p *applyPackage) source(f *printer.File, t *goapi.Type) string {
	return t.Source(func(importPath string) string {
		if dir, isApply := strings.CutPrefix(importPath, path.Join(p.options.ImportPath, ApplyFolder)+"/"); isApply {
			return f.QualifierAs(importPath, path.Base(dir)+"apply")
		}
		return f.Qualifier(importPath)
	})
}
