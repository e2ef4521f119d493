package source

import (
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func isolateGit(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_ASKPASS", "")
	t.Setenv("SSH_ASKPASS", "")
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	output, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func commit(t *testing.T, dir string, files tree) string {
	git(t, files.writeTo(t, dir), "add", "--all")
	git(t, dir, "commit", "--message=change")
	return git(t, dir, "rev-parse", "HEAD")
}

// serveRepository returns a new repository's folder, and a server that has it at /repo.
func serveRepository(t *testing.T) (string, *httptest.Server) {
	isolateGit(t)
	root := t.TempDir()
	git(t, root, "init", "--initial-branch=main", "repo")
	program, err := exec.LookPath("git")
	must(t, err)
	server := httptest.NewServer(&cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}})
	t.Cleanup(server.Close)
	return filepath.Join(root, "repo"), server
}

func TestGit(t *testing.T) {
	dir, server := serveRepository(t)
	files := chart(t)
	files[".gitattributes"] = "* export-ignore\n"
	first := commit(t, dir, files)
	git(t, dir, "tag", "--annotate", "--message=first", "v1.0+up")
	commit(t, dir, tree{"app/crds/é e.yaml": crd("e"), "bad/x.yaml": "a: b: c"})
	t.Setenv("GIT_DIR", filepath.Join(dir, "elsewhere"))

	remote := "git+" + server.URL + "/repo"
	for input, want := range map[string]outcome{
		remote + "//app/crds":                           {"a b e", ""},
		remote + "?ref=v1.0+up":                         {"a b c d", ""},
		remote + "//app/crds?ref=" + first:              {"a b", ""},
		remote + "//app/crds/a.yaml?ref=" + first[:8]:   {"a", ""},
		server.URL + "/repo/.git//.shared?ref=main":     {"b", ""},
		"git+file://" + dir + "//app/charts/db-1.0.tgz": {"d", ""},
		"git::repo//app/crds":                           {"a b e", ""},
		remote + "//bad?ref=main":                       {"", "/repo@main//bad/x.yaml:1: invalid YAML"},
		remote + "//app/cdrs":                           {"", `did you mean "app/crds"?`},
		remote + "?ref=v9":                              {"", `the repository has no branch, tag or commit "v9"`},
		remote + "?ref=abcdef12":                        {"", `the repository has no branch, tag or commit "abcdef12"`},
		remote + "?ref=--all":                           {"", "is not the name of a branch"},
		remote + "?tag=v1":                              {"", "takes only the parameter ref"},
		remote + "-gone":                                {"", "not found"},
	} {
		load(t, Options{BaseDir: filepath.Dir(dir)}, input).want(t, want.objects, want.messages)
	}
}

func TestTheLockPinsACommit(t *testing.T) {
	dir, server := serveRepository(t)
	first := commit(t, dir, tree{"crds/a.yaml": crd("old")})
	p, input := newProject(t), "git+"+server.URL+"/repo//crds?ref=main"
	p.run(false, input).want(t, "old", "")
	// Users' locks hold such digests, so the snapshot's form must not change.
	if text := p.lockText(); !strings.Contains(text, first) || !strings.Contains(text, "sha256:c7a7df5eb009169eb708b1c8bf8f6b366ba2c644bd7dbe4d4d6cc08eb617a0fb") {
		t.Errorf("the lock is\n%s", text)
	}
	commit(t, dir, tree{"crds/a.yaml": crd("new")})
	p.emptyCache()
	older, newer := p.diff(input)
	older.want(t, "old", "")
	newer.want(t, "new", "")
	p.emptyCache()
	p.run(false, input).want(t, "old", "")
	p.run(true, input).want(t, "new", "")
	server.Close()
	p.run(false, input).want(t, "new", "")
}
