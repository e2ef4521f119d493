package diff_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/internal/compare/diff"
	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

// installed returns the CRDs of one side, under groups of their own so that both sides fit in one cluster.
// They have no status subresource, so that one creation shows what a creation and an update of the status would.
func installed(t *testing.T, s side, prefix string) (files map[string]string) {
	files, texts := map[string]string{}, []string{s.text}
	if s.dir != "" {
		texts = slices.Collect(maps.Values(testenv.ReadTree(t, s.dir)))
	}
	for _, text := range texts {
		var crd definition
		if err := yaml.Unmarshal([]byte(text), &crd); err != nil {
			t.Fatal(err)
		}
		crd.Spec.Group = prefix + crd.Spec.Group
		crd.Name = crd.Spec.Names.Plural + "." + crd.Spec.Group
		for _, version := range crd.Spec.Versions {
			if version.Subresources != nil {
				version.Subresources.Status = nil
			}
		}
		files[crd.Name+".json"] = jsonText(crd)
	}
	return files
}

// checkOnAServer creates each witness of some bumps on a real API server, under the old and the new CRDs.
func checkOnAServer(t *testing.T, bumps ...bump) (witnesses int) {
	dir := t.TempDir()
	for i, b := range bumps {
		testenv.WriteTree(t, dir, installed(t, b.old, fmt.Sprintf("old%d.", i)))
		testenv.WriteTree(t, dir, installed(t, b.new, fmt.Sprintf("new%d.", i)))
	}
	server, err := client.New(cluster.Start(t, dir).Config, client.Options{FieldValidation: "Ignore"})
	if err != nil {
		t.Fatal(err)
	}
	// create returns the object as it was sent and as it is read back, both without their headers.
	create := func(change diff.ObjectChange, prefix string) (sent, stored map[string]any, _ error) {
		if err := utiljson.Unmarshal([]byte(jsonText(change.Witness)), &sent); err != nil {
			t.Fatal(err)
		}
		object := (&unstructured.Unstructured{Object: sent}).DeepCopy()
		object.SetAPIVersion(prefix + object.GetAPIVersion())
		object.SetName(fmt.Sprint("witness", witnesses))
		err := server.Create(t.Context(), object)
		for _, key := range []string{"apiVersion", "metadata"} {
			delete(sent, key)
			delete(object.Object, key)
		}
		return sent, object.Object, err
	}
	for i, b := range bumps {
		for _, change := range b.report(t).Objects {
			// The server is older than our libraries, and checks neither the range of an int32 nor the newest formats.
			if change.Proof == nil || change.Code == "format-changed" {
				continue
			}
			witnesses++
			sent, was, err := create(change, fmt.Sprintf("old%d.", i))
			if err != nil || slices.ContainsFunc(differences(nil, sent, was), func(d difference) bool { return d.is == missing{} }) {
				t.Errorf("the old CRD does not store the witness whole (%v): %s", err, jsonText(change))
			}
			_, is, err := create(change, fmt.Sprintf("new%d.", i))
			if err == nil && (change.Effect == "refused" || len(differences(nil, was, is)) == 0) {
				t.Errorf("the new CRD gives %v, %s: %s", err, jsonText(is), jsonText(change))
			}
		}
	}
	return witnesses
}

func TestWitnessesHoldOnARealServer(t *testing.T) {
	t.Parallel()
	all := slices.Clone(hiddenBreaks)
	for _, p := range breaks {
		all = append(all, fieldBump{old: p.old, new: p.new})
	}
	var older, newer strings.Builder
	for i, f := range all {
		fmt.Fprintf(&older, "f%d: {type: object, properties: {f: {%s}}},", i, f.old)
		fmt.Fprintf(&newer, "f%d: {type: object, properties: {f: {%s}}},", i, f.new)
	}
	witnesses := checkOnAServer(t,
		between(versioned("None", "*"+older.String()), versioned("None", "*"+newer.String())),
		between(versioned("None", "*"+size), versioned("None", size, "*"+capacity)),
		between(versioned("None", "*"+size), versioned("None", size, "*size: {type: string, default: s}")))
	if witnesses < len(all)-8 {
		t.Errorf("%d changes have only %d witnesses", len(all), witnesses)
	}
}

func sharedBumps(t *testing.T, names ...string) (bumps []bump) {
	for _, name := range names {
		dir := testenv.Shared(t, "corpus", "bumps", name)
		bumps = append(bumps, bump{old: onDisk(filepath.Join(dir, "old")), new: onDisk(filepath.Join(dir, "new"))})
	}
	return bumps
}

func TestSharedBumpsHaveMostlyCertainBreaks(t *testing.T) {
	counts := map[string]int{}
	for _, b := range sharedBumps(t, "gateway-api", "prometheus", "gke") {
		for _, change := range b.report(t).Objects {
			counts[change.Certainty]++
			if (change.Proof != nil) != (change.Certainty == "certain" && change.Path != "") {
				t.Errorf("only a certain change at a path has a witness: %s", jsonText(change))
			}
		}
	}
	t.Log(counts)
	if counts["certain"] < 90 || counts["certain"] < 9*counts["possible"] {
		t.Errorf("got %v", counts)
	}
}

func TestCorpusWitnessesHoldOnARealServer(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("make corpus runs this")
	}
	t.Log(checkOnAServer(t, sharedBumps(t, "gateway-api", "prometheus", "gke")...), "witnesses")
}
