package migrate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdloom/crdloom/test/testenv"
)

// withNoLoss takes what the controller prints with the authors' types, and undoes what they change in the object that it decodes.
func withNoLoss(t *testing.T, printed string) string {
	for changed, exact := range map[string]string{
		`"rest":"5m0s",`:               `"rest":"5m0s","iced":false,`,
		`"limits":{"cpu":"1"},`:        `"limits":{"cpu":"1"},"pull":"",`,
		`"retired":"yes"},"status":{}`: `"retired":"yes"}`,
	} {
		contains(t, printed, changed)
		printed = strings.Replace(printed, changed, exact, 1)
	}
	return printed
}

func TestAProgramMeansTheSameAfterwards(t *testing.T) {
	t.Parallel()
	m, authors := newController(t)
	before := m.Go("run", "-ldflags=-w", ".").Stdout
	original := testenv.ReadTree(t, m.Dir)
	contains(t, writesNothing(t, m, 1, "migrate", "--from", from, "-o", "api", "--check"),
		"changed main.go", `-	"example.com/bakery/apis/baking/v1"`, "added   crdloom.yaml", "imports would change in 3 files")

	if err := os.Chmod(m.Path("main.go"), 0o600); err != nil {
		t.Fatal(err)
	}
	result := m.Gen("migrate", "--from", from, "-o", "api")
	contains(t, result.Stdout, "2 modules no longer needed:\n  example.com/bakery\n  example.com/common\n")
	contains(t, result.Stderr,
		"Cake spec.iced: false is dropped, and a server then sets the default true; for no loss, change this line to `iced: Iced *bool`",
		`Cake spec.sprinkles: the authors' type v1.CakeSpec has no field for "sprinkles"; it is added as Sprinkles`,
		"Cake spec.slices: the CRD allows larger numbers, which do not decode into uint8",
		"Size is encoded by hand-written methods")
	if info, err := os.Stat(m.Path("main.go")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("main.go has lost its mode: %v, %v", info, err)
	}

	migrated := testenv.ReadTree(t, m.Dir)
	contains(t, migrated["main.go"], "\t// The group's name.\n", `old "example.com/user/api/baking/v1beta1" // For older clusters.`, "\t\"example.com/user/api/baking/v1\"\n")
	for _, name := range []string{"tagged/cake_windows.go", "tagged/cake_test.go"} {
		if want := strings.ReplaceAll(original[name], "bakery/apis", "user/api"); migrated[name] != want {
			t.Errorf("%s:\n%s", name, cmp.Diff(want, migrated[name]))
		}
	}
	for name, content := range migrated {
		if strings.Contains(content, "PRIVATE-TEXT") || strings.HasPrefix(name, "untouched") && content != original[name] {
			t.Errorf("%s has a comment of the authors', or a needless change", name)
		}
	}
	writesNothing(t, m, 0, "migrate", "--from", from, "-o", "api")

	dropAuthors(m)
	if err := os.RemoveAll(authors); err != nil {
		t.Fatal(err)
	}
	m.Env = append(m.Env, "GOPROXY=off")
	if after := m.Go("run", "-ldflags=-w", ".").Stdout; after != withNoLoss(t, before) {
		t.Errorf("the program prints something else:\n%s", cmp.Diff(withNoLoss(t, before), after))
	}
	m.CheckFormat("api")
	writesNothing(t, m, 0, "run", "--no-cache")
	writesNothing(t, m, 0, "migrate", "--from", from, "-o", "api")

	t.Run("a bump and the lossless edit", func(t *testing.T) {
		const copied = "crds/bakery/cakes.yaml"
		m.Write(copied, strings.Replace(migrated[copied], "# new fields", "topping: {type: object, properties: {name: {type: string}}}", 1))
		m.Write(names, strings.Replace(migrated[names], "iced: Iced bool omitempty", "iced: Iced *bool", 1))
		m.Gen("run")
		m.Write("bumped/main.go", `package main

import (
	"encoding/json"
	"os"

	v1 "example.com/user/api/baking/v1"
)

func main() {
	json.NewEncoder(os.Stdout).Encode(v1.CakeSpec{Iced: new(false), Sprinkles: new(false), Topping: &v1.Topping{Name: new("nuts")}})
}
`)
		contains(t, m.Go("run", "-ldflags=-w", "./bumped").Stdout, `"iced":false`, `"sprinkles":false`, `"topping":{"name":"nuts"}`)
		m.Go("vet", ".")
	})
}

func TestWhatIsLeftIsListedByLine(t *testing.T) {
	t.Parallel()
	m, _ := newController(t)
	source := testenv.ReadFile(t, "testdata/leftovers.go.txt")
	m.Write("leftovers/use.go", source)
	result := m.TryGen("migrate", "--from", from, "-o", "api", "--force")
	if result.ExitCode != 1 {
		t.Fatalf("exit %d:\n%s%s", result.ExitCode, result.Stdout, result.Stderr)
	}
	listed := func(output string, line int) (found string) {
		for text := range strings.Lines(output) {
			if strings.HasPrefix(text, fmt.Sprintf("%s:%d:", filepath.Join("leftovers", "use.go"), line)) {
				found += text
			}
		}
		return found
	}
	for i, line := range strings.Split(source, "\n") {
		_, want, isLeft := strings.Cut(line, "// left: ")
		if got := listed(result.Stdout, i+1); !strings.Contains(got, want) || !isLeft && got != "" {
			t.Errorf("line %d: got %q, want %q", i+1, got, want)
		}
	}
	contains(t, writesNothing(t, m, 1, "migrate", "--from", from, "-o", "api", "--force"), "undefined: v1.NewCake", "cake.IsBaked undefined", "validation.IsFlavour")
}

func TestAHandWrittenEncoderIsLeftUntilItIsWritten(t *testing.T) {
	t.Parallel()
	m, authors := newController(t)
	const encoder = "package v1\n\nfunc (Resource) MarshalText() ([]byte, error) { return nil, nil }\n"
	testenv.WriteTree(t, authors, map[string]string{"bakery/apis/baking/v1/encode.go": encoder})
	result := m.TryGen("migrate", "--from", from, "-o", "api")
	if contains(t, result.Stdout, "encode.go:3:", "Resource is encoded by this hand-written method"); result.ExitCode != 1 {
		t.Errorf("exit %d", result.ExitCode)
	}
	m.Write("api/baking/v1/encode.go", encoder)
	writesNothing(t, m, 0, "migrate", "--from", from, "-o", "api")
}

func TestAKindsOwnEncoderIsLeftUntilItIsWritten(t *testing.T) {
	t.Parallel()
	m, authors := newController(t)
	const encoder = "package v1\n\nfunc (Cake) MarshalJSON() ([]byte, error) { return nil, nil }\n"
	testenv.WriteTree(t, authors, map[string]string{"bakery/apis/baking/v1/encode.go": encoder})
	result := m.TryGen("migrate", "--from", from, "-o", "api")
	if contains(t, result.Stdout, "encode.go:3:", "Cake is encoded by this hand-written method"); result.ExitCode != 1 {
		t.Errorf("exit %d", result.ExitCode)
	}
	m.Write("api/baking/v1/encode.go", encoder)
	m.Gen("run")
	writesNothing(t, m, 0, "migrate", "--from", from, "-o", "api")
}

func TestOurDefaultNeverStandsInForTheAuthorsInSilence(t *testing.T) {
	t.Parallel()
	m, authors := newController(t)
	const method = "package v1\n\nfunc (c *Cake) Default() { c.Name = \"plain\" }\n"
	testenv.WriteTree(t, authors, map[string]string{"bakery/apis/baking/v1/webhook.go": method})
	m.Write("use/use.go", `package use

import v1 "example.com/bakery/apis/baking/v1"

type defaulter interface{ Default() }

func Use(cake *v1.Cake, object any) {
	cake.Default()
	Register(cake)
	_ = (*v1.Cake).Default
	_, _ = object.(defaulter)
	cake.DeepCopy()
}

func Register(defaulter) {}
`)
	result := m.TryGen("migrate", "--from", from, "-o", "api")
	const usesOurs = ": this now uses the generated Default, and not the authors' hand-written method"
	contains(t, result.Stdout, "use.go:8:7"+usesOurs, "use.go:9:11"+usesOurs, "use.go:10:17"+usesOurs, "use.go:11:17: the type Cake no longer matches here as it did")
	contains(t, result.Stderr, "webhook.go:3:16: warning: the generated Cake.Default is not this method")
	if result.ExitCode != 1 || strings.Contains(result.Stdout, "use.go:12") {
		t.Errorf("exit %d:\n%s", result.ExitCode, result.Stdout)
	}

	m.Write("api/baking/v1/webhook.go", method)
	m.Gen("run")
	if output := writesNothing(t, m, 0, "migrate", "--from", from, "-o", "api"); strings.Contains(output, "Cake.Default") {
		t.Errorf("the user has written the method:\n%s", output)
	}
	m.Go("vet", "./use")
}

func TestASecondModuleStaysWhereItsFunctionsAreUsed(t *testing.T) {
	t.Parallel()
	m, authors := newController(t)
	testenv.WriteTree(t, authors, map[string]string{"common/refs/v1/new.go": "package v1\n\nfunc New() ObjectReference { return ObjectReference{} }\n"})
	m.Write("more.go", "package main\n\nimport refs \"example.com/common/refs/v1\"\n\nvar _ = refs.New()\n")
	contains(t, m.Gen("migrate", "--from", filepath.Join(authors, "bakery", "apis"), "-o", "api").Stdout, "1 module no longer needed:\n  example.com/bakery\n")
	m.Go("vet", ".")

	m.Write("more.go", "package main\n")
	contains(t, m.Gen("migrate", "--from", from, "--from", "example.com/common/...", "-o", "api").Stdout, "1 module no longer needed:\n  example.com/common\n")
	dropAuthors(m)
	m.Go("vet", ".")
}

func TestPackagesThatAreNamedUnlikeTheirFolders(t *testing.T) {
	t.Parallel()
	m, authors := newController(t)
	testenv.WriteTree(t, authors, map[string]string{
		"common/money/pkg/api/amount.go": "package api\n\ntype Amount struct{ Cents *int `json:\"cents\"` }\n",
		"common/units/unit.go":           "package measures\n\ntype Unit string\n\nfunc New() Unit { return \"\" }\n",
		"bakery/apis/baking/v1/price.go": `package v1

import (
	"example.com/common/money/pkg/api"
	"example.com/common/units"
)

type Price struct {
	Amount api.Amount
	Per    measures.Unit
}
`,
	})
	m.Write("more.go", `package main

import (
	v1 "example.com/bakery/apis/baking/v1"
	"example.com/common/money/pkg/api"
	"example.com/common/units"
)

var _, _ = v1.Price{Amount: api.Amount{}}, measures.New()
`)
	contains(t, m.Gen("migrate", "--from", from, "-o", "api").Stderr, "the type of Per cannot be generated")
	contains(t, testenv.ReadFile(t, m.Path("more.go")), `api "example.com/user/api/money"`)
	m.Go("vet", ".")
}

func TestItAddsToAConfig(t *testing.T) {
	t.Parallel()
	m, _ := newController(t)
	m.Copy(testenv.Repo("crds"), "crds")
	const config = "# Ours.\nversion: 1\n\ninputs: [crds]\ninclude:\n    - Queue # Only this.\n\ntargets:\n    -   types:\n            output: own\n\n# The end.\n"
	m.Write("crdloom.yaml", config)
	m.Gen("types", "--config", "crdloom.yaml", "-o", "own", "--naming", "path")
	m.Gen("migrate", "--from", from, "-o", "api", "--getters")
	kept, rest, _ := strings.Cut(testenv.ReadFile(t, m.Path("crdloom.yaml")), "    - types:\n")
	if !strings.HasPrefix(config, kept) || !strings.Contains(kept, "output: own") {
		t.Errorf("the config's lines have changed:\n%s", kept)
	}
	contains(t, rest, "getters: true", "upstream-crds/bakery", "# The end.")
	writesNothing(t, m, 0, "run", "--check", "--no-cache")
	contains(t, writesNothing(t, m, 2, "migrate", "--from", from, "-o", "own"), "crdloom.yaml:10:", "migrate into another folder")
}

func TestAFaultLeavesTheModuleAsItWas(t *testing.T) {
	t.Parallel()
	m, authors := newController(t)
	fails := func(wanted string, args ...string) {
		t.Helper()
		contains(t, writesNothing(t, m, 2, append([]string{"migrate"}, args...)...), wanted)
	}
	fails("name the authors' packages with --from", "-o", "api")
	fails("no Go package matches", "--from", "example.com/bakery/typo/...", "-o", "api")
	fails("the version comes from go.mod", "--from", "example.com/bakery@v1.0.0", "-o", "api")
	fails("is not in the module", "--from", from, "-o", t.TempDir())
	fails("no kind of the CRDs has a Go type", testenv.Repo("crds"), "--from", from, "-o", "api")

	m.Write("broken/broken.go", "package broken\n\nimport _ \"example.com/bakery/apis/baking/v1\"\n\nfunc {\n")
	fails("broken.go:5:", "--from", from, "-o", "api")
	m.Write("broken/broken.go", "package broken\n")

	// This shows only while files are being written.
	m.Write("api/addtoscheme.go", "package api\n")
	fails("addtoscheme.go", "--from", from, "-o", "api")

	standard := testenv.ReadFile(t, filepath.Join(authors, crd))
	testenv.WriteTree(t, authors, map[string]string{
		"bakery/charts/crds/all.yaml":           standard,
		"bakery/config/experimental/cakes.yaml": strings.Replace(standard, "# new fields", "glaze: {type: string}", 1),
	})
	fails("several sets of CRDs", "--from", from, "-o", "out")
	fails("bakery/config/experimental\n", "--from", from, "-o", "out")
	if err := os.RemoveAll(filepath.Join(authors, "bakery", "config", "experimental")); err != nil {
		t.Fatal(err)
	}
	writesNothing(t, m, 1, "migrate", "--from", from, "-o", "out", "--check")
	for _, dir := range []string{"charts", "config"} {
		if err := os.RemoveAll(filepath.Join(authors, "bakery", dir)); err != nil {
			t.Fatal(err)
		}
	}
	fails("has no CRD of these packages' kinds; give them as INPUT", "--from", from, "-o", "out")
}

// The authors' module here is itself generated, which gives it the clients of k8s.io/code-generator.
func TestClientsMove(t *testing.T) {
	t.Parallel()
	m := testenv.NewModule(t)
	const theirs = "github.com/crdloom/crdloom/generated/api"
	m.Write("main.go", `package main

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	apply "`+theirs+`/client/applyconfiguration/messaging.example.com/v1"
	"`+theirs+`/client/clientset"
	"`+theirs+`/client/clientset/fake"
	"`+theirs+`/client/clientset/scheme"
	typed "`+theirs+`/client/clientset/typed/messaging.example.com/v1"
	"`+theirs+`/client/informers"
	group "`+theirs+`/client/informers/messaging.example.com"
	listers "`+theirs+`/client/listers/messaging.example.com/v1"
	v1 "`+theirs+`/messaging.example.com/v1"
)

func main() {
	var client clientset.Interface = fake.NewClientset(&v1.Broker{ObjectMeta: metav1.ObjectMeta{Name: "main"}})
	var brokers typed.BrokerInterface = client.MessagingV1().Brokers()
	var messaging group.Interface = informers.NewSharedInformerFactory(client, 0).Messaging()
	var _ listers.BrokerLister = messaging.V1().Brokers().Lister()
	broker, err := brokers.Apply(context.Background(), apply.Broker("main").WithLabels(map[string]string{"a": "b"}), metav1.ApplyOptions{FieldManager: "a"})
	fmt.Println(broker.Labels, err, scheme.Scheme.IsGroupRegistered(v1.GroupVersion.Group))
}
`)
	m.Gen("migrate", testenv.Repo("crds"), "--include", "Broker", "--from", theirs+"/...", "-o", "api")
	if source := testenv.ReadFile(t, m.Path("main.go")); strings.Contains(source, theirs) {
		t.Errorf("an import is left:\n%s", source)
	}
	contains(t, m.Go("run", "-ldflags=-w", ".").Stdout, "map[a:b] <nil> true")
}

func TestEveryFlagWorksOnTheAuthorsTypes(t *testing.T) {
	t.Parallel()
	m, _ := newController(t)
	before := m.Go("run", "-ldflags=-w", ".").Stdout
	m.Gen("migrate", "--from", from, "-o", "api", "--clients", "--getters", "--validation", "--conversion", "--embed-crds", "--reuse-k8s")
	dropAuthors(m)
	m.Write("copy_test.go", testenv.ReadFile(t, "testdata/copy_test.go.txt"))
	m.Go("build", "./api/...")
	m.Go("test", "-vet=off", "-ldflags=-w", ".")
	if after := m.Go("run", "-ldflags=-w", ".").Stdout; after != withNoLoss(t, before) {
		t.Errorf("the program prints something else:\n%s", cmp.Diff(withNoLoss(t, before), after))
	}
	m.Gen("docs", "--config", "crdloom.yaml", "-o", "site")
	m.Gen("diff", "crds", "crds", "--config", "crdloom.yaml")
}

func TestAProviderMoves(t *testing.T) {
	t.Parallel()
	m := testenv.NewModule(t)
	m.Gen("migrate", "--from", testenv.Repo("internal", "migrate", "upjet", "testdata", "rain", "apis"), "-o", "apis")
	contains(t, testenv.ReadFile(t, m.Path("crdloom.yaml")), "naming: upjet", "crossplane: v2", "facts: crdloom-provider.yaml", "crds/")
	writesNothing(t, m, 0, "run", "--no-cache")
}

func TestMarkersOfLearnedTypesGiveTheCRDBack(t *testing.T) {
	t.Parallel()
	m, _ := newController(t)
	m.Gen("migrate", "--from", from, "-o", "api")
	contains(t, m.Gen("verify", "--config", "crdloom.yaml").Stdout, " 0 differ")
}
