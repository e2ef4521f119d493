// Package short tests --naming short and --getters.
package short

import (
	"encoding/json"
	"os"
	"strconv"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/input/source"
	"github.com/crdloom/crdloom/internal/pipeline"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// modelOf returns the Go view of some inputs under short names, with no names file.
func modelOf(t *testing.T, options config.Types, inputs ...string) []*goapi.Group {
	t.Helper()
	job := &pipeline.Job{Config: new(config.Config), Diags: new(diag.List)}
	job.Files = source.Resolve(t.Context(), inputs, source.Options{}, job.Diags)
	options.Module, options.Naming = "example.com/api", "short"
	groups := job.Model(options)
	if job.Diags.HasErrors() {
		t.Fatal(job.Diags.Sorted())
	}
	return groups
}

// seed can be changed to look for new faults: CRDLOOM_SEED=7 go test ./short.
func seed() uint64 {
	chosen, _ := strconv.ParseUint(os.Getenv("CRDLOOM_SEED"), 10, 64)
	return chosen
}

func asJSON(t *testing.T, crd *apiextensionsv1.CustomResourceDefinition) string {
	t.Helper()
	data, err := json.Marshal(crd)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
