package types

import (
	"reflect"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/crdloom/crdloom/generated/api"
	cloud "github.com/crdloom/crdloom/generated/api/cloud.example.com/v1beta1"
	messaging "github.com/crdloom/crdloom/generated/api/messaging.example.com/v1"
	alpha "github.com/crdloom/crdloom/generated/api/messaging.example.com/v1alpha1"
	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func part(object runtime.Object, name string) any {
	return reflect.ValueOf(object).Elem().FieldByName(name).Interface()
}

// lifecycle creates an object, changes its spec and then its status, and finds
// it so through get, list, and an informer's cache.
func lifecycle[Object client.Object](t *testing.T, c client.Client, cached client.Reader, object Object, list client.ObjectList, spec, status func(Object)) {
	t.Helper()
	must(t, c.Create(t.Context(), object))
	spec(object)
	wantSpec := part(object.DeepCopyObject(), "Spec")
	must(t, c.Update(t.Context(), object))
	status(object)
	wantStatus := part(object.DeepCopyObject(), "Status")
	must(t, c.Status().Update(t.Context(), object))

	for _, reader := range []client.Reader{c, cached} {
		got, _ := reflect.New(reflect.TypeOf(object).Elem()).Interface().(client.Object)
		must(t, reader.Get(t.Context(), client.ObjectKeyFromObject(object), got))
		if !reflect.DeepEqual(part(got, "Spec"), wantSpec) || !reflect.DeepEqual(part(got, "Status"), wantStatus) {
			t.Errorf("got %+v\nwant %+v and %+v", got, wantSpec, wantStatus)
		}
		listed, _ := list.DeepCopyObject().(client.ObjectList)
		must(t, reader.List(t.Context(), listed, client.InNamespace(object.GetNamespace())))
		if items := reflect.ValueOf(part(listed, "Items")); items.Len() != 1 || !reflect.DeepEqual(items.Index(0).FieldByName("Spec").Interface(), wantSpec) {
			t.Errorf("%T listed %+v", reader, listed)
		}
	}
}

func TestGeneratedKindsOnARealServer(t *testing.T) {
	server, scheme := cluster.Start(t, testenv.Repo("crds")), runtime.NewScheme()
	must(t, api.AddToScheme(scheme))
	c, err := client.New(server.Config, client.Options{Scheme: scheme})
	must(t, err)
	cached, err := cache.New(server.Config, cache.Options{Scheme: scheme})
	must(t, err)
	go func() { _ = cached.Start(t.Context()) }()
	cached.WaitForCacheSync(t.Context())

	queue := &messaging.Queue{
		ObjectMeta: metav1.ObjectMeta{Name: "orders", Namespace: "default"},
		Spec:       messaging.QueueSpec{BrokerName: "main", Durable: new(false), RoutingKeys: []string{}, TTLSecondsIsNull: true},
	}
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Created", LastTransitionTime: metav1.Unix(1e9, 0)}
	lifecycle(t, c, cached, queue, &messaging.QueueList{},
		func(q *messaging.Queue) { q.Spec.Partitions = new(int32(4)) },
		func(q *messaging.Queue) { q.SetConditions([]metav1.Condition{ready}) })
	if spec := queue.Spec; *spec.Durable || len(spec.RoutingKeys) > 0 || spec.TTLSeconds != nil || !spec.TTLSecondsIsNull {
		t.Errorf("an explicit false, [] or null got its default: %+v", spec)
	}
	if *queue.Spec.Delivery != messaging.QueueDeliveryAtLeastOnce || queue.GetConditions()[0] != ready {
		t.Errorf("the unset delivery is %s, and the conditions are %v", *queue.Spec.Delivery, queue.GetConditions())
	}

	lifecycle(t, c, cached, &alpha.Queue{ObjectMeta: metav1.ObjectMeta{Name: "old", Namespace: "kube-public"}, Spec: alpha.QueueSpec{BrokerName: "main"}},
		&alpha.QueueList{},
		func(q *alpha.Queue) { q.Spec.Durable = new(false) },
		func(q *alpha.Queue) { q.Status.URL = new("") })

	// A Broker is cluster-scoped, and its listKind is BrokerCollection.
	main := metav1.ObjectMeta{Name: "main"}
	lifecycle(t, c, cached, &messaging.Broker{ObjectMeta: main, Spec: messaging.BrokerSpec{Host: "mq.example.com"}}, &messaging.BrokerList{},
		func(b *messaging.Broker) {
			b.Spec.TLS = &messaging.TLS{SelfSigned: &messaging.SelfSigned{}}
		},
		func(b *messaging.Broker) { b.Status.Phase = new(messaging.BrokerStatusPhaseRunning) })

	lifecycle(t, c, cached, &cloud.Database{ObjectMeta: main, Spec: cloud.DatabaseSpec{ForProvider: cloud.DatabaseParameters{Region: new("north")}}},
		&cloud.DatabaseList{},
		func(d *cloud.Database) { d.Spec.InitProvider.StorageGb = new(0.0) },
		func(d *cloud.Database) { d.Status.AtProvider.ID = new("db-1") })

	lifecycle(t, c, cached, &cloud.Network{ObjectMeta: main, Spec: cloud.NetworkSpec{ForProvider: cloud.NetworkParameters{CIDRBlock: new("10.0.0.0/8")}}},
		&cloud.NetworkList{},
		func(n *cloud.Network) { n.Spec.DeletionPolicy = new(cloud.DeletionPolicyOrphan) },
		func(n *cloud.Network) { n.Status.AtProvider.ID = new("net-1") })
}
