package source

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
)

// interceptor answers a request of a kind: ping, token, tags, manifests or blobs.
type interceptor func(kind string, w http.ResponseWriter, r *http.Request, usual http.Handler)

// testRegistry is a registry that hands out tokens.
type testRegistry struct {
	t               *testing.T
	host, url, home string
	interceptor     atomic.Pointer[interceptor]
}

func newTestRegistry(t *testing.T) *testRegistry {
	result := &testRegistry{t: t, home: tree{"config.json": "{}"}.writeTo(t, t.TempDir())}
	t.Setenv("DOCKER_CONFIG", result.home)
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	usual := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token" && r.FormValue("scope") != "":
			fmt.Fprint(w, `{"token": "hunter2"}`)
		case r.Header.Get("Authorization") != "Bearer hunter2":
			w.Header().Set("WWW-Authenticate", `Bearer realm="http://`+r.Host+`/token"`)
			w.WriteHeader(http.StatusUnauthorized)
		default:
			store.ServeHTTP(w, r)
		}
	})
	server, _ := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		kind := "ping"
		for _, other := range []string{"token", "tags", "manifests", "blobs"} {
			if strings.Contains(r.URL.Path, "/"+other) {
				kind = other
			}
		}
		if intercept := result.interceptor.Load(); intercept != nil {
			(*intercept)(kind, w, r, usual)
		} else {
			usual(w, r)
		}
	})
	result.host = strings.TrimPrefix(server.URL, "http://")
	result.url = "oci://" + result.host + "/org/"
	return result
}

// push stores a chart for each tag, whose CRD is named t and the tag.
func (r *testRegistry) push(repository string, tags ...string) {
	for _, tag := range tags {
		reference, err := name.ParseReference(r.host + "/org/" + repository + ":" + tag)
		must(r.t, err)
		packed := tree{"app/Chart.yaml": "name: app", "app/crds/a.yaml": crd("t" + tag)}.tgz(r.t)
		must(r.t, remote.Push(reference, imageOf(r.t, mutate.Addendum{Layer: static.NewLayer([]byte(packed), helmChartLayer)})))
	}
}

func (r *testRegistry) intercept(intercept interceptor) { r.interceptor.Store(&intercept) }

// answer gives one reply to all requests of a kind.
func (r *testRegistry) answer(wanted string, status int, body string) {
	r.intercept(func(kind string, w http.ResponseWriter, request *http.Request, usual http.Handler) {
		if kind != wanted {
			usual.ServeHTTP(w, request)
			return
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func TestEachReplyOfARegistryGetsFourAttempts(t *testing.T) {
	r := newTestRegistry(t)
	r.push("chart", "1.0.0")
	// An identity token is sent in the body of a POST, which each attempt must repeat.
	tree{"config.json": fmt.Sprintf(`{"auths": {%q: {"identitytoken": "hunter3"}}}`, r.host)}.writeTo(t, r.home)
	for fault, spoil := range map[string]func(w http.ResponseWriter, body []byte){
		"cut off": func(w http.ResponseWriter, body []byte) {
			w.Header().Set("Content-Length", fmt.Sprint(len(body)))
			_, _ = w.Write(body[:len(body)/2])
		},
		"cut off before the end": func(w http.ResponseWriter, body []byte) {
			w.(http.Flusher).Flush()
			_, _ = w.Write(body[:len(body)/2])
		},
		"connection was cut off": func(http.ResponseWriter, []byte) { panic(http.ErrAbortHandler) },
		"503":                    func(w http.ResponseWriter, _ []byte) { w.WriteHeader(http.StatusServiceUnavailable) },
	} {
		left := map[string]*atomic.Int64{"token": {}, "tags": {}, "manifests": {}, "blobs": {}}
		r.intercept(func(kind string, w http.ResponseWriter, request *http.Request, usual http.Handler) {
			// net/http itself repeats a request that fails on a reused connection.
			w.Header().Set("Connection", "close")
			if kind == "ping" || left[kind].Add(-1) < 0 {
				usual.ServeHTTP(w, request)
				return
			}
			whole := httptest.NewRecorder()
			usual.ServeHTTP(whole, request)
			spoil(w, whole.Body.Bytes())
		})
		for _, count := range left {
			count.Store(maxAttempts - 1)
		}
		load(t, Options{}, r.url+"chart").want(t, "t1.0.0", "")
		for kind, count := range left {
			count.Store(maxAttempts + 1)
			got := load(t, Options{}, r.url+"chart")
			got.want(t, "", fault)
			got.want(t, "", "; gave up after 4 attempts")
			if unused := count.Swap(0); unused != 1 {
				t.Errorf("%s, %s: %d attempts", kind, fault, maxAttempts+1-unused)
			}
		}
	}
}

func TestAnOddReplyOfARegistryIsNamedAndNeverQuoted(t *testing.T) {
	r := newTestRegistry(t)
	r.push("chart", "1.0.0")
	const page = "\n<!DOCTYPE html><html>hunter2</html>"
	for _, test := range []struct {
		kind          string
		status        int
		body, message string
	}{
		{"ping", 404, page, "this is no OCI registry"},
		{"ping", 403, strings.Repeat(page, 5000), "the registry answered 403 Forbidden"},
		{"token", 200, page, "the registry's token reply is an HTML page; check that the host is an OCI registry"},
		{"token", 200, "", "token reply is empty"},
		{"token", 200, "hunter2", "token reply is not JSON"},
		{"token", 200, `{"id_token": "hunter2"}`, `token reply has no "token" or "access_token"`},
		{"token", 200, `{"token": {"value": "hunter2"}}`, "has a field of the wrong type"},
		{"token", 400, `{"errors": [{"message": "hunter2"}]}`, "the registry answered 400 Bad Request"},
		{"tags", 200, page, "tag list is an HTML page"},
		{"tags", 200, "", "tag list is empty"},
		{"tags", 200, `["hunter2"]`, "tag list is JSON of another kind"},
		{"manifests", 200, page, "manifest is an HTML page"},
		{"manifests", 200, "", "manifest is empty"},
		{"manifests", 200, `{"session": "hunter2"}`, "manifest is JSON of another kind"},
		{"blobs", 200, page, "layer is an HTML page"},
	} {
		r.answer(test.kind, test.status, test.body)
		got := load(t, Options{}, r.url+"chart")
		if got.want(t, "", test.message); strings.Contains(got.messages, "hunter2") {
			t.Errorf("the reply is shown: %s", got.messages)
		}
	}
	r.intercept(func(_ string, w http.ResponseWriter, _ *http.Request, _ http.Handler) { fmt.Fprint(w, page) })
	load(t, Options{}, r.url+"chart:1.0.0").want(t, "", "manifest is an HTML page")
}

func TestALayerBehindARedirectAndLabelledAsEncoded(t *testing.T) {
	r := newTestRegistry(t)
	r.push("chart", "1.0.0")
	r.intercept(func(kind string, w http.ResponseWriter, request *http.Request, usual http.Handler) {
		if kind == "blobs" && request.URL.RawQuery == "" {
			http.Redirect(w, request, request.URL.Path+"?service=storage", http.StatusFound)
			return
		} else if kind == "blobs" {
			w.Header().Set("Content-Encoding", "gzip")
		}
		usual.ServeHTTP(w, request)
	})
	load(t, Options{}, r.url+"chart").want(t, "t1.0.0", "")
}
