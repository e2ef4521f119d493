// Package jsonschema_test holds the output of gen jsonschema to the server's verdicts, CEL aside.
package jsonschema_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
	errorkind "github.com/santhosh-tekuri/jsonschema/v6/kind"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/emit/jsonschema"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/checker"
)

// judge has both ways to decide on the objects of one kind.
type judge struct {
	kind   *schema.Kind
	server *checker.Checker
	schema *validator.Schema
}

// judgesOf returns a function that makes the judge of a kind. It takes the CEL rules out of the API.
func judgesOf(t *testing.T, api *schema.API) func(*schema.Kind) judge {
	var diags diag.List
	contents := map[string][]byte{}
	for _, file := range jsonschema.Files(api, &diags) {
		contents[file.Path] = file.Content
	}
	if diags.HasErrors() {
		t.Fatal(diags.Errors())
	}
	return func(kind *schema.Kind) judge {
		removeRules(kind.Schema)
		compiler := validator.NewCompiler()
		document, err := validator.UnmarshalJSON(bytes.NewReader(contents[jsonschema.Path(kind.Names)]))
		if err == nil {
			err = compiler.AddResource("kind.json", document)
		}
		if err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		compiled, err := compiler.Compile("kind.json")
		if err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		return judge{kind, checker.New(kind, checker.Options{}), compiled}
	}
}

func removeRules(node *schema.Node) {
	if node == nil {
		return
	}
	if node.Rules != nil {
		node.Rules = nil
	}
	for _, inner := range append(slices.Clone(node.Properties), node.Elem) {
		removeRules(inner)
	}
}

// faults is what gen validate finds, which takes the kind from the object.
func (j judge) faults(object map[string]any) field.ErrorList {
	if object["apiVersion"] != j.kind.APIVersion() || object["kind"] != j.kind.Name || !j.kind.Served {
		return field.ErrorList{field.Invalid(field.NewPath("kind"), object["kind"], "is another kind, or is not served")}
	}
	return j.server.Check(object).Errors()
}

// tally counts objects by how the two verdicts compare.
type tally map[string]int

const bothAccept, bothRefuse = "both accept", "both refuse"

// compare fails on a difference that is not known, and reports whether both accept the object.
func (c tally) compare(t *testing.T, j judge, object map[string]any) bool {
	t.Helper()
	faults, refusal := j.faults(object), j.schema.Validate(object)
	outcome := ""
	switch {
	case len(faults) == 0 && refusal == nil:
		outcome = bothAccept
	case len(faults) > 0 && refusal != nil:
		outcome = bothRefuse
	case refusal != nil:
		details, _ := errors.AsType[*validator.ValidationError](refusal)
		outcome = whyOnlyTheSchemaRefuses(object, details)
	default:
		for _, fault := range faults {
			if outcome = j.whyOnlyTheServerRefuses(object, fault); outcome == "" {
				break
			}
		}
	}
	if c[outcome]++; outcome == "" && c[""] <= 20 {
		text, _ := json.Marshal(object)
		t.Errorf("%s\nthe server: %v\nthe schema: %v\n%.1500s", j.kind, faults, refusal, text)
	}
	return outcome == bothAccept
}

// whyOnlyTheServerRefuses names what JSON Schema cannot say, or returns "".
func (j judge) whyOnlyTheServerRefuses(object map[string]any, fault *field.Error) string {
	isInStatus := func(fault *field.Error) bool { return strings.HasPrefix(fault.Field, "status") }
	isMistypedStatus := func(fault *field.Error) bool { return isInStatus(fault) && fault.Type == field.ErrorTypeTypeInvalid }
	switch _, hasKeys := fault.BadValue.(map[string]any); {
	case fault.Type == field.ErrorTypeDuplicate && hasKeys:
		return "items with the same keys"
	case strings.HasSuffix(fault.Detail, " properties") && hasNull(object):
		return "too few keys once nulls are dropped"
	case isInStatus(fault) && j.kind.HasStatusSubresource &&
		slices.ContainsFunc(checker.New(j.kind, checker.Options{KeepsStatus: true}).Check(object).Faults, isMistypedStatus):
		return "keys in a dropped status, where no object belongs"
	default:
		return ""
	}
}

func hasNull(object map[string]any) bool {
	text, _ := json.Marshal(object)
	return bytes.Contains(text, []byte(":null"))
}

// whyOnlyTheSchemaRefuses names the faults that a server overlooks, or returns "".
func whyOnlyTheSchemaRefuses(object map[string]any, refusal *validator.ValidationError) string {
	if _, isCount := refusal.ErrorKind.(*errorkind.MaxProperties); isCount && hasNull(object) {
		return "too many keys until nulls are dropped"
	}
	if mismatch, isMismatch := refusal.ErrorKind.(*errorkind.Type); isMismatch && mismatch.Got == "array" && slices.Contains(mismatch.Want, "string") {
		return "a list for a string that has a format"
	}
	for _, cause := range refusal.Causes {
		if why := whyOnlyTheSchemaRefuses(object, cause); why != "" {
			return why
		}
	}
	return ""
}

// check logs the counts. A test in which either verdict is rare would show little.
func (c tally) check(t *testing.T) {
	t.Helper()
	var counts []string
	for _, outcome := range slices.Sorted(maps.Keys(c)) {
		counts = append(counts, fmt.Sprintf("%s: %d", outcome, c[outcome]))
	}
	t.Log(strings.Join(counts, "; "))
	if min(c[bothAccept], c[bothRefuse])*10 < max(c[bothAccept], c[bothRefuse]) || c[bothAccept] == 0 {
		t.Errorf("the verdicts are one-sided")
	}
}
