package apiserver_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/internal/schema/crdtest"
)

func TestValidateFollowsTheServersOrderOfChecks(t *testing.T) {
	kind := crdtest.API(t, crdtest.CRD{Root: `properties: {
		slug: {type: string, pattern: "^a", maxLength: 3, x-kubernetes-validations: [{rule: "self != 'bad' && self != 'long'", message: ruled out}]},
		held: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}`}).Groups[0].Versions[0].Kinds[0]
	validator, err := apiserver.NewValidator(kind.Schema.ValidationProps(), true)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		object map[string]any
		want   []string
	}{
		"a pattern does not stop the rules": {map[string]any{"slug": "bad"}, []string{"slug Invalid value", "slug Invalid value"}},
		"a length does":                     {map[string]any{"slug": "long"}, []string{"slug Too long"}},
		"malformed metadata stops all": {
			map[string]any{"slug": "bad", "held": map[string]any{"metadata": map[string]any{"labels": true}}}, []string{"held.metadata Invalid value"},
		},
	} {
		var got []string
		for _, fault := range validator.Validate(c.object) {
			got = append(got, fmt.Sprint(fault.Field, " ", fault.Type))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
