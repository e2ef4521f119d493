package verify

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestPlacesThatShareATypeDifferOnlyInTheirOwnKeywords(t *testing.T) {
	peer := func(maxProperties string) string {
		return "peer: {type: object, properties: {tls: {type: object, maxProperties: " + maxProperties + ", properties: {port: {type: integer, maximum: 9}}}}}"
	}
	crds := t.TempDir()
	testenv.WriteTree(t, crds, map[string]string{"crd.yaml": "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, " +
		"spec: {group: example.com, scope: Cluster, names: {kind: Plan, plural: plans}, versions: [{name: v1, served: true, storage: true, " +
		"schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {" + peer("1") +
		", spare: {type: object, properties: {" + peer("2") + "}}}}}}}}]}}"})

	shared := generate(t, crds)
	expect(t, shared.verify(t), 0, "spec.spare.peer.tls: maxProperties: it shares Peer.TLS with spec.peer.tls, whose constraints differ")
	shared.edit(t, filepath.Join("example.com", "v1", "plan_types.go"), "Maximum=9", "Maximum=8")
	expect(t, shared.verify(t), 1, "spec.spare.peer.tls.port: maximum was 9, and became 8")

	exact := generate(t, crds, "--make-crds").verify(t)
	if expect(t, exact, 0); strings.Contains(exact.Stdout, "maxProperties") {
		t.Errorf("under --make-crds a constraint is lost:\n%s", exact.Stdout)
	}
}
