package validation

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

const peerCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: peers.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Peer, plural: peers}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          asn: {type: integer, format: int32, minimum: 0, maximum: 4294967295}
`

// controller-gen writes that schema for a uint32.
func TestAnInt32WithWiderLimitsHoldsWhatAServerStores(t *testing.T) {
	module := testenv.NewModule(t)
	module.Write("crds/peer.yaml", peerCRD)
	peer := func(asn int64) map[string]any {
		return map[string]any{"apiVersion": "example.com/v1", "kind": "Peer", "metadata": map[string]any{"name": "a"}, "asn": asn}
	}
	peers := dynamic.NewForConfigOrDie(cluster.Start(t, module.Path("crds")).Config).
		Resource(runtimeschema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "peers"})
	if _, err := peers.Create(t.Context(), &unstructured.Unstructured{Object: peer(4200000000)}, metav1.CreateOptions{}); err != nil {
		t.Fatal(err)
	}
	got := answers(t, []string{module.Path("crds")}, []map[string]any{peer(4200000000), peer(1 << 32)})
	if stored := got[0]; stored.Undecodable != "" || len(stored.Causes) > 0 || decode(t, stored.Encoded)["asn"] != int64(4200000000) {
		t.Errorf("what the server stores gives %+v", stored)
	}
	if len(got[1].Causes) != 1 {
		t.Errorf("a value past the maximum gives %+v", got[1])
	}
}
