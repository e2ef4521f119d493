package markers

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// A type that gen migrate learned carries the authors' markers, and not those of its CRD. A CRD of the
// user's that holds the type was made from those markers, and the authors' CRD may say more or less.

// Authors is the Keyword for all of a node's own keywords, where the authors' markers decide them.
const Authors = "authors"

const byAuthors = "the names file keeps the authors' markers, which say otherwise"

func carriesOnType(decl *goapi.Decl) bool { return decl.AuthorsMarkers != nil && !decl.FollowsSchemas }

func carriesOnField(owner *goapi.Decl, field *goapi.Field) bool {
	return field.AuthorsMarkers != nil && !owner.FollowsSchemas && !isRefused(field)
}

// isRefused reports whether controller-gen would refuse a field with the authors' markers, so that no CRD was made
// from those. It does so for json.RawMessage and for struct{ metav1.Duration }, unless a marker hides the Go type.
func isRefused(field *goapi.Field) bool {
	if field.Node == nil || isSchemaless(field) {
		return false
	}
	t, statesType := field.Type.WithoutPointer(), func(marker string) bool { return strings.HasPrefix(marker, validation+"Type") }
	return t.IsPlainList || field.Node.Type == schema.String && t.Decl.EncodesByEmbedding() && !slices.ContainsFunc(t.Decl.AuthorsMarkers, statesType)
}

func isSchemaless(field *goapi.Field) bool {
	return slices.Contains(field.AuthorsMarkers, validation+"Schemaless")
}

// controller-gen first tries the markers of a struct with JSON methods on an empty schema.
// A type would then stand for the whole struct, and a limit would be refused.
var unfitForCodec = regexp.MustCompile(`^\+kubebuilder:validation:(Type|MinProperties|MaxProperties)\b`)

func carriedOnType(decl *goapi.Decl) []string {
	if decl.Form != goapi.Struct || !decl.NeedsCodec() {
		return decl.AuthorsMarkers
	}
	return slices.DeleteFunc(slices.Clone(decl.AuthorsMarkers), unfitForCodec.MatchString)
}

// FollowSchemas makes Add pass over the authors' markers on all that a kind leads to, so that controller-gen makes that kind's CRD again.
func FollowSchemas(packages []*goapi.Package) {
	var visit func(*goapi.Type) *goapi.Type
	visit = func(t *goapi.Type) *goapi.Type {
		if decl := t.Decl; decl != nil && !decl.FollowsSchemas {
			decl.FollowsSchemas = true
			decl.Target.Mapped(visit)
			for _, field := range decl.Fields {
				field.WrittenType().Mapped(visit)
			}
		}
		return t
	}
	for _, pkg := range packages {
		for _, kind := range pkg.Kinds {
			visit(goapi.TypeOf(kind.Root))
		}
	}
}

// addAuthorsGaps adds the gaps of a property whose field carries the authors' markers.
func (f *gapFinder) addAuthorsGaps(property *schema.Node, field *goapi.Field) {
	for v := range values(property, field.Type) {
		f.add(v.node, Authors, byAuthors)
		switch {
		case !v.replaced && !isSchemaless(field):
		case v.node.Elem != nil || len(v.node.Properties) > 0:
			f.add(v.node, Everything, replacedType)
		default:
			f.add(v.node, "type", replacedType)
			f.add(v.node, Values, replacedType)
		}
	}
}
