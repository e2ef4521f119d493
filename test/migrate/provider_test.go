package migrate_test

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

const farmAPIs = "example.com/farm/apis/..."

// newFarmer returns an empty module that requires a hand-written Crossplane provider, and that provider's folder.
func newFarmer(t *testing.T) (m *testenv.Module, farm string) {
	t.Helper()
	m, farm = testenv.NewModule(t), t.TempDir()
	testenv.WriteTree(t, farm, filesOf(t, "farm.txtar"))
	m.Go("mod", "edit", "-require=example.com/farm@v0.0.0", "-replace=example.com/farm="+farm)
	return m, farm
}

func TestAHandWrittenProviderMovesWithNoFlag(t *testing.T) {
	t.Parallel()
	m, _ := newFarmer(t)
	m.Write("main.go", testenv.ReadFile(t, "testdata/farmer.go.txt"))
	before := m.Go("run", "-ldflags=-w", ".").Stdout
	contains(t, before, `"barn":"barn-7"`, `"stalls":4`, `"kilograms":600`, ",40,900]")

	if said := m.Gen("migrate", "--from", farmAPIs, "-o", "api", "--getters").Stderr; strings.Contains(said, "is not this method") {
		t.Errorf("a plain accessor is taken for another method:\n%s", said)
	}
	contains(t, testenv.ReadFile(t, m.Path("crdloom.yaml")), "crossplane: v2")
	writesNothing(t, m, 0, "migrate", "--from", farmAPIs, "-o", "api")
	m.Go("mod", "edit", "-droprequire=example.com/farm", "-dropreplace=example.com/farm")
	if after := m.Go("run", "-ldflags=-w", ".").Stdout; after != before {
		t.Errorf("the program printed:\n%s\nand now prints:\n%s", before, after)
	}
	writesNothing(t, m, 0, "run", "--check", "--no-cache")
}

func TestALaterPackageJoinsItsVersionAndRenamesNothing(t *testing.T) {
	t.Parallel()
	m, _ := newFarmer(t)
	m.Write("cow.go", `package user

import cow "example.com/farm/apis/cow/v1"

var _ = cow.Cow{Spec: cow.CowSpec{ForProvider: cow.CowParameters{Size: cow.Size{Kilograms: cow.Largest}}}}
`)
	m.Gen("migrate", "--from", "example.com/farm/apis/cow/...", "-o", "api")
	migrated := testenv.ReadFile(t, m.Path("cow.go"))

	const barns = `package user

import barn "example.com/farm/apis/barn/v1"

var _ = barn.Barn{Spec: barn.BarnSpec{ForProvider: barn.BarnParameters{Size: barn.Size{Stalls: barn.Largest}}}}
`
	m.Write("barn.go", barns)
	m.Gen("migrate", "--from", "example.com/farm/apis/barn/...", "-o", "api")
	contains(t, testenv.ReadFile(t, m.Path("barn.go")), "barn.BarnSize{Stalls: barn.BarnLargest}")
	if now := testenv.ReadFile(t, m.Path("cow.go")); now != migrated {
		t.Errorf("the second run has changed what the first one wrote:\n%s", now)
	}

	// A merge brings the old import back, after the provider has gone.
	m.Go("mod", "edit", "-droprequire=example.com/farm", "-dropreplace=example.com/farm")
	m.Write("barn.go", barns)
	m.Gen("migrate", "--from", farmAPIs, "-o", "api")
	contains(t, testenv.ReadFile(t, m.Path("barn.go")), "barn.BarnSize{Stalls: barn.BarnLargest}")
	m.Go("build", "./...")
}

func TestTwoPackagesWithTheSameKindAreRefused(t *testing.T) {
	t.Parallel()
	m, farm := newFarmer(t)
	testenv.WriteTree(t, farm, map[string]string{"apis/shed/v1/types.go": filesOf(t, "farm.txtar")["apis/barn/v1/types.go"]})
	contains(t, writesNothing(t, m, 2, "migrate", "--from", farmAPIs, "-o", "api"),
		"both example.com/farm/apis/barn/v1 and example.com/farm/apis/shed/v1 have the same kinds of farm.example.com/v1")
}

func TestJoinedPackagesFollowARelease(t *testing.T) {
	t.Parallel()
	const farm = testenv.PublishedPrefix + "/farm"
	published := strings.NewReplacer("example.com/farm", farm)
	grown := strings.NewReplacer(
		"Kilograms int `json:\"kilograms\"`", "Kilograms int `json:\"kilograms\"`\nGirth Key `json:\"girth\"`",
		"const Largest = 900", "const Largest = 950\n\ntype Key int32",
		"kilograms: {type: integer}", "kilograms: {type: integer}, girth: {type: integer}",
	)
	first, second := map[string]string{}, map[string]string{}
	for name, content := range filesOf(t, "farm.txtar") {
		first[name], second[name] = published.Replace(content), grown.Replace(published.Replace(content))
	}
	m, proxy := testenv.NewModule(t), testenv.NewProxy(t, map[string]map[string]string{farm + "@v1.0.0": first, farm + "@v1.1.0": second})
	m.Env = append(m.Env, proxy.Env...)
	proxy.Publish("farm@v1.0.0", "farm@v1.1.0")
	m.Go("mod", "edit", "-require="+proxy.Text(farm)+"@v1.0.0")
	m.Go("mod", "download", proxy.Text(farm))
	// No kind of the package of ploughs is used, and it joins all the same.
	m.Write("farm.go", proxy.Text(published.Replace(`package user

import (
	barn "example.com/farm/apis/barn/v1"
	cow "example.com/farm/apis/cow/v1"
	plough "example.com/farm/apis/plough/v1"
)

var _ = []any{barn.Barn{}, cow.Cow{}, plough.OldSpec{}}
`)))
	m.Gen("migrate", "--from", proxy.Text(farm)+"/apis/...", "-o", "api")
	m.Go("mod", "edit", "-droprequire="+proxy.Text(farm))
	contains(t, testenv.ReadFile(t, m.Path("farm.go")), `plough "example.com/user/api/barn/v1"`)

	report := exits(t, m.TryGen("migrate", "--to", "v1.1.0"), 1).Stdout
	contains(t, report, "Cow: 1 field", "CowLargest: value changed from 900 to 950", "1 breaking change for Go callers")
	m.Gen("migrate", "--include", "Plough")
	m.Write("grown.go", `package user

import farm "example.com/user/api/barn/v1"

var (
	_ = []any{farm.CowSize{Girth: farm.CowKey(1)}, farm.Size{Stalls: 1}, farm.Key{Name: "n"}, farm.PloughSpec{OldSpec: farm.OldSpec{}}}
	_ = [1]int{}[farm.CowLargest-950] + [1]int{}[farm.Largest-40]
)
`)
	m.Go("build", "./...")
}
