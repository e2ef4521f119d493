package release

import (
	"archive/tar"
	"bytes"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdloom/crdloom/test/testenv"
)

// recordedHost stands in testdata for the address of the test's server.
const recordedHost = "crds.example.com"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// remoteInputs serves a CRD each by URL, by git and as an OCI package. Their
// revisions and digests are the same in every run.
type remoteInputs struct {
	host string
	// www is the folder behind the URLs.
	www string
}

func serveInputs(t *testing.T) remoteInputs {
	www := t.TempDir()
	testenv.WriteTree(t, www, map[string]string{
		"widgets.yaml":           testenv.ReadFile(t, testdata("crds/widgets.yaml")),
		"repo/crds/gadgets.yaml": testenv.ReadFile(t, testdata("crds/gadgets.yaml")),
	})
	const date = "2025-01-01T00:00:00Z"
	env := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}
	git := testenv.Tool(t, "git")
	for _, command := range []string{"init --initial-branch=main", "add --all", "-c user.name=test -c user.email=test@example.com commit --message=first"} {
		testenv.MustRun(t, filepath.Join(www, "repo"), env, git, strings.Fields(command)...)
	}

	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(www)))
	routes.Handle("/repo/", &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + www, "GIT_HTTP_EXPORT_ALL=1"}})
	routes.Handle("/v2/", registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	host := server.Listener.Addr().String()
	pushPackage(t, host+"/sky/buckets:v1", testenv.ReadFile(t, testdata("managed-v2/buckets.yaml")))
	return remoteInputs{host: host, www: www}
}

func pushPackage(t *testing.T, address, objects string) {
	var layer bytes.Buffer
	archive := tar.NewWriter(&layer)
	check(t, archive.WriteHeader(&tar.Header{Name: "package.yaml", Size: int64(len(objects))}))
	_, err := io.WriteString(archive, objects)
	check(t, err)
	check(t, archive.Close())
	image, err := mutate.AppendLayers(empty.Image, static.NewLayer(layer.Bytes(), types.DockerUncompressedLayer))
	check(t, err)
	reference, err := name.ParseReference(address)
	check(t, err)
	check(t, remote.Write(reference, image))
}

// releasedProject returns a folder with testdata/project, and with all that the
// release's gen run wrote there.
func releasedProject(t *testing.T, inputs remoteInputs) string {
	dir := t.TempDir()
	write := func(files map[string]string) {
		for name, content := range files {
			testenv.WriteTree(t, dir, map[string]string{name: strings.ReplaceAll(content, recordedHost, inputs.host)})
		}
	}
	write(testenv.ReadTree(t, testdata("project")))
	if *record != "" {
		recordRun(t, dir, inputs)
	}
	written, err := txtar.ParseFile(testdata("written.txtar"))
	check(t, err)
	for _, file := range written.Files {
		write(map[string]string{file.Name: string(file.Data)})
	}
	return dir
}

// recordRun keeps the lock and the lists whole. Of the listed files it keeps the
// first line, by which a run knows them.
func recordRun(t *testing.T, dir string, inputs remoteInputs) {
	before := testenv.ReadTree(t, dir)
	expectRun(t, dir, 0)
	after := testenv.ReadTree(t, dir)
	written := &txtar.Archive{Comment: []byte("What the release's gen run wrote in project/. Generated files are cut after their first line.\n")}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		content := strings.ReplaceAll(after[name], inputs.host, recordedHost)
		if name != "crdloom.lock" && path.Base(name) != ".crdloom-files" {
			content, _, _ = strings.Cut(content, "\n")
		}
		if before[name] == "" {
			written.Files = append(written.Files, txtar.File{Name: name, Data: []byte(content)})
		}
	}
	check(t, os.WriteFile(testdata("written.txtar"), txtar.Format(written), 0o644))
}

// expectRun runs gen run with an empty cache, so that it fetches what the lock pins.
func expectRun(t *testing.T, dir string, exitCode int, flags ...string) testenv.Result {
	t.Helper()
	_, gen := subject(t)
	result := testenv.Run(t, dir, []string{"CRDLOOM_CACHE=" + t.TempDir()}, gen, append([]string{"run"}, flags...)...)
	if result.ExitCode != exitCode {
		t.Fatalf("gen run %v: exit %d, want %d\n%s%s", flags, result.ExitCode, exitCode, result.Stdout, result.Stderr)
	}
	return result
}

func TestTheReleasesProjectStillRuns(t *testing.T) {
	dir := releasedProject(t, serveInputs(t))
	before := testenv.ReadTree(t, dir)
	expectRun(t, dir, 1, "--check")
	if stderr := expectRun(t, dir, 0).Stderr; strings.Contains(stderr, "warning") {
		t.Errorf("there are warnings:\n%s", stderr)
	}
	expectRun(t, dir, 0, "--check")
	after := testenv.ReadTree(t, dir)
	if after["crdloom.lock"] != before["crdloom.lock"] {
		t.Errorf("the lock was\n%s\nand is now\n%s", before["crdloom.lock"], after["crdloom.lock"])
	}
	if types := after["api/shop/v1/gadget_types.go"]; !strings.Contains(types, "type Gizmo struct") {
		t.Errorf("the config's folder or override had no effect:\n%s", types)
	}
}

func TestTheReleasesListsSayWhatToRemove(t *testing.T) {
	dir := releasedProject(t, serveInputs(t))
	testenv.WriteTree(t, dir, map[string]string{"site/notes.md": "mine"})
	isOfWidget := func(name string) bool { return strings.Contains(strings.ToLower(name), "widget") }
	config := testenv.ReadFile(t, filepath.Join(dir, "crdloom.yaml"))
	for _, folder := range []string{"api", "provider", "site"} {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(testenv.ReadTree(t, filepath.Join(dir, folder)))), isOfWidget) {
			t.Fatalf("the release wrote no file for Widget in %s", folder)
		}
	}
	testenv.WriteTree(t, dir, map[string]string{"crdloom.yaml": strings.Replace(config, "exclude: [v1alpha1]", "exclude: [v1alpha1, Widget]", 1)})
	expectRun(t, dir, 0)
	after := testenv.ReadTree(t, dir)
	for name := range after {
		if isOfWidget(name) {
			t.Errorf("%s is left over", name)
		}
	}
	if after["site/notes.md"] != "mine" {
		t.Error("a file of the user's is gone")
	}
}

func TestTheReleasesLockStillPins(t *testing.T) {
	inputs := serveInputs(t)
	dir := releasedProject(t, inputs)
	testenv.WriteTree(t, inputs.www, map[string]string{"widgets.yaml": testenv.ReadFile(t, testdata("crds/parts.yaml"))})
	if stderr := expectRun(t, dir, 2).Stderr; !strings.Contains(stderr, "widgets.yaml") || !strings.Contains(stderr, "--update") {
		t.Errorf("the error does not say what changed, and what to do:\n%s", stderr)
	}
}
