package clients

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/crdloom/crdloom/generated/api"
	"github.com/crdloom/crdloom/generated/api/client/applyconfiguration"
	messagingapply "github.com/crdloom/crdloom/generated/api/client/applyconfiguration/messaging.example.com/v1"
	messagingv1 "github.com/crdloom/crdloom/generated/api/messaging.example.com/v1"
)

func TestControllerRuntimeAppliesConfigurations(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := api.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	c := fake.NewClientBuilder().WithScheme(scheme).WithTypeConverters(applyconfiguration.NewTypeConverter(scheme)).Build()
	for _, key := range []string{"first", "second"} {
		queue := messagingapply.Queue("orders", "shop").WithSpec(messagingapply.QueueSpec().WithBrokerName("main").WithRoutingKeys(key))
		if err := c.Apply(t.Context(), queue, client.FieldOwner(key)); err != nil {
			t.Fatal(err)
		}
	}
	var got messagingv1.Queue
	if err := c.Get(t.Context(), client.ObjectKey{Namespace: "shop", Name: "orders"}, &got); err != nil || len(got.Spec.RoutingKeys) != 2 {
		t.Errorf("the set has %v, want both managers' keys (error: %v)", got.Spec.RoutingKeys, err)
	}
}
