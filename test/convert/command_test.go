package convert_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/test/testenv"
)

const queue = "apiVersion: messaging.example.com/v1\nkind: Queue\nmetadata:\n  name: a\n"

// convertText converts standard input through the Go API, and returns the code and the messages.
func convertText(t *testing.T, to, manifest string) (code, messages string) {
	t.Helper()
	crds := []string{testenv.Repo("crds"), "../docs/testdata/pumps.yaml", "testdata/notes.yaml"}
	if strings.HasPrefix(manifest, "apiVersion: v1\n") {
		crds = []string{filepath.Join(testenv.BuiltInDocuments(t), "api__v1_openapi.json")}
	}
	report, err := crdloom.Convert(t.Context(),
		crdloom.Options{Inputs: crds, Stdin: strings.NewReader(manifest)},
		crdloom.ConvertOptions{Manifests: []string{"-"}, To: to, Types: &crdloom.TypesOptions{Dir: t.TempDir(), Module: "example.com/user/api"}})
	if failure, ok := errors.AsType[*crdloom.Error](err); ok {
		report = &crdloom.Report{Diagnostics: failure.Diagnostics}
	} else if err != nil {
		t.Fatal(err)
	}
	for _, d := range report.Diagnostics {
		if d.Severity != crdloom.SeverityDetail {
			messages += d.String() + "\n"
		}
	}
	return string(report.Content), messages
}

func TestBadManifestsAreRefusedAtTheirLine(t *testing.T) {
	for manifest, want := range map[string]string{
		queue + "spec:\n  brokerNmae: b\n": `:6:3: Queue has no field spec.brokerNmae; did you mean "brokerName"?`,
		queue + "  namespce: b\n":          `:5:3: Queue has no field metadata.namespce; did you mean "namespace"?`,
		queue + "spec:\n  consumerSelector:\n    matchExpressions:\n    - {kye: a}\n": ":8:8: Queue has no field spec.consumerSelector.matchExpressions[0].kye",
		queue + "spec: {partitions: many}\n":                                          `:5:20: spec.partitions is a string, "many"; it must be a whole number of 32 bits`,
		queue + "spec: {partitions: 3000000000}\n":                                    "it must be a whole number of 32 bits",
		queue + "spec: {brokerName: no}\n":                                            "it must be a string, so write it in quotes",
		queue + "spec: {maxSize: lots}\n":                                             `a quantity such as "500m"`,
		queue + "spec: {routingKeys: [null]}\n":                                       "spec.routingKeys[0] is null; it must be a string",
		queue + "spec: {arguments: {x: .nan}}\n":                                      "it must be a value that JSON has",
		note + "spec: {count: 9223372036854775808}\n":                                 "it must be a whole number of 64 bits",
		"replicas: 3\n": ":1:1: this is no Kubernetes object",
		"# nothing\n":   "there is nothing to convert",
	} {
		for _, to := range []string{"go", "hcl"} {
			if code, messages := convertText(t, to, manifest); code != "" || !strings.Contains(messages, want) {
				t.Errorf("--to %s of\n%sgives %d bytes and %q, want none and %q", to, manifest, len(code), messages, want)
			}
		}
	}
}

func TestASlipInTheKindLeavesTheOtherObjects(t *testing.T) {
	for manifest, want := range map[string]string{
		strings.Replace(queue, "Queue", "Qeueu", 1): `:2:7: warning: not converted: the CRDs have no kind "Qeueu" in messaging.example.com; did you mean "Queue"?`,
		strings.Replace(queue, "/v1", "/v9", 1):     `:1:13: warning: not converted: Queue has no version "v9", only `,
	} {
		code, messages := convertText(t, "hcl", manifest+"---\n"+queue+"spec: {brokerName: kept}\n")
		wantAll(t, messages+code, want, `"kept"`)
	}
}

func TestWhatWouldChangeOrBeRefusedIsAWarning(t *testing.T) {
	const pump = "apiVersion: plant.example.com/v1\nkind: Pump\nspec: {site: a}\n"
	for manifest, want := range map[string]string{
		queue + "spec:\n  brokerName: b\n  partitions: 999\n":  ":7:3: warning: an API server would refuse this Queue: spec.partitions",
		queue + "spec:\n  brokerName: b\n  ttlSeconds: null\n": ":7:3: warning: spec.ttlSeconds is null, which Terraform takes for unset",
		queue + "spec:\n  brokerName: b\n  maxSize: '80'\n":    "spec.maxSize is a string of digits",
		queue + "spec:\n  brokerName: \"e\\u0301\"\n":          "Unicode NFC",
		note + `spec: {freeItems: ["a\n\u0301"]}`:              "spec.freeItems[0] has an accent after an escape",
		pump + "metadata: {name: a, namespace: b}\n":           "metadata.namespace is left out",
		pump + "metadata: {name: a}\nstatus: {on: true}\n":     ":5:9: warning: status is left out",
	} {
		if code, messages := convertText(t, "hcl", manifest); code == "" || !strings.Contains(messages, want) {
			t.Errorf("%sgives %d bytes and %q, want some and %q", manifest, len(code), messages, want)
		}
	}
}

func TestAnExportGivesTheCodeOfTheManifest(t *testing.T) {
	const export = `{"apiVersion": "v1", "kind": "List", "items": [{
		"apiVersion": "messaging.example.com/v1", "kind": "Queue",
		"metadata": {"name": "a", "uid": "1", "resourceVersion": "2", "generation": 3, "creationTimestamp": "2025-01-01T00:00:00Z",
			"managedFields": [{"manager": "kubectl", "fieldsV1": {"f:spec": {}}}], "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "{}"}},
		"spec": {"brokerName": "b", "deadLetter": null}, "status": {"fromANewerController": true}}]}`
	const clean = queue + "spec: {brokerName: b}\n"
	for _, to := range []string{"go", "hcl"} {
		want, _ := convertText(t, to, clean)
		wantAll(t, want, `"b"`)
		for _, manifest := range []string{export, "\uFEFF---\r\n" + strings.ReplaceAll(clean, "\n", "\r\n") + "---\r\n"} {
			if got, messages := convertText(t, to, manifest); got != want || messages != "" {
				t.Errorf("got\n%s%s, want\n%s", got, messages, want)
			}
		}
	}
}

func TestCommentsKeepTheirPlaceWhateverTheLineEnds(t *testing.T) {
	const manifest = "# Licence.\n\n# Heading.\n" + queue + "spec:\n  brokerName: b\n  # One.\n  # Two.\n  durable: true\n\n# The end.\n"
	want, _ := convertText(t, "hcl", manifest)
	wantAll(t, want, "# Licence.\n", "# Heading.\ndata ", "# One.\n    # Two.\n    durable", "# The end.\n")
	if got, _ := convertText(t, "hcl", strings.ReplaceAll(manifest, "\n", "\r\n")); got != want {
		t.Errorf("with CRLF it is\n%s, want\n%s", got, want)
	}
}

func TestNamesComeFromTheConfig(t *testing.T) {
	module := testenv.NewModule(t)
	module.Copy(testenv.Repo("crds"), "crds")
	module.Write("queue.yaml", queue+"spec: {brokerName: b}\n")
	wantAll(t, module.TryGen("convert", "queue.yaml").Stderr, "name the CRDs of the manifests with --crds")
	wantAll(t, module.Gen("convert", "queue.yaml", "--crds", "crds").Stderr, "the import path of the types is not known")
	module.Write("crdloom.yaml", `version: 1
inputs: [crds]
overrides:
- {kind: Queue, path: spec.brokerName, name: Host}
targets:
- types: {output: pkg/apis}
- terraform: {output: provider, provider: acme}
`)
	wantAll(t, module.Gen("convert", "queue.yaml", "--to", "go", "--package", "fixtures").Stdout,
		"package fixtures", `"`+testenv.ModulePath+`/pkg/apis/messaging.example.com/v1"`, `Host: "b"`)
	wantAll(t, module.Gen("convert", "queue.yaml", "--crds", "crds", "--to", "hcl").Stdout, `data "acme_messaging_example_com_queue_v1_manifest" "a"`)
	module.Write("duration.yaml", "version: 1\ninputs: [crds]\noverrides:\n- {kind: Queue, path: spec.brokerName, type: k8s.io/apimachinery/pkg/apis/meta/v1.Duration}\n")
	wantAll(t, module.TryGen("convert", "queue.yaml", "--config", "duration.yaml").Stderr, "queue.yaml:5:8: spec.brokerName has the Go type metav1.Duration, which cannot hold this value")
	if result := module.TryGen("convert", "queue.yaml", "--to", "rust"); result.ExitCode != 2 || result.Stdout != "" {
		t.Errorf("an unknown language gives %+v", result)
	}
}
