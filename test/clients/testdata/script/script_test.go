// Package script makes the same calls to the API server of $KUBECONFIG and to the fakes, and compares the answers.
package script

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"example.com/user/travel"
	"example.com/user/travel/client/clientset"
	"example.com/user/travel/client/clientset/fake"
	"example.com/user/travel/faketracker"
	v1 "example.com/user/travel/travel.example.com/v1"
)

// writes is the script for every client.
var writes = []call{
	{"apply status", "a", "me", `{"status": {"phase": "Early"}}`},
	{"patch", "a", "me", `{}`},
	{"apply", "a", "me", `{"spec": {"seats": 2, "stops": [{"town": "Ulm"}], "meals": [{"dish": "soup"}]}, "status": {"phase": "Ignored"}}`},
	{"apply status", "a", "me", `{"metadata": {"labels": {"ignored": "yes"}}, "spec": {"seats": 9}, "status": {"delay": 5, "passed": ["Ulm"]}}`},
	{"apply", "a", "me", `{"spec": {"seats": 2, "stops": [{"town": "Ulm"}], "meals": [{"dish": "soup"}]}}`},
	{"apply", "a", "you", `{"spec": {"seats": 3}}`},
	{"apply", "a", "you", `{"spec": {"class": "first", "stops": [{"town": "Linz", "minutes": 9}]}}`},
	{"apply status", "a", "you", `{"status": {"delay": 5, "passed": ["Ulm"]}}`},
	{"apply status", "a", "you", `{"status": {"delay": 6}}`},
	{"force status", "a", "you", `{"status": {"delay": 6, "passed": ["Linz"]}}`},
	{"apply status", "a", "me", `{"status": {"phase": "Running"}}`},
	{"force", "a", "you", `{"spec": {"seats": 3}}`},

	{"create", "b", "me", `{"spec": {"booked": true}, "status": {"phase": "Dropped"}}`},
	{"create", "b", "me", `{}`},
	{"update", "b", "me", `{"metadata": {"labels": {"team": "x"}}, "status": {"phase": "Ignored"}}`},
	{"update", "b", "you", `{"spec": {"booked": true}}`},
	{"update", "b", "you", `{"spec": {"booked": true, "seats": 4}}`},
	{"update status", "b", "me", `{"metadata": {"labels": {"team": "x", "ignored": "yes"}}, "spec": {"seats": 8}, "status": {"phase": "Running"}}`},
	{"patch", "b", "me", `{"spec": {"class": null, "seats": 3}, "status": {"delay": 1}}`},
	{"patch status", "b", "you", `{"spec": {"seats": 7}, "status": {"delay": 2}}`},
	{"JSON patch", "b", "me", `[{"op": "add", "path": "/spec/stops", "value": [{"town": "Graz"}]}, {"op": "remove", "path": "/status"}]`},
	{"patch status", "b", "me", `{"status": null}`},
	{"get", "b", "", ""},

	{"create", "c", "me", `{}`},
	{"delete", "c", "", ""},
	{"get", "c", "", ""},
}

// forClientsets has what controller-runtime's fake answers without asking its tracker.
var forClientsets = []call{
	{"try to create", "c", "me", `{"spec": {"class": "first"}}`},
	{"apply", "big", "me", `{"spec": {"seats": 9007199254740993}}`},
	{"strategic patch", "a", "me", `{}`},
	{"create", "d", "me", `{"spec": {"class": "first", "booked": false}}`},
	{"list", "", "", ""},
	{"list", "", "", "spec.class=second"},
	{"list", "", "", "spec.class!=second,metadata.name=d"},
	{"list", "", "", "spec.seats=3"},
	{"list", "", "", "spec.booked=false"},
	{"list", "", "", "spec.booked="},
	{"list", "", "", "status.phase=Planned"},
	{"list", "", "", "metadata.namespace!=default"},
	{"list", "", "", "spec.meals=soup"},
	{"watch", "", "", "metadata.uid=1"},
	{"delete all", "", "", "status.delay=6"},
	{"delete all", "", "", "spec.class=first"},
	{"list", "", "", ""},
}

// invalid is for the fake that validates.
var invalid = []call{
	{"create", "e", "me", `{"spec": {"seats": 0}}`},
	{"create", "e", "me", `{"spec": {"stops": [{"minutes": 1}]}}`},
	{"create", "Upper", "me", `{}`},
	{"apply", "e", "me", `{"spec": {"class": "third"}}`},
	{"create", "e", "me", `{"spec": {"booked": true}, "status": {"delay": -1}}`},
	{"update", "e", "me", `{"spec": {"booked": false}}`},
	{"patch", "e", "me", `{"spec": {"seats": -1}}`},
	{"force", "e", "you", `{"spec": {"booked": false}}`},
	{"update status", "e", "me", `{"status": {"delay": -1}}`},
	{"patch status", "e", "me", `{"status": {"delay": -1}}`},
	{"apply status", "e", "me", `{"status": {"delay": -1}}`},
	{"update", "e", "me", `{"status": {"delay": -1}}`},
	{"update status", "e", "me", `{"spec": {"seats": 0}}`},
	{"get", "e", "", ""},
}

// withoutSubresource is for the kind whose status is a field like any other.
var withoutSubresource = []call{
	{"create", "a", "me", `{"spec": {"seats": 1}, "status": {"phase": "Kept"}}`},
	{"update", "a", "me", `{"status": {"phase": "Changed"}}`},
	{"patch status", "a", "me", `{"status": {"phase": "Refused"}}`},
	{"force", "a", "you", `{"spec": {"seats": 2}, "status": {"phase": "Applied"}}`},
	{"apply", "a", "you", `{"spec": {"class": "second"}, "status": {"phase": "Applied"}}`},
	{"delete", "a", "", ""},
}

// randomWrites draws calls from few names, managers and values, so that they meet often.
func randomWrites(seed uint64, count int, mayBeInvalid bool) []call {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	// object has a first field always, and each other at times.
	object := func(first string, others ...string) string {
		return "{" + strings.Join(append([]string{first}, slices.DeleteFunc(others, func(string) bool { return random.IntN(2) == 0 })...), ",") + "}"
	}
	number := func() string {
		if mayBeInvalid && random.IntN(12) == 0 {
			return "-1"
		}
		return pick("1", "2")
	}
	script := make([]call, count)
	for i := range script {
		// The lists are always there. An apply that empties one makes it null, which a server then refuses.
		spec := `"spec":` + object(`"stops":[`+object(`"town":`+pick(`"Ulm"`, `"Linz"`), `"minutes":`+number())+`]`,
			`"seats":`+number(), `"class":`+pick(`"first"`, `"second"`), `"meals":[{"dish":`+pick(`"soup"`, `"pie"`)+`}]`)
		status := `"status":` + object(`"passed":[`+pick(`"Ulm"`, `"Linz"`)+`]`, `"delay":`+number(), `"phase":`+pick(`"Planned"`, `"Running"`))
		labels := `"metadata":{"labels":{` + pick(`"a"`, `"b"`) + `:` + pick(`"1"`, `"2"`) + `}}`
		verb := pick("create", "update", "update status", "patch", "patch status", "apply", "force", "apply status", "force status", "apply", "apply status")
		body := object(spec, status, labels)
		// Older servers let a write of the status take labels from their manager, so it sends none.
		if strings.HasSuffix(verb, "status") {
			body = object(status, spec)
		}
		script[i] = call{verb, pick("x", "y"), pick("me", "you", "they"), body}
		if random.IntN(20) == 0 {
			script[i].verb = "delete"
		}
	}
	return script
}

func wantCodes(t *testing.T, codes map[int32]int, wanted ...int32) {
	t.Helper()
	t.Log("answers by code:", codes)
	for _, code := range wanted {
		if codes[code] == 0 {
			t.Errorf("no call was answered with %d", code)
		}
	}
}

func TestTheFakeClientset(t *testing.T) {
	sides := [2]clientset.Interface{clientset.NewForConfigOrDie(serverConfig()), fake.NewClientset()}
	var journeys, statuses [2]caller
	var watches [2]watch.Interface
	for i, side := range sides {
		journeys[i] = throughClientset(side.TravelV1().Journeys("default"), &v1.Journey{}, "Journey", "default")
		statuses[i] = throughClientset(side.TravelV1().Statuses(), &v1.Status{}, "Status", "")
		// A watch from the latest version times out where etcd cannot report its progress.
		watches[i] = must(side.TravelV1().Journeys("default").Watch(t.Context(), metav1.ListOptions{FieldSelector: "spec.class=second", LabelSelector: "a!=1", ResourceVersion: "0"}))
		defer watches[i].Stop()
	}
	served, faked := eventsUntil("last", watches[0], true), eventsUntil("last", watches[1], false)
	last := []call{{"create", "last", "me", `{"spec": {}}`}}
	wantCodes(t, compare(t, journeys[0], journeys[1], slices.Concat(writes, forClientsets, randomWrites(1, 150, false), last)), 200, 400, 404, 409, 415)
	wantCodes(t, compare(t, statuses[0], statuses[1], append(withoutSubresource, call{"list", "", "", "metadata.namespace=default"})), 200, 400, 404)

	want, got := <-served, <-faked
	for i := range max(len(want), len(got)) {
		if i >= min(len(want), len(got)) || got[i] != want[i] {
			t.Fatalf("from event %d on, the server sent\n%s\nand the fake\n%s", i, want[i:min(i+2, len(want))], got[i:min(i+2, len(got))])
		}
	}
	if len(want) < 30 {
		t.Errorf("there were only %d events", len(want))
	}
}

// eventsUntil describes the events of a watch, up to the first for an object. A server
// repeats itself where a write only stores a default that it had been adding on each read.
func eventsUntil(name string, w watch.Interface, skipsRepeats bool) <-chan []string {
	all := make(chan []string, 1)
	timer := time.AfterFunc(2*time.Minute, w.Stop)
	go func() {
		defer timer.Stop()
		var events []string
		latest := map[string]string{}
		for event := range w.ResultChan() {
			subject, text := event.Object.(metav1.Object).GetName(), describeObject(event.Object)
			if !skipsRepeats || event.Type != watch.Modified || text != latest[subject] {
				events = append(events, fmt.Sprint(event.Type, " ", text))
			}
			latest[subject] = text
			if subject == name {
				break
			}
		}
		all <- events
	}()
	return all
}

func TestControllerRuntimesFake(t *testing.T) {
	scheme := runtime.NewScheme()
	must(0, travel.AddToScheme(scheme))
	sides := [2]client.Client{
		must(client.New(serverConfig(), client.Options{Scheme: scheme})),
		clientfake.NewClientBuilder().WithScheme(scheme).WithObjectTracker(faketracker.New(scheme)).WithStatusSubresource(&v1.Journey{}).WithReturnManagedFields().Build(),
	}
	var journeys, statuses [2]caller
	for i, side := range sides {
		journeys[i] = throughControllerRuntime(side, &v1.Journey{}, "Journey", "kube-public")
		statuses[i] = throughControllerRuntime(side, &v1.Status{}, "Status", "")
	}
	wantCodes(t, compare(t, journeys[0], journeys[1], slices.Concat(writes, invalid, randomWrites(2, 150, true))), 200, 404, 409, 422)
	wantCodes(t, compare(t, statuses[0], statuses[1], withoutSubresource), 200, 404)
}
