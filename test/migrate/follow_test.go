package migrate_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

const orderProgram = `fmt.Println(shop.Order{Spec: shop.OrderSpec{Item: shop.Article{SKU: "a"}, Speed: shop.Slow, Gift: true, Note: "n"}}.Spec.Item.SKU)`

func TestANewReleaseAddsToOurNamesAndKeepsThem(t *testing.T) {
	t.Parallel()
	s := newShop(t, orderProgram)
	s.migrate()
	s.Write("crdloom.yaml", s.read("crdloom.yaml")+"\n\n# Ours.\ninitialisms:   [SKU]\n")
	config, goMod, goSum := s.read("crdloom.yaml"), s.read("go.mod"), s.read("go.sum")
	contains(t, writesNothing(t, s.Module, 0, "migrate", "--to", "latest"), "stays at v1.0.0")
	contains(t, writesNothing(t, s.Module, 2, "migrate", "--to", "v1.7.0"), "crdloom.yaml:", "v1.7.0")

	s.Publish("shop@v1.1.0")
	contains(t, writesNothing(t, s.Module, 1, "migrate", "--to", "latest", "--check"), "Order: 5 fields")
	result := s.Gen("migrate", "--to", "v1.1.0")
	contains(t, result.Stdout, "Order: 5 fields", "Nothing breaks")
	contains(t, result.Stderr, "the authors call this type Product; it stays Article")
	if want := strings.Replace(config, "v1.0.0", "v1.1.0", 1); s.read("crdloom.yaml") != want || s.read("go.mod") != goMod || s.read("go.sum") != goSum {
		t.Errorf("go.mod or go.sum has changed, or more of the config than the version:\n%s", s.read("crdloom.yaml"))
	}
	writesNothing(t, s.Module, 0, "migrate", "--to", "v1.1.0")
	writesNothing(t, s.Module, 0, "run", "--no-cache")

	s.Gen("migrate", "--include", "Refund")
	s.Write("bumped/main.go", `package main

import (
	"encoding/json"
	"os"

	"example.com/user/api/money"
	shop "example.com/user/api/shop/v1"
)

var _ = shop.RefundClaim{Returned: shop.Article{}}

func main() {
	json.NewEncoder(os.Stdout).Encode(shop.OrderSpec{
		Item: shop.Product{Hue: "red"}, Address: shop.Address{Road: "r"}, Speed: shop.Express + shop.Leisurely, Gift: true,
		Gift_: &shop.Wrapping{Sheet: "s"}, Price: money.Amount{Currency: money.Euro}, Clock: &shop.Clock{Hour: new(int64(1))},
	})
}
`)
	contains(t, s.Go("run", "-ldflags=-w", "./bumped").Stdout,
		`{"item":{"sku":"","colour":"red"},"street":"r","speed":"expressslow","gift":true,"wrap":{"paper":"s"},"price":{"cents":0,"currency":"EUR"},"clock":{"hour":1}}`)
	s.Go("vet", "./...")
}

func TestAReleaseThatRemovesThingsIsReportedAndFollowed(t *testing.T) {
	t.Parallel()
	s := newShop(t, orderProgram)
	s.migrate("--include", "Shelf,v1alpha1/Coupon")
	s.Publish("shop/v2@v2.0.0")
	const copied = "crds/shop/shop.example.com_orders.yaml"
	s.Write("crds/shop/README.md", "Ours.\n")
	s.Write(copied, strings.ReplaceAll(s.read(copied), "\n", "\r\n"))
	s.Write("crds/shop/shop.example.com_shelfs.yaml", s.read("crds/shop/shop.example.com_shelfs.yaml")+"# Ours.\n")
	if output := writesNothing(t, s.Module, 2, "migrate", "--to", "v2.0.0"); strings.Count(output, "was changed after gen migrate made it") != 1 {
		t.Errorf("one copy was edited:\n%s", output)
	}

	result := s.TryGen("migrate", "--to", "v2.0.0", "--force")
	contains(t, result.Stdout, "spec.note: field removed", "Shelf", `Release: value changed from "one" to "two"`)
	contains(t, result.Stderr, "the release has no shop.example.com/v1alpha1/Coupon; generating shop.example.com/v1/Coupon in its place")
	if result.ExitCode != 1 || s.included() != "v1/Order v1/Coupon" || s.read("crds/shop/README.md") != "Ours.\n" {
		t.Errorf("exit %d, and the config includes %s", result.ExitCode, s.included())
	}
	contains(t, s.read("crdloom.yaml"), "module: "+s.Prefix+"/shop/v2\n", "- "+s.Prefix+"/shop/v2/api/...\n")
	s.Write("more.go", "package main\n\nimport shop \"example.com/user/api/shop/v1\"\n\nvar _ = shop.Coupon{Spec: shop.Voucher{}}\n")
	s.Go("vet", "./...")
	writesNothing(t, s.Module, 0, "run", "--no-cache")
	writesNothing(t, s.Module, 0, "migrate", "--to", "latest")
}

func TestAllKindsFollowWhereNoneIsListed(t *testing.T) {
	t.Parallel()
	s := newShop(t, "_ = shop.Slow")
	s.Gen("migrate", s.Text("go:example.com/published/shop//deploy"), "--from", s.from, "-o", "api")
	s.Publish("shop@v1.1.0")
	contains(t, s.Gen("migrate", "--to", "latest").Stdout, "Refund: new kind")
	contains(t, s.read("api/shop/v1/refund_types.go"), "type RefundClaim struct", "Returned Article")
}

func TestAMigrationWithNoRecordIsFollowed(t *testing.T) {
	t.Parallel()
	s := newShop(t, orderProgram)
	s.migrate()
	s.Write("crdloom.yaml", regexp.MustCompile(`(?m)^sources:\n( .*\n)+`).ReplaceAllString(s.read("crdloom.yaml"), ""))
	if err := os.Remove(s.Path("crds/shop/.crdloom-copies")); err != nil {
		t.Fatal(err)
	}
	s.Publish("shop@v1.1.0")
	contains(t, writesNothing(t, s.Module, 2, "migrate", "--to", "v1.1.0"), "give the --from and the -o of the first migration")
	s.Gen("migrate", "--to", "v1.1.0", "--from", s.from, "-o", "api")
	contains(t, s.read("crdloom.yaml"), "version: v1.1.0", "copies: crds/shop")
	contains(t, s.read("api/shop/v1/order_types.go"), "type Wrapping struct")
}

func TestTheBumpJobFollowsTheAuthors(t *testing.T) {
	t.Parallel()
	s := newShop(t, orderProgram)
	s.migrate()
	job := testenv.NewBumpJob(t, s.Module.Env, s.Dir)
	if got := job.Run(); got != "" {
		t.Errorf("with no new release, gh was told: %s", got)
	}
	s.Publish("shop@v1.1.0")
	contains(t, job.Run(), "opened crd-bump-2-1", "Order")
	contains(t, job.Git("show", "crd-bump-2-1:api/shop/v1/order_types.go"), "type Wrapping struct")
}

func TestAReleaseReplacesNoFileThatTheUserAdded(t *testing.T) {
	t.Parallel()
	s := newShop(t, orderProgram)
	s.migrate()
	s.Publish("shop@v1.1.0")
	own := shopCRDs("Till v1 {ours: {type: boolean}}")
	s.Write("crds/shop/tills.yaml", own)
	contains(t, writesNothing(t, s.Module, 2, "migrate", "--to", "v1.1.0"), "tills.yaml: gen migrate did not make this file")

	if err := os.Remove(s.Path("crds/shop/tills.yaml")); err != nil {
		t.Fatal(err)
	}
	s.Write("ours/tills.yaml", own)
	s.Write("crdloom.yaml", strings.Replace(s.read("crdloom.yaml"), "inputs:\n", "inputs:\n  - ours\n", 1))
	s.Gen("migrate", "--to", "v1.1.0", "--include", "Till")
	contains(t, s.read("api/shop/v1/till_types.go"), `json:"ours,`)
}

func TestFromOnlyChoosesTheSourceToMove(t *testing.T) {
	t.Parallel()
	s := newShop(t, orderProgram)
	s.migrate()
	for _, below := range []string{"", "/...", "/api/v1"} {
		writesNothing(t, s.Module, 0, "migrate", "--to", "v1.0.0", "--from", s.Prefix+"/shop"+below)
	}
	s.Publish("shop/v2@v2.0.0")
	result := s.TryGen("migrate", "--to", "v2.0.0", "--from", s.Prefix+"/shop/v2/api/...")
	if strings.Contains(result.Stderr, "has no package") {
		t.Errorf("the new path is taken for an old one:\n%s", result.Stderr)
	}
	contains(t, s.read("crdloom.yaml"), "packages:\n      - "+s.Prefix+"/shop/v2/api/...\n    output")
}

func TestPackagesThatTheAuthorsMoveAreFollowed(t *testing.T) {
	t.Parallel()
	s := newShopWithEdit(t, orderProgram, "api/", "pkg/apis/shop/", "type Speed string", "type Speed string\n\nconst Fast Speed = `fast`")
	s.migrate()
	contains(t, writesNothing(t, s.Module, 2, "migrate", "--to", "v1.0.1"), "name those that replace them with --from")
	s.Gen("migrate", "--to", "v1.0.1", "--from", s.Prefix+"/shop/pkg/apis/...")
	s.Gen("migrate", "--include", "Shelf")
	s.Write("more.go", "package main\n\nimport shop \"example.com/user/api/shop/v1\"\n\nvar _, _ = shop.Fast, shop.Shelf{Spec: shop.ShelfLayout{}}\n")
	s.Go("vet", "./...")
	writesNothing(t, s.Module, 0, "migrate", "--to", "latest")
}

func TestAPackageThatAReleaseDropsLeavesTheRecord(t *testing.T) {
	t.Parallel()
	s := newShop(t, orderProgram)
	s.from = s.Prefix + "/shop/api/v1"
	s.migrate("--from", s.from+"alpha1", "--include", "Coupon")
	s.Publish("shop/v2@v2.0.0")
	contains(t, s.TryGen("migrate", "--to", "v2.0.0").Stderr, "v2.0.0 has no package "+s.Prefix+"/shop/v2/api/v1alpha1")
	contains(t, s.read("api/shop/v1/coupon_types.go"), "type Voucher struct")
}

func TestAFolderIsFollowedUntilAVersionIsNamed(t *testing.T) {
	t.Parallel()
	s, fork := newShop(t, orderProgram), t.TempDir()
	for name, content := range shopReleases(t)[testenv.PublishedPrefix+"/shop@v1.0.0"] {
		testenv.WriteTree(t, fork, map[string]string{name: s.Text(content)})
	}
	s.Go("mod", "edit", "-replace="+s.Prefix+"/shop="+fork)
	s.migrate()
	s.Publish("shop@v1.1.0")
	testenv.WriteTree(t, fork, map[string]string{"api/v1/patch.go": "package v1\n\nconst Patched Speed = `patched`\n"})
	contains(t, s.Gen("migrate", "--to", "latest").Stderr, "/shop was read from ")
	contains(t, s.read(names), "Patched")

	if err := os.RemoveAll(fork); err != nil {
		t.Fatal(err)
	}
	contains(t, writesNothing(t, s.Module, 2, "migrate", "--to", "latest"), "is missing; restore it")
	contains(t, s.Gen("migrate", "--to", "v1.1.0").Stderr, "is now at v1.1.0, and no longer read from ")
	contains(t, s.read("crdloom.yaml"), "version: 1\n\ninputs:", "version: v1.1.0")
}

func TestATargetThatSharesTheInputsSharesTheirKinds(t *testing.T) {
	t.Parallel()
	s := newShop(t, orderProgram)
	s.migrate("--include", "v1alpha1/Coupon")
	s.Write("crdloom.yaml", strings.Replace(s.read("crdloom.yaml"), "sources:\n", "  - docs: {output: site}\nsources:\n", 1))
	s.Gen("run")
	const advice = "these CRDs are also the inputs of site; run gen run"
	if output := writesNothing(t, s.Module, 0, "migrate", "--to", "latest"); strings.Contains(output, advice) {
		t.Errorf("nothing has changed:\n%s", output)
	}
	s.Publish("shop/v2@v2.0.0")
	contains(t, s.TryGen("migrate", "--to", "v2.0.0").Stderr, advice)
	contains(t, s.Gen("migrate", "--include", "Till").Stderr, advice)
	if s.Gen("run"); s.included() != "v1/Order v1/Coupon Till" {
		t.Errorf("the config includes %s", s.included())
	}
}

func TestAFieldFollowsItsNewKey(t *testing.T) {
	t.Parallel()
	s := newShopWithEdit(t, orderProgram, "gift: {", "present: {", `json:"gift`, `json:"present`)
	s.migrate()
	result := s.TryGen("migrate", "--to", "v1.0.1")
	contains(t, result.Stdout+result.Stderr, "spec.gift: field removed", `OrderSpec.Gift is now written as "present"`, "0 breaking changes for Go callers")
	contains(t, strings.Join(strings.Fields(s.read("api/shop/v1/order_types.go")), " "), "Gift bool `json:\"present,omitempty\"`")
	writesNothing(t, s.Module, 0, "run", "--no-cache")
}
