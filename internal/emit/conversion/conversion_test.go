package conversion

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/schema/crdtest"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/viewtest"
)

// groupOf returns a kind whose versions v1 and v2 have these properties in their spec.
func groupOf(t *testing.T, spoke, hub string) *goapi.Group {
	group := new(goapi.Group)
	for i, properties := range []string{spoke, hub} {
		api := crdtest.API(t, crdtest.CRD{Version: []string{"v1", "v2"}[i], Root: "properties: {spec: {type: object, properties: {" + properties + "}}}"})
		group.Packages = append(group.Packages, viewtest.Group(t, api).Packages[0])
	}
	return group
}

func spokeOf(group *goapi.Group) *Spoke {
	return SpokeOf(group, group.Packages[0], group.Packages[0].Kinds[0])
}

func TestPlans(t *testing.T) {
	const text, object = "{type: string}", "{type: object, properties: {a: {type: string}}}"
	for name, test := range map[string]struct {
		spoke, hub string
		want       step
	}{
		"only in the spoke":   {"x: " + text, "z: " + text, spokeOnly},
		"only in the hub":     {"z: " + text, "x: " + text, hubOnly},
		"a list in the spoke": {"x: {type: array, items: " + object + "}", "x: " + object, spokeList},
		"a list of one":       {"x: " + text, "x: {type: array, maxItems: 1, items: " + text + "}", hubList},
		"any value":           {"x: {x-kubernetes-preserve-unknown-fields: true}", "x: " + object, objectOnly},
	} {
		spoke := spokeOf(groupOf(t, test.spoke, test.hub))
		if got := spoke.plan.fields["spec"].fields["x"].step; got != test.want || len(spoke.Hooks) > 0 {
			t.Errorf("%s: got the step %q and %d hooks, want %q and none", name, got, len(spoke.Hooks), test.want)
		}
	}
	if plan := spokeOf(groupOf(t, "x: "+object, "x: "+object)).plan; plan != nil {
		t.Errorf("equal schemas have the plan %+v", plan)
	}
}

func TestAnUnexplainedChangeGetsATypedHook(t *testing.T) {
	group := groupOf(t, "ports: {type: array, items: {type: object, properties: {ttl: {type: string}}}}",
		"ports: {type: array, items: {type: object, properties: {ttl: {type: integer, format: int32}}}}")
	hooks := spokeOf(group).Hooks
	if len(hooks) != 1 || hooks[0].Name != "SpecPortsTTL" || !hooks[0].SpokeType.Is(goapi.String) || !hooks[0].HubType.Is(goapi.Int32) {
		t.Fatalf("got %+v", hooks)
	}
	var diags diag.List
	Files(group, &diags)
	if notes := diags.Sorted(); len(notes) != 1 || !strings.HasSuffix(notes[0].Message, "until you set v1.Widget_Hooks.SpecPortsTTL") {
		t.Errorf("the notes are %v", notes)
	}
}

func TestOnlySpokesGetTheRuntime(t *testing.T) {
	var ofHub []string
	for _, file := range Files(groupOf(t, "", ""), new(diag.List)) {
		if strings.HasPrefix(file.Path, "example.com/v2/") {
			ofHub = append(ofHub, string(file.Content))
		}
	}
	if len(ofHub) != 1 || !strings.Contains(ofHub[0], "func (*Widget) Hub() {}") {
		t.Errorf("the hub's files are %q", ofHub)
	}
}
