package diff

import (
	"fmt"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/viewtest"
)

func sideOf(t *testing.T, properties string) Side {
	group := viewtest.Group(t, viewtest.Widget(t, properties))
	return Side{
		API:       &schema.API{Groups: []*schema.Group{group.Schema}},
		Groups:    []*goapi.Group{group},
		FlagFiles: func(*goapi.Package) []emit.File { return nil },
	}
}

func TestWhatBreaksCallersAndObjects(t *testing.T) {
	for now, want := range map[string]string{
		`a: {type: string, enum: [w, x, z]}, b: {type: string}`: "[] 0",
		`a: {type: string, enum: [x]}`:                          "[WidgetAZ removed] 1",
		`a: {type: string, enum: [x, z], maxLength: 0}`:         "[] 1",
		`a: {type: string, enum: [x, z]}, A: {type: string}`:    "[WidgetSpec.A renamed] 0",
	} {
		report := Compare(sideOf(t, `a: {type: string, enum: [x, z]}`), sideOf(t, now), Options{})
		report.Decide(config.Diff{}, nil)
		var changes []string
		for _, change := range report.Go {
			changes = append(changes, change.Identifier+" "+change.Code)
		}
		if got := fmt.Sprint(changes, len(report.Objects)); got != want || report.Breaking != (got != "[] 0") {
			t.Errorf("%s: got %s, want %s", now, got, want)
		}
	}
}
