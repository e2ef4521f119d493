package validation

import (
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	messagingv1 "github.com/crdloom/crdloom/generated/api/messaging.example.com/v1"
)

func newQueue() *messagingv1.Queue {
	return &messagingv1.Queue{ObjectMeta: metav1.ObjectMeta{Name: "orders"}, Spec: messagingv1.QueueSpec{BrokerName: "main"}}
}

func TestDefaultKeepsMetadataStatusAndWhatIsSet(t *testing.T) {
	queue := newQueue()
	queue.CreationTimestamp = metav1.NewTime(time.Unix(1, 500))
	queue.Spec.Durable, queue.Spec.RoutingKeys, queue.Spec.TTLSecondsIsNull = new(false), []string{}, true
	queue.Status.URL = new("amqp://mq")
	want := queue.DeepCopy()
	want.Spec.Partitions, want.Spec.Delivery = new(int32(1)), new(messagingv1.QueueDeliveryAtLeastOnce)
	if queue.Default(); !reflect.DeepEqual(queue, want) {
		t.Errorf("got %+v, want %+v", queue, want)
	}
}

func TestAnObjectThatCannotBeSent(t *testing.T) {
	broker := &messagingv1.Broker{Spec: messagingv1.BrokerSpec{Host: "mq", HighWatermark: new(math.Inf(1))}}
	if broker.Default(); broker.Spec.Host != "mq" {
		t.Errorf("Default left %+v", broker)
	}
	if errs := broker.Validate(); len(errs) != 1 || !strings.Contains(errs[0].Error(), "unsupported value: +Inf") {
		t.Errorf("got %v", errs)
	}
}

func TestAnOldObjectOfNoUse(t *testing.T) {
	for _, old := range []runtime.Object{nil, (*messagingv1.Queue)(nil), &messagingv1.Broker{}} {
		if errs := newQueue().ValidateUpdate(old); len(errs) != 1 || !strings.Contains(errs[0].Error(), "the old object must be a *v1.Queue") {
			t.Errorf("a %T gives %v", old, errs)
		}
	}
}

func TestValidateUpdateChangesNeitherObject(t *testing.T) {
	queue, old := newQueue(), newQueue()
	queue.Name = "renamed"
	before := []*messagingv1.Queue{queue.DeepCopy(), old.DeepCopy()}
	if errs := queue.ValidateUpdate(old); len(errs) != 1 || errs[0].Field != "metadata.name" {
		t.Errorf("got %v", errs)
	}
	if after := []*messagingv1.Queue{queue, old}; !reflect.DeepEqual(before, after) {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestManyGoroutines(t *testing.T) {
	queue := newQueue()
	queue.Spec.Delivery, queue.Spec.Durable = new(messagingv1.QueueDeliveryExactlyOnce), new(false)
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			if errs := queue.Validate(); len(errs) != 1 || errs[0].Field != "spec.durable" || errs[0].Detail != "ExactlyOnce delivery needs a durable queue" {
				t.Errorf("got %v", errs)
			}
		})
	}
	callers.Wait()
}

func BenchmarkValidate(b *testing.B) {
	queue := newQueue()
	queue.Validate()
	for b.Loop() {
		queue.Validate()
	}
}
