package sources

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestTheActionsRecipePassesActionlint(t *testing.T) {
	m := testenv.NewModule(t)
	m.Write("regenerate.yaml", testenv.BumpWorkflow(t))
	testenv.MustRun(t, m.Dir, nil, testenv.Tool(t, "actionlint"), "regenerate.yaml")
}

func TestTheActionsRecipeKeepsAReviewersFixes(t *testing.T) {
	m, upstream := testenv.NewModule(t), t.TempDir()
	bump := func(key string) {
		testenv.MustRun(t, upstream, nil, "bash", "-ec", `echo "          $0: {type: string}" >> w.yaml
			git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm $0`, key)
	}
	testenv.WriteTree(t, upstream, map[string]string{"w.yaml": widget})
	bump("third")
	m.Write("crdloom.yaml", "version: 1\ninputs: ['git+file://"+upstream+"']\ntargets: [{types: {output: api}}]")
	m.Gen("run")
	job := testenv.NewBumpJob(t, m.Env, m.Dir)
	wantTold := func(want string) {
		t.Helper()
		if got, _, _ := strings.Cut(job.Run(), "\n"); got != want {
			t.Errorf("gh was told %q, not %q", got, want)
		}
	}
	wantTold("")
	bump("fourth")
	wantTold("opened crd-bump-2-1")
	job.Shell("git clone -q -b crd-bump-2-1 origin.git reviewer; touch reviewer/fix; commit reviewer Fix; git -C reviewer push -q")
	bump("fifth")
	wantTold("commented on crd-bump-2-1")
	if got := job.Git("log", "--format=%s", "crd-bump-2-1"); got != "Regenerate from the new CRDs\nFix\nRegenerate from the new CRDs\nfirst\n" {
		t.Errorf("the branch has the commits\n%s", got)
	}
}
