package queues

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/crdloom/crdloom/generated/api"
	"github.com/crdloom/crdloom/generated/api/faketracker"
	messagingv1 "github.com/crdloom/crdloom/generated/api/messaging.example.com/v1"
)

func TestReconcile(t *testing.T) {
	scheme := runtime.NewScheme()
	must(t, api.AddToScheme(scheme))
	broker := &messagingv1.Broker{ObjectMeta: metav1.ObjectMeta{Name: "main"}, Spec: messagingv1.BrokerSpec{
		Host:      "mq.example.com",
		Resources: &corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}},
	}}
	lost := &messagingv1.DeadLetter{QueueName: "lost"}
	for _, test := range []struct {
		spec   messagingv1.QueueSpec
		reason string
		queues int
	}{
		{messagingv1.QueueSpec{BrokerName: "main", MaxSize: new(resource.MustParse("1Gi")), DeadLetter: lost}, "Available", 2},
		{messagingv1.QueueSpec{BrokerName: "main", MaxSize: new(resource.MustParse("2Gi")), DeadLetter: lost}, "TooLarge", 1},
		{messagingv1.QueueSpec{BrokerName: "other"}, "NoBroker", 1},
		{messagingv1.QueueSpec{BrokerName: "main", DeadLetter: &messagingv1.DeadLetter{QueueName: "Dead Letters"}}, "InvalidDeadLetter", 1},
	} {
		t.Run(test.reason, func(t *testing.T) {
			queue := &messagingv1.Queue{ObjectMeta: metav1.ObjectMeta{Name: "orders", Namespace: "shop", UID: "1"}, Spec: test.spec}
			builder := fake.NewClientBuilder().WithScheme(scheme).WithObjectTracker(faketracker.New(scheme)).WithStatusSubresource(queue)
			r := &Reconciler{builder.WithObjects(broker, queue).Build()}

			_, err := r.Reconcile(t.Context(), ctrl.Request{NamespacedName: client.ObjectKeyFromObject(queue)})
			must(t, err)

			var queues messagingv1.QueueList
			must(t, r.List(t.Context(), &queues))
			must(t, r.Get(t.Context(), client.ObjectKeyFromObject(queue), queue))
			ready := meta.FindStatusCondition(queue.Status.Conditions, "Ready")
			if ready == nil || ready.Reason != test.reason || len(queues.Items) != test.queues {
				t.Errorf("got %d queues and %v, want %d and %s", len(queues.Items), ready, test.queues, test.reason)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
