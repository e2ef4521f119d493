package pipeline_test

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/output"
	"github.com/crdloom/crdloom/internal/pipeline"
)

func TestAwkwardNamesGenerateOrNameTheirLine(t *testing.T) {
	long := strings.Repeat(strings.Repeat("g", 59)+".", 4) + "com"
	for _, group := range []string{long, "addtoscheme.go", "index.html", "main.go"} {
		crd := strings.NewReplacer("group: a.io", "group: "+group, "name: v1", "name: v1"+strings.Repeat("x", 60)).Replace(fuzzHead) + "              a: {type: string}\n"
		for _, target := range []config.Target{
			{Types: &config.Command[config.Types]{Options: config.Types{Dir: t.TempDir(), Module: "example.com/api", Validation: true}}},
			{Terraform: &config.Command[config.Terraform]{Options: config.Terraform{Dir: t.TempDir(), Module: "example.com/api"}}},
			{Docs: &config.Command[config.Docs]{Options: config.Docs{Dir: t.TempDir()}}},
		} {
			diags := new(diag.List)
			result := pipeline.Generate(t.Context(), config.Options{Inputs: []string{"-"}, Stdin: strings.NewReader(crd), NoCache: true}, target, diags)
			if diags.HasErrors() {
				if first := diags.Sorted()[0]; first.Position.Line == 0 {
					t.Errorf("%s: %s names no line", group, first)
				}
			} else if _, err := output.Write(t.Context(), nil, result.Targets, nil); err != nil {
				t.Errorf("%s: %v", group, err)
			}
		}
	}
}
