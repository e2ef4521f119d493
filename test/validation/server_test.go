// Package validation tests --validation against a real API server.
package validation

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
	"github.com/crdloom/crdloom/test/validation/answer"
)

func ownCRDs() []string {
	return []string{testenv.Repo("crds"), testenv.Repo("test", "validation", "testdata", "crds")}
}

func TestAgreesWithAnAPIServer(t *testing.T) {
	objects := roundtrip.ReadObjects(t, "testdata/objects.yaml")
	objects = append(objects, withChanges(objects, 15)...)
	objects = append(objects, roundtrip.RandomObjects(roundtrip.Load(t, ownCRDs()...), 10)...)
	compare(t, ownCRDs(), append(objects, withDefaults(t, ownCRDs(), objects)...))
}

// withDefaults returns copies that spell their defaults out. Nearly every other
// valid object is changed by Default, and so does not show that it can leave one alone.
func withDefaults(t *testing.T, crds []string, objects []map[string]any) (copies []map[string]any) {
	kinds := loadKinds(t, crds)
	for _, object := range objects {
		validator, err := apiserver.NewValidator(kinds.of(object).Schema.ValidationProps(), true)
		if err != nil {
			t.Fatal(err)
		}
		if stored, _ := validator.Stored(object); !reflect.DeepEqual(stored, object) {
			copies = append(copies, stored)
		}
	}
	return copies
}

func TestSharedGatewayAPIAgreesWithAnAPIServer(t *testing.T) {
	objects := operatorObjects(t, "gateway-api")
	crds := []string{testenv.Shared(t, "corpus", "operators", "gateway-api", "crds")}
	objects = append(objects, withChanges(objects, 1)...)
	compare(t, crds, append(objects, withDefaults(t, crds, objects[:len(objects)/4])...))
}

func TestCorpusAgreesWithAnAPIServer(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("make corpus runs this")
	}
	var crds []string
	var objects []map[string]any
	for _, operator := range []string{"gateway-api", "prometheus", "strimzi"} {
		crds = append(crds, testenv.Shared(t, "corpus", "operators", operator, "crds"))
		objects = append(objects, operatorObjects(t, operator)...)
	}
	t.Logf("%d objects before changes", len(objects))
	compare(t, crds, append(objects, withChanges(objects, 5)...))
}

func operatorObjects(t *testing.T, operator string) []map[string]any {
	folder := testenv.Shared(t, "corpus", "operators", operator)
	invalid, err := filepath.Glob(filepath.Join(folder, "invalid", "*.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	var objects []map[string]any
	for _, file := range append(invalid, filepath.Join(folder, "objects.yaml")) {
		objects = append(objects, roundtrip.ReadObjects(t, file)...)
	}
	return objects
}

func withChanges(objects []map[string]any, each int) (changes []map[string]any) {
	random := rand.New(rand.NewPCG(4, testenv.Seed()))
	for _, object := range objects {
		for range each {
			changes = append(changes, changed(random, object))
		}
	}
	return changes
}

func answers(t *testing.T, crds []string, objects []map[string]any) []answer.Answer {
	questions := make([]answer.Question, len(objects))
	for i, object := range objects {
		questions[i].Object = object
	}
	return ask(t, crds, questions)
}

func ask(t *testing.T, crds []string, questions []answer.Question) []answer.Answer {
	module := testenv.NewModule(t)
	module.Gen(append([]string{"types", "-o", "api", "--validation"}, crds...)...)
	module.Write("objects.json", string(encode(t, questions)))
	module.Write("main.go", `package main
import ("example.com/user/api"; "github.com/crdloom/crdloom/test/validation/answer")
func main() { answer.Main(api.AddToScheme) }`)
	output := module.Go("run", "-gcflags="+testenv.ModulePath+"/...=-N -l -dwarf=false", ".", "objects.json").Stdout
	var all []answer.Answer
	if err := json.Unmarshal([]byte(output), &all); err != nil || len(all) != len(questions) {
		t.Fatalf("%d answers for %d objects: %v", len(all), len(questions), err)
	}
	return all
}

func startServer(t *testing.T, crds ...string) dynamic.Interface {
	config := rest.CopyConfig(cluster.Start(t, crds...).Config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	return dynamic.NewForConfigOrDie(config)
}

func resourceOf(client dynamic.Interface, kind *schema.Kind) dynamic.ResourceInterface {
	resource := client.Resource(runtimeschema.GroupVersionResource{Group: kind.Group, Version: kind.Version, Resource: kind.Plural})
	if kind.Namespaced {
		return resource.Namespace(metav1.NamespaceDefault)
	}
	return resource
}

type kindsByName map[string]*schema.Kind

func loadKinds(t *testing.T, crds []string) kindsByName {
	kinds := kindsByName{}
	for kind := range roundtrip.Load(t, crds...).Kinds() {
		kinds[kind.String()] = kind
	}
	return kinds
}

func (k kindsByName) of(object map[string]any) *schema.Kind {
	return k[fmt.Sprint(object["apiVersion"], "/", object["kind"])]
}

func compare(t *testing.T, crds []string, objects []map[string]any) {
	client, kindOf := startServer(t, crds...), loadKinds(t, crds).of
	objects = slices.DeleteFunc(objects, func(object map[string]any) bool { return !kindOf(object).Served })
	for _, object := range objects {
		// A missing namespace is refused before validation starts.
		if namespace, _, _ := unstructured.NestedString(object, "metadata", "namespace"); namespace != "" {
			object["metadata"].(map[string]any)["namespace"] = metav1.NamespaceDefault
		}
	}

	compareCommand(t, client, kindOf, crds, objects)

	counts := map[string]int{}
	for i, ours := range answers(t, crds, objects) {
		if ours.Undecodable != "" {
			counts["not held by the Go type"]++
			continue
		}
		outcome, problem := check(t, client, kindOf(objects[i]), ours)
		if counts[outcome]++; problem != "" {
			if counts["disagreements"]++; counts["disagreements"] <= 10 {
				t.Errorf("%s\n%.1500s", problem, ours.Encoded)
			}
		}
	}
	t.Logf("%d objects: %v", len(objects), counts)
	if counts["accepted"] < len(objects)/10 || counts["refused"] < len(objects)/10 || counts["defaulted"] == 0 {
		t.Error("too few objects of one outcome to show agreement")
	}
}

// check asks the server to create the typed value, as a dry run.
func check(t *testing.T, client dynamic.Interface, kind *schema.Kind, ours answer.Answer) (outcome, problem string) {
	sent := &unstructured.Unstructured{Object: decode(t, ours.Encoded)}
	stored, err := resourceOf(client, kind).Create(t.Context(), sent, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	if err != nil {
		return "refused", compareRefusal(err, ours.Causes, sent.GetName() == "")
	}
	if len(ours.Causes) > 0 {
		return "accepted", fmt.Sprintf("the server accepts what Validate refuses: %v", ours.Causes)
	}
	defaulted := decode(t, ours.Defaulted)
	stored.Object["metadata"] = defaulted["metadata"]
	// The server drops a status that is sent.
	if kind.HasStatusSubresource && sent.Object["status"] != nil {
		delete(stored.Object, "status")
		delete(defaulted, "status")
	}
	if outcome = "accepted"; string(ours.Defaulted) != string(ours.Encoded) {
		outcome = "defaulted"
	}
	// An answer in another version has been through the storage version, and has its defaults too.
	if differences := roundtrip.PlainDifferences(kind, stored.Object, defaulted, nil); len(differences) > 0 && kind.Storage {
		return outcome, fmt.Sprintf("Default differs from the server: %v", differences)
	}
	return outcome, ""
}

// echoedValue is where releases of Kubernetes differ: a broken CEL rule shows the
// value, its type, or nothing.
var echoedValue = regexp.MustCompile(`^(Invalid value: )("(\\.|[^"\\])*"|-?[\d.]+|true|false): `)

// newerWording has the other phrases that differ between Kubernetes 1.34 and 1.37.
var newerWording = strings.NewReplacer(" characters", " bytes", "a qualified name must", "a valid label key must")

func compareRefusal(err error, ours []metav1.StatusCause, nameIsGenerated bool) (problem string) {
	var status *apierrors.StatusError
	// What the server cannot decode has no list of causes.
	if apierrors.IsBadRequest(err) && len(ours) > 0 {
		return ""
	}
	if !apierrors.IsInvalid(err) || !errors.As(err, &status) {
		return fmt.Sprintf("the server says %v, and Validate %v", err, ours)
	}
	texts := func(causes []metav1.StatusCause) string {
		var lines []string
		for _, cause := range causes {
			if nameIsGenerated && cause.Field == "metadata.name" {
				cause.Message = ""
			}
			message := newerWording.Replace(echoedValue.ReplaceAllString(cause.Message, "$1"))
			lines = append(lines, fmt.Sprintf("%s %s %s", cause.Field, cause.Type, message))
		}
		slices.Sort(lines)
		return strings.Join(slices.Compact(lines), "\n")
	}
	if theirs := texts(status.Status().Details.Causes); theirs != texts(ours) {
		return fmt.Sprintf("the server says\n%.1500s\nand Validate\n%.1500s", theirs, texts(ours))
	}
	return ""
}

func decode(t *testing.T, data []byte) (object map[string]any) {
	if err := utiljson.Unmarshal(data, &object); err != nil {
		t.Fatal(err)
	}
	return object
}
