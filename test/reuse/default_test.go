package reuse

import (
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
	"github.com/crdloom/crdloom/test/testenv/cluster"
)

func TestResourcesDurationsAndConditionsOnAServer(t *testing.T) {
	t.Parallel()
	module := testenv.NewModule(t)
	module.Copy("testdata/fleet", "fleet")
	module.Gen("types", "fleet/crds.yaml", "-o", "api", "--getters", "--conversion", "--apply-configurations")
	module.CheckFormat("api")
	module.Env = append(module.Env, "KUBECONFIG="+cluster.Start(t, module.Path("fleet/crds.yaml")).Kubeconfig)
	module.Go("test", "-vet=off", "-ldflags=-w", "./fleet")
}

func TestSharedAutoscalerAndNodeClaimTakeCoreValues(t *testing.T) {
	catalog := testenv.Shared(t, "corpus", "catalog", "crds")
	module := testenv.NewModule(t)
	module.Gen("types", catalog+"/kubernetes/autoscaler", catalog+"/aws/karpenter-provider-aws/karpenter.sh/v1", "-o", "api")
	module.Copy("testdata/scaling", "scaling")
	module.Go("build", "./scaling")
}
