package migrate

import (
	"go/ast"
	"go/printer"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// runtimeAccessors are the bodies that angryjet writes, with the receiver called in and the parameter value.
var runtimeAccessors = func() map[string]string {
	bodies := map[string]string{
		"GetCondition":  "return in.Status.GetCondition(value)",
		"SetConditions": "in.Status.SetConditions(value...)",
	}
	for _, field := range []string{
		"Status.Users", "ResourceReference", "Spec.DeletionPolicy", "Spec.ManagementPolicies", "Spec.PublishConnectionDetailsTo", "Spec.WriteConnectionSecretToReference",
	} {
		name := field[strings.LastIndex(field, ".")+1:]
		bodies["Get"+name], bodies["Set"+name] = "return in."+field, "in."+field+" = value"
	}
	return bodies
}()

// isRuntimeAccessor reports whether the authors wrote by hand just what angryjet would have.
func isRuntimeAccessor(method *ast.FuncDecl) bool {
	name := method.Name.Name
	if !strings.HasPrefix(name, "Get") && !strings.HasPrefix(name, "Set") || method.Body == nil || len(method.Recv.List[0].Names) == 0 {
		return false
	}
	var text strings.Builder
	// A builder takes every write.
	_ = printer.Fprint(&text, token.NewFileSet(), method.Body.List)
	body := strings.Join(strings.Fields(text.String()), " ")
	rename := func(name *ast.Ident, to string) {
		body = regexp.MustCompile(`\b`+regexp.QuoteMeta(name.Name)+`\b`).ReplaceAllString(body, to)
	}
	rename(method.Recv.List[0].Names[0], "in")
	if parameters := method.Type.Params.List; len(parameters) == 1 && len(parameters[0].Names) == 1 {
		rename(parameters[0].Names[0], "value")
	}
	switch name {
	case "GetItems":
		return itemsBody.MatchString(body)
	case "GetProviderConfigReference", "SetProviderConfigReference":
		// A managed resource has this field in its spec, and a usage at its top.
		return slices.Contains([]string{"return in.ProviderConfigReference", "in.ProviderConfigReference = value"}, strings.Replace(body, "in.Spec.", "in.", 1))
	default:
		return body != "" && body == runtimeAccessors[name]
	}
}

var itemsBody = regexp.MustCompile(`^items := make\(\[\]\w+\.\w+, len\(in\.Items\)\) for i := range in\.Items \{ items\[i\] = &in\.Items\[i\] \} return items$`)
