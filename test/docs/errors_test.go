package docs_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

const (
	poolCRDs     = "testdata/pools.yaml"
	northPool    = "north.example.com/v2/pool.html"
	oldNorthPool = "north.example.com/v1/pool.html"
	southPool    = "south.example.com/v1/pool.html"
)

// searchReadsErrors pastes what kubectl prints for a bad object, by each way of sending it.
func searchReadsErrors(t *testing.T, tab *tab) {
	server, dir := cluster.Start(t, poolCRDs), t.TempDir()
	kubectl := func(command, apiVersion, name, spec string) testenv.Result {
		writeFile(t, filepath.Join(dir, "pool.yaml"), fmt.Sprintf("apiVersion: %s\nkind: Pool\nmetadata: {name: %s}\nspec: %s", apiVersion, name, spec))
		args := append(strings.Fields(command), "--kubeconfig", server.Kubeconfig, "--cache-dir", filepath.Join(dir, "cache"), "-f", "pool.yaml")
		return testenv.Run(t, dir, nil, testenv.Tool(t, "kubectl"), args...)
	}
	const north, oldNorth, south = "north.example.com/v2", "north.example.com/v1", "south.example.com/v1"
	for _, apiVersion := range []string{north, south} {
		if result := kubectl("apply", apiVersion, "stored", "{}"); result.ExitCode != 0 {
			t.Fatal(result.Stderr)
		}
	}
	tab.open("index.html")
	// Each object is wrong in a way that tells its page, even where kubectl names no group.
	for _, c := range []struct{ apiVersion, spec, want string }{
		{south, "{size: 2}", southPool + "#spec.size"},
		{south, "{machine: [{ingress: [{name: a, port: http}]}]}", southPool + "#spec.machine.ingress.port"},
		{south, "{machine: [{ingress: [{name: a, match: size}]}]}", southPool + "#spec.machine.ingress.match"},
		{south, "{machine: [{ingress: [{name: spec.size}, {name: spec.size}]}]}", southPool + "#spec.machine.ingress"},
		{south, "{machine: [{ingress: [{name: a, prot: 1}]}]}", "~" + southPool + "#spec.machine.ingress.port"},
		{south, "{machine: [{ingres: []}]}", "~" + southPool + "#spec.machine.ingress"},
		{north, "{machine: []}", northPool + "#spec.machine"},
		{north, "{zones: [too-long]}", northPool + "#spec.zones"},
		{north, "{tls.verify: 1}", northPool + "#spec.tls~2Everify"},
		{north, "{selector: {matchLabels: {size: 1, example.com/zones: 2}}}", northPool + "#spec.selector.matchLabels"},
		{north, "{volumes: {a.b: {claim: 1}}}", northPool + "#spec.volumes.claim"},
		{north, "{zone: a}", "~" + northPool + "#spec.zones"},
		{north, "{diskSize: 1}", "~" + northPool + "#spec.machine.diskSize"},
		{north, "{owner: {uid: a}}", "~" + northPool + "#spec.owner"},
	} {
		for command, name := range map[string]string{"create": "new", "apply --server-side": "new", "apply": "stored"} {
			tab.finds(c.want, kubectl(command, c.apiVersion, name, c.spec).Stderr)
		}
	}
	for apiVersion, page := range map[string]string{north: northPool, oldNorth: oldNorthPool, south: southPool} {
		tab.finds(page+"#spec.size", kubectl("apply --server-side", apiVersion, "new", "{size: big}").Stderr)
	}
	tab.finds("~"+southPool, kubectl("create", "south.example.com/v9", "new", "{}").Stderr)
}

// Random fields of kinds that share names and paths get a value of the wrong type.
func TestSearchReadsErrorsOfSharedKinds(t *testing.T) {
	var folders []string
	for _, set := range []string{"reference/aks", "reference/tke", "reference/gke", "corpus/operators/gateway-api"} {
		folders = append(folders, testenv.Shared(t, set, "crds"))
	}
	config := rest.CopyConfig(cluster.Start(t, folders...).Config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	client := dynamic.NewForConfigOrDie(config)
	site := request{inputs: append(folders, testenv.Shared(t, "corpus/operators/prometheus/crds"))}.generate(t)
	tab := newTab(t, startChromium(t), fileURL(site.write(t)))

	const route = "gateway.networking.k8s.io/v1/httproute.html"
	tab.open(route)
	tab.finds(route+"#spec.rules.matches.path.type", "PathPrefix")
	tab.finds("~"+route+"#spec.hostnames", `"spec.hostname"`)
	if got := tab.paste("- name: a\n  port: 8080").Results[:2]; !slices.Equal(got, []string{route + "#spec.parentRefs.port", route + "#spec.rules.backendRefs.port"}) {
		t.Errorf("a name and a port lead to %q", got)
	}

	random := rand.New(rand.NewPCG(testenv.Seed(), 0))
	for kind := range roundtrip.Load(t, folders...).Kinds() {
		if !kind.Served {
			continue
		}
		resource := client.Resource(runtimeschema.GroupVersionResource{Group: kind.Group, Version: kind.Version, Resource: kind.Plural})
		for range 4 {
			field, object := withWrongType(random, kind)
			objects := resource.Namespace(object.GetNamespace())
			anchor := "#" + strings.Join(field.Keys(), ".")
			want := pageOf(kind.Group, kind.Version, kind.Name) + ".html" + anchor
			_, err := objects.Apply(t.Context(), "a", object, metav1.ApplyOptions{FieldManager: "test", DryRun: []string{metav1.DryRunAll}})
			tab.finds(want, fmt.Sprint(err))
			// This error has no version, and may list required fields first.
			_, err = objects.Create(t.Context(), object, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
			results := tab.paste(fmt.Sprint(err)).Results
			isOfOtherKind := func(result string) bool {
				return !strings.HasPrefix(result, kind.Group+"/") || !strings.Contains(result, "/"+strings.ToLower(kind.Name)+".html")
			}
			isField := func(result string) bool { return strings.HasSuffix(result, anchor) }
			if !slices.ContainsFunc(results, isField) || slices.ContainsFunc(results, isOfOtherKind) {
				t.Errorf("want %s and no other kind among %q, for\n%v", want, results, err)
			}
		}
	}
}

// withWrongType returns a random field below spec, and an object that has a value of another type there.
func withWrongType(random *rand.Rand, kind *schema.Kind) (*schema.Node, *unstructured.Unstructured) {
	field := kind.Schema.Property("spec")
	for inner := field.Properties; len(inner) > 0; inner = field.Innermost().Properties {
		field = inner[random.IntN(len(inner))]
	}
	var value any = true
	if field.Type == schema.Boolean {
		value = "yes"
	}
	for node := field; node.Parent != nil; node = node.Parent {
		switch node.Role {
		case schema.Item:
			// Server-side apply looks no further into an item that lacks its keys.
			for _, key := range node.Parent.ListMapKeys {
				if item := value.(map[string]any); item[key] == nil {
					item[key] = map[schema.Type]any{schema.String: "a[0].b", schema.Integer: int64(1)}[node.Property(key).Type]
				}
			}
			value = []any{value}
		case schema.MapValue:
			value = map[string]any{"example.com/name": value}
		default:
			value = map[string]any{node.Key: value}
		}
	}
	object := &unstructured.Unstructured{Object: value.(map[string]any)}
	object.SetAPIVersion(kind.APIVersion())
	object.SetKind(kind.Name)
	object.SetName("a")
	if kind.Namespaced {
		object.SetNamespace("default")
	}
	return field, object
}
