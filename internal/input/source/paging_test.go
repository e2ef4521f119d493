package source

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crdloom/crdloom/internal/diag"
)

// useCluster makes a server the current context. user is the YAML of its login.
func useCluster(t *testing.T, server, user string) {
	t.Setenv("KUBECONFIG", filepath.Join(tree{"config": fmt.Sprintf(`current-context: c
contexts: [{name: c, context: {cluster: c, user: u}}]
clusters: [{name: c, cluster: {server: %q, insecure-skip-tls-verify: true}}]
users: [{name: u, user: %s}]
`, server, user)}.writeTo(t, t.TempDir()), "config"))
}

func TestAListThatNeverEndsIsRefused(t *testing.T) {
	for _, test := range []struct {
		// The server has this many tokens, and goes round.
		tokens, requests int64
		message          string
	}{
		{1, 2, "the server repeats its token to continue the list"},
		{3, 4, "the server repeats its token to continue the list"},
		{maxPages, maxIdlePages + 1, "its last 100 pages had nothing new"},
	} {
		var requests atomic.Int64
		check := func(got outcome, where string) {
			t.Helper()
			got.want(t, "", where)
			got.want(t, "", test.message)
			if count := requests.Swap(0); count != test.requests {
				t.Errorf("%s: %d requests, want %d", where, count, test.requests)
			}
		}
		server, _ := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/v2/" {
				return
			}
			token := requests.Add(1) % test.tokens
			w.Header().Set("Link", fmt.Sprintf("<?last=%d>", token))
			fmt.Fprintf(w, `{"metadata": {"continue": "%d"}, "items": [{"metadata": {"name": "a"}}], "tags": ["1.0.0"]}`, token)
		})
		useCluster(t, server.URL, "{}")
		t.Setenv("DOCKER_CONFIG", tree{"config.json": "{}"}.writeTo(t, t.TempDir()))
		check(load(t, Options{}, "cluster:"), "listing customresourcedefinitions at")
		diags := new(diag.List)
		check(readFiles(StoredObjects(t.Context(), "cluster:", []Resource{{Version: "v1", Plural: "pods", Kind: "Pod"}}, diags), diags), "listing pods at")
		check(load(t, Options{}, strings.Replace(server.URL, "http", "oci", 1)+"/org/chart"), "listing tags")
	}
}

func TestEmptyPagesPassUpToTheLimitOfPages(t *testing.T) {
	var pages pager
	for page := range maxPages {
		must(t, pages.turn(strconv.Itoa(page), 1+page/maxIdlePages))
	}
	if err := pages.turn("more", maxPages); err == nil || !strings.Contains(err.Error(), "more than the limit of 10000 pages") {
		t.Errorf("got %v", err)
	}
}
