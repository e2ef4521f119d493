package conversion_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// multiVersionFiles returns the files of the kinds that have several versions.
func multiVersionFiles(t *testing.T, dir string) []string {
	files := map[string]bool{}
	for _, group := range roundtrip.Load(t, dir).Groups {
		for _, version := range group.Versions {
			for _, kind := range version.Kinds {
				if len(group.VersionsOf(kind.Name)) > 1 {
					files[kind.Pos.File] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(files))
}

func corpus(t *testing.T, parts ...string) string {
	if !testenv.FullCorpus() {
		t.Skip("this test runs under make corpus")
	}
	return testenv.Shared(t, parts...)
}

func TestCorpusOfProviders(t *testing.T) {
	gke, gcp := corpus(t, "corpus", "bumps", "gke"), multiVersionFiles(t, corpus(t, "corpus", "gcp", "crds"))
	u := newUser(t)
	u.generate("cases", []string{corpus(t, "cases", "crds")})
	u.generate("gke", []string{gke + "/old"}, "--naming", "path")
	u.generate("upjet", []string{gke + "/old"}, "--naming", "upjet", "--crossplane", "v2")
	u.generate("gcp", gcp, "--crossplane", "v2")
	u.generate("random", u.randomCRDs(60))
	u.test(30, "EveryPair")
}

func TestCorpusCatalog(t *testing.T) {
	files := multiVersionFiles(t, corpus(t, "corpus", "catalog", "crds"))
	u := newUser(t)
	u.generate("catalog", files)
	u.generate("aliased", files, "--naming", "path", "--share-types")
	u.test(5, "EveryPair")
}
