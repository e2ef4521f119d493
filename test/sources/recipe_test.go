package sources

import (
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdloom/crdloom/test/testenv"
)

func recipe(t *testing.T) string {
	_, rest, _ := strings.Cut(testenv.ReadFile(t, testenv.Repo("docs", "adopting.md")), "```yaml\nname: Regenerate")
	workflow, _, _ := strings.Cut(rest, "```")
	return "name: Regenerate" + workflow
}

func TestTheActionsRecipePassesActionlint(t *testing.T) {
	m := testenv.NewModule(t)
	m.Write("regenerate.yaml", recipe(t))
	testenv.MustRun(t, m.Dir, nil, testenv.Tool(t, "actionlint"), "regenerate.yaml")
}

// The last step runs with the real git and gen. A script stands in for GitHub's gh.
func TestTheActionsRecipeKeepsAReviewersFixes(t *testing.T) {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal([]byte(recipe(t)), &workflow); err != nil {
		t.Fatal(err)
	}
	steps := workflow.Jobs["regenerate"].Steps
	m := testenv.NewModule(t)
	m.Write("step.sh", steps[len(steps)-1].Run)
	m.Write("upstream/w.yaml", widget)
	m.Write("seed/crdloom.yaml", "version: 1\ninputs: ['git+file://"+m.Path("upstream")+"']\ntargets: [{types: {output: api, module: example.com/api}}]")
	m.Write("bin/gh", `#!/bin/sh
case $2 in
list) cat "$RUNNER_TEMP/open" 2>/dev/null || true ;;
create) echo "$4" > "$RUNNER_TEMP/open"; echo "gh: opened $4" ;;
comment) echo "gh: commented on $3" ;;
esac`)
	env := append([]string{"RUNNER_TEMP=" + m.Path("bin"), "GITHUB_RUN_ATTEMPT=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GEN=" + testenv.Gen(t)}, m.Env...)
	got := testenv.MustRun(t, m.Dir, env, "bash", "-ec", `
		chmod +x bin/gh; ln -s "$GEN" bin/gen; PATH=$PWD/bin:$PATH
		commit() { git -C $1 add -A; git -C $1 -c user.name=test -c user.email=test@example.com commit -qm "$2"; }
		job() { rm -rf job; git clone -q origin.git job; (cd job; GITHUB_RUN_ID=$1 bash -e ../step.sh | grep gh: || echo nothing); }
		bump() { echo "          $1: {type: string}" >> upstream/w.yaml; commit upstream $1; }
		git init -q upstream; commit upstream first
		git init -q seed; (cd seed; gen run >&2); commit seed first; git clone -q --bare seed origin.git
		job 1
		bump third; job 2
		git clone -q -b crd-bump-2-1 origin.git reviewer; touch reviewer/fix; commit reviewer Fix; git -C reviewer push -q
		bump fourth; job 3
		git -C origin.git log --format=%s crd-bump-2-1`).Stdout
	want := "nothing\ngh: opened crd-bump-2-1\ngh: commented on crd-bump-2-1\nRegenerate from the new CRDs\nFix\nRegenerate from the new CRDs\nfirst\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
