package queues

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/crdloom/crdloom/generated/api/client/clientset/fake"
	"github.com/crdloom/crdloom/generated/api/client/informers"
	messagingv1 "github.com/crdloom/crdloom/generated/api/messaging.example.com/v1"
)

func TestReconcile(t *testing.T) {
	broker := &messagingv1.Broker{ObjectMeta: metav1.ObjectMeta{Name: "main"}, Spec: messagingv1.BrokerSpec{
		Host:      "mq.example.com",
		Resources: &corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}},
	}}
	for _, test := range []struct {
		spec            messagingv1.QueueSpec
		reason, message string
	}{
		{messagingv1.QueueSpec{BrokerName: "main", MaxSize: new(resource.MustParse("1Gi"))}, "Available", "hosted by main"},
		{messagingv1.QueueSpec{BrokerName: "other"}, "NoBroker", `"other" not found`},
		{messagingv1.QueueSpec{BrokerName: "main", MaxSize: new(resource.MustParse("2Gi"))}, "TooLarge", "2Gi is more than"},
		{messagingv1.QueueSpec{BrokerName: "main", DeadLetter: &messagingv1.DeadLetter{QueueName: "Dead Letters"}}, "InvalidDeadLetter", "metadata.name"},
	} {
		t.Run(test.reason, func(t *testing.T) {
			queue := &messagingv1.Queue{ObjectMeta: metav1.ObjectMeta{Name: "orders", Namespace: "shop"}, Spec: test.spec}
			if errs := queue.Validate(); len(errs) > 0 {
				t.Fatalf("no server would hold this queue: %v", errs)
			}
			client := fake.NewClientset(broker, queue)
			factory := informers.NewSharedInformerFactory(client, 0)
			c := &controller{client: client, queues: factory.Messaging().V1().Queues().Lister(), brokers: factory.Messaging().V1().Brokers().Lister()}
			factory.Start(t.Context().Done())
			factory.WaitForCacheSync(t.Context().Done())

			if err := c.reconcile(t.Context(), cache.MetaObjectToName(queue)); err != nil {
				t.Fatal(err)
			}
			got, err := client.MessagingV1().Queues("shop").Get(t.Context(), "orders", metav1.GetOptions{})
			if err != nil {
				t.Fatal(err)
			}
			if conditions := got.GetConditions(); len(conditions) != 1 || conditions[0].Reason != test.reason || !strings.Contains(conditions[0].Message, test.message) {
				t.Errorf("got %+v, want %s and %q", conditions, test.reason, test.message)
			}
		})
	}
}
