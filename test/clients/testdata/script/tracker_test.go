package script

import (
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"example.com/user/shops"
	retailv1 "example.com/user/shops/retail.example.com/v1"
	"example.com/user/travel"
	"example.com/user/travel/client/clientset/fake"
	"example.com/user/travel/faketracker"
	v1 "example.com/user/travel/travel.example.com/v1"
)

// fixture is invalid, and has a status and a generation that no creation would keep.
func fixture() *v1.Journey {
	journey := edit(&v1.Journey{}, `{"spec": {"seats": 0}, "status": {"phase": "Late"}}`)
	journey.Name, journey.Namespace, journey.Generation = "old", "default", 7
	return journey
}

func wantObject(t *testing.T, object runtime.Object, want string) {
	t.Helper()
	if got := describeObject(object); !strings.Contains(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

const storedFixture = `generation 7, labels map[], {"Spec":{"class":"second","seats":0},"Status":{"phase":"Late"}}`

func TestATestSetsUpTheFakeClientset(t *testing.T) {
	given, ctx := fixture(), t.Context()
	c := fake.NewClientset(&v1.JourneyList{Items: []v1.Journey{*given}})
	journeys := c.TravelV1().Journeys("default")
	wantObject(t, must(journeys.Get(ctx, "old", metav1.GetOptions{})), storedFixture)

	given = edit(given, `{"spec": {"seats": 1}, "status": {"phase": "Over"}}`)
	given.Generation = 20
	must(0, c.Tracker().Update(v1.GroupVersion.WithResource("journeys"), given, "default"))
	wantObject(t, must(journeys.Get(ctx, "old", metav1.GetOptions{})), `generation 20, labels map[], {"Spec":{"class":"second","seats":1},"Status":{"phase":"Over"}}`)
	if given.Spec.Class != nil {
		t.Error("the fake changed the object that it was given")
	}

	unnamed := fixture()
	unnamed.Name, unnamed.GenerateName = "", "trip-"
	if name := must(journeys.Create(ctx, unnamed, metav1.CreateOptions{})).Name; len(name) != len("trip-12345") {
		t.Errorf("the new object is called %q", name)
	}
	if _, err := c.Discovery().ServerVersion(); err != nil {
		t.Error(err)
	}

	simple := fake.NewSimpleClientset().TravelV1().Journeys("default")
	wantObject(t, must(simple.Create(ctx, fixture(), metav1.CreateOptions{})), `generation 7, labels map[], {"Spec":{"seats":0},"Status":{"phase":"Late"}}`)
}

func TestTheTrackerWithFixturesAndOtherKinds(t *testing.T) {
	scheme, ctx := runtime.NewScheme(), t.Context()
	must(0, errors.Join(travel.AddToScheme(scheme), shops.AddToScheme(scheme), corev1.AddToScheme(scheme)))
	shop := &retailv1.Shop{ObjectMeta: metav1.ObjectMeta{Name: "corner", Namespace: "default"}}
	c := clientfake.NewClientBuilder().WithScheme(scheme).WithObjectTracker(faketracker.New(scheme)).WithObjects(fixture(), shop).Build()
	journey := fixture()
	must(0, c.Get(ctx, client.ObjectKeyFromObject(journey), journey))
	wantObject(t, journey, storedFixture)

	// The object that was refused can be mended and sent again.
	*journey.Spec.Seats = -1
	if err := c.Update(ctx, journey); !apierrors.IsInvalid(err) {
		t.Errorf("got %v", err)
	}
	// WithStatusSubresource did not name the kind, so only Update can set its status.
	*journey.Spec.Seats, *journey.Status.Phase = 1, "Over"
	must(0, c.Update(ctx, journey))
	wantObject(t, journey, `generation 8, labels map[], {"Spec":{"class":"second","seats":1},"Status":{"phase":"Over"}}`)

	must(0, c.Update(ctx, shop))
	untyped := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "other.example.com/v1", "kind": "Other", "metadata": map[string]any{"name": "a"}}}
	must(0, c.Create(ctx, untyped))
	for _, name := range []string{"first", "second"} {
		spec := corev1apply.PodSpec().WithContainers(corev1apply.Container().WithName(name))
		must(0, c.Apply(ctx, corev1apply.Pod("pod", "default").WithSpec(spec), client.FieldOwner(name)))
	}
	var pods corev1.PodList
	if err := c.List(ctx, &pods); err != nil || len(pods.Items) != 1 || len(pods.Items[0].Spec.Containers) != 2 {
		t.Errorf("got %v and %v, want one pod with both managers' containers", pods.Items, err)
	}
}
