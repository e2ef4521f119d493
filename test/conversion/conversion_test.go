package conversion_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/testenv"
)

// user is a module with generated packages, and the tests of testdata/user.
type user struct {
	*testenv.Module
	t             *testing.T
	imports, sets strings.Builder
}

func testdata(name string) string { return testenv.Repo("test", "conversion", "testdata", name) }

func newUser(t *testing.T) *user {
	u := &user{Module: testenv.NewModule(t), t: t}
	u.Copy(testdata("user"), "user")
	notes := u.generate("edge", []string{testdata("gateways.yaml")}).Stderr
	const note = "gateways.yaml:26:15: note: Gateway spec.timeout is of type string in v1alpha1 and integer in v1; " +
		"converting an object that has it fails until you set v1alpha1.Gateway_Hooks.SpecTimeout"
	// The third note is about the new names file.
	if !strings.Contains(notes, note) || strings.Count(notes, "note:") != 3 {
		t.Errorf("the hooks to fill in are not named:\n%s", notes)
	}
	u.Write("edge/edge.example.com/v1alpha1/hooks.go", testenv.ReadFile(t, testdata("hooks.go")))
	return u
}

var hooksVariable = regexp.MustCompile(`(?m)^var (\S+_Hooks) `)

// generate adds a set to those that random objects go through.
func (u *user) generate(dir string, inputs []string, flags ...string) testenv.Result {
	if !strings.Contains(strings.Join(flags, " "), "--crossplane") {
		flags = append(flags, "--conversion")
	}
	result := u.Gen(append(append([]string{"types", "-o", dir, "--module", testenv.ModulePath + "/" + dir}, inputs...), flags...)...)
	files, err := filepath.Glob(u.Path(dir + "/*/*/*_conversion.go"))
	if err != nil {
		u.t.Fatal(err)
	}
	var hooks []string
	for i, file := range files {
		if found := hooksVariable.FindStringSubmatch(testenv.ReadFile(u.t, file)); found != nil {
			fmt.Fprintf(&u.imports, "%s%d %q\n", dir, i, testenv.ModulePath+strings.TrimPrefix(filepath.Dir(file), u.Dir))
			hooks = append(hooks, fmt.Sprintf("&%s%d.%s", dir, i, found[1]))
		}
	}
	fmt.Fprintf(&u.imports, "%s %q\n", dir, testenv.ModulePath+"/"+dir)
	fmt.Fprintf(&u.sets, "{Name: %q, Inputs: %#v, AddToScheme: %s.AddToScheme, Hooks: []any{%s}},\n", dir, inputs, dir, strings.Join(hooks, ", "))
	return result
}

func (u *user) randomCRDs(count int) []string {
	maker := random.New(7)
	// With few keys, versions share paths and disagree about them.
	maker.Keys = []string{"name", "Name", "a,b", "", "toHub"}
	for i := range count {
		data, err := json.Marshal(maker.CRD("random.example.com", fmt.Sprint("Kind", i), "v1alpha1", "v1beta1", "v1"))
		if err != nil {
			u.t.Fatal(err)
		}
		u.Write(fmt.Sprintf("_random/%d.json", i), string(data))
	}
	return []string{u.Path("_random")}
}

func (u *user) test(perPair int, pattern string) {
	u.Write("user/sets_test.go", fmt.Sprintf(`package user
import ("github.com/crdloom/crdloom/test/conversion/pairs"; %s)
const perPair = %d
var sets = []pairs.Set{%s}`, &u.imports, perPair, &u.sets))
	// Without optimisation the generated code compiles in half the time.
	u.Go("test", "-c", "-p=2", "-vet=off", "-ldflags=-w", "-gcflags="+testenv.ModulePath+"/...=-N -l -dwarf=false", "-o", "_user.test", "./user")
	u.t.Log(testenv.MustRun(u.t, u.Dir, nil, u.Path("_user.test"), "-test.v", "-test.run="+pattern).Stdout)
}

func TestConversion(t *testing.T) {
	u := newUser(t)
	u.generate("own", []string{testenv.Repo("crds", "queues.yaml")}, "--naming", "path", "--reuse-k8s", "--share-types")
	u.generate("overridden", []string{testdata("gateways.yaml")}, "--config", testdata("overrides.yaml"))
	u.generate("random", u.randomCRDs(6), "--naming", "path")
	u.generate("short", u.randomCRDs(6), "--keep-unknown")
	u.CheckFormat("random")
	u.test(30, ".")
}

func TestSharedCRDsConvert(t *testing.T) {
	cases := testenv.Shared(t, "cases", "crds", "groups-and-versions.yaml")
	nodePools := testenv.Shared(t, "corpus", "bumps", "gke", "old", "container.gcp.upbound.io_nodepools.yaml")
	u := newUser(t)
	u.generate("cases", []string{cases})
	u.generate("gke", []string{nodePools}, "--naming", "upjet", "--crossplane", "v2")
	u.test(30, "EveryPair")
}
