// Package openapi_test tests OpenAPI documents as an input, against the server that publishes them.
package openapi_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/checker"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

const input = "cluster://openapi"

func TestServer(t *testing.T) {
	server := cluster.Start(t, testenv.Repo("crds"))
	server.Config.QPS, server.Config.WarningHandler = -1, rest.NoWarnings{}
	t.Setenv("KUBECONFIG", server.Kubeconfig)
	fromCRDs, api := roundtrip.KindsByName(roundtrip.Load(t, testenv.Repo("crds"))), new(schema.API)
	// A server publishes a CRD a little after it serves it.
	err := wait.ExponentialBackoff(wait.Backoff{Duration: time.Second, Steps: 60}, func() (bool, error) {
		api = roundtrip.Load(t, input)
		published := roundtrip.KindsByName(api)
		return !slices.ContainsFunc(slices.Collect(maps.Keys(fromCRDs)), func(name string) bool { return published[name] == nil }), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	client := dynamic.NewForConfigOrDie(server.Config)
	t.Run("kinds are those of discovery", func(t *testing.T) { checkDiscovery(t, server.Config, api) })
	t.Run("custom kinds have their CRD's schema", func(t *testing.T) { checkCustomKinds(t, fromCRDs, api) })
	t.Run("what a server accepts is valid", func(t *testing.T) { checkAccepted(t, client, api) })
	t.Run("what a server cannot decode is invalid", func(t *testing.T) { checkRandomObjects(t, client, api) })
	t.Run("commands", checkCommands)
}

func checkDiscovery(t *testing.T, config *rest.Config, api *schema.API) {
	_, lists, err := discovery.NewDiscoveryClientForConfigOrDie(config).ServerGroupsAndResources()
	if err != nil {
		t.Fatal(err)
	}
	kinds := roundtrip.KindsByName(api)
	for _, list := range lists {
		for _, resource := range list.APIResources {
			if strings.Contains(resource.Name, "/") {
				continue
			}
			name := list.GroupVersion + "/" + resource.Kind
			hasStatus := slices.ContainsFunc(list.APIResources, func(other metav1.APIResource) bool { return other.Name == resource.Name+"/status" })
			kind := kinds[name]
			if kind == nil || kind.Plural != resource.Name || kind.Namespaced != resource.Namespaced || kind.HasStatusSubresource != hasStatus {
				t.Errorf("%s is read as %+v, and the server has %+v", name, kind, resource)
			} else if isCustom := strings.HasSuffix(kind.Group, ".example.com"); kind.Native == isCustom || (kind.GoPackage == "") != isCustom {
				t.Errorf("%s has Native %t and the Go package %q", name, kind.Native, kind.GoPackage)
			}
			delete(kinds, name)
		}
	}
	if len(kinds) > 0 {
		t.Errorf("the server has none of %v", slices.Sorted(maps.Keys(kinds)))
	}
}

func checkCustomKinds(t *testing.T, fromCRDs map[string]*schema.Kind, api *schema.API) {
	published := roundtrip.KindsByName(api)
	body := func(kind *schema.Kind) random.Props {
		props := kind.Schema.Props()
		maps.DeleteFunc(props.Properties, func(key string, _ random.Props) bool { return kind.Schema.Property(key).IsObjectHeader() })
		return props
	}
	// A server restates an int-or-string as an anyOf.
	restated := cmp.FilterValues(func(a, b random.Props) bool { return a.XIntOrString && b.XIntOrString }, cmp.Comparer(func(a, b random.Props) bool {
		return a.Pattern == b.Pattern
	}))
	for name, kind := range fromCRDs {
		if difference := cmp.Diff(body(kind), body(published[name]), restated); difference != "" || published[name].ListKind != kind.ListKind {
			t.Errorf("%s has the list %s, and its schema differs by\n%s", name, published[name].ListKind, difference)
		}
	}
}

func create(t *testing.T, client dynamic.Interface, kind *schema.Kind, object map[string]any) error {
	resource, namespace := runtimeschema.GroupVersionResource{Group: kind.Group, Version: kind.Version, Resource: kind.Plural}, ""
	if kind.Namespaced {
		namespace = metav1.NamespaceDefault
	}
	options := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict}
	_, err := client.Resource(resource).Namespace(namespace).Create(t.Context(), &unstructured.Unstructured{Object: object}, options)
	return err
}

func checkAccepted(t *testing.T, client dynamic.Interface, api *schema.API) {
	kinds := roundtrip.KindsByName(api)
	for _, object := range roundtrip.ReadObjects(t, "testdata/accepted.yaml") {
		kind := kinds[roundtrip.KindOf(object)]
		refusal, faults := create(t, client, kind, object), checker.New(kind, checker.Options{}).Check(object).Errors()
		if refusal != nil || len(faults) > 0 {
			t.Errorf("%s: the server says %v, and we say %v", kind, refusal, faults)
		}
	}
}

// checkRandomObjects leaves out what is required or in an enum. A server's own rules decide that, once it has decoded an object.
func checkRandomObjects(t *testing.T, client dynamic.Interface, api *schema.API) {
	source, counts := random.New(testenv.Seed()), map[bool]int{}
	for kind := range api.Kinds() {
		// The first cannot be created, and the schema of the second is cut where it holds itself.
		if !kind.Native || kind.Name == "ComponentStatus" || kind.Name == "CustomResourceDefinition" {
			continue
		}
		judge := checker.New(kind, checker.Options{KeepsStatus: true})
		for range 15 {
			object := source.Object(kind)
			delete(object, "metadata")
			changeOneValue(source, kind.Schema, object)
			object["apiVersion"], object["kind"], object["metadata"] = kind.APIVersion(), kind.Name, map[string]any{"name": "a"}
			faults := slices.DeleteFunc(judge.Check(object).Errors(), func(fault *field.Error) bool {
				return fault.Type == field.ErrorTypeRequired || fault.Type == field.ErrorTypeNotSupported
			})
			refusal := create(t, client, kind, object)
			isUndecodable := apierrors.IsBadRequest(refusal) && strings.Contains(refusal.Error(), "cannot be handled as")
			if counts[isUndecodable]++; isUndecodable != (len(faults) > 0) {
				t.Errorf("%s: the server says %.300v, and we say %v", kind, refusal, faults)
			}
		}
	}
	if t.Log(counts); min(counts[true], counts[false]) < 100 {
		t.Errorf("the verdicts are one-sided: %v", counts)
	}
}

// changeOneValue replaces a value, or adds a key, where the schema says what belongs.
func changeOneValue(source *random.Source, node *schema.Node, value any) any {
	if node == nil || node.Type == schema.Any || node.Type == schema.FreeForm {
		return value
	}
	if list, _ := value.([]any); len(list) > 0 {
		list[0] = changeOneValue(source, node.Elem, list[0])
		return list
	}
	if object, isObject := value.(map[string]any); isObject {
		keys := append(slices.Sorted(maps.Keys(object)), "other")
		if key := keys[source.IntN(len(keys))]; object[key] == nil {
			object[key] = "a"
		} else if node.Type == schema.Map {
			object[key] = changeOneValue(source, node.Elem, object[key])
		} else {
			object[key] = changeOneValue(source, node.Property(key), object[key])
		}
		return object
	}
	values := []any{true, int64(1), int64(1) << 40, 0.5, "", "a", "1Gi", "YQ==\n", map[string]any{}}
	return values[source.IntN(len(values))]
}

func checkCommands(t *testing.T) {
	m := testenv.NewModule(t)
	var report struct{ Objects, Valid, SchemaOnly int }
	if err := json.Unmarshal([]byte(m.Gen("validate", "cluster:", "--crds", input, "--format", "json").Stdout), &report); err != nil {
		t.Fatal(err)
	}
	if report.Objects < 50 || report.Valid != report.Objects || report.SchemaOnly != report.Objects {
		t.Errorf("of the server's own objects: %+v", report)
	}

	m.Copy(testenv.Repo("crds"), "crds")
	for _, sides := range [][2]string{{"crds", input}, {input, "crds"}} {
		var changes struct{ Go, Objects, Compatible []json.RawMessage }
		if err := json.Unmarshal([]byte(m.Gen("diff", sides[0], sides[1], "--include", "*.example.com", "--format", "json").Stdout), &changes); err != nil {
			t.Fatal(err)
		}
		if all := slices.Concat(changes.Go, changes.Objects, changes.Compatible); len(all) > 0 {
			t.Errorf("from %s to %s, gen diff finds %s", sides[0], sides[1], all)
		}
	}
	m.Gen("types", "crds", "-o", "api")
	m.Write("crdloom.yaml", "version: 1\ninputs: [crds, '"+input+"']\ntargets:\n- types: {output: api}\n- jsonschema: {output: schemas}\n")
	before := testenv.ReadTree(t, m.Path("api"))
	if result := m.Gen("run"); !strings.Contains(result.Stderr, "k8s.io/api/") || !maps.Equal(before, testenv.ReadTree(t, m.Path("api"))) {
		t.Errorf("the documents change the Go of the CRDs, or nothing points to k8s.io/api: %s", result.Stderr)
	}
	if lock := testenv.ReadFile(t, m.Path("crdloom.lock")); !strings.Contains(lock, input) {
		t.Errorf("the lock is\n%s", lock)
	}
	m.Env = append(m.Env, "CRDLOOM_CACHE="+t.TempDir())
	m.Gen("run", "--check")
	m.Env = append(m.Env, "KUBECONFIG="+os.DevNull)
	m.Gen("run", "--check")
}
