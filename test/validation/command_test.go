package validation

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/internal/compare/validate"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/checker"
	"github.com/crdloom/crdloom/test/testenv"
)

type commandReport struct {
	Objects, Valid, Invalid int
	Findings                []validate.Finding
}

func runValidate(t *testing.T, manifests string, crds ...string) (parsed commandReport) {
	t.Helper()
	report, err := crdloom.Validate(t.Context(), crdloom.Options{Inputs: crds}, crdloom.ValidateOptions{Manifests: []string{manifests}, Format: "json"})
	if err == nil {
		err = json.Unmarshal(report.Content, &parsed)
	}
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// compareCommand holds gen validate to the server's verdict under strict field validation, on a sample of objects.
func compareCommand(t *testing.T, client dynamic.Interface, kindOf func(map[string]any) *schema.Kind, crds []string, objects []map[string]any) {
	const sample = 200
	var lines []byte
	var refusals []error
	for i := 0; i < len(objects); i += max(1, len(objects)/sample) {
		lines = append(append(lines, encode(t, objects[i])...), '\n')
		options := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict}
		_, err := resourceOf(client, kindOf(objects[i])).Create(t.Context(), &unstructured.Unstructured{Object: objects[i]}, options)
		refusals = append(refusals, err)
	}
	file := filepath.Join(t.TempDir(), "objects.json")
	if err := os.WriteFile(file, lines, 0o600); err != nil {
		t.Fatal(err)
	}
	report, byLine := runValidate(t, file, crds...), map[int][]validate.Finding{}
	for _, finding := range report.Findings {
		byLine[finding.Line] = append(byLine[finding.Line], finding)
	}
	for i, refusal := range refusals {
		if (refusal == nil) != (byLine[i+1] == nil) {
			t.Errorf("the server says %v, and gen validate %v", refusal, byLine[i+1])
		}
	}
	if report.Objects != len(refusals) || report.Valid == 0 || report.Invalid == 0 {
		t.Errorf("of %d objects, gen validate finds %d valid and %d invalid", len(refusals), report.Valid, report.Invalid)
	}
}

func TestSharedInvalidExamplesFail(t *testing.T) {
	set := testenv.Shared(t, "corpus", "operators", "gateway-api")
	if report := runValidate(t, filepath.Join(set, "invalid"), filepath.Join(set, "crds")); report.Objects != 32 || report.Invalid != 32 {
		t.Errorf("%d of %d objects fail, want all 32", report.Invalid, report.Objects)
	}
}

// Every object fits its schema. A server still refuses some for their headers, such as
// a name with a placeholder in it, or a version that is no longer served.
func TestSharedObjectsFitTheirSchemas(t *testing.T) {
	for set, refused := range map[string]int{
		"cases": 0, "reference/gke": 0, "reference/aks": 0, "reference/tke": 0, "corpus/operators/strimzi": 0,
		"corpus/operators/prometheus": 1, "corpus/operators/gateway-api": 24, "corpus/gcp": 137,
	} {
		report := runValidate(t, testenv.Shared(t, set, "objects.yaml"), testenv.Shared(t, set, "crds"))
		for _, finding := range report.Findings {
			if !strings.HasPrefix(finding.Path, "metadata.") && !strings.Contains(finding.Message, "is not served") {
				t.Error(finding)
			}
		}
		if report.Invalid != refused || report.Valid+refused != report.Objects {
			t.Errorf("%s: of %d objects, %d are valid and %d invalid; want %d invalid", set, report.Objects, report.Valid, report.Invalid, refused)
		}
	}
}

// Check has a shortcut for valid objects, and CheckOne has none.
func TestCorpusGetsTheSameVerdictWithTheShortcut(t *testing.T) {
	for _, operator := range []string{"gateway-api", "prometheus", "strimzi"} {
		kinds, objects := loadKinds(t, []string{testenv.Shared(t, "corpus", "operators", operator, "crds")}), operatorObjects(t, operator)
		changes := 10
		if !testenv.FullCorpus() {
			objects, changes = objects[max(0, len(objects)-30):], 1
		}
		checkers := map[*schema.Kind]*checker.Checker{}
		for _, kind := range kinds {
			checkers[kind] = checker.New(kind, checker.Options{})
		}
		for _, object := range append(objects, withChanges(objects, changes)...) {
			c := checkers[kinds.of(object)]
			if got := c.Check(object); len(got.Errors()) == 0 {
				if want := c.CheckOne(object); len(want.Errors()) > 0 || !reflect.DeepEqual(got.Object, want.Object) {
					t.Errorf("Check accepts\n%v, and CheckOne has\n%v: %v", got.Object, want.Object, want.Errors())
				}
			}
		}
	}
}
