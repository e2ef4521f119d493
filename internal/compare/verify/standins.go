package verify

import (
	"cmp"
	"fmt"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/templates"
)

const standInFolder = "standins"

// standIns are placeholders for imported types whose packages the scratch module lacks,
// such as an override's. The map has the declaration of each, by import path and name.
type standIns map[string]map[string]string

// The declarations of a stand-in, where %[1]s is its name.
const (
	keyStandIn        = "type %[1]s string\n"
	collectionStandIn = "type %[1]s = anyJSON\n"
	structStandIn     = "type %[1]s struct{ anyJSON `json:\"-\"` }\nfunc (in *%[1]s) DeepCopyInto(out *%[1]s) { *out = *in }\n"
)

func findStandIns(target Target, diags *diag.List) standIns {
	found := standIns{}
	add := func(t *goapi.Type, node *schema.Node, declaration string) {
		if t == nil || t.Form != goapi.Imported || target.canImport(t.ImportPath) {
			return
		}
		if found[t.ImportPath] == nil {
			found[t.ImportPath] = map[string]string{}
		}
		// A key must be a string, whatever else its type is used for.
		if found[t.ImportPath][t.Name] != keyStandIn {
			found[t.ImportPath][t.Name] = declaration
		}
		if node != nil {
			diags.Notef(node.Pos, "%s: %s is not verified; any JSON value stands in for it", node.Path(), t)
		}
	}
	addAll := func(t *goapi.Type, node *schema.Node) {
		for ; t != nil; t = t.Elem {
			add(t.Key, nil, keyStandIn)
			if t.IsCollection || t.IsPlainList {
				add(t, node, collectionStandIn)
			} else {
				add(t, node, structStandIn)
			}
		}
	}
	for _, pkg := range target.Packages {
		for decl := range pkg.Decls() {
			addAll(decl.Target, decl.Node)
			for _, field := range decl.Fields {
				addAll(field.Type, cmp.Or(field.Node, decl.Node))
			}
			for _, field := range decl.Unencoded {
				addAll(field.Type, nil)
			}
		}
	}
	return found
}

// canImport reports whether the scratch module has a package: a standard one with
// value types, one of Kubernetes, that of the Crossplane runtime, or a generated one.
func (t Target) canImport(importPath string) bool {
	host, rest, _ := strings.Cut(importPath, "/")
	module, _, _ := strings.Cut(rest, "/")
	runtime := crossplane.RuntimeOf(t.Options)
	return slices.Contains([]string{"time", "encoding", "net"}, host) ||
		host == "k8s.io" && slices.Contains([]string{"api", "apimachinery", "apiextensions-apiserver"}, module) ||
		runtime != nil && runtime.HasPackage(importPath) ||
		slices.ContainsFunc(t.Packages, func(pkg *goapi.Package) bool { return pkg.ImportPath == importPath })
}

func (s standIns) files() []emit.File {
	var files []emit.File
	for importPath, declarations := range s {
		// Generated code names an import unless the end of its path can serve as its name.
		name := path.Base(importPath)
		if !token.IsIdentifier(name) {
			name = "standin"
		}
		content := printer.Copy(templates.VerifyStandIn, name)
		for typeName, declaration := range declarations {
			content = fmt.Appendf(content, declaration, typeName)
		}
		files = append(files, emit.File{Path: path.Join(importPath, "standin.go"), Content: content})
	}
	return files
}
