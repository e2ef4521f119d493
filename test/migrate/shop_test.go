package migrate_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/test/testenv"
)

// shop is a user's module that requires the first release of testdata/shop.txtar.
type shop struct {
	*testenv.Module
	*testenv.Proxy
	t *testing.T
	// from is the pattern of the authors' packages.
	from string
}

const shopImports = `package main

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"

	shop "example.com/published/shop/api/v1"
)

var _, _, _ = fmt.Sprint, runtime.NewScheme, serializer.CodecFactory{}
`

func newShop(t *testing.T, body string) *shop {
	t.Helper()
	return newShopOf(t, shopReleases(t), body)
}

// newShopWithEdit has published a v1.0.1, which is the first release with replacements in its file names and texts.
func newShopWithEdit(t *testing.T, body string, oldAndNew ...string) *shop {
	t.Helper()
	releases, edited, edit := shopReleases(t), map[string]string{}, strings.NewReplacer(oldAndNew...)
	for name, content := range releases[testenv.PublishedPrefix+"/shop@v1.0.0"] {
		edited[edit.Replace(name)] = edit.Replace(content)
	}
	releases[testenv.PublishedPrefix+"/shop@v1.0.1"] = edited
	s := newShopOf(t, releases, body)
	s.Publish("shop@v1.0.1")
	return s
}

func newShopOf(t *testing.T, releases map[string]map[string]string, body string) *shop {
	t.Helper()
	s := &shop{Module: testenv.NewModule(t), Proxy: testenv.NewProxy(t, releases), t: t}
	s.Module.Env, s.from = append(s.Module.Env, s.Proxy.Env...), s.Prefix+"/shop/api/..."
	s.Publish("money@v1.0.0", "money@v1.1.0", "shop@v1.0.0")
	s.Go("mod", "edit", "-require="+s.Prefix+"/shop@v1.0.0", "-require="+s.Prefix+"/money@v1.0.0")
	s.Go("mod", "download", s.Prefix+"/shop", s.Prefix+"/money")
	s.Write("main.go", s.Text(shopImports+"\nfunc main() {\n"+body+"\n}\n"))
	return s
}

// migrate also takes the authors out of go.mod.
func (s *shop) migrate(args ...string) testenv.Result {
	s.t.Helper()
	result := s.Gen(append([]string{"migrate", "--from", s.from, "-o", "api"}, args...)...)
	s.Go("mod", "edit", "-droprequire="+s.Prefix+"/shop", "-droprequire="+s.Prefix+"/money")
	return result
}

func (s *shop) read(name string) string { return testenv.ReadFile(s.t, s.Path(name)) }

// included returns the config's patterns without their group.
func (s *shop) included() string {
	var config struct{ Include []string }
	if err := yaml.Unmarshal([]byte(s.read("crdloom.yaml")), &config); err != nil {
		s.t.Fatal(err)
	}
	return strings.ReplaceAll(strings.Join(config.Include, " "), "shop.example.com/", "")
}

func shopReleases(t *testing.T) map[string]map[string]string {
	all, releases := filesOf(t, "shop.txtar"), map[string]map[string]string{}
	for _, line := range [][]string{{"money@v1.0.0", "money@v1.1.0"}, {"shop@v1.0.0", "shop@v1.1.0", "shop/v2@v2.0.0"}} {
		files := map[string]string{}
		for _, release := range line {
			for name, content := range all {
				if below, found := strings.CutPrefix(name, release+"/"); found {
					files[below] = content
				}
			}
			maps.DeleteFunc(files, func(_, content string) bool { return content == "" })
			if files["kinds.txt"] != "" {
				files["deploy/crds.yaml"] = "# The authors' licence.\n" + shopCRDs(files["kinds.txt"])
			}
			releases[testenv.PublishedPrefix+"/"+release] = maps.Clone(files)
		}
	}
	return releases
}

func shopCRDs(kinds string) (crds string) {
	for line := range strings.Lines(kinds) {
		words := slices.Collect(strings.FieldsSeq(line))
		crds += fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]ss.shop.example.com}
spec:
  group: shop.example.com
  scope: Namespaced
  names: {kind: %[1]s, plural: %[2]ss}
  versions:
    - name: %[3]s
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: %[4]s}}}}
`, words[0], strings.ToLower(words[0]), words[1], strings.Join(words[2:], " "))
	}
	return crds
}
