package testenv

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// BumpWorkflow returns the GitHub Actions workflow of docs/adopting.md.
func BumpWorkflow(tb testing.TB) string {
	_, rest, _ := strings.Cut(ReadFile(tb, Repo("docs", "adopting.md")), "```yaml\nname: Regenerate")
	workflow, _, _ := strings.Cut(rest, "```")
	return "name: Regenerate" + workflow
}

// BumpJob runs the last step of that workflow with the real git and gen. A script stands in for GitHub's gh.
type BumpJob struct {
	// Dir has the repository origin.git.
	Dir  string
	tb   testing.TB
	env  []string
	runs int
}

const fakeGh = `#!/bin/sh
case $2 in
list) cat "$RUNNER_TEMP/open" 2>/dev/null || true ;;
create) echo "$4" > "$RUNNER_TEMP/open"; { echo "opened $4"; cat "$8"; } > "$RUNNER_TEMP/told" ;;
comment) { echo "commented on $3"; cat "$5"; } > "$RUNNER_TEMP/told" ;;
esac`

// NewBumpJob commits a project's folder, and makes that the origin.
func NewBumpJob(tb testing.TB, env []string, project string) *BumpJob {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal([]byte(BumpWorkflow(tb)), &workflow); err != nil {
		tb.Fatal(err)
	}
	steps := workflow.Jobs["regenerate"].Steps
	j := &BumpJob{Dir: tb.TempDir(), tb: tb}
	j.env = append([]string{"RUNNER_TEMP=" + j.Dir, "GITHUB_RUN_ATTEMPT=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GEN=" + Gen(tb), "PROJECT=" + project}, env...)
	WriteTree(tb, j.Dir, map[string]string{"step.sh": steps[len(steps)-1].Run, "gh": fakeGh})
	j.Shell(`chmod +x gh; ln -s "$GEN" gen; git init -q "$PROJECT"; commit "$PROJECT" first; git clone -q --bare "$PROJECT" origin.git`)
	return j
}

// Shell runs a script in Dir, where "commit FOLDER MESSAGE" commits all changes.
func (j *BumpJob) Shell(script string) string {
	j.tb.Helper()
	const commit = `commit() { git -C "$1" add -A; git -C "$1" -c user.name=test -c user.email=test@example.com commit -qm "$2"; }; `
	return MustRun(j.tb, j.Dir, j.env, "bash", "-ec", commit+script).Stdout
}

// Git runs git in the origin.
func (j *BumpJob) Git(args ...string) string {
	j.tb.Helper()
	return j.Shell("git -C origin.git " + strings.Join(args, " "))
}

// Run runs the job in a fresh clone, and returns what gh was told: one line, and then the report.
func (j *BumpJob) Run() string {
	j.tb.Helper()
	j.runs++
	return j.Shell(`rm -rf job; : > told; git clone -q origin.git job; cd job
		PATH=$RUNNER_TEMP:$PATH GITHUB_RUN_ID=` + strconv.Itoa(j.runs) + ` bash -e ../step.sh >&2; cat ../told`)
}
