package clients

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/emit/printer"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/viewtest"
)

func TestSetters(t *testing.T) {
	pkg := viewtest.Package(t, `colour: {type: string, enum: [red]}, tags: {type: array, items: {type: string}},
		ports: {type: array, items: {type: object, properties: {name: {type: string}}}},
		ttl: {type: integer, nullable: true, default: 1}, title: {type: string}, withTitle: {type: boolean}`)
	source := string(ApplyFiles(pkg, ApplyOptions{ImportPath: "example.com/api", Codec: func(*printer.File, *goapi.Decl) {}})[0].Content)
	for _, signature := range []string{
		"func Widget(name, namespace string)", "WithColour(value examplev1.WidgetColour)", "WithTags(values ...string)",
		"WithPorts(values ...*WidgetPortsApplyConfiguration)", "WithTTL_Null()", "WithTitle_(value string)", "WithWithTitle(value bool)",
	} {
		if !strings.Contains(source, signature) {
			t.Errorf("there is no %s", signature)
		}
	}
}

func TestMergeSchemasHaveOnlyWhatMerges(t *testing.T) {
	kind := viewtest.Package(t, `whole: {type: array, items: {type: object, properties: {a: {type: string}}}},
		keyed: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id],
			items: {type: object, properties: {id: {type: string, default: a, maxLength: 3}}}}`).Kinds[0]
	const want = `"spec":{"type":"object","properties":{` +
		`"keyed":{"type":"array","items":{"type":"object","properties":{"id":{"type":"string","default":"a"}}},"x-kubernetes-list-type":"map","x-kubernetes-list-map-keys":["id"]},` +
		`"whole":{"type":"array","items":{}}}}`
	if got := mergeSchemaJSON(kind, false); !strings.Contains(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestADeclarationIsDroppedWithItsComment(t *testing.T) {
	files := []emit.File{{Path: "informers/a.go", Content: []byte("// A stays.\ntype A int\n\n// B goes.\nfunc B() {\n\tif true {\n\t}\n}\n\ntype B = int\n\nfunc C() {\n}\n")}}
	matched := dropDeclaration(`func B|type B`).apply(files, "informers/")
	if got := string(files[0].Content); !matched || got != "// A stays.\ntype A int\n\n\n\nfunc C() {\n}\n" {
		t.Errorf("got %q", got)
	}
}

func TestADowngradeThatNoLongerFitsIsAnError(t *testing.T) {
	err := forRelease([]emit.File{{Path: "clientset/clientset.go", Content: []byte("package clientset\n")}}, LeastRelease)
	if err == nil || !strings.Contains(err.Error(), "Kubernetes 1.32: they no longer have DiscoveryInterfaces") {
		t.Errorf("got %v", err)
	}
}
