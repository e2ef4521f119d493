// Command deepcopy times copying objects.json with our methods and with
// controller-gen's, in turns, and prints the best round of each.
package main

import (
	"encoding/json"
	"log"
	"os"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"

	"example.com/user/out"
	"example.com/user/peer"
)

func main() {
	var costs [2]struct{ Nanoseconds, Allocations float64 }
	copiers := []func(){copier(out.AddToScheme), copier(peer.AddToScheme)}
	for round := range 400 {
		cost, copyAll := &costs[round%2], copiers[round%2]
		start := time.Now()
		for range 5 {
			copyAll()
		}
		if took := float64(time.Since(start)) / 5; cost.Nanoseconds == 0 || took < cost.Nanoseconds {
			cost.Nanoseconds = took
		}
	}
	for i, copyAll := range copiers {
		costs[i].Allocations = testing.AllocsPerRun(10, copyAll)
	}
	must(json.NewEncoder(os.Stdout).Encode(costs))
}

func copier(addToScheme func(*runtime.Scheme) error) func() {
	scheme := runtime.NewScheme()
	must(addToScheme(scheme))
	content, err := os.ReadFile("objects.json")
	must(err)
	var encoded []json.RawMessage
	must(json.Unmarshal(content, &encoded))
	objects := make([]runtime.Object, len(encoded))
	for i, data := range encoded {
		objects[i], err = runtime.Decode(serializer.NewCodecFactory(scheme).UniversalDeserializer(), data)
		must(err)
	}
	return func() {
		for _, object := range objects {
			object.DeepCopyObject()
		}
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
