package source

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// pagedTags lists two tags on a page.
func pagedTags(t *testing.T) interceptor {
	return func(kind string, w http.ResponseWriter, r *http.Request, usual http.Handler) {
		if kind != "tags" || r.Header.Get("Authorization") == "" {
			usual.ServeHTTP(w, r)
			return
		}
		whole := httptest.NewRecorder()
		usual.ServeHTTP(whole, r)
		var list remote.Tags
		must(t, json.Unmarshal(whole.Body.Bytes(), &list))
		pages := slices.Collect(slices.Chunk(list.Tags, 2))
		page, _ := strconv.Atoi(r.URL.Query().Get("page"))
		if page+1 < len(pages) {
			w.Header().Set("Link", fmt.Sprintf(`<%s?page=%d>; rel="next"`, r.URL.Path, page+1))
		}
		must(t, json.NewEncoder(w).Encode(remote.Tags{Tags: pages[page]}))
	}
}

func TestATagIsChosenByVersion(t *testing.T) {
	r := newTestRegistry(t)
	r.push("chart", "1.0.0", "1.2.0_up1", "1.9.0", "1.10.0", "2.0.0-rc.1", "v3.0.0", "20240101", "latest")
	r.push("provider", "v0.9.0", "v0.10.0", "v0.11.0-rc.0", "v1", "latest")
	r.push("rolling", "1.0.0-rc.1", "latest")
	r.push("early", "1.0.0-rc.1")
	r.push("branch", "main")
	r.intercept(pagedTags(t))
	for input, want := range map[string]outcome{
		"chart":                          {"tv3.0.0", ""},
		"chart:latest":                   {"tlatest", ""},
		"chart?version=1":                {"t1.10.0", ""},
		"chart?version=1.0.0":            {"t1.0.0", ""},
		"chart//app/crds?version=1.0.0":  {"t1.0.0", ""},
		"chart:1.0.0?version=1.0.0":      {"t1.0.0", ""},
		"chart?version=1.2.0+up1":        {"t1.2.0_up1", ""},
		"chart?version=1.2.0%2Bup1":      {"t1.2.0_up1", ""},
		"chart?version=1.2.0":            {"t1.2.0_up1", ""},
		"chart?version=>=1.0.0 <1.10.0":  {"t1.9.0", ""},
		"chart?version=^2.0.0-0":         {"t2.0.0-rc.1", ""},
		"chart?version=3.0.0":            {"tv3.0.0", ""},
		"provider":                       {"tv0.10.0", ""},
		"provider?version=0.9":           {"tv0.9.0", ""},
		"rolling":                        {"tlatest", ""},
		"early":                          {"", `no release that matches "*"; its newest version is ?version=1.0.0-rc.1`},
		"branch":                         {"", "no tag of the repository is a version"},
		"chart?version=4.0.0":            {"", `no release that matches "4.0.0"; its newest version is ?version=v3.0.0`},
		"chart?version=newest":           {"", `"newest" is neither a version`},
		"chart:1.0.0?version=1.9.0":      {"", "asks for both 1.0.0 and ?version=1.9.0"},
		"chart?tag=1.0.0":                {"", "takes only ?version=VERSION"},
		"chart?version=1&token=hunter22": {"", "/chart?version=1: an OCI reference takes only ?version=VERSION"},
	} {
		t.Run(input, func(t *testing.T) { load(t, Options{}, r.url+input).want(t, want.objects, want.messages) })
	}
	load(t, Options{}, r.url+"chart?version=1.0.0", r.url+"chart?version=1.9.0").want(t, "t1.0.0 t1.9.0", "")

	index, _ := serve(t, func(_ int, w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "entries: {op: [{version: 1.9.0, urls: [%q]}]}", r.url+"chart")
	})
	load(t, Options{}, "helm+"+index.URL+"/op").want(t, "t1.9.0", "")

	r.answer("tags", http.StatusForbidden, "")
	load(t, Options{}, r.url+"chart?version=1.0.0").want(t, "t1.0.0", "")
	load(t, Options{}, r.url+"chart?version=^1").want(t, "", "403 Forbidden")
	load(t, Options{}, r.url+"chart").want(t, "tlatest", "the registry does not list its tags, so this is the tag latest")
}

func TestTheLockHoldsAChosenTagUntilAnUpdate(t *testing.T) {
	r, p := newTestRegistry(t), newProject(t)
	r.push("chart", "latest")
	p.run(false, r.url+"chart").want(t, "tlatest", "")
	if !strings.Contains(p.lockText(), `revision: "sha256:`) {
		t.Errorf("the lock is\n%s", p.lockText())
	}
	r.push("chart", "1.0.0")
	p.emptyCache()
	p.run(false, r.url+"chart").want(t, "tlatest", "")
	p.run(true, r.url+"chart").want(t, "t1.0.0", "")
}
