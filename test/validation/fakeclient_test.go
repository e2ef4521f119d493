package validation

import (
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/crdloom/crdloom/generated/api/faketracker"
	messagingv1 "github.com/crdloom/crdloom/generated/api/messaging.example.com/v1"
)

func TestAFakeClientLikeAServer(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := errors.Join(messagingv1.AddToScheme(scheme), corev1.AddToScheme(scheme)); err != nil {
		t.Fatal(err)
	}
	c := fake.NewClientBuilder().WithScheme(scheme).WithObjectTracker(faketracker.New(scheme)).WithStatusSubresource(&messagingv1.Queue{}).Build()
	ctx := t.Context()
	accepted := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	refused := func(err error, want string) {
		t.Helper()
		if !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	stored := func(change func(*messagingv1.Queue)) *messagingv1.Queue {
		t.Helper()
		queue := newQueue()
		accepted(c.Get(ctx, client.ObjectKeyFromObject(queue), queue))
		change(queue)
		return queue
	}
	unchanged := func(*messagingv1.Queue) {}
	move := func(q *messagingv1.Queue) { q.Spec.BrokerName = "other" }
	shrink := func(q *messagingv1.Queue) { q.Status.Partitions = new(int32(-1)) }

	queue := newQueue()
	queue.Spec.Partitions, queue.Finalizers = new(int32(0)), []string{"example.com/drain"}
	refused(c.Create(ctx, queue), "spec.partitions")
	queue.Spec.Partitions = nil
	accepted(c.Create(ctx, queue))
	if *queue.Spec.Partitions != 1 || *stored(unchanged).Spec.Partitions != 1 {
		t.Errorf("the defaults are missing from %+v", queue.Spec)
	}

	refused(c.Update(ctx, stored(move)), "a queue cannot move")
	refused(c.Patch(ctx, stored(move), client.MergeFrom(stored(unchanged))), "a queue cannot move")
	refused(c.Status().Update(ctx, stored(shrink)), "status.partitions")
	refused(c.Status().Patch(ctx, stored(shrink), client.MergeFrom(stored(unchanged))), "status.partitions")
	// Each request ignores what is the other's.
	accepted(c.Update(ctx, stored(shrink)))
	accepted(c.Status().Update(ctx, stored(move)))
	accepted(c.Patch(ctx, stored(func(q *messagingv1.Queue) { q.Spec.Durable = nil }), client.MergeFrom(stored(unchanged))))
	if got := stored(unchanged); got.Spec.BrokerName != "main" || got.Status.Partitions != nil || got.Spec.Durable == nil {
		t.Errorf("the client has stored %+v", got)
	}

	accepted(c.Delete(ctx, queue))
	refused(c.Update(ctx, stored(func(q *messagingv1.Queue) { q.Finalizers = append(q.Finalizers, "example.com/late") })), "no new finalizers")
	accepted(c.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "other-kinds-pass"}}))
}
