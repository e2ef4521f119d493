package literal_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/emit/literal"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// authorsKind has the sorts of type that gen migrate takes over from hand-written Go.
func authorsKind() (*goapi.Package, *goapi.Kind) {
	pkg := &goapi.Package{Schema: &schema.Version{Group: "shop.example.com"}, Name: "v1", ImportPath: "example.com/api/v1"}
	common := &goapi.Package{Name: "common", ImportPath: "example.com/api/common"}
	declare := func(in *goapi.Package, decl goapi.Decl) *goapi.Type {
		decl.Package = in
		return goapi.TypeOf(&decl)
	}
	port := declare(common, goapi.Decl{Form: goapi.Defined, Name: "Port", Target: goapi.BuiltinType("uint16"), Constants: []*goapi.Constant{{Name: "HTTP", Value: "80", IsLiteral: true}}})
	base := declare(pkg, goapi.Decl{Name: "Base", Fields: []*goapi.Field{{Name: "Ports", Key: "ports", Type: goapi.SliceOf(port)}}})
	foreign := declare(pkg, goapi.Decl{Name: "Foreign", Fields: []*goapi.Field{{Name: "Other", Embedded: true, Type: goapi.ImportedType("example.com/other", "Other")}}})
	root := declare(pkg, goapi.Decl{Name: "Shop", Fields: []*goapi.Field{
		{Name: "Base", Embedded: true, Type: base.Nilable()},
		{Name: "Admin", Key: "admin", Type: port.Nilable()},
		{Name: "Wait", Key: "wait", Type: goapi.Duration.Nilable()},
		{Name: "Size", Key: "size", Type: declare(pkg, goapi.Decl{Form: goapi.Alias, Name: "Size", Target: goapi.Quantity})},
		{Name: "Tags", Key: "tags", Type: declare(pkg, goapi.Decl{Form: goapi.Defined, Name: "Tags", Target: goapi.MapOf(goapi.String)})},
		{Name: "Foreign", Key: "foreign", Type: foreign},
	}})
	return pkg, &goapi.Kind{Root: root.Decl}
}

func TestValuesOfHandWrittenTypes(t *testing.T) {
	pkg, kind := authorsKind()
	file := literal.NewFile("example")
	file.Add("New", "", literal.Object{Package: pkg, Kind: kind, Value: map[string]any{
		"ports": []any{int64(80), int64(81)}, "admin": int64(9000), "wait": "1m30s", "size": "1Gi",
		"tags": map[string]any{"a": "b"}, "foreign": map[string]any{"key": true},
	}})
	source := strings.Join(strings.Fields(file.Source()), " ")
	for _, want := range []string{
		"Base: &shopv1.Base{ Ports: []common.Port{ common.HTTP, 81, }, },",
		"Admin: ptr.To[common.Port](9000),",
		"Wait: ptr.To(metav1.Duration{Duration: 90 * time.Second}),",
		`Size: resource.MustParse("1Gi"),`,
		`Tags: shopv1.Tags{ "a": "b", },`,
		"Foreign: fromJSON[shopv1.Foreign](`{\"key\":true}`),",
	} {
		if !strings.Contains(source, want) {
			t.Errorf("%s is missing from\n%s", want, source)
		}
	}
}

func TestValuesThatTheirTypesCannotHoldAreNamed(t *testing.T) {
	pkg, kind := authorsKind()
	got := literal.Object{Package: pkg, Kind: kind, Value: map[string]any{
		"ports": []any{int64(1), int64(70000)}, "wait": "90d", "foreign": map[string]any{"key": true},
	}}.Misfits()
	if want := []literal.Misfit{{Path: "ports[1]", TypeName: "common.Port"}, {Path: "wait", TypeName: "metav1.Duration"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPromotedFieldHasItsOwnSelector(t *testing.T) {
	ports := literal.Root(authorsKind()).Fields()["ports"]
	if got, want := ports.Selector+" "+ports.TypeName(), "Ports []common.Port"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
