package source

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

func TestChartRepository(t *testing.T) {
	packed := func(version string) string {
		return tree{"op/Chart.yaml": "name: op", "op/crds/a.yaml": crd("v" + version)}.tgz(t)
	}
	archives := func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, packed(strings.TrimSuffix(r.URL.Path[strings.Index(r.URL.Path, "op-")+len("op-"):], ".tgz")))
	}
	elsewhere, _ := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		if _, _, hasPassword := r.BasicAuth(); hasPassword {
			t.Error("the password went to another host")
		}
		archives(w, r)
	})
	var index atomic.Value
	index.Store(fmt.Sprintf(`entries:
  op:
  - {version: 2.0.0-rc.1, urls: [op-2.0.0-rc.1.tgz]}
  - {version: 1.9.0+up1, urls: [%s/op-1.9.0.tgz]}
  - {version: 1.10.0, urls: [op-1.10.0.tgz], digest: %s}
  - {version: v0.2.0, urls: [/charts/op-0.2.0.tgz]}
  - {version: 0.1.0, urls: [op-0.1.0.tgz], digest: abc}
`, elsewhere.URL, strings.TrimPrefix(snapshot{content: []byte(packed("1.10.0"))}.digest(), "sha256:")))
	server, _ := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		switch _, password, _ := r.BasicAuth(); {
		case password != "hunter2":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/charts/index.yaml":
			fmt.Fprint(w, index.Load())
		case strings.HasPrefix(r.URL.Path, "/charts/op-"):
			archives(w, r)
		default:
			http.NotFound(w, r)
		}
	})
	repository := strings.Replace(server.URL, "http://", "helm+http://me:hunter2@", 1)
	for path, want := range map[string]outcome{
		"/charts/op":                    {"v1.10.0", ""},
		"/charts/op?version=2.0.0-rc.1": {"v2.0.0-rc.1", ""},
		"/charts/op?version=1.9.0+up1":  {"v1.9.0", ""},
		"/charts/op?version=~1.9":       {"v1.9.0", ""},
		"/charts/op//op?version=0.2.0":  {"v0.2.0", ""},
		"/charts/op?version=0.1.0":      {"", "but the index says sha256:abc"},
		"/charts/op?version=3":          {"", `no release that matches "3"`},
		"/charts/po":                    {"", `the repository has no chart "po"`},
		"/op":                           {"", "/index.yaml: the server answered 404"},
		"":                              {"", "this names no chart"},
	} {
		got := load(t, Options{}, repository+path)
		if got.want(t, want.objects, want.messages); strings.Contains(got.messages, "hunter2") {
			t.Errorf("the password is shown: %s", got.messages)
		}
	}

	load(t, Options{}, repository+"/charts/op?version=0.2.0", repository+"/charts/op?version=~1.9").want(t, "v0.2.0 v1.9.0", "")

	p, input := newProject(t), repository+"/charts/op"
	p.run(false, input).want(t, "v1.10.0", "")
	index.Store(fmt.Sprint(index.Load(), "  - {version: 1.11.0, urls: [op-1.11.0.tgz]}\n"))
	p.emptyCache()
	p.run(false, input).want(t, "v1.10.0", "")
	p.run(true, input).want(t, "v1.11.0", "")
}

func TestContentEncoding(t *testing.T) {
	files := tree{"op/Chart.yaml": "name: op", "op/crds/a.yaml": crd("a")}
	packed := files.tgz(t)
	digest := func(content string) string { return snapshot{content: []byte(content)}.digest() }
	index := fmt.Sprintf(`entries:
  labelled: [{version: 1.0.0, urls: [labelled.tgz], digest: %q}]
  twice: [{version: 1.0.0, urls: [twice.tgz], digest: %[1]q}]
  unsummed: [{version: 1.0.0, urls: [labelled.tgz]}]
  wrong: [{version: 1.0.0, urls: [labelled.tgz], digest: abc}]
`, digest(packed))
	bodies := tree{
		"/index.yaml": gzipped(t, index), "/labelled.tgz": packed, "/twice.tgz": gzipped(t, packed),
		"/a.yaml": gzipped(t, crd("a")), "/plain.yaml": crd("a"), "/short.tgz": packed[:len(packed)/2],
	}
	server, _ := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		fmt.Fprint(w, bodies[r.URL.Path])
	})
	// Existing locks hold the digest of the decoded body.
	for input, pinned := range map[string]string{
		"helm+" + server.URL + "/labelled":    packed,
		"helm+" + server.URL + "/twice":       packed,
		"helm+" + server.URL + "/unsummed":    files.tar(t),
		server.URL + "/labelled.tgz//op/crds": files.tar(t),
		server.URL + "/twice.tgz":             packed,
		server.URL + "/a.yaml":                crd("a"),
		server.URL + "/plain.yaml":            crd("a"),
	} {
		p := newProject(t)
		p.run(false, input).want(t, "a", "")
		if !strings.Contains(p.lockText(), digest(pinned)) {
			t.Errorf("the lock lacks %s:\n%s", digest(pinned), p.lockText())
		}
	}
	load(t, Options{}, "helm+"+server.URL+"/wrong").want(t, "", "has the digest "+digest(packed)+", but the index says sha256:abc")
	load(t, Options{}, server.URL+"/short.tgz").want(t, "", "cut off before the end of the content")
}
