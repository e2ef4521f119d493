// Package queues is a controller built on controller-runtime and generated types. Queues
// and Brokers go in; each Queue's status, and its queue for dead letters, come out.
package queues

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/crdloom/crdloom/generated/api"
	messagingv1 "github.com/crdloom/crdloom/generated/api/messaging.example.com/v1"
)

// Run reconciles until the context ends.
func Run(ctx context.Context, config *rest.Config) error {
	scheme := runtime.NewScheme()
	if err := api.AddToScheme(scheme); err != nil {
		return err
	}
	// The address "0" serves no metrics, so the example opens no port.
	manager, err := ctrl.NewManager(config, ctrl.Options{Scheme: scheme, Metrics: metrics.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	r := &Reconciler{manager.GetClient()}
	err = ctrl.NewControllerManagedBy(manager).
		For(&messagingv1.Queue{}).
		Watches(&messagingv1.Broker{}, r.enqueueQueues(isHostedBy)).
		Watches(&messagingv1.Queue{}, r.enqueueQueues(sendsDeadLettersTo)).
		Complete(r)
	if err != nil {
		return err
	}
	return manager.Start(ctx)
}

func isHostedBy(queue *messagingv1.Queue, broker client.Object) bool {
	return queue.Spec.BrokerName == broker.GetName()
}

func sendsDeadLettersTo(queue *messagingv1.Queue, other client.Object) bool {
	return queue.Spec.DeadLetter != nil && queue.Spec.DeadLetter.QueueName == other.GetName()
}

// enqueueQueues has the queues reconciled that depend on an object which has changed.
func (r *Reconciler) enqueueQueues(dependsOn func(*messagingv1.Queue, client.Object) bool) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) (requests []ctrl.Request) {
		var queues messagingv1.QueueList
		// A Broker has no namespace, so for one of those this lists all queues.
		if err := r.List(ctx, &queues, client.InNamespace(changed.GetNamespace())); err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "listing queues")
		}
		for _, queue := range queues.Items {
			if dependsOn(&queue, changed) {
				requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&queue)})
			}
		}
		return requests
	})
}
