package migrate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestAChangedEncodingIsFoundThroughASchemeOrAnotherPackage(t *testing.T) {
	t.Parallel()
	m, authors := testenv.NewModule(t), t.TempDir()
	testenv.WriteTree(t, authors, filesOf(t, "authors.txtar"))
	for _, name := range []string{"bakery", "common"} {
		m.Go("mod", "edit", "-require=example.com/"+name+"@v0.0.0", "-replace=example.com/"+name+"="+authors+"/"+name)
	}
	requiresSprinkles := strings.Replace(testenv.ReadFile(t, filepath.Join(authors, crd)), "[flavour, ovenRef]", "[flavour, ovenRef, sprinkles]", 1)
	testenv.WriteTree(t, authors, map[string]string{crd: requiresSprinkles})
	const (
		head    = "package store\n\nimport v1 \"example.com/bakery/apis/baking/v1\"\n\n"
		written = `the authors' type does not write "sprinkles", and Sprinkles is now written as false`
	)
	m.Write("store/store.go", head+"var Register = v1.Install\n")
	contains(t, writesNothing(t, m, 1, "migrate", "--from", from, "-o", "api", "--check"), written)

	m.Write("store/store.go", head+"func Get() (*v1.Cake, error) { return nil, nil }\n")
	m.Write("use/use.go", "package use\n\nimport \"example.com/user/store\"\n\nvar cake, _ = store.Get()\n\nvar _ any = cake.Spec.Values\n")
	contains(t, writesNothing(t, m, 1, "migrate", "--from", from, "-o", "api", "--check"), written,
		"use.go:7:23: Values cannot be generated as the authors wrote it, and now holds *runtime.RawExtension")
}
