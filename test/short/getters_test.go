package short

import (
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestGettersUnderEachNaming(t *testing.T) {
	for naming, rule := range map[string]string{"short": "Rule", "path": "RouteRules"} {
		module := testenv.NewModule(t)
		module.Gen("types", testenv.Repo("test", "short", "testdata", "route.yaml"), "-o", "api", "--naming", naming, "--getters", "--share-types")
		module.Copy("testdata/getters", "getters")
		module.Write("getters/rule_test.go", "package getters\nimport v1 \""+testenv.ModulePath+"/api/example.com/v1\"\ntype ruleType = v1."+rule)
		module.Go("test", "-ldflags=-w", "./getters")
	}
}
