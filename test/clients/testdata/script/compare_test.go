package script

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// compare runs a script on both sides, and returns how many answers had each code.
func compare(t *testing.T, server, fake caller, script []call) map[int32]int {
	t.Helper()
	codes := map[int32]int{}
	for i, c := range script {
		code, want := describe(server(t.Context(), c))
		fakeCode, got := describe(fake(t.Context(), c))
		if fakeCode != code || got != want {
			t.Fatalf("call %d, %+v:\nthe server: %d %s\nthe fake:   %d %s\nafter %+v", i, c, code, want, fakeCode, got, script[max(0, i-5):i])
		}
		codes[code]++
	}
	return codes
}

// describe leaves out what a fake does not promise: versions, UIDs, times, and most words of an error.
func describe(answer any, err error) (code int32, text string) {
	var status *apierrors.StatusError
	switch object, isObject := answer.(runtime.Object); {
	case errors.As(err, &status):
		return status.ErrStatus.Code, describeError(status.ErrStatus)
	case err != nil:
		return 0, err.Error()
	case !isObject:
		return 200, ""
	case meta.IsListType(object):
		for _, item := range must(meta.ExtractList(object)) {
			text += describeObject(item) + "\n"
		}
		return 200, text
	default:
		return 200, describeObject(object)
	}
}

func describeError(status metav1.Status) string {
	if status.Reason == metav1.StatusReasonBadRequest {
		return status.Message
	}
	var causes []string
	if status.Reason == metav1.StatusReasonInvalid || status.Reason == metav1.StatusReasonConflict {
		for _, cause := range status.Details.Causes {
			causes = append(causes, string(cause.Type)+" "+cause.Field)
		}
	}
	slices.Sort(causes)
	return fmt.Sprint(status.Reason, causes)
}

func describeObject(object runtime.Object) string {
	var content struct{ Spec, Status any }
	decoder := json.NewDecoder(strings.NewReader(string(must(json.Marshal(object)))))
	decoder.UseNumber()
	must(0, decoder.Decode(&content))
	metadata := must(meta.Accessor(object))
	var managers []string
	for _, entry := range metadata.GetManagedFields() {
		var fields map[string]any
		must(0, json.Unmarshal(must(json.Marshal(entry.FieldsV1)), &fields))
		if entry.Subresource == "status" {
			// Older servers list the labels that such a write sent, though they ignore them.
			delete(fields, "f:metadata")
		}
		managers = append(managers, fmt.Sprint("\n\t", entry.Manager, " ", entry.Operation, " ", cmp.Or(entry.Subresource, "main"), " ", string(must(json.Marshal(fields)))))
	}
	slices.Sort(managers)
	return fmt.Sprintf("%s/%s generation %d, labels %v, %s %s",
		metadata.GetNamespace(), metadata.GetName(), metadata.GetGeneration(), metadata.GetLabels(), must(json.Marshal(content)), managers)
}
