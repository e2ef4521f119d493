// Package editor is linked with generated packages, as a program that changes
// objects at random. Objects come in on stdin, and an account of each trial goes to stdout.
package editor

import (
	"encoding/json"
	"errors"
	"hash/fnv"
	"math/rand/v2"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/crdloom/crdloom/test/roundtrip/driver"
)

const trialsPerObject = 4

// Trial is one object decoded, deep-copied, edited and encoded.
type Trial struct {
	Route string
	Edits []Edit
	// Before and After are views of the Go value on each side of the edits.
	Before, After json.RawMessage
	History       *History
	Written       json.RawMessage
	UnknownPaths  []string
	Error         string
}

// Main serves a list of trials for each object.
func Main(addToScheme func(*runtime.Scheme) error) { driver.Serve(addToScheme, trialsOf) }

func trialsOf(scheme *runtime.Scheme, objects []json.RawMessage, i int) (trials [trialsPerObject]Trial) {
	// The object is the seed, so that a failing one can be tried alone.
	seed := fnv.New64()
	seed.Write(objects[i])
	for n := range trials {
		e := &editor{Rand: rand.New(rand.NewPCG(seed.Sum64(), uint64(n)))}
		if err := e.try(&trials[n], scheme, objects[i], objects[(i+1)%len(objects)]); err != nil {
			trials[n].Error = err.Error()
		}
	}
	return trials
}

// try takes a new spec, if it wants one, from the donor.
func (e *editor) try(trial *Trial, scheme *runtime.Scheme, data, donorData []byte) error {
	in, out := driver.Routes[e.IntN(len(driver.Routes))], driver.Routes[e.IntN(len(driver.Routes))]
	trial.Route, trial.History = in.Name+" and "+out.Name, &History{}
	decoded, err := in.Read(scheme, data)
	donor, donorErr := in.Read(scheme, donorData)
	if err := errors.Join(err, donorErr); err != nil {
		return err
	}
	object := decoded.DeepCopyObject()
	root := place{value: reflect.ValueOf(object).Elem(), history: trial.History}
	if e.IntN(6) == 0 {
		e.assignSpec(root, reflect.ValueOf(donor).Elem())
	}
	for range 1 + e.IntN(4) {
		e.editBelow(root)
	}
	trial.Edits = e.edits
	if asked, canBeAsked := object.(interface{ UnknownPaths() []string }); canBeAsked {
		trial.UnknownPaths = asked.UnknownPaths()
	}
	var errs [3]error
	trial.Written, errs[0] = out.Encode(object)
	trial.Before, errs[1] = view(decoded)
	trial.After, errs[2] = view(object)
	return errors.Join(errs[:]...)
}
