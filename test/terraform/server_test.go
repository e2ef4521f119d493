package terraform

import (
	"cmp"
	"path/filepath"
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

const gatewayAPI = "corpus/operators/gateway-api"

type server struct {
	client     dynamic.Interface
	kubeconfig string
}

func startServer(t *testing.T, crdPaths ...string) server {
	t.Helper()
	started := cluster.Start(t, crdPaths...)
	config := started.Config
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		t.Fatal(err)
	}
	return server{client, started.Kubeconfig}
}

func (s server) kubectl(t *testing.T, dir string, args ...string) string {
	t.Helper()
	env := []string{"KUBECONFIG=" + s.kubeconfig, "KUBECACHEDIR=" + filepath.Join(dir, "cache")}
	return testenv.MustRun(t, dir, env, testenv.Tool(t, "kubectl"), args...).Stdout
}

// create tries an object out, as kubectl create --dry-run=server does.
func (s server) create(t *testing.T, kind *schema.Kind, object map[string]any) error {
	created, namespace := &unstructured.Unstructured{Object: object}, ""
	if kind.Namespaced {
		namespace = cmp.Or(created.GetNamespace(), "default")
	}
	resource := s.client.Resource(runtimeschema.GroupVersionResource{Group: kind.Group, Version: kind.Version, Resource: kind.Plural})
	_, err := resource.Namespace(namespace).Create(t.Context(), created, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: "Strict"})
	return err
}

func testExamples(t *testing.T, p *provider, server server) {
	for _, tool := range []string{"tofu", "terraform"} {
		t.Run(tool, func(t *testing.T) {
			w := p.workspace(t, tool, p.examples(t))
			w.must("fmt", "-check", "-diff")
			manifests := w.apply()
			for _, kind := range p.view.Kinds {
				object := parseYAML(t, manifests[p.view.Names(kind).Name+".example"].YAML)
				if p.kindOf(t, object) != kind {
					t.Errorf("the example of %s is a %v", kind, object["kind"])
				}
				// A server has more rules for a built-in kind than its schema gives.
				if isRandom(kind) || kind.Native {
					continue
				}
				if err := server.create(t, kind, object); err != nil {
					t.Errorf("the server refuses the example of %s: %v", kind, err)
				}
			}
		})
	}
}

func testInvalidObjects(t *testing.T, p *provider, server server) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, gatewayAPI, "invalid"), "*.yaml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d files: %v", len(paths), err)
	}
	var objects []map[string]any
	for _, path := range paths {
		objects = append(objects, roundtrip.ReadObjects(t, path)...)
	}
	errs := p.workspace(t, "tofu", p.asHCL(t, objects)).errors("plan")
	functionErrs := p.workspace(t, "tofu", p.asCalls(objects)).errors("plan")
	rulesSeen := 0
	for i, object := range objects {
		kind := p.kindOf(t, object)
		refusal := server.create(t, kind, object)
		if refusal == nil || errs[label(i)] == "" || functionErrs[label(i)] == "" {
			t.Errorf("%v: the server says %v, the data source %q, the function %q", object["metadata"], refusal, errs[label(i)], functionErrs[label(i)])
			continue
		}
		kind.Schema.Walk(func(node *schema.Node) bool {
			for _, rule := range node.Rules {
				if rule.Message == "" || !strings.Contains(refusal.Error(), rule.Message) {
					continue
				}
				if rulesSeen++; !strings.Contains(errs[label(i)], rule.Message) {
					t.Errorf("%v: the plan does not say %q, only %s", object["metadata"], rule.Message, errs[label(i)])
				}
			}
			return true
		})
	}
	if rulesSeen == 0 {
		t.Error("no object broke a CEL rule")
	}
	t.Logf("%d objects, %d messages of rules", len(objects), rulesSeen)
}
