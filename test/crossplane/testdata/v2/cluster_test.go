package user

import (
	"context"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	upjet "github.com/crossplane/upjet/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	api "example.com/user/both"
	compute "example.com/user/both/compute.sky.example.com/v1"
	network "example.com/user/both/network.sky.example.com/v1"
	storage "example.com/user/both/storage.sky.m.example.com/v1"
	"example.com/user/rain"
	pathcompute "example.com/user/runtime/compute.sky.example.com/v1"
)

var targets = []string{
	`{apiVersion: v1, kind: Namespace, metadata: {name: other}}`,
	`{apiVersion: images.sky.example.com/v1beta3, kind: Image, metadata: {name: debian}, status: {atProvider: {selfLink: images/debian}}}`,
	`{apiVersion: images.sky.example.com/v1beta3, kind: Image, metadata: {name: pending}}`,
	`{apiVersion: network.sky.example.com/v1, kind: Firewall, spec: {forProvider: {}}, status: {atProvider: {id: fw-1, number: 123456789012}},
    metadata: {name: web, labels: {tier: front}, annotations: {crossplane.io/external-name: web-rules}}}`,
	`{apiVersion: network.sky.example.com/v1, kind: Firewall, spec: {forProvider: {}}, status: {atProvider: {id: fw-2}},
    metadata: {name: ssh, labels: {tier: front}}}`,
	`{apiVersion: network.sky.example.com/v1, kind: Firewall, spec: {forProvider: {}}, status: {atProvider: {id: fw-3}}, metadata: {name: sql}}`,
	`{apiVersion: storage.sky.m.example.com/v1, kind: Bucket, spec: {forProvider: {}},
    metadata: {name: logs, namespace: default, labels: {role: copy}, annotations: {crossplane.io/external-name: logs-here}}}`,
	`{apiVersion: storage.sky.m.example.com/v1, kind: Bucket, spec: {forProvider: {}},
    metadata: {name: logs, namespace: other, labels: {role: copy}, annotations: {crossplane.io/external-name: logs-there}}}`,
}

func TestOnACluster(t *testing.T) {
	kubeconfig := os.Getenv("TEST_KUBECONFIG")
	if kubeconfig == "" {
		t.Skip("no API server was started")
	}
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	must(t, err)
	config.QPS = -1
	scheme := runtime.NewScheme()
	must(t, api.AddToScheme(scheme))
	must(t, rain.AddToScheme(scheme))
	must(t, corev1.AddToScheme(scheme))
	mgr, err := manager.New(config, manager.Options{Scheme: scheme, Metrics: metrics.Options{BindAddress: "0"}})
	must(t, err)
	go func() {
		if err := mgr.Start(t.Context()); err != nil {
			panic(err)
		}
	}()
	for _, target := range targets {
		must(t, mgr.GetClient().Create(t.Context(), &unstructured.Unstructured{Object: object(t, target)}))
	}
	t.Run("a cluster-scoped resource becomes ready", func(t *testing.T) { serverBecomesReady(t, mgr) })
	t.Run("a namespaced resource becomes ready", func(t *testing.T) { bucketBecomesReady(t, mgr) })
	t.Run("references resolve", func(t *testing.T) { referencesResolve(t, mgr.GetClient()) })
	t.Run("references fail clearly", func(t *testing.T) { referencesFail(t, mgr.GetClient()) })
	t.Run("a migrated provider's references resolve", func(t *testing.T) { migratedReferencesResolve(t, mgr.GetClient()) })
	t.Run("a paused resource stays paused", func(t *testing.T) { aPausedResourceStaysPaused(t, mgr.GetClient()) })
}

// becomeReady runs Crossplane's reconciler, and returns the parameters that the cloud was given.
func becomeReady(t *testing.T, mgr manager.Manager, kind schema.GroupVersionKind, mg upjet.Terraformed) map[string]any {
	var created atomic.Pointer[map[string]any]
	name := mg.GetName()
	cloud := managed.ExternalClientFns{
		ObserveFn: func(_ context.Context, mg resource.Managed) (managed.ExternalObservation, error) {
			if created.Load() == nil {
				return managed.ExternalObservation{}, nil
			}
			mg.SetConditions(xpv2.Available())
			return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true},
				mg.(upjet.Terraformed).SetObservation(map[string]any{"id": "made-1"})
		},
		CreateFn: func(_ context.Context, mg resource.Managed) (managed.ExternalCreation, error) {
			parameters, err := mg.(upjet.Terraformed).GetMergedParameters(true)
			created.Store(&parameters)
			return managed.ExternalCreation{}, err
		},
		DisconnectFn: func(context.Context) error { return nil },
	}
	reconciler := managed.NewReconciler(mgr, resource.ManagedKind(kind), managed.WithExternalConnector(
		managed.ExternalConnectorFn(func(context.Context, resource.Managed) (managed.ExternalClient, error) { return cloud, nil })))
	isUnderTest := predicate.NewPredicateFuncs(func(object client.Object) bool { return object.GetName() == name })
	must(t, builder.ControllerManagedBy(mgr).For(mg.DeepCopyObject().(client.Object)).WithEventFilter(isUnderTest).Complete(reconciler))
	must(t, mgr.GetClient().Create(t.Context(), mg))
	err := wait.PollUntilContextTimeout(t.Context(), 50*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		err := mgr.GetAPIReader().Get(ctx, client.ObjectKeyFromObject(mg), mg)
		return mg.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue, err
	})
	if err != nil {
		t.Fatalf("%v; the last condition was %+v", err, mg.GetCondition(xpv2.TypeSynced))
	}
	expect(t, "ID", mg.GetID(), "made-1")
	return *created.Load()
}

func serverBecomesReady(t *testing.T, mgr manager.Manager) {
	server := parse[compute.Server](t, `
metadata: {name: app}
spec: {forProvider: {zone: a, imageIdRef: {name: debian}, firewallSelector: {matchLabels: {tier: front}}}}`)
	expect(t, "what was created", becomeReady(t, mgr, compute.Server_GroupVersionKind, server),
		object(t, `{zone: a, image_id: images/debian, firewall_ids: [fw-1, fw-2]}`))
	expect(t, "what the selector picked", server.Spec.ForProvider.FirewallRefs, []xpv2.Reference{{Name: "web"}, {Name: "ssh"}})

	firewall := parse[network.Firewall](t, `spec: {forProvider: {serverRef: {name: app}}}`)
	must(t, firewall.ResolveReferences(t.Context(), mgr.GetClient()))
	expect(t, "the reference that closes the cycle", firewall.Spec.ForProvider.Server, new("app"))
}

func bucketBecomesReady(t *testing.T, mgr manager.Manager) {
	bucket := parse[storage.Bucket](t, `
metadata: {name: data, namespace: default}
spec: {forProvider: {logBucketSelector: {matchLabels: {role: copy}}, replicasRefs: [{name: logs, namespace: other}, {name: logs}]}}`)
	expect(t, "what was created", becomeReady(t, mgr, storage.Bucket_GroupVersionKind, bucket),
		object(t, `{log_bucket: logs-here, replicas: [logs-there, logs-here]}`))
	expect(t, "what the selector picked", bucket.Spec.ForProvider.LogBucketRef, &xpv2.NamespacedReference{Name: "logs", Namespace: "default"})
}

type resolvable interface {
	ResolveReferences(context.Context, client.Reader) error
}

func referencesResolve(t *testing.T, c client.Client) {
	for name, test := range map[string]struct{ given, gained string }{
		"a number in an object": {`placement: {ruleNumberRef: {name: web}}`, `placement: {ruleNumberRef: {name: web}, ruleNumber: 123456789012}`},
		"in a map":              {`ports: {http: {guardRef: {name: web}}}`, `ports: {http: {guardRef: {name: web}, guard: web-rules}}`},
		"a list by name":        {`firewallRefs: [{name: sql}, {name: web}]`, `firewallIds: [fw-3, fw-1]`},
		"a value that is set":   {`imageId: mine, imageIdRef: {name: debian}`, ``},
		"the policy Always":     {`imageId: mine, imageIdRef: {name: debian, policy: {resolve: Always}}`, `imageId: images/debian`},
		"the policy Optional":   {`imageIdRef: {name: missing, policy: {resolution: Optional}}`, ``},
		"no reference":          {`imageId: "", firewallIds: [], disk: [{encrypted: false}]`, ``},
		"unconfigured but set":  {`disk: [{encrypted: true, kmsKey: mine, kmsKeyRef: {name: key}}]`, ``},
	} {
		for _, section := range []string{"forProvider", "initProvider"} {
			text := "spec: {" + section + ": {" + test.given + "}}"
			for _, server := range []resolvable{parse[compute.Server](t, text), parse[pathcompute.Server](t, text)} {
				sectionOf := func() map[string]any { return asObject(t, server)["spec"].(map[string]any)[section].(map[string]any) }
				want := sectionOf()
				for key, value := range object(t, "{"+test.gained+"}") {
					want[key] = value
				}
				must(t, server.ResolveReferences(t.Context(), c))
				expect(t, name+" in "+section, sectionOf(), want)
			}
		}
	}
}

func referencesFail(t *testing.T, c client.Client) {
	for _, test := range []struct {
		reader         client.Reader
		given, message string
	}{
		{c, `disk: [{kmsKeyRef: {name: key}}]`, "spec.forProvider.disk[].kmsKey: this reference was not configured"},
		{c, `disk: [{kmsKeySelector: {policy: {resolution: Optional}}}]`, "add it under crossplane.references in crdloom.yaml"},
		{c, `imageIdRef: {name: missing}`, `"missing" not found`},
		{c, `imageIdRef: {name: pending}`, "copying status.atProvider.selfLink from a Image.images.sky.example.com: referenced field was empty"},
		{c, `firewallSelector: {matchLabels: {tier: none}}`, "no resources matched selector"},
		{c, `firewallSelector: {matchControllerRef: true}`, "no resources matched selector"},
		{struct{ client.Reader }{c}, `imageIdRef: {name: debian}`, "set targetVersion in crdloom.yaml"},
	} {
		err := parse[compute.Server](t, "spec: {forProvider: {"+test.given+"}}").ResolveReferences(t.Context(), test.reader)
		if err == nil || !strings.Contains(err.Error(), test.message) {
			t.Errorf("%s: got %v, want %q", test.given, err, test.message)
		}
	}
}
