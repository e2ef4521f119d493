package source

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

func layerOf(t *testing.T, files tree) mutate.Addendum {
	return mutate.Addendum{Layer: static.NewLayer([]byte(files.tgz(t)), types.DockerLayer)}
}

func imageOf(t *testing.T, layers ...mutate.Addendum) v1.Image {
	built, err := mutate.Append(empty.Image, layers...)
	must(t, err)
	return built
}

func TestXpkgFiles(t *testing.T) {
	save := func(layers ...mutate.Addendum) string {
		var saved bytes.Buffer
		must(t, tarball.Write(nil, imageOf(t, layers...), &saved))
		return saved.String()
	}
	program, examples := layerOf(t, tree{"bin/provider": "x"}), layerOf(t, tree{".up/examples.yaml": crd("example")})
	saved := save(layerOf(t, tree{packageFile: crd("replaced")}), program, layerOf(t, tree{packageFile: crd("a") + "---\n" + crd("b")}), examples)
	dir := tree{"p.xpkg": saved, "gzipped.xpkg": gzipped(t, saved), "other.xpkg": save(program)}.writeTo(t, t.TempDir())
	load(t, Options{BaseDir: dir}, "p.xpkg").want(t, "a b", "")
	load(t, Options{BaseDir: dir}, "gzipped.xpkg").want(t, "a b", "")
	load(t, Options{BaseDir: dir}, "other.xpkg").want(t, "", "other.xpkg: the image has no package.yaml, so it is not a Crossplane package")
}

func TestRegistry(t *testing.T) {
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	var outages, cuts, blobs atomic.Int64
	server, _ := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		switch _, password, _ := r.BasicAuth(); {
		case password != "hunter2":
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		case outages.Add(-1) >= 0:
			w.WriteHeader(http.StatusServiceUnavailable)
		case strings.Contains(r.URL.Path, "/blobs/") && cuts.Add(-1) >= 0:
			whole := httptest.NewRecorder()
			store.ServeHTTP(whole, r)
			w.Header().Set("Content-Length", fmt.Sprint(whole.Body.Len()))
			_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
		default:
			if strings.Contains(r.URL.Path, "/blobs/") {
				blobs.Add(1)
			}
			store.ServeHTTP(w, r)
		}
	})
	host := strings.TrimPrefix(server.URL, "http://")
	push := func(tag string, content remote.Taggable) string {
		reference, err := name.ParseReference(host + "/org/" + tag)
		must(t, err)
		must(t, remote.Push(reference, content, remote.WithAuth(&authn.Basic{Username: "me", Password: "hunter2"})))
		return "oci://" + reference.String()
	}
	base, program := layerOf(t, tree{packageFile: crd("a")}), layerOf(t, tree{"bin/provider": "x"})
	plain := push("plain:v1", imageOf(t, base, program))
	base.Annotations = map[string]string{layerAnnotation: "base"}
	annotated := push("provider:v1", imageOf(t, base, program))

	home := t.TempDir()
	for _, variable := range []string{"DOCKER_CONFIG", "HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "REGISTRY_AUTH_FILE"} {
		t.Setenv(variable, home)
	}
	tree{"config.json": "{}"}.writeTo(t, home)
	load(t, Options{}, plain).want(t, "", "401 Unauthorized; check the name, and log in with docker login "+host)
	tree{"config.json": fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte("me:hunter2")))}.writeTo(t, home)

	outages.Store(2)
	load(t, Options{}, plain).want(t, "a", "")
	cuts.Store(2)
	load(t, Options{}, annotated).want(t, "a", "")
	cuts.Store(maxAttempts)
	load(t, Options{}, annotated).want(t, "", "cut off before the end of the content; gave up after 4 attempts")
	blobs.Store(0)
	if load(t, Options{}, annotated).want(t, "a", ""); blobs.Load() != 1 {
		t.Errorf("fetched %d blobs, want only the base layer", blobs.Load())
	}
	index := mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: imageOf(t, base), Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: "arm64"}}})
	load(t, Options{}, push("index:v1", index)).want(t, "a", "")
	helm := push("chart:1.0", imageOf(t, mutate.Addendum{Layer: static.NewLayer([]byte(chart(t).tgz(t)), helmChartLayer)}))
	load(t, Options{}, helm).want(t, "a b c d", "")
	load(t, Options{}, helm+"//app/crds").want(t, "a b", "")
	older := push("chart:1.0_up1", imageOf(t, mutate.Addendum{Layer: static.NewLayer([]byte(chart(t).tgz(t)), olderChartLayer)}))
	load(t, Options{}, strings.Replace(older, "_", "+", 1)).want(t, "a b c d", "")
	load(t, Options{}, push("image:v1", imageOf(t, program))).want(t, "", "not a Crossplane package")
	load(t, Options{}, plain+"0").want(t, "", "404 Not Found; check the repository and the tag")
	load(t, Options{}, "oci://"+host+"/Org/a b").want(t, "", "this is not an OCI reference")

	p := newProject(t)
	p.run(false, annotated).want(t, "a", "")
	push("provider:v1", imageOf(t, layerOf(t, tree{packageFile: crd("new")})))
	p.emptyCache()
	p.run(false, annotated).want(t, "a", "")
	p.run(true, annotated).want(t, "new", "")
	server.Close()
	p.run(false, annotated).want(t, "new", "")
}
