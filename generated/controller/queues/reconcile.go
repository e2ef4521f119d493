package queues

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	messagingv1 "github.com/crdloom/crdloom/generated/api/messaging.example.com/v1"
)

// Reconciler gives each Queue a URL, a Ready condition and its queue for dead letters.
type Reconciler struct{ client.Client }

// Reconcile writes only what differs from the stored objects.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	queue := &messagingv1.Queue{}
	if err := r.Get(ctx, request.NamespacedName, queue); err != nil || !queue.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	stored := queue.Status.DeepCopy()
	queue.Status.URL, queue.Status.Partitions = nil, nil
	ready, err := r.provide(ctx, queue)
	if err != nil {
		return ctrl.Result{}, err
	}
	ready.Type, ready.ObservedGeneration = "Ready", queue.Generation
	meta.SetStatusCondition(&queue.Status.Conditions, ready)
	if equality.Semantic.DeepEqual(stored, &queue.Status) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, queue)
}

// provide fills in a queue's status, and says why it is ready or is not. An error is worth a retry.
func (r *Reconciler) provide(ctx context.Context, queue *messagingv1.Queue) (metav1.Condition, error) {
	broker := &messagingv1.Broker{}
	if err := r.Get(ctx, client.ObjectKey{Name: queue.Spec.BrokerName}, broker); err != nil {
		return notReady("NoBroker", "there is no broker "+queue.Spec.BrokerName), client.IgnoreNotFound(err)
	}
	if resources := broker.Spec.Resources; resources != nil && exceeds(queue.Spec.MaxSize, resources.Limits) {
		return notReady("TooLarge", fmt.Sprintf("%s is more than the memory of %s", queue.Spec.MaxSize, broker.Name)), nil
	}
	switch err := r.provideDeadLetters(ctx, queue); {
	case apierrors.IsInvalid(err):
		return notReady("InvalidDeadLetter", err.Error()), nil
	case err != nil:
		return metav1.Condition{}, err
	}
	queue.Status.URL = new(fmt.Sprintf("amqp://%s/%s/%s", broker.Spec.Host, queue.Namespace, queue.Name))
	queue.Status.Partitions = queue.Spec.Partitions
	return metav1.Condition{Status: metav1.ConditionTrue, Reason: "Available", Message: "hosted by " + broker.Name}, nil
}

func notReady(reason, message string) metav1.Condition {
	return metav1.Condition{Status: metav1.ConditionFalse, Reason: reason, Message: message}
}

func exceeds(size *resource.Quantity, limits corev1.ResourceList) bool {
	return size != nil && !limits.Memory().IsZero() && size.Cmp(*limits.Memory()) > 0
}

func (r *Reconciler) provideDeadLetters(ctx context.Context, queue *messagingv1.Queue) error {
	if queue.Spec.DeadLetter == nil {
		return nil
	}
	// It takes nothing by routing, and keeps its messages for ever.
	wanted := messagingv1.Queue{Spec: messagingv1.QueueSpec{BrokerName: queue.Spec.BrokerName, RoutingKeys: []string{}, TTLSecondsIsNull: true}}
	// The stored spec has the server's defaults. Without them, this one would differ on every run.
	wanted.Default()

	deadLetters := &messagingv1.Queue{ObjectMeta: metav1.ObjectMeta{Name: queue.Spec.DeadLetter.QueueName, Namespace: queue.Namespace}}
	_, err := ctrl.CreateOrUpdate(ctx, r.Client, deadLetters, func() error {
		// A queue that someone else made stays as it is.
		if deadLetters.ResourceVersion != "" && !metav1.IsControlledBy(deadLetters, queue) {
			return nil
		}
		deadLetters.Spec = wanted.Spec
		return ctrl.SetControllerReference(queue, deadLetters, r.Scheme())
	})
	return err
}
