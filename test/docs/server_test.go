package docs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

// batchSize bounds how many CRDs one server holds, since each slows the next.
const batchSize = 250

// trial is a made-up example, and the published CRD that defines its kind.
type trial struct {
	kind       *schema.Kind
	definition map[string]any
	example    map[string]any
	isFlagged  bool
	isPublic   bool
	// group is the one that the CRD is installed in.
	group string
}

func TestServerAcceptsMadeUpExamplesOfCorpus(t *testing.T) {
	trials := trialsOf(t, append(ownCRDs().inputs, "testdata/pumps.yaml"))
	public := 0
	eachCorpus(t, func(t *testing.T, _ string, files []string) {
		for _, tr := range trialsOf(t, files) {
			tr.isPublic = true
			trials, public = append(trials, tr), public+1
		}
	})
	counts := map[string]int{}
	for _, batch := range batches(trials) {
		t.Run("batch", func(t *testing.T) {
			for i, outcome := range tryBatch(t, batch) {
				if batch[i].isPublic {
					counts[outcome]++
				}
			}
		})
	}
	t.Logf("of %d public kinds and versions: %v", public, counts)
	if len(counts) > 0 && counts["accepted"]*100 < public*95 {
		t.Error("the server accepts fewer than 95%")
	}
}

// batches moves a kind that its batch already has, at another version or from
// another corpus, to a group of its own.
func batches(trials []trial) [][]trial {
	all := slices.Collect(slices.Chunk(trials, batchSize))
	for _, batch := range all {
		taken := map[[2]string]bool{}
		for i := range batch {
			tr := &batch[i]
			name := [2]string{tr.kind.Group, tr.kind.Name}
			if tr.group = tr.kind.Group; taken[name] {
				tr.group = fmt.Sprintf("again%d.example.com", i)
			}
			taken[name] = true
		}
	}
	return all
}

func trialsOf(t *testing.T, inputs []string) []trial {
	s := request{inputs: inputs}.generate(t)
	var trials []trial
	var file string
	var definitions []map[string]any
	for kind := range roundtrip.Load(t, inputs...).Kinds() {
		if kind.Pos.File != file {
			file, definitions = kind.Pos.File, roundtrip.ReadObjects(t, kind.Pos.File)
		}
		stem := pageOf(kind.Group, kind.Version, kind.Name)
		trials = append(trials, trial{
			kind:       kind,
			definition: definitions[slices.IndexFunc(definitions, func(crd map[string]any) bool { return at(crd, "spec", "names", "kind") == kind.Name })],
			example:    decodeYAML(t, s.files[stem+".example.yaml"]),
			isFlagged:  strings.Contains(s.files[stem+".html"], refusal),
		})
	}
	return trials
}

// alone returns the CRD with only the trial's version, served and stored.
// Its schema and subresources are as published.
func (tr trial) alone() (*unstructured.Unstructured, runtimeschema.GroupVersionResource) {
	resource := runtimeschema.GroupVersionResource{Group: tr.group, Version: tr.kind.Version, Resource: tr.kind.Plural}
	versions := at(tr.definition, "spec", "versions").([]any)
	version := versions[slices.IndexFunc(versions, func(v any) bool { return at(v, "name") == tr.kind.Version })].(map[string]any)
	version["served"], version["storage"] = true, true
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
		"metadata": map[string]any{
			"name": resource.GroupResource().String(), "annotations": map[string]any{apiextensionsv1.KubeAPIApprovedAnnotation: "unapproved, a test"},
		},
		"spec": map[string]any{
			"group": resource.Group, "scope": at(tr.definition, "spec", "scope"), "versions": []any{version},
			"names": map[string]any{"kind": tr.kind.Name, "plural": tr.kind.Plural},
		},
	}}, resource
}

func tryBatch(t *testing.T, trials []trial) []string {
	config := rest.CopyConfig(cluster.Start(t).Config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	client := dynamic.NewForConfigOrDie(config)
	definitions := client.Resource(apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"))
	outcomes := make([]string, len(trials))
	resources := make([]runtimeschema.GroupVersionResource, len(trials))
	for i, tr := range trials {
		var definition *unstructured.Unstructured
		definition, resources[i] = tr.alone()
		if _, err := definitions.Create(t.Context(), definition, metav1.CreateOptions{}); err != nil {
			t.Logf("%s: this server refuses the CRD itself: %.300s", tr.kind, err)
			outcomes[i] = "CRD refused"
		}
	}
	// A server holds back each create for two seconds while its CRD is under five seconds old.
	time.Sleep(5 * time.Second)
	for i, tr := range trials {
		if outcomes[i] == "" {
			outcomes[i] = tr.try(t, client, resources[i])
		}
	}
	return outcomes
}

func (tr trial) try(t *testing.T, client dynamic.Interface, resource runtimeschema.GroupVersionResource) string {
	object := &unstructured.Unstructured{Object: tr.example}
	object.SetAPIVersion(resource.GroupVersion().String())
	options := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict}
	var err error
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		_, err = client.Resource(resource).Namespace(object.GetNamespace()).Create(t.Context(), object, options)
		if !apierrors.IsNotFound(err) || time.Now().After(deadline) {
			break
		}
	}
	switch {
	case err == nil && tr.isFlagged:
		t.Logf("%s: flagged, though this server accepts it", tr.kind)
		return "accepted"
	case err == nil:
		return "accepted"
	case tr.isFlagged:
		return "refused and flagged"
	default:
		t.Errorf("%s: the page does not say that the server refuses its example: %v", tr.kind, err)
		return "refused"
	}
}
