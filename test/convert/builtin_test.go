package convert_test

import (
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/randfill"

	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// freeFormDocument is an OpenAPI document of built-in kinds that take any field. Each kind has the import path of its type.
func freeFormDocument(tb testing.TB, kinds map[schema.GroupVersionKind]string) string {
	const extension = "x-kubernetes-group-version-kind"
	paths, schemas := map[string]any{}, map[string]any{}
	for kind, importPath := range kinds {
		id := map[string]any{"group": kind.Group, "version": kind.Version, "kind": kind.Kind}
		address := path.Join("/apis", kind.Group, kind.Version, strings.ToLower(kind.Kind)+"s")
		if kind.Group == "" {
			address = strings.Replace(address, "/apis", "/api", 1)
		}
		paths[address] = map[string]any{"post": map[string]any{extension: id}}
		name := "io.k8s" + strings.ReplaceAll(strings.TrimPrefix(importPath, "k8s.io"), "/", ".") + "." + kind.Kind
		schemas[name] = map[string]any{"type": "object", extension: []any{id}}
	}
	return streamFile(tb, []any{map[string]any{"openapi": "3.0.0", "paths": paths, "components": map[string]any{"schemas": schemas}}})
}

// filler fills the types with a JSON form of their own, so that they can be written.
func filler() *randfill.Filler {
	return randfill.New().RandSource(sourceOf{random.New(0)}).NilChance(0.3).NumElements(1, 1).Funcs(
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewMilliQuantity(c.Int63n(1e6), resource.DecimalSI)
		},
		func(raw *runtime.RawExtension, _ randfill.Continue) { raw.Raw = []byte(`{"a":[1,null]}`) },
		func(raw *apiextensionsv1.JSON, _ randfill.Continue) { raw.Raw = []byte(`"a"`) },
		func(meta *metav1.ObjectMeta, c randfill.Continue) { meta.Name = "a"; c.Fill(&meta.Labels) },
		func(props *apiextensionsv1.JSONSchemaProps, _ randfill.Continue) {
			const text = `{"items": {"default": 1, "maximum": 0.5}, "properties": {"a": {"additionalProperties": {"type": "string"}}, "b": {"additionalProperties": false}}}`
			if err := json.Unmarshal([]byte(text), props); err != nil {
				panic(err)
			}
		},
	)
}

type sourceOf struct{ *random.Source }

func (s sourceOf) Int63() int64 { return s.Int64() }
func (sourceOf) Seed(int64)     {}

func TestGoBuildsEveryBuiltInKind(t *testing.T) {
	scheme, fill, module := builtInScheme(t), filler(), testenv.NewModule(t)
	types, packages := scheme.AllKnownTypes(), map[schema.GroupVersionKind]string{}
	var objects []map[string]any
	for _, kind := range slices.SortedFunc(maps.Keys(types), func(a, b schema.GroupVersionKind) int { return strings.Compare(a.String(), b.String()) }) {
		if !isResource(types[kind]) {
			continue
		}
		packages[kind] = types[kind].PkgPath()
		typed := reflect.New(types[kind]).Interface().(runtime.Object)
		fill.Fill(typed)
		typed.GetObjectKind().SetGroupVersionKind(kind)
		object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
		if err != nil {
			t.Fatal(err)
		}
		objects = append(objects, asWritten(object))
	}
	// These have their true schemas, and are spelled as people do.
	web := testenv.Repo("test/convert/testdata/shipped/app/web.yaml")
	sources := []string{
		module.Gen("convert", streamFile(t, objects), "--crds", freeFormDocument(t, packages)).Stdout,
		module.Gen("convert", web, "--crds", testenv.BuiltInDocuments(t)).Stdout,
	}
	wantAll(t, sources[0], "&apiregistrationv1.APIService{", "Items: &apiextensionsv1.JSONSchemaPropsOrArray{", "metav1.DateMicro(")
	wantAll(t, sources[1], "func NewDeploymentWeb() *appsv1.Deployment", "// Half a core.", `resource.MustParse("0.5")`, "[]byte(`one\ntwo\n`)")

	// Kubernetes' types do not tell false or 0 from unset, so both sides are read as a server reads them.
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	asRead := func(object any) (read any) {
		text, _ := json.Marshal(object)
		typed, _, err := decoder.Decode(text, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		text, _ = json.Marshal(typed)
		decode(t, string(text), &read)
		return read
	}
	objects = append(objects, roundtrip.ReadObjects(t, web)...)
	built := slices.Concat(runGo(t, module, sources)...)
	if t.Logf("%d kinds", len(packages)); len(built) != len(objects) {
		t.Fatalf("%d functions for %d objects", len(built), len(objects))
	}
	for i, want := range objects {
		if diff := cmp.Diff(asRead(want), asRead(built[i])); diff != "" {
			t.Errorf("%s of %s (-want +got):\n%s", want["kind"], want["apiVersion"], diff)
		}
	}
}

func TestWhatKubernetesTypesLackIsLeft(t *testing.T) {
	module := testenv.NewModule(t)
	document := freeFormDocument(t, map[schema.GroupVersionKind]string{
		{Version: "v1", Kind: "Pod"}: "k8s.io/api/core/v1", {Version: "v1", Kind: "Teleporter"}: "k8s.io/api/core/v1",
		{Group: "apps", Version: "v9", Kind: "Deployment"}: "k8s.io/api/apps/v9",
	})
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n"
	module.Write("new.yaml", pod+"spec:\n  overhead: {cpu: 1}\n  containers:\n  - {name: a, warp: 9}\n---\n"+
		"apiVersion: v1\nkind: Teleporter\n---\napiVersion: apps/v9\nkind: Deployment\n---\n"+pod)
	result := module.TryGen("convert", "new.yaml", "--crds", document)
	wantAll(t, result.Stderr,
		"new.yaml:7:15: warning: not converted: corev1.Container has no field for spec.containers[0].warp in Kubernetes 1.",
		"new.yaml:10:1: warning: not converted: k8s.io/api/core/v1 has no type Teleporter in Kubernetes 1.",
		"new.yaml:13:1: warning: not converted: k8s.io/api/apps/v9 has no type Deployment")
	// The import of resource, which only the first Pod would use, would not compile.
	if result.ExitCode != 1 || strings.Count(result.Stdout, "func ") != 1 || strings.Contains(result.Stdout, "resource") {
		t.Errorf("exit %d with\n%s", result.ExitCode, result.Stdout)
	}
	module.Write("slip.yaml", pod+"spec: {containers: a}\n")
	wantAll(t, module.TryGen("convert", "slip.yaml", "--crds", document).Stderr, "slip.yaml:4:8: spec.containers has the Go type []corev1.Container, which cannot")
}

func TestNoMessageShowsASecretsValue(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
	for _, body := range []string{
		"data: {a: 7357!}", "data: {a: 7357}", "data: x7357", "stringData: {a: 7357.00000000000000000001}", "stringData: {a: [x7357]}",
		"dataa: {a: x7357}", "stringData: {a: *x7357}", "stringData: {a: !!int x7357}",
	} {
		for _, to := range []string{"go", "hcl"} {
			if _, messages := convertText(t, to, secret+body); !strings.Contains(messages, "<stdin>:4:") || strings.Contains(messages, "7357") {
				t.Errorf("--to %s of %s says %q", to, body, messages)
			}
		}
	}
}

func TestPagesShowKubernetesTypes(t *testing.T) {
	module := testenv.NewModule(t)
	module.Gen("docs", filepath.Join(testenv.BuiltInDocuments(t), "apis__apps__v1_openapi.json"), "--include", "Deployment", "--format", "markdown", "-o", "site")
	wantAll(t, testenv.ReadFile(t, module.Path("site/apps/v1/deployment.md")),
		"k8s.io/api/apps/v1.Deployment", "return &appsv1.Deployment{", "Spec.Template.Spec.Volumes[0].EmptyDir", "*corev1.EmptyDirVolumeSource")
}
