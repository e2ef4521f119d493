package user

import (
	"encoding/pem"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/conversion"

	"example.com/user/edge"
	v1 "example.com/user/edge/edge.example.com/v1"
	"example.com/user/edge/edge.example.com/v1alpha1"
	"example.com/user/edge/edge.example.com/v1beta1"
	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

// serve starts an API server whose Gateways are converted by controller-runtime's
// webhook, which calls the generated methods.
func serve(t *testing.T) client.Client {
	scheme := runtime.NewScheme()
	must(t, edge.AddToScheme(scheme))
	must(t, apiextensionsv1.AddToScheme(scheme))
	webhook := httptest.NewTLSServer(conversion.NewWebhookHandler(scheme, conversion.NewRegistry()))
	t.Cleanup(webhook.Close)
	server := cluster.Start(t, testenv.Repo("test", "conversion", "testdata", "gateways.yaml"))
	c, err := client.New(server.Config, client.Options{Scheme: scheme})
	must(t, err)

	crd := &apiextensionsv1.CustomResourceDefinition{}
	must(t, c.Get(t.Context(), client.ObjectKey{Name: "gateways.edge.example.com"}, crd))
	patch := client.MergeFrom(crd.DeepCopy())
	crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{
		Strategy: apiextensionsv1.WebhookConverter,
		Webhook: &apiextensionsv1.WebhookConversion{ConversionReviewVersions: []string{"v1"}, ClientConfig: &apiextensionsv1.WebhookClientConfig{
			URL: &webhook.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: webhook.Certificate().Raw}),
		}},
	}
	must(t, c.Patch(t.Context(), crd, patch))

	// The server takes up the webhook a moment later.
	probe := &v1alpha1.Gateway{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-public", Name: "probe"}}
	set(t, &probe.Spec, "hostname: a")
	must(t, c.Create(t.Context(), probe))
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		var converted v1.Gateway
		if c.Get(t.Context(), client.ObjectKeyFromObject(probe), &converted) == nil && converted.Spec.Host != nil {
			return c
		}
	}
	t.Fatal("the API server never called the webhook")
	return nil
}

func TestWebhook(t *testing.T) {
	c := serve(t)
	t.Run("every version", func(t *testing.T) { servesEveryVersion(t, c) })
	t.Run("exports, stored in the spoke", func(t *testing.T) { exportsHarmNothing(t, c, "first") })
	storeIn(t, c, "v1")
	t.Run("exports, stored in the hub", func(t *testing.T) { exportsHarmNothing(t, c, "second") })
}

func servesEveryVersion(t *testing.T, c client.Client) {
	ctx := t.Context()
	key := client.ObjectKey{Namespace: "default", Name: "edge"}

	// v1alpha1 is the storage version, so what only v1 has goes through etcd in the annotation.
	hub := &v1.Gateway{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	const created = "class: a, ttl: 5, timeout: 90, tls: {secret: s, mode: strict}, listeners: [{name: a, protocol: TCP}, {name: b, protocol: UDP}]"
	set(t, &hub.Spec, created)
	must(t, c.Create(ctx, hub))
	expect(t, hub.Spec, created)
	if hub.Annotations != nil {
		t.Errorf("in the version that it was written in, the object has the annotations %v", hub.Annotations)
	}
	set(t, &hub.Status, "attached: 2")
	must(t, c.Status().Update(ctx, hub))

	alpha := &v1alpha1.Gateway{}
	must(t, c.Get(ctx, key, alpha))
	expect(t, alpha.Spec, "class: a, timeout: 1m30s, tls: [{secret: s}], listeners: [{name: a}, {name: b}]")
	set(t, &alpha.Spec, "class: a, legacy: x, timeout: 1m, tls: [{secret: s}, {secret: t}], listeners: [{name: b, port: 53}]")
	must(t, c.Update(ctx, alpha))
	set(t, &alpha.Status, "address: here")
	must(t, c.Status().Update(ctx, alpha))

	beta := &v1beta1.Gateway{}
	must(t, c.Get(ctx, key, beta))
	set(t, &beta.Spec, "class: b, preview: true")
	must(t, c.Update(ctx, beta))

	var hubs v1.GatewayList
	must(t, c.List(ctx, &hubs, client.InNamespace(key.Namespace)))
	hub = &hubs.Items[0]
	expect(t, hub.Spec, "class: b, ttl: 5, timeout: 60, tls: {secret: s, mode: strict}, listeners: [{name: b, port: 53, protocol: UDP}]")
	expect(t, hub.Status, "address: here, attached: 2")

	// An update that changes nothing must not write, or controllers would loop.
	version := hub.ResourceVersion
	must(t, c.Update(ctx, hub))
	if hub.ResourceVersion != version {
		t.Errorf("writing back what was read changed the object")
	}

	alpha, beta = &v1alpha1.Gateway{}, &v1beta1.Gateway{}
	must(t, c.Get(ctx, key, alpha))
	must(t, c.Get(ctx, key, beta))
	expect(t, alpha.Spec, "class: b, legacy: x, timeout: 1m, tls: [{secret: s}, {secret: t}], listeners: [{name: b, port: 53}]")
	expect(t, beta.Spec, "class: b, preview: true")

	set(t, &hub.Spec, "headers: {a: b}")
	if err := c.Update(ctx, hub); err == nil || !strings.Contains(err.Error(), "Gateway_Hooks.SpecHeaders.FromHub") {
		t.Errorf("without a hook, the server answers %v", err)
	}
}
