package queues

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1apply "k8s.io/client-go/applyconfigurations/meta/v1"
	"k8s.io/client-go/tools/cache"

	messagingapply "github.com/crdloom/crdloom/generated/api/client/applyconfiguration/messaging.example.com/v1"
	messagingv1 "github.com/crdloom/crdloom/generated/api/messaging.example.com/v1"
)

const (
	fieldManager = "queue-controller"
	ready        = "Ready"
	available    = "Available"
)

func (c *controller) reconcile(ctx context.Context, name cache.ObjectName) error {
	cached, err := c.queues.Queues(name.Namespace).Get(name.Name)
	if err != nil {
		return err
	}
	// A server has set the defaults already, and a fake has not. Either way, the
	// fields that have one are not nil from here on.
	queue := cached.DeepCopy()
	queue.Default()

	status := messagingapply.QueueStatus()
	reason, message, err := c.provide(ctx, queue, status)
	if err != nil {
		return err
	}
	status.WithConditions(readyCondition(queue, reason, message))
	_, err = c.client.MessagingV1().Queues(queue.Namespace).ApplyStatus(ctx,
		messagingapply.Queue(queue.Name, queue.Namespace).WithStatus(status),
		metav1.ApplyOptions{FieldManager: fieldManager, Force: true})
	return err
}

// provide fills in a queue's status, and says why it is ready or is not.
func (c *controller) provide(ctx context.Context, queue *messagingv1.Queue, status *messagingapply.QueueStatusApplyConfiguration) (reason, message string, err error) {
	broker, err := c.brokers.Get(queue.Spec.BrokerName)
	if err != nil {
		return "NoBroker", err.Error(), nil
	}
	if !fits(queue.Spec.MaxSize, broker.Spec.Resources) {
		return "TooLarge", fmt.Sprintf("%s is more than the memory of %s", queue.Spec.MaxSize, broker.Name), nil
	}
	if deadLetters := deadLetterQueue(queue); deadLetters != nil {
		// No retry would mend this, so it goes to the queue's author.
		if errs := deadLetters.Validate(); len(errs) > 0 {
			return "InvalidDeadLetter", errs.ToAggregate().Error(), nil
		}
		if err := c.ensure(ctx, deadLetters); err != nil {
			return "", "", err
		}
	}
	status.WithURL(fmt.Sprintf("amqp://%s/%s/%s", broker.Spec.Host, queue.Namespace, queue.Name)).WithPartitions(*queue.Spec.Partitions)
	return available, "hosted by " + broker.Name, nil
}

// fits takes Kubernetes' own type, which --reuse-k8s found in the Broker's schema.
func fits(size *resource.Quantity, resources *corev1.ResourceRequirements) bool {
	if size == nil || resources == nil {
		return true
	}
	limit, isLimited := resources.Limits[corev1.ResourceMemory]
	return !isLimited || size.Cmp(limit) <= 0
}

func deadLetterQueue(queue *messagingv1.Queue) *messagingv1.Queue {
	if queue.Spec.DeadLetter == nil {
		return nil
	}
	return &messagingv1.Queue{
		ObjectMeta: metav1.ObjectMeta{Name: queue.Spec.DeadLetter.QueueName, Namespace: queue.Namespace},
		// It takes nothing by routing, and keeps its messages for ever.
		Spec: messagingv1.QueueSpec{BrokerName: queue.Spec.BrokerName, RoutingKeys: []string{}, TTLSecondsIsNull: true},
	}
}

// ensure creates a queue, unless one has its name.
func (c *controller) ensure(ctx context.Context, queue *messagingv1.Queue) error {
	if _, err := c.queues.Queues(queue.Namespace).Get(queue.Name); err == nil {
		return nil
	}
	_, err := c.client.MessagingV1().Queues(queue.Namespace).Create(ctx, queue, metav1.CreateOptions{FieldManager: fieldManager})
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

func readyCondition(queue *messagingv1.Queue, reason, message string) *metav1apply.ConditionApplyConfiguration {
	status, since := metav1.ConditionFalse, metav1.Now()
	if reason == available {
		status = metav1.ConditionTrue
	}
	if previous := meta.FindStatusCondition(queue.GetConditions(), ready); previous != nil && previous.Status == status {
		since = previous.LastTransitionTime
	}
	return metav1apply.Condition().WithType(ready).WithStatus(status).WithReason(reason).WithMessage(message).
		WithObservedGeneration(queue.Generation).WithLastTransitionTime(since)
}
