// Command example builds a Queue with the generated types, and prints it.
package main

import (
	"fmt"
	"log"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	messagingv1 "github.com/crdloom/crdloom/generated/api/messaging.example.com/v1"
)

func main() {
	queue := &messagingv1.Queue{
		TypeMeta:   metav1.TypeMeta{APIVersion: messagingv1.GroupVersion.String(), Kind: "Queue"},
		ObjectMeta: metav1.ObjectMeta{Name: "orders", Namespace: "shop"},
		Spec: messagingv1.QueueSpec{
			BrokerName: "main",
			Delivery:   new(messagingv1.QueueDeliveryAtMostOnce),
			// Each of these has a default, which a dropped zero value would get.
			Durable:          new(false),
			RoutingKeys:      []string{},
			TTLSecondsIsNull: true,
		},
	}
	manifest, err := yaml.Marshal(queue.DeepCopy())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(manifest))
}
