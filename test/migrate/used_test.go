package migrate_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestOnlyTheKindsInUseAreGenerated(t *testing.T) {
	t.Parallel()
	const registered = "scheme := runtime.NewScheme(); _ = shop.AddToScheme(scheme); _ = shop.Order{}\n"
	const ofV1 = "v1/Order v1/Shelf v1/Till"
	for name, c := range map[string]struct{ body, flags, want string }{
		"a kind, and a part of another": {body: "_, _ = shop.Order{}, shop.ShelfLayout{}", want: "v1/Order"},
		"registered":                    {body: registered, want: "v1/Order"},
		"named in a string":             {body: registered + `_ = shop.GroupVersion.WithKind("Till")`, want: "v1/Order v1/Till"},
		"only registered":               {body: "_ = shop.AddToScheme", want: ofV1},
		"decoded by the scheme":         {body: registered + "_ = serializer.NewCodecFactory(scheme).UniversalDeserializer()", want: ofV1},
		"made by the scheme":            {body: registered + "_ = scheme.New", want: ofV1},
		"no kind":                       {body: "_ = shop.Slow", want: ""},
		"no kind, and --include":        {body: "_ = shop.Slow", flags: "--include Coupon", want: "Coupon"},
		"widened":                       {body: "_ = shop.Order{}", flags: "--include Coupon", want: "Coupon v1/Order"},
		"narrowed":                      {body: "_ = shop.AddToScheme", flags: "--exclude Till", want: "v1/Order v1/Shelf"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, c.body)
			s.migrate(strings.Fields(c.flags)...)
			if got := s.included(); got != c.want {
				t.Errorf("the config includes %q, not %q", got, c.want)
			}
			writesNothing(t, s.Module, 0, append([]string{"migrate", "--from", s.from, "-o", "api"}, strings.Fields(c.flags)...)...)
		})
	}
}

func TestAKindIsAddedAfterTheAuthorsHaveLeft(t *testing.T) {
	t.Parallel()
	s := newShop(t, "_, _ = shop.ShelfLayout{}, old.Coupon{}")
	s.Write("main.go", strings.Replace(s.read("main.go"), `"fmt"`, `"fmt"; old "`+s.Prefix+`/shop/api/v1alpha1"`, 1))
	contains(t, s.migrate().Stderr, "leaving out 3 kinds that the module does not use", "gen migrate --include v1/Till")
	copies := testenv.ReadTree(t, s.Path("crds/shop"))
	if got := slices.Sorted(maps.Keys(copies)); !slices.Equal(got, []string{".crdloom-copies", "shop.example.com_coupons.yaml"}) {
		t.Errorf("the copies are %v", got)
	}
	contains(t, copies["shop.example.com_coupons.yaml"], "# The authors' licence.\n")

	contains(t, writesNothing(t, s.Module, 2, "migrate", "--include", "Shelve"), `did you mean "Shelf"?`)
	contains(t, writesNothing(t, s.Module, 2, "migrate", "--exclude", "Coupon"), "to drop a kind, take it out of include in crdloom.yaml")
	goMod := s.read("go.mod")
	s.Gen("migrate", "--include", "Shelf")
	s.Write("more.go", "package main\n\nimport shop \"example.com/user/api/shop/v1\"\n\nvar _ = shop.Shelf{Spec: shop.ShelfLayout{Centimetres: 1}}\n")
	s.Go("vet", "./...")
	if writesNothing(t, s.Module, 0, "run", "--no-cache"); s.read("go.mod") != goMod {
		t.Error("go.mod has changed")
	}
}

func TestCopiesKeepClearOfTheUsersFiles(t *testing.T) {
	t.Parallel()
	m, _ := newController(t)
	own := map[string]string{"crds/own.yaml": "a: 1\n", "upstream-crds/bakery/cakes.yaml": "b: 2\n"}
	testenv.WriteTree(t, m.Dir, own)
	m.Gen("migrate", "--from", from, "-o", "api")
	for name, content := range own {
		contains(t, testenv.ReadFile(t, m.Path(name)), content)
	}
	contains(t, testenv.ReadFile(t, m.Path("crdloom.yaml")), "copies: upstream-crds-2/bakery")
	writesNothing(t, m, 0, "migrate", "--from", from, "-o", "api")
}

func TestSetsOfCRDsAreComparedAsGenTypesDoes(t *testing.T) {
	t.Parallel()
	m, authors := newController(t)
	standard := testenv.ReadFile(t, filepath.Join(authors, crd))
	for old, other := range map[string]string{
		"scope: Namespaced":       "scope: Cluster",
		"slices: {type: integer}": "slices: {type: integer, maximum: 9}",
		"box: {type: string}":     `box: {type: string, x-kubernetes-validations: [{rule: "self != 'a'"}]}`,
	} {
		testenv.WriteTree(t, authors, map[string]string{"bakery/deploy/cakes.yaml": strings.Replace(standard, old, other, 1)})
		contains(t, writesNothing(t, m, 2, "migrate", "--from", from, "-o", "api"), "several sets of CRDs", "bakery/deploy\n")
	}
}

func TestAKindIsUsedThroughAnyPartOfItsClient(t *testing.T) {
	t.Parallel()
	const theirs = "github.com/crdloom/crdloom/generated/api"
	for use, client := range map[string]string{
		"client.MessagingV1Interface.Brokers": "clientset/typed",
		"client.BrokersGetter(nil)":           "clientset/typed",
		"client.NewBrokerLister":              "listers",
	} {
		t.Run(use, func(t *testing.T) {
			t.Parallel()
			m := testenv.NewModule(t)
			m.Write("use.go", fmt.Sprintf("package user\n\nimport (\n\tclient %q\n\tcloud %q\n)\n\nvar _, _ = %s, cloud.Network{}\n",
				theirs+"/client/"+client+"/messaging.example.com/v1", theirs+"/cloud.example.com/v1beta1", use))
			m.Gen("migrate", testenv.Repo("crds"), "--from", theirs+"/...", "-o", "api")
			contains(t, testenv.ReadFile(t, m.Path("crdloom.yaml")), "- messaging.example.com/v1/Broker\n")
		})
	}
}

func TestAModuleThatGoModRequiresOnlyThroughAnotherIsRead(t *testing.T) {
	t.Parallel()
	s := newShop(t, orderProgram)
	s.Go("mod", "edit", "-droprequire="+s.Prefix+"/money")
	goMod, goSum := s.read("go.mod"), s.read("go.sum")
	s.Gen("migrate", "--from", s.from, "--from", s.Prefix+"/money", "-o", "api")
	contains(t, s.read("api/shop/v1/order_types.go"), "Price money.Amount")
	if s.read("go.mod") != goMod || s.read("go.sum") != goSum {
		t.Error("go.mod or go.sum has changed")
	}
}

func TestAnAddedKindComesFromTheReleaseOfTheOtherCopies(t *testing.T) {
	t.Parallel()
	s := newShopWithEdit(t, orderProgram, "height: {", "height: {maximum: 9, ")
	s.migrate("go:" + s.Prefix + "/shop@v1.0.1//deploy")
	s.Gen("migrate", "--include", "Shelf")
	contains(t, s.read("crds/shop/shop.example.com_shelfs.yaml"), "maximum: 9")
}
