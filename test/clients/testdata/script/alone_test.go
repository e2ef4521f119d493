package script

import (
	"encoding/json"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/user/shops"
	apply "example.com/user/shops/client/applyconfiguration/retail.example.com/v1"
	retailv1 "example.com/user/shops/retail.example.com/v1"
)

// The folder shops has apply configurations and no clientset.
func TestApplyConfigurationsAloneOnAServer(t *testing.T) {
	scheme := runtime.NewScheme()
	must(0, shops.AddToScheme(scheme))
	c, ctx := must(client.New(serverConfig(), client.Options{Scheme: scheme})), t.Context()
	shop := func() *apply.ShopApplyConfiguration { return apply.Shop("corner", "default") }
	check := func(what string, value any, want string) {
		t.Helper()
		if got := string(must(json.Marshal(value))); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", what, got, want)
		}
	}

	first := apply.ShopSpec().WithPorts(corev1.ServicePort{Port: 80, TargetPort: intstr.FromInt32(8080)}).WithPolicy(networkingv1.NetworkPolicySpec{}).
		WithTemplate(corev1.PodTemplateSpec{Spec: corev1.PodSpec{
			Containers: []corev1.Container{{Name: "web"}},
			Volumes:    []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}},
		}})
	const ofFirst = `{"policy":{"podSelector":{}},"ports":[{"port":80,"targetPort":8080}],` +
		`"template":{"spec":{"volumes":[{"name":"tmp","emptyDir":{}}],"containers":[{"name":"web"}]}}}`
	check("the first configuration", first, ofFirst)
	must(0, c.Apply(ctx, shop().WithSpec(first), client.FieldOwner("first")))

	// Go would write targetPort: 0 and containers: null for these, and so conflict with the first manager.
	second := apply.ShopSpec().WithPorts(corev1.ServicePort{Port: 80, Name: "http"}).WithTemplate(corev1.PodTemplateSpec{Spec: corev1.PodSpec{Hostname: "corner"}})
	if err := c.Apply(ctx, shop().WithSpec(second), client.FieldOwner("second")); err != nil {
		t.Fatal(err)
	}
	must(0, c.Status().Apply(ctx, shop().WithStatus(apply.ShopStatus().WithOpen(false)), client.FieldOwner("second")))

	stored := new(retailv1.Shop)
	must(0, c.Get(ctx, client.ObjectKey{Namespace: "default", Name: "corner"}, stored))
	check("the stored ports", stored.Spec.Ports, `[{"name":"http","protocol":"TCP","port":80,"targetPort":8080}]`)
	check("what the first manager owns", must(apply.ExtractShop(stored, "first")).Spec, ofFirst)
	check("what the second owns", must(apply.ExtractShop(stored, "second")).Spec, `{"ports":[{"name":"http","port":80}],"template":{"spec":{"hostname":"corner"}}}`)
	check("its status", must(apply.ExtractShopStatus(stored, "second")).Status, `{"open":false}`)
}
