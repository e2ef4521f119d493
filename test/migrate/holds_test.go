package migrate_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom"
	"github.com/crdloom/crdloom/test/testenv"
)

var holding = map[string]string{
	"use.go": `package use

import (
	_ "example.com/guard" // holds: this import is of example.com/guard // left: may register them
	"example.com/vault/api/names"
	v1 "example.com/vault/api/v1"
	other "example.com/vault/other/v1"
	"example.com/vault/util"
)

var (
	_ = v1.Safe{}
	_ = names.Owner
	_ = util.Open     // holds: util.Open is in the authors' package | write your own // left: util.Open
	_ = other.Alarm{} // holds: name that API in --from // left: v1.Alarm
)
`,
	"library/library.go": `package library

import (
	"example.com/guard"
	"example.com/guard/labels"
	"example.com/guard/plain"
	v1 "example.com/vault/api/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

type manager interface{ GetScheme() *runtime.Scheme }

func Use(scheme *runtime.Scheme, object runtime.Object, m manager, value any) {
	guard.IsSafe(&v1.Safe{})        // holds: needs the authors' package example.com/vault/api/v1 // left: guard.IsSafe can take or give a Safe
	guard.IsSafe([]v1.Door{})       // holds: guard.IsSafe // left: a Door
	guard.IsSafe(object)            // holds: guard.IsSafe // left: an object of any kind
	guard.IsSafe(value)             // holds: guard.IsSafe // left: a value of any type
	guard.Setup(scheme)             // holds: guard.Setup // left: a scheme
	guard.SetupWith(m)              // holds: guard.SetupWith // left: a scheme
	_ = guard.Newest().(*v1.Safe)   // holds: guard.Newest // left: an object of any kind
	_ = guard.Setup                 // holds: guard.Setup // left: a scheme
	_ = guard.Guard{Scheme: scheme} // holds: guard.Guard // left: a scheme
	_ = guard.Guard{Name: "a"}      // holds: guard.Guard
	guard.IsSafe(guard.Version())   // holds: guard.Version
	labels.Of(object)               // holds: needs the authors' package example.com/vault/api/names
	plain.Of(object)
}
`,
}

func TestAModuleThatCannotLeaveIsSaidFirst(t *testing.T) {
	t.Parallel()
	m, _ := newVaultUser(t, holding)
	m.Go("mod", "edit", "-tool=example.com/vault/cmd/open")
	output := writesNothing(t, m, 1, migrateVault...)
	contains(t, output, "\ngo.mod:", "the tool example.com/vault/cmd/open is in the authors' module")
	listsMarked(t, output, "holds", holding)
	if !strings.HasPrefix(output, "example.com/vault cannot leave") || !strings.Contains(output, "--force") || strings.Contains(output, "warning") {
		t.Errorf("the reason is not first and alone:\n%s", output)
	}
	if _, err := os.Stat(m.Path("api")); err == nil {
		t.Error("the output folder was made")
	}

	forced := exits(t, m.TryGen(append(slices.Clone(migrateVault), "--force")...), 1)
	listsMarked(t, forced.Stdout, "left", holding)
	if strings.Contains(forced.Stdout, "no longer needed") || strings.Contains(forced.Stderr, "guard") {
		t.Errorf("got:\n%s%s", forced.Stdout, forced.Stderr)
	}
	m.Go("vet", "./library")
}

func TestTheLibraryWritesNothingForAModuleThatCannotLeave(t *testing.T) {
	m, _ := newVaultUser(t, holding)
	t.Chdir(m.Dir)
	t.Setenv("GOWORK", "off")
	options := crdloom.MigrateOptions{From: []string{"example.com/vault/api/..."}, Types: crdloom.TypesOptions{Dir: "api"}}
	migration, err := crdloom.Migrate(t.Context(), crdloom.Options{NoCache: true}, options)
	if err != nil {
		t.Fatal(err)
	}
	changes, err := migration.Write(t.Context())
	if err != nil || len(changes) > 0 || len(migration.Left) == 0 || !slices.Equal(migration.Held, []string{"example.com/vault"}) {
		t.Errorf("got the changes %v, %v, and %+v", changes, err, migration)
	}
}

func TestACopyInTheModuleHoldsNothing(t *testing.T) {
	t.Parallel()
	m, authors := newVaultUser(t, map[string]string{
		"use.go":    "package use\n\nimport (\n\tv1 \"example.com/user/copy/api/v1\"\n\t\"example.com/user/copy/util\"\n)\n\nvar _, _ = v1.Safe{}, util.Open\n",
		"script.go": "//go:build ignore\n\npackage main\n\nimport _ \"example.com/vault/util\"\n",
	})
	m.Copy(filepath.Join(authors, "vault"), "copy")
	if err := os.Remove(m.Path("copy/go.mod")); err != nil {
		t.Fatal(err)
	}
	m.Gen("migrate", "copy/crds", "--from", "./copy/api", "-o", "api")
	contains(t, testenv.ReadFile(t, m.Path("use.go")), "example.com/user/api/")
	m.Go("vet", ".")
}
