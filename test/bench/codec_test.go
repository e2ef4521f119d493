//go:build unix

package bench

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/test/roundtrip"
	"github.com/crdloom/crdloom/test/testenv"
)

// listCost is what testdata/codec prints for one package. Bytes are those that decoded lists retain, and the rest is nanoseconds.
// Check is the part of Encode that encoding/json spends on what a MarshalJSON method has returned.
type listCost struct{ Decode, Encode, Check, DeepCopy, Bytes float64 }

func BenchmarkAgainstTheAuthorsTypes(b *testing.B) {
	module := testenv.NewModule(b)
	inputs := []string{"types", crds(b, "operators/gateway-api"), crds(b, "operators/prometheus")}
	module.Gen(append(inputs, "-o", "own", "--reuse-k8s=false")...)
	module.Gen(append(inputs, "-o", "reused", "--reuse-k8s")...)
	module.Copy("testdata/codec", "codec")
	module.Go("get", "sigs.k8s.io/gateway-api/apis/v1@v1.6.1", "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/...@v0.93.0")
	module.Go("build", "-ldflags=-w", "-o", "_codec", "./codec")
	for _, set := range []string{"gateway-api", "prometheus"} {
		for _, isNewer := range []bool{false, true} {
			module.Write("lists.json", storedLists(b, set, isNewer))
			var costs map[string]listCost
			must(b, json.Unmarshal([]byte(testenv.MustRun(b, module.Dir, []string{"GOMAXPROCS=1"}, module.Path("_codec")).Stdout), &costs))
			what := set
			if isNewer {
				what += " with unknown keys"
			}
			compareCosts(what, costs["own"], costs["authors"])
			compareCosts(what+", --reuse-k8s", costs["reused"], costs["authors"])
		}
	}
}

func compareCosts(what string, ours, theirs listCost) {
	times := func(step string, ours, theirs, target float64) {
		atMost(what+": "+step, fmt.Sprintf("%.2f ms", ours/1e6), fmt.Sprintf("%.2f ms", theirs/1e6), ours/theirs, target)
	}
	times("decoding", ours.Decode, theirs.Decode, 1)
	times(fmt.Sprintf("encoding, at best %.1f times", ours.Check/theirs.Encode), ours.Encode, theirs.Encode, 2)
	times("DeepCopy", ours.DeepCopy, theirs.DeepCopy, 1.1)
	atMost(what+": retained memory", fmt.Sprintf("%.0f KiB", ours.Bytes/1024), fmt.Sprintf("%.0f KiB", theirs.Bytes/1024), ours.Bytes/theirs.Bytes, 1.1)
}

// storedLists returns a set's objects as a server would list them: one list for each kind, with defaults and the server's metadata.
func storedLists(b *testing.B, set string, isNewer bool) string {
	objects := roundtrip.ReadObjects(b, testenv.Shared(b, "corpus", "operators", set, "objects.yaml"))
	var lists []map[string]any
	for kind := range roundtrip.Load(b, crds(b, "operators/"+set)).Kinds() {
		validator, err := apiserver.NewValidator(kind.Schema.ValidationProps(), true)
		must(b, err)
		var items []any
		for _, object := range objects {
			if object["apiVersion"] != kind.APIVersion() || object["kind"] != kind.Name {
				continue
			}
			stored, _ := validator.Stored(object)
			metadata, _ := stored["metadata"].(map[string]any)
			if metadata == nil {
				continue
			}
			metadata["uid"], metadata["resourceVersion"] = "0b2f5a9e-6c1d-4e7b-9a38-5d4c3b2a1f00", "1234567"
			metadata["creationTimestamp"], metadata["generation"] = "2030-01-02T03:04:05Z", 1
			if spec, _ := stored["spec"].(map[string]any); isNewer && spec != nil {
				spec["newerMode"] = "Automatic"
			}
			items = append(items, stored)
		}
		if items != nil && kind.Version == "v1" {
			lists = append(lists, map[string]any{"apiVersion": kind.APIVersion(), "kind": kind.Name + "List", "items": items})
		}
	}
	text, err := json.Marshal(lists)
	must(b, err)
	return string(text)
}
