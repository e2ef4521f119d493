// Command codec prints what the lists in lists.json cost with our types and with
// their authors'. The packages take turns, and the best round of each counts.
package main

import (
	"encoding/json"
	"log"
	"os"
	goruntime "runtime"
	"syscall"
	"time"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"example.com/user/own"
	"example.com/user/reused"
)

type cost struct{ Decode, Encode, Check, DeepCopy, Bytes float64 }

// list is one list in each of its forms.
type list struct {
	text  []byte
	empty func() runtime.Object
	typed runtime.Object
	// encoded are its items. Encoding these is the least that any MarshalJSON method can cost.
	encoded []json.RawMessage
}

func (l list) decode() runtime.Object {
	object := l.empty()
	must(0, utiljson.Unmarshal(l.text, object))
	return object
}

func main() {
	packages := map[string][]list{"own": load(own.AddToScheme), "reused": load(reused.AddToScheme), "authors": load(gatewayv1.Install, monitoringv1.AddToScheme)}
	costs := map[string]*cost{}
	for name, lists := range packages {
		costs[name] = &cost{Bytes: retained(lists)}
	}
	for range 15 {
		for name, lists := range packages {
			c := costs[name]
			keepLeast(&c.Decode, lists, func(l list) { l.decode() })
			keepLeast(&c.Encode, lists, func(l list) { must(json.Marshal(l.typed)) })
			keepLeast(&c.Check, lists, func(l list) { must(json.Marshal(l.encoded)) })
			keepLeast(&c.DeepCopy, lists, func(l list) { l.typed.DeepCopyObject() })
		}
	}
	must(0, json.NewEncoder(os.Stdout).Encode(costs))
}

func load(addToScheme ...func(*runtime.Scheme) error) (lists []list) {
	scheme := runtime.NewScheme()
	must(0, new(runtime.NewSchemeBuilder(addToScheme...)).AddToScheme(scheme))
	var texts []json.RawMessage
	must(0, json.Unmarshal(must(os.ReadFile("lists.json")), &texts))
	for _, text := range texts {
		var header runtime.TypeMeta
		must(0, json.Unmarshal(text, &header))
		l := list{text: text, empty: func() runtime.Object { return must(scheme.New(header.GroupVersionKind())) }}
		l.typed = l.decode()
		for _, item := range must(meta.ExtractList(l.typed)) {
			l.encoded = append(l.encoded, must(json.Marshal(item)))
		}
		lists = append(lists, l)
	}
	return lists
}

// retained returns the bytes that one decoded copy of the lists holds.
func retained(lists []list) float64 {
	const copies = 20
	var kept []runtime.Object
	before := liveBytes()
	for range copies {
		for _, l := range lists {
			kept = append(kept, l.decode())
		}
	}
	defer goruntime.KeepAlive(kept)
	return (liveBytes() - before) / copies
}

func liveBytes() float64 {
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.GC()
	goruntime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// keepLeast lowers least to the CPU time of one pass over the lists, if that is less.
func keepLeast(least *float64, lists []list, run func(list)) {
	start, passes := cpuTime(), 0.0
	for ; cpuTime()-start < 40*time.Millisecond; passes++ {
		for _, l := range lists {
			run(l)
		}
	}
	if took := float64(cpuTime()-start) / passes; *least == 0 || took < *least {
		*least = took
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func must[Value any](value Value, err error) Value {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
