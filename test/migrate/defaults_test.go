package migrate_test

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

func TestDefaultOnTheAuthorsTypes(t *testing.T) {
	t.Parallel()
	m, authors := testenv.NewModule(t), t.TempDir()
	testenv.WriteTree(t, authors, filesOf(t, "defaults.txtar"))
	m.Go("mod", "edit", "-require=example.com/home@v0.0.0", "-replace=example.com/home="+authors)
	contains(t, m.Gen("migrate", "--from", "example.com/home/apis/...", "-o", "api").Stderr, "warning: the generated Timer.Default is not this method")
	m.CheckFormat("api")
	if source := testenv.ReadFile(t, m.Path("api/home/v1/schemadefaults.go")); strings.Count(source, "Some defaults have no Go field") != 1 {
		t.Errorf("a Lamp should be defaulted in plain Go, and a Timer not:\n%s", source)
	}
	api := roundtrip.Load(t, m.Path("crds"))
	roundtrip.Check(t, m, roundtrip.Set{Dir: "api", API: api, Objects: roundtrip.RandomObjects(api, 100)})
}
