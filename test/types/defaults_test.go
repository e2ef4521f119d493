package types

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

func TestRandomDefaultsAgreeWithAServer(t *testing.T) {
	module, source := testenv.NewModule(t), random.New(testenv.Seed())
	for i := range 40 {
		crd, name := source.CRD("example.com", fmt.Sprint("Device", i), "v1"), fmt.Sprintf("crds/%d.json", i)
		module.Write(name, crdJSON(t, crd))
		for kind := range roundtrip.Load(t, module.Path(name)).Kinds() {
			source.AddDefaults(kind.Schema)
			crd.Spec.Versions[0].Schema.OpenAPIV3Schema = new(kind.Schema.Props())
		}
		module.Write(name, crdJSON(t, crd))
	}
	api := roundtrip.Load(t, module.Path("crds"))
	module.Gen("types", "crds", "-o", "short")
	module.Gen("types", "crds", "-o", "path", "--naming", "path")
	module.CheckFormat("short")
	module.CheckFormat("path")
	generated := testenv.ReadFile(t, module.Path("short/example.com/v1/schemadefaults.go"))
	if plain := strings.Count(generated, `if in.Unknown_Fields != ""`); plain < 15 || plain == 40 {
		t.Errorf("%d kinds are defaulted in plain Go; the test needs both ways", plain)
	}
	objects := slices.Concat(roundtrip.RandomObjects(api, 20), roundtrip.AwkwardObjects(api, 5))
	roundtrip.Check(t, module, roundtrip.Set{Dir: "short", API: api, Objects: objects}, roundtrip.Set{Dir: "path", API: api, Objects: objects})
}
