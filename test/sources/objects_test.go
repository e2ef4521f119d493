package sources

import (
	"fmt"
	"os"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

// gaugeCRD has two versions. In both, spec.size has a maximum.
func gaugeCRD(maximum int) string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gauges.example.com}
spec:
  group: example.com
  names: {kind: Gauge, plural: gauges}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema: &schema
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {size: {type: integer, maximum: %d}, unit: {type: string}, marks: {type: array, items: {type: string}}}}
  - {name: v2, served: true, storage: false, schema: *schema}
`, maximum)
}

func expectRun(t *testing.T, m *testenv.Module, exitCode int, want string, args ...string) {
	t.Helper()
	if result := m.TryGen(args...); result.ExitCode != exitCode || !strings.Contains(result.Stdout+result.Stderr, want) {
		t.Errorf("%v: exit %d: %s%s\nwant exit %d: %s", args, result.ExitCode, result.Stdout, result.Stderr, exitCode, want)
	}
}

func checkStoredObjects(t *testing.T, m *testenv.Module, server *cluster.Cluster, kubectl func(...string) string) {
	const moreThanAPage = 502
	m.Write("gauge.yaml", gaugeCRD(1000))
	kubectl("create", "-f", "gauge.yaml")
	kubectl("wait", "--for=condition=Established", "crd/gauges.example.com")
	config := rest.CopyConfig(server.Config)
	config.QPS = -1
	gauges := dynamic.NewForConfigOrDie(config).Resource(schema.GroupVersionResource{Group: "example.com", Version: "v2", Resource: "gauges"})
	for i := range moreThanAPage {
		gauge := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v2", "kind": "Gauge", "spec": map[string]any{"size": int64(i)}}}
		gauge.SetName(fmt.Sprint("g", i))
		if _, err := gauges.Namespace([]string{"default", "kube-system"}[i%2]).Create(t.Context(), gauge, metav1.CreateOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	m.Write("stored/crds.yaml", gaugeCRD(moreThanAPage-2)+"---\n"+named("Absent"))
	m.Write("stored/crdloom.yaml", "version: 1\ninputs: [crds.yaml]\nvalidate: {manifests: ['cluster:']}\n")
	cache := t.TempDir()
	m.Env = append(m.Env, "CRDLOOM_CACHE="+cache)
	expectRun(t, m, 1, "cluster://gauges.example.com/kube-system/g501: Gauge kube-system/g501: spec.size: Invalid value: 501: should be less than or equal to 500\n"+
		"502 objects: 501 valid, 1 invalid\n", "validate", "--config", "stored/crdloom.yaml")
	if _, err := os.Stat(m.Path("stored/crdloom.lock")); err == nil || len(testenv.ReadTree(t, cache)) > 0 {
		t.Error("the objects have left a lock, or something in the cache")
	}
	expectRun(t, m, 2, "403 Forbidden; the user needs permission to list gauges.example.com", "validate", "cluster:guest", "--crds", "gauge.yaml")

	// kubectl takes the last of two equal keys, even under strict validation.
	m.Write("twice.yaml", "apiVersion: example.com/v1\nkind: Gauge\nmetadata: {name: twice}\nspec:\n  size: 5000\n  size: 1\n")
	kubectl("create", "--validate=strict", "--dry-run=server", "-f", "twice.yaml")
	expectRun(t, m, 0, `twice.yaml:6:3: warning: the key "size" is also on line 5`, "validate", "twice.yaml", "--crds", "gauge.yaml")
}

func checkObjectsOfAChart(t *testing.T, m *testenv.Module) {
	const header = "apiVersion: example.com/v1\nkind: Gauge\n"
	for name, content := range map[string]string{
		"Chart.yaml":          chartFile + "dependencies: [{name: sub, version: 1.0.0, condition: sub.enabled}]",
		"values.yaml":         "size: 1\nunit: m\nmarks: [a]\nsub: {enabled: false}",
		"ci/values.yaml":      "size: 50\nmarks: [a, 2]",
		"templates/NOTES.txt": "Thank you: {{ .Release.Name }}: done", "templates/_name.tpl": `{{ define "name" }}{{ .Release.Name }}{{ end }}`,
		"templates/gauge.yaml": header + `metadata:
  name: {{ include "name" . }}
  {{- if .Values.labelled }}
  labels:
    a: b
  {{- end }}
spec:
  unit: {{ required "give a unit" .Values.unit }}
  size: {{ .Values.size }}
  marks:
  {{- range .Values.marks }}
  - {{ . }}
  {{- end }}
`,
		"charts/sub/Chart.yaml":           "apiVersion: v2\nname: sub\nversion: 1.0.0",
		"charts/sub/templates/plain.yaml": `{{ if .Capabilities.APIVersions.Has "example.com/v1/Gauge" }}` + header + "metadata: {name: sub}\nspec:\n  sise: 1\n{{ end }}",
	} {
		m.Write("app/"+name, content)
	}
	m.Write("gauge.yaml", gaugeCRD(10))
	validate := func(exitCode int, want string, flags ...string) {
		t.Helper()
		expectRun(t, m, exitCode, want, append([]string{"validate", "app", "--crds", "gauge.yaml"}, flags...)...)
	}
	validate(0, "1 object: 1 valid, 0 invalid\n")
	validate(1, "app/templates/gauge.yaml:11: Gauge release-name (built by app): spec.size: Invalid value: 50: should be less than or equal to 10\n"+
		"app/templates/gauge.yaml:14: Gauge release-name (built by app): spec.marks[1]: ", "--helm-values", "app/ci/values.yaml")
	validate(1, "app/charts/sub/templates/plain.yaml:5: Gauge sub (built by app): spec.sise: unknown field", "--helm-set", "sub.enabled=true")
	validate(2, "app/templates/gauge.yaml:10: Helm cannot render this chart: ", "--helm-set", "unit=")
	if err := os.RemoveAll(m.Path("app/charts")); err != nil {
		t.Fatal(err)
	}
	validate(2, "app/Chart.yaml:4:23: the dependency sub is not in charts/")
}
