package schema

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/diag"
)

// DecodePublished completes a kind that an OpenAPI document describes. root is its schema, in the form that a CRD has.
func DecodePublished(file string, kind *Kind, root *yaml.Node) {
	// A server has published the schema, so the warnings about what one would refuse do not apply.
	r := &reader{file: file, legacy: true}
	if kind.Group != "" && !isGroup(kind.Group) || !isLabel(kind.Version) || !isKind(kind.Name) || !isKind(kind.ListKind) || !isLabel(kind.Plural) {
		r.report(diag.Error, kind.Pos, "the kind %q, its list %q or its plural %q is not a valid name", kind, kind.ListKind, kind.Plural)
	}
	kind.Published, kind.Served = true, true
	kind.Singular, kind.Schema = strings.ToLower(kind.Name), r.node(root, root, &Node{Role: Root}, false)
	kind.Problems = append(kind.Problems, r.problems...)
	kind.Schema.Walk(func(n *Node) bool {
		n.Native = kind.Native
		return true
	})
}

// Base64Pattern matches what Go decodes into bytes. Unlike the format byte, it may be empty and have line breaks.
const Base64Pattern = `^[\r\n]*(([A-Za-z0-9+/][\r\n]*){4})*(([A-Za-z0-9+/][\r\n]*){2}(=[\r\n]*){2}|([A-Za-z0-9+/][\r\n]*){3}=[\r\n]*)?$`

// AsChecked returns the node by whose keywords a value is judged. That is the node itself, unless it is
// Native: the server's own code then accepts other values than the same keywords would in a CRD.
func (n *Node) AsChecked() *Node {
	if !n.Native {
		return n
	}
	checked, constraints := *n, *n.Constraints
	checked.Constraints = &constraints
	switch {
	case n.IsQuantity():
		// A quantity may also be a fraction, as in cpu: 0.5.
		checked.Type = Any
		checked.AnyOf = []*Node{{Parent: n, Role: Branch, Type: String, Constraints: noConstraints}, {Parent: n, Role: Branch, Type: Number, Constraints: noConstraints}}
	case n.Type == IntOrString:
		checked.Minimum, checked.Maximum = cmp.Or(n.Minimum, new(float64(math.MinInt32))), cmp.Or(n.Maximum, new(float64(math.MaxInt32)))
	case n.Type == String && n.Format == "byte":
		checked.Format, checked.Pattern = "", Base64Pattern
	case n.Type == String && len(n.Enum) > 0 && !n.Required && !slices.Contains(n.StringEnum(), ""):
		// An empty string means unset.
		checked.Enum = append(slices.Clip(n.Enum), json.RawMessage(`""`))
	case n.Type == List:
		// The list type says how to merge. A server still accepts two environment variables of one name.
		checked.ListType, checked.ListMapKeys = "", nil
	}
	return &checked
}

func isBuiltIn(kind *Kind) bool { return kind.GoPackage != "" }

// AllBuiltIn returns the kinds that have a GoPackage, selected or not, in no order.
func (a *API) AllBuiltIn() (kinds []*Kind) {
	for _, versions := range a.versions {
		for _, kind := range versions {
			if isBuiltIn(kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// WithoutBuiltIn returns the API less the kinds that have a GoPackage.
func (a *API) WithoutBuiltIn() *API {
	builtIn := map[Names]bool{}
	for _, kind := range a.AllBuiltIn() {
		builtIn[kind.Names] = true
	}
	if len(builtIn) == 0 {
		return a
	}
	rest := &API{Known: slices.DeleteFunc(slices.Clone(a.Known), func(names Names) bool { return builtIn[names] }), versions: a.versions}
	for _, group := range a.Groups {
		kept := &Group{Name: group.Name}
		for _, v := range group.Versions {
			if kinds := slices.DeleteFunc(slices.Clone(v.Kinds), isBuiltIn); len(kinds) > 0 {
				kept.Versions = append(kept.Versions, &Version{v.Group, v.Name, kinds, slices.DeleteFunc(slices.Clone(v.Excluded), isBuiltIn)})
			}
		}
		if len(kept.Versions) > 0 {
			rest.Groups = append(rest.Groups, kept)
		}
	}
	return rest
}
