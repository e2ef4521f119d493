package validation

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/validation/answer"
)

func TestUpdatesAgreeWithAnAPIServer(t *testing.T) {
	objects := roundtrip.ReadObjects(t, "testdata/objects.yaml")
	counts := compareUpdates(t, ownCRDs(), append(objects, withChanges(objects, 6)...), 8)
	checkSeen(t, counts, "accepted", "refused", "accepted unlike a creation", "refused unlike a creation", "status accepted", "status refused")
}

func TestSharedUpdatesAgreeWithAnAPIServer(t *testing.T) {
	counts := compareUpdates(t, []string{testenv.Shared(t, "corpus", "operators", "gateway-api", "crds")}, operatorObjects(t, "gateway-api"), 1)
	checkSeen(t, counts, "accepted", "refused", "accepted unlike a creation", "status accepted")
}

func checkSeen(t *testing.T, counts map[string]int, outcomes ...string) {
	t.Helper()
	for _, outcome := range outcomes {
		if counts[outcome] == 0 {
			t.Errorf("no update had the outcome %q", outcome)
		}
	}
}

// compareUpdates stores each object, valid or not, and tries changes to it as dry
// runs. To get invalid ones stored, the CRDs gain their schemas only afterwards.
func compareUpdates(t *testing.T, crds []string, objects []map[string]any, changesEach int) (counts map[string]int) {
	kinds := loadKinds(t, crds)
	questions := updatesOf(kinds, objects, changesEach)
	all := ask(t, crds, questions)

	definitions := readCRDs(t, crds)
	client := startServer(t, writeWithoutSchemas(t, definitions))
	versions := map[string]string{}
	for i, ours := range all {
		if name := nameOf(questions[i].Old); ours.Undecodable == "" && versions[name] == "" {
			stored, err := resourceOf(client, kinds.of(questions[i].Old)).Create(t.Context(), &unstructured.Unstructured{Object: decode(t, ours.EncodedOld)}, metav1.CreateOptions{})
			if err != nil {
				t.Fatal(err)
			}
			versions[name] = stored.GetResourceVersion()
		}
	}
	restoreSchemas(t, client, definitions, kinds)

	counts = map[string]int{}
	for i, ours := range all {
		if ours.Undecodable != "" {
			counts["not held by the Go type"]++
			continue
		}
		sent := &unstructured.Unstructured{Object: decode(t, ours.Encoded)}
		sent.SetResourceVersion(versions[sent.GetName()])
		outcome, problem := checkUpdate(t, resourceOf(client, kinds.of(sent.Object)), sent, questions[i].OfStatus, ours)
		if counts[outcome]++; problem != "" {
			if counts["disagreements"]++; counts["disagreements"] <= 10 {
				t.Errorf("%s: %s\nfrom %.1000s\nto %.1000s", outcome, problem, ours.EncodedOld, ours.Encoded)
			}
		}
	}
	t.Logf("%d updates: %v", len(all), counts)
	return counts
}

func checkUpdate(t *testing.T, resource dynamic.ResourceInterface, sent *unstructured.Unstructured, ofStatus bool, ours answer.Answer) (outcome, problem string) {
	var subresources []string
	if ofStatus {
		subresources = []string{"status"}
	}
	_, err := resource.Update(t.Context(), sent, metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}}, subresources...)
	if outcome = "accepted"; err != nil {
		outcome, problem = "refused", compareRefusal(err, ours.UpdateCauses, false)
	} else if len(ours.UpdateCauses) > 0 {
		problem = fmt.Sprintf("the server accepts what we refuse: %v", ours.UpdateCauses)
	}
	if ofStatus {
		return "status " + outcome, problem
	}
	if (err == nil) != (len(ours.Causes) == 0) {
		outcome += " unlike a creation"
	}
	return outcome, problem
}

// updatesOf gives each object a name of its own, and makes seeded changes to it.
func updatesOf(kinds kindsByName, objects []map[string]any, changesEach int) (questions []answer.Question) {
	random := rand.New(rand.NewPCG(5, testenv.Seed()))
	for i, object := range objects {
		// An object in another version would change on its way to storage.
		kind := kinds.of(object)
		if !kind.Storage {
			continue
		}
		old, name := runtime.DeepCopyJSON(object), fmt.Sprint("pool-", i)
		old["metadata"] = map[string]any{"name": name, "labels": map[string]any{"team": "a"}, "finalizers": []any{"example.com/a"}}
		for range changesEach {
			update := &unstructured.Unstructured{Object: changed(random, old)}
			update.SetName(name)
			questions = append(questions, answer.Question{Object: update.Object, Old: old})
			if kind.HasStatusSubresource {
				ofStatus := update.DeepCopy().Object
				ofStatus["status"] = changed(random, map[string]any{"status": old["status"]})["status"]
				questions = append(questions, answer.Question{Object: ofStatus, Old: old, OfStatus: true})
			}
		}
	}
	return questions
}

func nameOf(object map[string]any) string {
	return (&unstructured.Unstructured{Object: object}).GetName()
}

func readCRDs(t *testing.T, folders []string) (definitions []map[string]any) {
	for _, folder := range folders {
		files, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			definitions = append(definitions, roundtrip.ReadObjects(t, file)...)
		}
	}
	return definitions
}

func versionsOf(definition map[string]any) []any {
	return definition["spec"].(map[string]any)["versions"].([]any)
}

// writeWithoutSchemas returns a folder of CRDs under which a server stores anything.
func writeWithoutSchemas(t *testing.T, definitions []map[string]any) string {
	files := map[string]string{}
	for _, definition := range definitions {
		open := runtime.DeepCopyJSON(definition)
		for _, each := range versionsOf(open) {
			version := each.(map[string]any)
			version["schema"] = map[string]any{"openAPIV3Schema": map[string]any{"type": "object", "x-kubernetes-preserve-unknown-fields": true}}
			delete(version, "subresources")
			delete(version, "selectableFields")
		}
		files[nameOf(open)+".json"] = string(encode(t, open))
	}
	folder := t.TempDir()
	testenv.WriteTree(t, folder, files)
	return folder
}

func restoreSchemas(t *testing.T, client dynamic.Interface, definitions []map[string]any, kinds kindsByName) {
	crds := client.Resource(runtimeschema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"})
	for _, definition := range definitions {
		patch := encode(t, map[string]any{"spec": map[string]any{"versions": versionsOf(definition)}})
		if _, err := crds.Patch(t.Context(), nameOf(definition), types.MergePatchType, patch, metav1.PatchOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	for _, kind := range kinds {
		if kind.Storage {
			awaitSchema(t, client, kind)
		}
	}
}

// awaitSchema returns once the server refuses an unknown field.
func awaitSchema(t *testing.T, client dynamic.Interface, kind *schema.Kind) {
	probe := &unstructured.Unstructured{Object: map[string]any{"apiVersion": kind.APIVersion(), "kind": kind.Name, "metadata": map[string]any{"name": "probe"}, "unknown": true}}
	err := wait.PollUntilContextTimeout(t.Context(), 50*time.Millisecond, 3*time.Minute, true, func(ctx context.Context) (bool, error) {
		_, err := resourceOf(client, kind).Create(ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: "Strict"})
		return apierrors.IsBadRequest(err), nil
	})
	if err != nil {
		t.Fatalf("waiting for the schema of %s: %v", kind, err)
	}
}

func encode(t *testing.T, value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
