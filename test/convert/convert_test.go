// Package convert_test runs what gen convert prints, and expects the manifests back.
package convert_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// set is CRDs and objects of their kinds.
type set struct {
	crds []string
	// manifests is the file that has the objects.
	manifests string
	objects   []map[string]any
	kinds     map[string]*schema.Kind
}

func newSet(tb testing.TB, manifests string, crds ...string) set {
	tb.Helper()
	s := set{crds: crds, manifests: manifests, objects: roundtrip.ReadObjects(tb, manifests), kinds: map[string]*schema.Kind{}}
	for kind := range roundtrip.Load(tb, crds...).Kinds() {
		s.kinds[kind.String()] = kind
	}
	return s
}

func (s set) kindOf(object map[string]any) *schema.Kind {
	return s.kinds[fmt.Sprint(object["apiVersion"], "/", object["kind"])]
}

// streamFile writes objects to one file, and returns its path.
func streamFile[Object any](tb testing.TB, objects []Object) string {
	tb.Helper()
	var stream []string
	for _, object := range objects {
		encoded, err := json.Marshal(object)
		if err != nil {
			tb.Fatal(err)
		}
		stream = append(stream, strings.ReplaceAll(string(encoded), "\uFEFF", `\uFEFF`))
	}
	dir := tb.TempDir()
	testenv.WriteTree(tb, dir, map[string]string{"objects.yaml": strings.Join(stream, "\n---\n")})
	return filepath.Join(dir, "objects.yaml")
}

// with returns the set with other objects.
func (s set) with(tb testing.TB, objects []map[string]any) set {
	s.manifests, s.objects = streamFile(tb, objects), objects
	return s
}

func (s set) only(tb testing.TB, keep func(map[string]any) bool) set {
	return s.with(tb, slices.DeleteFunc(slices.Clone(s.objects), func(object map[string]any) bool { return !keep(object) }))
}

func (s set) convert(module *testenv.Module, flags ...string) testenv.Result {
	args := append([]string{"convert", s.manifests}, flags...)
	for _, input := range s.crds {
		args = append(args, "--crds", input)
	}
	return module.Gen(args...)
}

func awkward(tb testing.TB) set {
	return newSet(tb, testenv.Repo("test/convert/testdata/awkward.yaml"), testenv.Repo("crds"))
}

func sharedSet(tb testing.TB, folder string) set {
	return newSet(tb, testenv.Shared(tb, folder, "objects.yaml"), testenv.Shared(tb, folder, "crds"))
}

// operators has every object under make corpus, and else a sample.
func operators(tb testing.TB) []set {
	var sets []set
	for _, name := range []string{"gateway-api", "prometheus", "strimzi"} {
		s, count := sharedSet(tb, "corpus/operators/"+name), 0
		if !testenv.FullCorpus() {
			s = s.only(tb, func(map[string]any) bool { count++; return count%12 == 1 })
		}
		sets = append(sets, s)
	}
	return sets
}

// gcpSample takes some of the CRDs, and the objects of their kinds.
func gcpSample(tb testing.TB) set {
	tb.Helper()
	nth, dir := 100, testenv.Shared(tb, "corpus/gcp/crds")
	if testenv.FullCorpus() {
		nth = 15
	}
	names, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
	var crds []string
	for i := 0; i < len(names); i += nth {
		crds = append(crds, names[i])
	}
	s := newSet(tb, testenv.Shared(tb, "corpus/gcp/objects.yaml"), crds...)
	return s.only(tb, func(object map[string]any) bool { return s.kindOf(object) != nil })
}

// asWritten returns an object without what a server sets.
func asWritten(object map[string]any) map[string]any {
	object = maps.Clone(object)
	delete(object, "status")
	if metadata, found := object["metadata"].(map[string]any); found {
		metadata = maps.Clone(metadata)
		maps.DeleteFunc(metadata, func(key string, _ any) bool {
			return !slices.Contains([]string{"name", "generateName", "namespace", "labels", "annotations", "finalizers", "ownerReferences"}, key)
		})
		object["metadata"] = metadata
	}
	return object
}

func wantAll(tb testing.TB, text string, wanted ...string) {
	tb.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			tb.Errorf("%q is missing from\n%.3000s", want, text)
		}
	}
}

// commentsOfAwkward are those that both languages keep.
var commentsOfAwkward = []string{"Text that means something in Go or in HCL.", "beside the kind", "above a key", "*/ beside a value", "above an item", "inside what the schema"}
