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
	commit(t, dir, tree{"app/crds/é e.yaml": crd("e"), "bad/x.yaml": "a: b: c\n" + crd("x")})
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

func TestEitherHashWhateverTheUsersDefault(t *testing.T) {
	isolateGit(t)
	for remote, usual := range map[string]string{"sha256": "sha1", "sha1": "sha256"} {
		dir := t.TempDir()
		git(t, dir, "init", "--object-format="+remote)
		commit(t, dir, tree{"a.yaml": crd("a")})
		t.Setenv("GIT_DEFAULT_HASH", usual)
		p := newProject(t)
		p.run(false, "git+file://"+dir).want(t, "a", "")
		p.emptyCache()
		p.run(false, "git+file://"+dir).want(t, "a", "")
	}
}

func TestAnAddressThatEndsInGitNeedsNoPrefix(t *testing.T) {
	isolateGit(t)
	dir := tree{"plain.git/b.yaml": crd("b")}.writeTo(t, t.TempDir())
	git(t, dir, "init", "--initial-branch=main", "work")
	commit(t, filepath.Join(dir, "work"), tree{"crds/a.yaml": crd("a")})
	git(t, dir, "clone", "--bare", "work", "org/bare.git")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(tree{"config": "[url \"" + dir + "/\"]\ninsteadOf = alias:\n"}.writeTo(t, t.TempDir()), "config"))
	for input, want := range map[string]string{"org/bare.git": "a", "org/bare.git//crds?ref=main": "a", "alias:org/bare.git//crds": "a", "plain.git": "b"} {
		load(t, Options{BaseDir: dir}, input).want(t, want, "")
	}
}

func TestTheCommitPinsWhatLiesOutsideThePath(t *testing.T) {
	dir, server := serveRepository(t)
	commit(t, dir, tree{
		"crd/kustomization.yaml": "resources: [../link]", "link": "-> base", "base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": crd("old"),
		"chart/Chart.yaml": "name: op\ndependencies: [{name: db, repository: file://../db}]", "db/Chart.yaml": "name: db", "db/crds/d.yaml": crd("d"),
	})
	p, inputs := newProject(t), []string{"git+" + server.URL + "/repo//crd", "git+" + server.URL + "/repo//chart"}
	p.run(false, inputs...).want(t, "d old", "")
	commit(t, dir, tree{"base/a.yaml": crd("new")})

	// A full cache may drop the supporting files, and keep the manifests below the path.
	kept, _ := filepath.Glob(filepath.Join(p.cache, "inputs", "*"))
	for _, name := range kept {
		if !strings.HasPrefix(filepath.Base(name), "sha256-") {
			must(t, os.Remove(name))
		}
	}
	p.run(false, inputs...).want(t, "d old", "")
	p.run(true, inputs...).want(t, "d new", "")
	server.Close()
	p.run(false, inputs...).want(t, "d new", "")
}

func TestALockFromBeforeKustomizationsWereReadStillOpens(t *testing.T) {
	dir, server := serveRepository(t)
	revision := commit(t, dir, tree{"crds/a.yaml": crd("old"), "crds/Kustomization": "resources: [../b.yaml]", "b.yaml": crd("b")})
	p, input := newProject(t), "git+"+server.URL+"/repo//crds"
	const digest = "sha256:c7a7df5eb009169eb708b1c8bf8f6b366ba2c644bd7dbe4d4d6cc08eb617a0fb"
	must(t, os.WriteFile(p.lockFile, []byte("version: 1\ninputs: [{input: '"+input+"', revision: '"+revision+"', digest: '"+digest+"'}]"), 0o600))
	p.run(false, input).want(t, "b old", "")
}
