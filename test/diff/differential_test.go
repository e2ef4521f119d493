package diff_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdloom/crdloom/internal/compare/diff"
	"github.com/crdloom/crdloom/test/random"
	"github.com/crdloom/crdloom/test/testenv"
)

// randomBump returns two CRDs that a server accepts. Objects are sent as their first version.
func randomBump(t *testing.T, maker *random.Source) (older, newer *definition) {
	for {
		older = maker.CRD("example.com", "Widget")
		root := random.Props{Type: "object", Properties: map[string]random.Props{"spec": maker.Dense(2)}}
		if maker.IntN(3) > 0 {
			root.Properties["spec"] = maker.DenseObject(2)
		}
		older.Spec.Versions = []apiextensionsv1.CustomResourceDefinitionVersion{
			{Name: "v1", Served: true, Storage: true, Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &root}},
		}
		if maker.IntN(8) == 0 {
			older = withStorageVersion(maker, older)
		}
		if isAccepted(t, older) {
			break
		}
	}
	for {
		newer = older.DeepCopy()
		if len(newer.Spec.Versions) == 1 && maker.IntN(8) == 0 {
			newer = withStorageVersion(maker, newer)
		} else if len(newer.Spec.Versions) > 1 && maker.IntN(4) == 0 {
			newer.Spec.Versions[0].Storage, newer.Spec.Versions[1].Storage = true, false
		}
		for range 1 + maker.IntN(2) {
			changeSpec(maker, newer.Spec.Versions[maker.IntN(len(newer.Spec.Versions))])
		}
		if isAccepted(t, newer) {
			return older, newer
		}
	}
}

func changeSpec(maker *random.Source, version apiextensionsv1.CustomResourceDefinitionVersion) {
	spec := version.Schema.OpenAPIV3Schema.Properties["spec"]
	maker.Change(&spec)
	version.Schema.OpenAPIV3Schema.Properties["spec"] = spec
}

func withStorageVersion(maker *random.Source, crd *definition) *definition {
	second := *crd.Spec.Versions[0].DeepCopy()
	changeSpec(maker, second)
	second.Name, crd.Spec.Versions[0].Storage = "v2", false
	crd.Spec.Versions = append(crd.Spec.Versions, second)
	return crd
}

// trial is one bump, with a server for each side.
type trial struct {
	older, newer  *definition
	before, after *server
}

// effect is what a bump does to one object.
type effect struct {
	refusals, changes, additions []place
	// isPruned says that the old CRD drops a part of the object, such as a null.
	isPruned bool
}

// effectOn returns false if the old CRD refuses the object, or does not know all its keys.
func (tr trial) effectOn(object map[string]any) (e effect, isAccepted bool) {
	was, faults := tr.before.create(object)
	for _, lost := range differences(nil, object, was) {
		if lost.is == (missing{}) && lost.was != nil {
			return e, false
		}
		e.isPruned = e.isPruned || lost.is == missing{}
	}
	if len(faults) > 0 {
		return e, false
	}
	is, faults := tr.after.create(object)
	for _, fault := range faults {
		// With a union that fails come the faults of one of its branches, which say nothing of the object.
		isOfBranch := slices.ContainsFunc(faults, func(union *field.Error) bool {
			return strings.Contains(union.Detail, "Of)") && fault.Type == field.ErrorTypeRequired && placeOfFault(union).contains(placeOfFault(fault))
		})
		if !isOfBranch {
			e.refusals = append(e.refusals, placeOfFault(fault))
		}
	}
	for _, d := range differences(nil, was, is) {
		switch {
		case len(faults) > 0:
		case d.was == missing{} && tr.isAddition(d, object, was):
			e.additions = append(e.additions, d.at)
		default:
			e.changes = append(e.changes, d.at)
		}
	}
	return e, true
}

// isAddition finds what a server now stores where it could store nothing before: the
// default of a field that the old schema lacks, or something for a null that was dropped.
func (tr trial) isAddition(d difference, sent, stored map[string]any) bool {
	if slices.ContainsFunc(differences(nil, sent, stored), func(lost difference) bool { return slices.Equal(lost.at, d.at) }) {
		return true
	}
	return slices.ContainsFunc(tr.older.Spec.Versions, func(version apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return (version.Name == "v1" || version.Storage) && prunes(version.Schema.OpenAPIV3Schema, d.at)
	})
}

func prunes(props *random.Props, at place) bool {
	for i, step := range at {
		switch field, isDeclared := props.Properties[step]; {
		case isDeclared:
			props = &field
		case props.Items != nil && step == "[]":
			props = props.Items.Schema
		case props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil:
			props = props.AdditionalProperties.Schema
		case props.AdditionalProperties != nil:
			return i < len(at)-1
		default:
			return props.XPreserveUnknownFields == nil
		}
	}
	return false
}

// miss returns a place at which an object fares differently, and that no break names.
func (e effect) miss(breaks []place) (at place, isMissed bool) {
	for _, at := range e.changes {
		if !slices.ContainsFunc(breaks, func(b place) bool { return b.contains(at) }) {
			return at, true
		}
	}
	// A list or an object may be refused for a change inside it.
	for _, at := range e.refusals {
		if !slices.ContainsFunc(breaks, at.overlaps) {
			return at, true
		}
	}
	return nil, false
}

func jsonText[Value any](value Value) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func (tr trial) String() (text string) {
	for _, crd := range []*definition{tr.older, tr.newer} {
		for _, version := range crd.Spec.Versions {
			text += fmt.Sprintf("%s, storage %t: %s\n", version.Name, version.Storage, jsonText(version.Schema.OpenAPIV3Schema.Properties["spec"]))
		}
	}
	return text
}

// checkWitness holds a certain break to its promise.
func (tr trial) checkWitness(t *testing.T, change diff.ObjectChange) {
	t.Helper()
	var witness map[string]any
	if change.Proof == nil || utiljson.Unmarshal([]byte(jsonText(change.Witness)), &witness) != nil {
		t.Fatalf("%s has no witness\n%s", jsonText(change), tr)
	}
	e, isAccepted := tr.effectOn(witness)
	// Where an enum or a default contradicts int32, crdloom goes by the servers up to 1.34, which do not check that format.
	_, faults := tr.before.create(witness)
	if strings.Contains(fmt.Sprint(faults), "format int32") && strings.Contains(jsonText(tr.older), "1099511627776") {
		return
	}
	showsChange := slices.ContainsFunc(slices.Concat(e.changes, e.additions), placeOf(change.At).overlaps)
	if !isAccepted || e.isPruned || len(e.refusals) == 0 && !showsChange {
		t.Errorf("the witness shows nothing: %s\n%s", jsonText(change), tr)
	}
}

// tally counts what the random bumps came to.
type tally struct{ objects, affected, brokenBumps, certain, possible int }

func (sum *tally) tryBump(t *testing.T, seed uint64) {
	maker := random.New(seed)
	older, newer := randomBump(t, maker)
	tr := trial{older, newer, newServer(t, older), newServer(t, newer)}
	var breaks []place
	for _, change := range (bump{old: encoded(t, older), new: encoded(t, newer), options: plain}).report(t).Objects {
		if change.Version != "v1" {
			continue
		}
		breaks = append(breaks, placeOf(change.Path))
		if change.Certainty == "certain" {
			sum.certain++
			tr.checkWitness(t, change)
		} else {
			sum.possible++
		}
	}
	spec, affectedBefore := older.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"], sum.affected
	for range 150 {
		object := map[string]any{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": map[string]any{"name": "w"}, "spec": maker.DenseValue(&spec)}
		if maker.IntN(30) == 0 {
			delete(object, "spec")
		}
		e, isAccepted := tr.effectOn(object)
		if at, isMissed := e.miss(breaks); isMissed {
			t.Errorf("seed %d: no break at %v, for %s\n%sbreaks: %v", seed, at, jsonText(object["spec"]), tr, breaks)
			return
		}
		if isAccepted {
			sum.objects, sum.affected = sum.objects+1, sum.affected+min(1, len(e.refusals)+len(e.changes))
		}
	}
	sum.brokenBumps += min(1, sum.affected-affectedBefore)
}

func tryBumps(t *testing.T, count int) {
	var sum tally
	for i := range uint64(count) {
		sum.tryBump(t, testenv.Seed()*1_000_000+i)
	}
	t.Logf("%d bumps: %+v", count, sum)
	if sum.brokenBumps < count/10 || sum.certain < sum.brokenBumps/2 {
		t.Errorf("too few bumps break an object, or have a witness: %+v", sum)
	}
}

// Whenever the server's code treats an old object differently, the report has a break at that place.
func TestRandomBumpsMissNoBreak(t *testing.T) {
	t.Parallel()
	tryBumps(t, 400)
}

func TestCorpusOfRandomBumps(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("make corpus runs this")
	}
	tryBumps(t, 50_000)
}
