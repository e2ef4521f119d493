// The command prints, for the objects in each file, what decoding and encoding
// cost with --keep-unknown, as a multiple of the cost without it.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"example.com/user/kept"
	"example.com/user/plain"
)

func must[Value any](value Value, err error) Value {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// sample is one object in each of its forms.
type sample struct {
	text   []byte
	typed  runtime.Object
	fields map[string]any
	empty  func() runtime.Object
}

var steps = []struct {
	name string
	run  func(sample)
}{
	{"decode", func(s sample) { must(0, utiljson.Unmarshal(s.text, s.empty())) }},
	{"encode", func(s sample) { must(json.Marshal(s.typed)) }},
	{"both", func(s sample) {
		object := s.empty()
		must(0, utiljson.Unmarshal(s.text, object))
		must(json.Marshal(object))
	}},
	{"from-unstructured", func(s sample) { must(0, runtime.DefaultUnstructuredConverter.FromUnstructured(s.fields, s.empty())) }},
	{"to-unstructured", func(s sample) { must(runtime.DefaultUnstructuredConverter.ToUnstructured(s.typed)) }},
}

func load(path string, addToScheme func(*runtime.Scheme) error) (samples []sample, size int) {
	scheme := runtime.NewScheme()
	var texts []json.RawMessage
	must(0, addToScheme(scheme))
	must(0, json.Unmarshal(must(os.ReadFile(path)), &texts))
	for _, text := range texts {
		var header runtime.TypeMeta
		must(0, json.Unmarshal(text, &header))
		s := sample{text: text, empty: func() runtime.Object { return must(scheme.New(header.GroupVersionKind())) }}
		s.typed = s.empty()
		must(0, utiljson.Unmarshal(text, s.typed))
		must(0, utiljson.Unmarshal(text, &s.fields))
		samples, size = append(samples, s), size+len(text)
	}
	return samples, size
}

// fastest returns the least CPU time that one pass over the samples took.
func fastest(samples []sample, run func(sample)) time.Duration {
	least := time.Hour
	for range 5 {
		start, passes := cpuTime(), time.Duration(0)
		for ; cpuTime()-start < 30*time.Millisecond; passes++ {
			for _, s := range samples {
				run(s)
			}
		}
		least = min(least, (cpuTime()-start)/passes)
	}
	return least
}

func main() {
	for _, path := range os.Args[1:] {
		without, size := load(path, plain.AddToScheme)
		with, _ := load(path, kept.AddToScheme)
		for _, step := range steps {
			base, cost := fastest(without, step.run), fastest(with, step.run)
			fmt.Printf("%-12s %-18s %5.2f times, %5.1f ns a byte\n", filepath.Base(path), step.name, float64(cost)/float64(base), float64(cost)/float64(size))
		}
	}
}
