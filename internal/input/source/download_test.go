package source

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// serve starts a server whose handler is told how many requests it has had.
func serve(t *testing.T, handle func(count int, w http.ResponseWriter, r *http.Request)) (*httptest.Server, *atomic.Int64) {
	requests := new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(int(requests.Add(1)), w, r) }))
	t.Cleanup(server.Close)
	return server, requests
}

func TestDownloads(t *testing.T) {
	archive := chart(t).tgz(t)
	server, requests := serve(t, func(count int, w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case path == "/moved":
			http.Redirect(w, r, "/a.yaml", http.StatusFound)
		case path == "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case path == "/missing":
			http.NotFound(w, r)
		case path == "/down", path == "/flaky" && count == 2:
			w.WriteHeader(http.StatusBadGateway)
		case path == "/later":
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		case path == "/flaky" && count == 1:
			w.WriteHeader(http.StatusTooManyRequests)
		case path == "/cut", path == "/flaky" && count == 3:
			w.Header().Set("Content-Length", "1000")
			fmt.Fprint(w, crd("half"))
		case path == "/huge":
			w.Header().Set("Content-Length", "9000000000")
		case path == "/page":
			fmt.Fprint(w, "\n<!-- sign in -->\n<html></html>")
		case path == "/chart.tgz":
			fmt.Fprint(w, archive)
		case r.Referer() == "":
			fmt.Fprint(w, crd("a"))
		}
	})
	for _, test := range []struct {
		path, objects, message string
		requests               int64
	}{
		{"/moved?token=hunter2", "a", "", 2},
		{"/flaky", "a", "", 4},
		{"/chart.tgz", "a b c d", "", 1},
		{"/chart.tgz//app/crds?token=x", "a b", "", 1},
		{"/loop", "", "redirected more than 10 times", 11},
		{"/missing", "", "/missing: the server answered 404 Not Found; check the URL", 1},
		{"/down", "", "502 Bad Gateway; gave up after 4 attempts", 4},
		{"/later", "", "429 Too Many Requests, and asks to wait 1h0m0s", 1},
		{"/cut", "", "cut off before the end of the content; gave up after 4 attempts", 4},
		{"/huge", "", "larger than the limit of 400 MiB", 1},
		{"/page", "", "this is an HTML page, not YAML; get the raw file", 1},
	} {
		requests.Store(0)
		load(t, Options{}, server.URL+test.path).want(t, test.objects, test.message)
		if got := requests.Load(); got != test.requests {
			t.Errorf("%s: %d requests, want %d", test.path, got, test.requests)
		}
	}
}

func TestAStallEndsTheFetch(t *testing.T) {
	defer func(usual time.Duration) { stallTimeout = usual }(stallTimeout)
	stallTimeout = 100 * time.Millisecond
	server, _ := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/body" {
			fmt.Fprint(w, crd("a"))
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	})
	for _, input := range []string{server.URL + "/header", server.URL + "/body"} {
		load(t, Options{}, input).want(t, "", "the server stalled: nothing arrived for 100ms")
	}
}

func TestHTTPS(t *testing.T) {
	plain, _ := serve(t, func(int, http.ResponseWriter, *http.Request) { t.Error("followed a redirect to http") })
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/down" {
			http.Redirect(w, r, plain.URL, http.StatusFound)
		}
		fmt.Fprint(w, crd("a"))
	}))
	defer server.Close()
	load(t, Options{}, server.URL).want(t, "", "certificate")
	defer func(usual http.RoundTripper) { http.DefaultTransport = usual }(http.DefaultTransport)
	http.DefaultTransport = server.Client().Transport
	load(t, Options{}, server.URL).want(t, "a", "")
	load(t, Options{}, server.URL+"/down").want(t, "", "redirected from https to http")
}

func TestTheLockPinsADownload(t *testing.T) {
	var content atomic.Value
	content.Store(crd("old"))
	server, requests := serve(t, func(_ int, w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content.Load()) })
	p, input := newProject(t), server.URL+"/v1.yaml"
	p.run(false, input).want(t, "old", "")
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(crd("old"))))
	if !strings.Contains(p.lockText(), digest) {
		t.Errorf("the lock lacks the body's digest:\n%s", p.lockText())
	}
	must(t, os.WriteFile(filepath.Join(p.cache, "inputs", "sha256-"+digest), []byte(crd("damaged")), 0o600))
	p.run(false, input).want(t, "old", "")

	content.Store(crd("new"))
	requests.Store(0)
	if p.run(false, input).want(t, "old", ""); requests.Load() != 0 {
		t.Error("a locked run went to the server")
	}
	for _, configured := range []string{input, server.URL + "/v2.yaml"} {
		older, newer := p.diff(configured)
		older.want(t, "old", "")
		newer.want(t, "new", "")
	}

	p.emptyCache()
	p.run(false, input).want(t, "", "the content has changed: crdloom.lock has sha256:"+digest)
	older, _ := p.diff(input)
	older.want(t, "", "the locked content is no longer in the cache")
	p.run(true, input).want(t, "new", "")
	server.Close()
	p.run(false, input).want(t, "new", "")
	p.emptyCache()
	p.run(false, input).want(t, "", "the locked content is not in the cache, and fetching it failed")
}

func TestCredentialsAreSentAndNeverShown(t *testing.T) {
	server, _ := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		switch _, password, _ := r.BasicAuth(); {
		case password != "hunter2" || r.URL.Query().Get("t") != "hunter3":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/broken":
			fmt.Fprint(w, "a: b: c")
		case r.URL.Path == "/astray":
			w.Header().Set("Location", "http://%zz/?"+r.URL.RawQuery)
			w.WriteHeader(http.StatusFound)
		default:
			fmt.Fprint(w, crd("a"))
		}
	})
	host := strings.TrimPrefix(server.URL, "http://")
	p := newProject(t)
	p.run(false, "http://me:hunter2@"+host+"/a?t=hunter3&X-Amz-Signature=hunter4").want(t, "a", "")
	shown := p.lockText()
	for input, want := range map[string]string{
		"http://me:hunter2@" + host + "/broken?t=hunter3": "invalid YAML",
		"http://me:hunter2@" + host + "/astray?t=hunter3": "Location",
		"http://hunter5@" + host + "/a":                   "401 Unauthorized",
		"http://me:hunter/6@" + host + "/a":               "not a valid URL",
		"git+http://me:hunter7@" + host + "/r.git":        "git fetch",
		"git+http://me:hunter/8@" + host + "/r.git":       "not a valid URL",
		"oci://me:hunter9@" + host + "/r:v1":              "cannot hold credentials",
	} {
		isolateGit(t)
		got := load(t, Options{}, input)
		got.want(t, "", want)
		shown += got.messages
	}
	if strings.Contains(shown, "hunter") {
		t.Errorf("a secret is shown:\n%s", shown)
	}
}

func TestRedactKeepsInputsApart(t *testing.T) {
	for input, want := range map[string]string{
		"https://u:p@a.test/x@v1/y?ref=v1&private_token=s#f": "https://a.test/x@v1/y?ref=v1",
		"https://a.test/get?id=1":                            "https://a.test/get?id=hidden-6b86b273",
		"https://a.test/get?id=2":                            "https://a.test/get?id=hidden-d4735e3a",
		"git+ssh://git@a.test/r.git//crds?ref=v1":            "git+ssh://git@a.test/r.git//crds?ref=v1",
		"git@a.test:r.git":                                   "git@a.test:r.git",
		"oci://a.test:5000/p@sha256:00":                      "oci://a.test:5000/p@sha256:00",
		"crds/a?.yaml":                                       "crds/a?.yaml",
	} {
		if got := Redact(input); got != want || Redact(got) != got {
			t.Errorf("%s: got %s, then %s, want %s", input, got, Redact(got), want)
		}
	}
}

func TestAnHTTP2ResetIsRetried(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		count := requests.Add(1)
		if count > 1 {
			fmt.Fprint(w, crd("a"))
			w.(http.Flusher).Flush()
		}
		if count < 3 {
			panic(http.ErrAbortHandler)
		}
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	defer func(usual http.RoundTripper) { http.DefaultTransport = usual }(http.DefaultTransport)
	http.DefaultTransport = server.Client().Transport
	if load(t, Options{}, server.URL).want(t, "a", ""); requests.Load() != 3 {
		t.Errorf("%d requests, want 3", requests.Load())
	}
}

func TestAResetOnWindowsCountsAsACut(t *testing.T) {
	const wsaeconnreset = syscall.Errno(10054)
	if err := describeTransport(&net.OpError{Op: "read", Err: os.NewSyscallError("wsarecv", wsaeconnreset)}); !errors.Is(err, errCutOff) {
		t.Errorf("got %v", err)
	}
}

func TestThePasswordFollowsARedirectOnlyToTheSameServer(t *testing.T) {
	answer := func(_ int, w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("path"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		} else if _, password, _ := r.BasicAuth(); password == "hunter2" {
			fmt.Fprint(w, crd("known"))
		} else {
			fmt.Fprint(w, crd("stranger"))
		}
	}
	first, _ := serve(t, answer)
	second, _ := serve(t, answer)
	start := strings.Replace(first.URL, "//", "//me:hunter2@", 1) + "/a?path="
	load(t, Options{}, start+first.URL+"/b").want(t, "known", "")
	load(t, Options{}, start+second.URL+"/b").want(t, "stranger", "")
}

func TestAPathInAnArchiveWhoseURLHasNoExtension(t *testing.T) {
	archive := tree{"crds/a.yaml": crd("a"), "old/b.yaml": crd("b")}.tgz(t)
	server, _ := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/tarball/v1", "/files//all.tgz":
			fmt.Fprint(w, archive)
		case "/files//c.yaml":
			fmt.Fprint(w, crd("c"))
		default:
			http.NotFound(w, r)
		}
	})
	load(t, Options{}, server.URL+"/tarball/v1//crds").want(t, "a", "")
	load(t, Options{}, server.URL+"/files//c.yaml").want(t, "c", "")
	load(t, Options{}, server.URL+"/files//all.tgz").want(t, "a b", "")
}

func TestTheCacheDropsWhatWasUsedLeastRecently(t *testing.T) {
	defer func(usual int64) { cacheLimit = usual }(cacheLimit)
	cacheLimit = int64(2 * len(crd("a")))
	server, requests := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, crd(r.URL.Path[1:])) })
	projects, shared := map[string]*project{}, t.TempDir()
	for _, step := range []struct {
		name    string
		fetches int64
	}{{"a", 1}, {"b", 1}, {"a", 0}, {"c", 1}, {"a", 0}, {"b", 1}} {
		if projects[step.name] == nil {
			projects[step.name] = newProject(t)
			projects[step.name].cache = shared
		}
		// Files are made older, since two dates may otherwise be equal.
		kept, _ := filepath.Glob(filepath.Join(shared, "inputs", "*"))
		for _, name := range kept {
			info, err := os.Stat(name)
			must(t, err)
			must(t, os.Chtimes(name, time.Time{}, info.ModTime().Add(-time.Hour)))
		}
		requests.Store(0)
		if projects[step.name].run(false, server.URL+"/"+step.name).want(t, step.name, ""); requests.Load() != step.fetches {
			t.Errorf("%s took %d requests, want %d", step.name, requests.Load(), step.fetches)
		}
	}
}

func TestAKubeconfigWithTheOIDCProvider(t *testing.T) {
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp": 32503680000}`)) + ".x"
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"kind": "CustomResourceDefinitionList", "items": [{"metadata": {"name": "a"}}]}`)
	}))
	defer server.Close()
	useCluster(t, server.URL, fmt.Sprintf("{auth-provider: {name: oidc, config: {idp-issuer-url: %q, client-id: x, id-token: %q}}}", server.URL, token))
	load(t, Options{}, "cluster:").want(t, "a", "")
}

func TestAReplyThatALibraryQuotesIsNotShown(t *testing.T) {
	issuer, _ := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/bare":
			connection, _, err := w.(http.Hijacker).Hijack()
			must(t, err)
			defer connection.Close()
			fmt.Fprintln(connection, `{"token":"hunter2"}`)
		case "/token":
			http.Error(w, "hunter2 has expired", http.StatusBadRequest)
		default:
			fmt.Fprintf(w, `{"token_endpoint": "http://%s/token"}`, r.Host)
		}
	})
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	useCluster(t, server.URL, fmt.Sprintf("{auth-provider: {name: oidc, config: {idp-issuer-url: %q, client-id: x, refresh-token: hunter2}}}", issuer.URL))
	for input, want := range map[string]string{issuer.URL + "/bare": "malformed HTTP response", "cluster:": "cannot fetch token: 400 Bad Request"} {
		got := load(t, Options{}, input)
		if got.want(t, "", want); strings.Contains(got.messages, "hunter2") {
			t.Errorf("the reply is shown: %s", got.messages)
		}
	}
}
