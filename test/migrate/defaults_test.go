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
	m.Write("main.go", `package main
import ("fmt"; v1 "example.com/user/api/home/v1")
func main() {
	var timer v1.Timer
	spec := &v1.TimerSpec{Owner: "me", Steps: map[string]v1.Step{"a": {Owner: "you"}}}
	timer.Spec = spec
	timer.Default()
	fmt.Println(spec.Owner, spec.Note, spec.After.Duration, spec.Steps)
}`)
	contains(t, m.Go("run", "-ldflags=-w", ".").Stdout, "me none 1h0m0s map[a:{2 you}]")
	api := roundtrip.Load(t, m.Path("crds"))
	roundtrip.Check(t, m, roundtrip.Set{Dir: "api", API: api, Objects: roundtrip.RandomObjects(api, 100)})
}
