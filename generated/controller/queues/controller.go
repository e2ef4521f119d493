// Package queues is a controller built on generated clients. Queues and Brokers
// go in; each Queue's status, and its queue for dead letters, come out.
package queues

import (
	"context"
	"errors"
	"log"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"github.com/crdloom/crdloom/generated/api/client/clientset"
	"github.com/crdloom/crdloom/generated/api/client/informers"
	messaginglisters "github.com/crdloom/crdloom/generated/api/client/listers/messaging.example.com/v1"
)

type controller struct {
	client  clientset.Interface
	queues  messaginglisters.QueueLister
	brokers messaginglisters.BrokerLister
	work    workqueue.TypedRateLimitingInterface[cache.ObjectName]
}

// Run reconciles until the context ends.
func Run(ctx context.Context, client clientset.Interface) error {
	factory := informers.NewSharedInformerFactory(client, 0)
	messaging := factory.Messaging().V1()
	c := &controller{
		client:  client,
		queues:  messaging.Queues().Lister(),
		brokers: messaging.Brokers().Lister(),
		work:    workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[cache.ObjectName]()),
	}
	_, queuesErr := messaging.Queues().Informer().AddEventHandler(onChange(c.queueChanged))
	_, brokersErr := messaging.Brokers().Informer().AddEventHandler(onChange(c.brokerChanged))
	if err := errors.Join(queuesErr, brokersErr); err != nil {
		return err
	}
	factory.Start(ctx.Done())
	defer factory.Shutdown()
	factory.WaitForCacheSync(ctx.Done())

	context.AfterFunc(ctx, c.work.ShutDown)
	for {
		name, stopped := c.work.Get()
		if stopped {
			return nil
		}
		if err := c.reconcile(ctx, name); err != nil && !apierrors.IsNotFound(err) {
			log.Printf("queue %s: %v", name, err)
			c.work.AddRateLimited(name)
		} else {
			c.work.Forget(name)
		}
		c.work.Done(name)
	}
}

func onChange(changed func(cache.ObjectName)) cache.ResourceEventHandler {
	handle := func(object any) {
		if name, err := cache.DeletionHandlingObjectToName(object); err == nil {
			changed(name)
		}
	}
	return cache.ResourceEventHandlerFuncs{AddFunc: handle, UpdateFunc: func(_, object any) { handle(object) }, DeleteFunc: handle}
}

func (c *controller) queueChanged(name cache.ObjectName) {
	c.work.Add(name)
	// A lister reads from memory, and its List cannot fail.
	neighbours, _ := c.queues.Queues(name.Namespace).List(labels.Everything())
	for _, queue := range neighbours {
		if queue.Spec.DeadLetter != nil && queue.Spec.DeadLetter.QueueName == name.Name {
			c.work.Add(cache.MetaObjectToName(queue))
		}
	}
}

func (c *controller) brokerChanged(name cache.ObjectName) {
	queues, _ := c.queues.List(labels.Everything())
	for _, queue := range queues {
		if queue.Spec.BrokerName == name.Name {
			c.work.Add(cache.MetaObjectToName(queue))
		}
	}
}
