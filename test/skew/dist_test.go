package skew

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

// It builds for this machine alone, since each platform compiles all dependencies anew.
func TestCorpusDistBuildsAProgramThatRuns(t *testing.T) {
	if !testenv.FullCorpus() {
		t.Skip("make corpus runs this test")
	}
	dir := t.TempDir()
	testenv.MustRun(t, "", nil, testenv.Repo("scripts", "dist.sh"), dir, runtime.GOOS+"/"+runtime.GOARCH)
	archive, _, _ := strings.Cut(testenv.MustRun(t, dir, nil, "shasum", "--check", "checksums.txt").Stdout, ": OK")
	testenv.MustRun(t, dir, nil, "tar", "-xzf", archive)
	commit := strings.TrimSpace(testenv.MustRun(t, testenv.Repo(), nil, "git", "rev-parse", "HEAD").Stdout)
	if version := testenv.MustRun(t, dir, nil, filepath.Join(dir, "gen"), "version").Stdout; !strings.Contains(version, "commit "+commit) {
		t.Errorf("gen version says %s, and the commit is %s", version, commit)
	}

	// A chart needs Helm's engine, which must be found with no go command, and through a link to gen.
	m := testenv.NewModule(t)
	m.Write("chart/Chart.yaml", "name: op\nversion: 1.0.0")
	m.Write("chart/templates/all.yaml", `{{ range .Files.Glob "files/*" }}{{ printf "---\n%s\n" . }}{{ end }}`)
	m.Copy(testenv.Repo("crds"), "chart/files")
	if err := os.Symlink(filepath.Join(dir, "gen"), m.Path("gen")); err != nil {
		t.Fatal(err)
	}
	if said := testenv.MustRun(t, m.Dir, append(m.Env, "PATH="), m.Path("gen"), "types", "chart", "-o", "api").Stderr; strings.Contains(said, "does not install") {
		t.Errorf("the chart was not rendered: %s", said)
	}
}
