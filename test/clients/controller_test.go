package clients

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/crdloom/crdloom/generated/api"
	messagingv1 "github.com/crdloom/crdloom/generated/api/messaging.example.com/v1"
	"github.com/crdloom/crdloom/generated/controller/queues"
	"github.com/crdloom/crdloom/test/testenv"
)

// writeLog lists the requests that can change an object. A server stores nothing for
// an update that changes nothing, so a resourceVersion would not show those.
type writeLog struct {
	next   http.RoundTripper
	writes []string
}

func (l *writeLog) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		l.writes = append(l.writes, request.Method+" "+request.URL.Path)
	}
	return l.next.RoundTrip(request)
}

func TestTheExampleControllerNeedsNoFlag(t *testing.T) {
	module := testenv.NewModule(t)
	module.Gen("types", testenv.Repo("crds"), "-o", "api")
	for name, source := range testenv.ReadTree(t, testenv.Repo("generated", "controller", "queues")) {
		module.Write("queues/"+name, strings.ReplaceAll(source, "github.com/crdloom/crdloom/generated", testenv.ModulePath))
	}
	module.Go("build", "./queues")
}

func exampleController(t *testing.T, config *rest.Config) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	scheme, log := runtime.NewScheme(), &writeLog{}
	check(api.AddToScheme(scheme))
	transport, err := rest.TransportFor(config)
	check(err)
	log.next = transport
	c, err := client.New(config, client.Options{Scheme: scheme, HTTPClient: &http.Client{Transport: log}})
	check(err)

	keyOf := func(name string) client.ObjectKey { return client.ObjectKey{Namespace: "default", Name: name} }
	create := func(name, deadLetters string) {
		t.Helper()
		check(c.Create(ctx, &messagingv1.Queue{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name},
			Spec:       messagingv1.QueueSpec{BrokerName: "main", DeadLetter: &messagingv1.DeadLetter{QueueName: deadLetters}},
		}))
	}
	awaitThat := func(name string, holds func(*messagingv1.Queue) bool) *messagingv1.Queue {
		t.Helper()
		queue := &messagingv1.Queue{}
		if err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			return c.Get(ctx, keyOf(name), queue) == nil && holds(queue), nil
		}); err != nil {
			t.Fatalf("waiting for %s: %v\n%s", name, err, encode(t, queue))
		}
		return queue
	}
	await := func(name, reason string) *messagingv1.Queue {
		t.Helper()
		return awaitThat(name, func(queue *messagingv1.Queue) bool {
			return len(queue.Status.Conditions) == 1 && queue.Status.Conditions[0].Reason == reason
		})
	}
	writesOfReconciling := func(name string) []string {
		t.Helper()
		log.writes = nil
		_, err := (&queues.Reconciler{Client: c}).Reconcile(ctx, reconcile.Request{NamespacedName: keyOf(name)})
		check(err)
		return log.writes
	}

	broker := &messagingv1.Broker{ObjectMeta: metav1.ObjectMeta{Name: "main"}, Spec: messagingv1.BrokerSpec{Host: "mq.example.com"}}
	check(c.Create(ctx, broker.DeepCopy()))
	create("orders", "lost")
	if writes := writesOfReconciling("orders"); len(writes) != 2 {
		t.Errorf("the first run sent %q, want a new queue and a status", writes)
	}
	if writes := writesOfReconciling("orders"); len(writes) != 0 {
		t.Errorf("the second run sent %q", writes)
	}

	stopped := make(chan error)
	go func() { stopped <- queues.Run(ctx, config) }()
	defer func() {
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	}()
	if status := await("orders", "Available").Status; *status.URL != "amqp://mq.example.com/default/orders" || *status.Partitions != 1 {
		t.Errorf("the status is %s", encode(t, status))
	}
	lost := await("lost", "Available")
	if !lost.Spec.TTLSecondsIsNull || len(lost.Spec.RoutingKeys) != 0 {
		t.Errorf("the queue for dead letters is %s", encode(t, lost.Spec))
	}
	check(c.Patch(ctx, lost, client.RawPatch("application/merge-patch+json", []byte(`{"spec": {"ttlSeconds": 60}}`))))
	awaitThat("lost", func(queue *messagingv1.Queue) bool { return queue.Spec.TTLSecondsIsNull })

	create("misnamed", "Dead Letters")
	await("misnamed", "InvalidDeadLetter")
	create("borrower", "orders")
	await("borrower", "Available")
	if orders := await("orders", "Available"); orders.Generation != 1 || len(orders.OwnerReferences) != 0 {
		t.Errorf("a queue that the controller did not make became %s", encode(t, orders))
	}

	check(c.Delete(ctx, broker))
	if status := await("orders", "NoBroker").Status; status.URL != nil {
		t.Errorf("the URL outlived its broker: %s", encode(t, status))
	}
	check(c.Create(ctx, broker))
	await("orders", "Available")
}
