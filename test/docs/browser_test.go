package docs_test

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/crdloom/crdloom/test/testenv"
)

var screenshot = flag.Bool("screenshot", false, "rewrite docs/images/reference-page.png")

const (
	databasePage = "cloud.example.com/v1beta1/database.html"
	networkPage  = "cloud.example.com/v1beta1/network.html"
	queuePage    = "messaging.example.com/v1/queue.html"
)

func TestInChromium(t *testing.T) {
	browser := startChromium(t)
	r, _ := hostileKind(t, 20)
	r.inputs = append(r.inputs, ownCRDs().inputs[0], wideKind(t, 50, 50), gatewayKind(t), poolCRDs)
	// Most short names equal their key, and would not show that search knows Go types.
	s := r.withPathNames().generate(t)
	dir := s.write(t)
	server := httptest.NewServer(http.StripPrefix("/some/prefix/", http.FileServer(http.Dir(dir))))
	defer server.Close()
	grant := proto.BrowserGrantPermissions{Permissions: []proto.BrowserPermissionType{"clipboardReadWrite", "clipboardSanitizedWrite"}}
	if err := grant.Call(browser); err != nil {
		t.Fatal(err)
	}

	for name, base := range map[string]string{"from files": fileURL(dir), "under a prefix": server.URL + "/some/prefix/"} {
		t.Run(name, func(t *testing.T) { readersJourney(t, newTab(t, browser, base), s) })
	}

	for name, check := range map[string]func(*testing.T, *tab){
		"search finds what is pasted": searchFindsWhatIsPasted, "search leaves the page where it is": searchLeavesThePage,
		"labels stand at the start of their paths": labelsStartTheirPaths, "names break between words": namesBreakBetweenWords,
		"changes are summed up": changesAreSummedUp, "a phone has a way to each section": phoneReachesEachSection,
		"a link finds the nearest field": linkFindsNearestField, "the reader's place is kept": placeIsKept,
		"summaries and examples read well": summariesAndExamplesReadWell, "search reads pastes": searchReadsPastes,
		"going back finds the row": goingBackFindsTheRow, "search reads a server's errors": searchReadsErrors,
	} {
		t.Run(name, func(t *testing.T) { check(t, newTab(t, browser, fileURL(dir))) })
	}

	t.Run("releases", func(t *testing.T) { releasesAreFound(t, browser) })

	t.Run("large page", func(t *testing.T) {
		const page = "wide.example.com/v1/wide.html"
		tab := newTab(t, browser, fileURL(dir))
		tab.open(page + "#spec.branch7.leaf9")
		tab.landsOn(page, "spec.branch7.leaf9")
		tab.until(`!document.getElementById("spec.branch8.leaf9")`)
		tab.search("branch30.leaf40")
		tab.press(input.Enter)
		tab.landsOn(page, "spec.branch30.leaf40")
		tab.MustElement(`[id="spec.branch8"] > summary b`).MustClick()
		tab.until(`document.getElementById("spec.branch8.leaf9")?.checkVisibility()`)
	})

	t.Run("without JavaScript", func(t *testing.T) {
		tab := newTab(t, browser, fileURL(dir))
		if err := (proto.EmulationSetScriptExecutionDisabled{Value: true}).Call(tab); err != nil {
			t.Fatal(err)
		}
		for page, id := range map[string]string{databasePage: "spec.forProvider.backup.schedule", "wide.example.com/v1/wide.html": "spec.branch7.leaf9"} {
			tab.MustNavigate(tab.base + page + "#" + id)
			tab.until(fmt.Sprintf(`((field) => field?.open && field.querySelector(".spellings").checkVisibility() && field.getBoundingClientRect().top >= 56)(
				document.getElementById(%q)?.closest("details")) && document.querySelector(".language-hcl").checkVisibility() &&
				!document.querySelector(".search").checkVisibility()`, id))
		}
	})

	t.Run("phone, light and dark", func(t *testing.T) {
		tab := newTab(t, browser, fileURL(dir))
		tab.MustSetViewport(360, 740, 1, true)
		for _, page := range []string{"index.html", databasePage, queuePage, gatewayPage, "text.example.com/v2/note.html"} {
			tab.open(page)
			tab.MustEval(`() => document.getElementById("_expand")?.click()`)
			if width := tab.MustEval(`() => document.documentElement.scrollWidth`).Int(); width > 360 {
				t.Errorf("%s is %d pixels wide", page, width)
			}
		}
		for scheme, brightness := range map[string]string{"dark": "< 50", "light": "> 200"} {
			tab.prefer(scheme)
			tab.until(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] ` + brightness)
		}
	})
}

func readersJourney(t *testing.T, tab *tab, s *site) {
	tab.open("index.html")
	tab.search("networkIdRef")
	tab.press(input.Enter)
	tab.landsOn(databasePage, "spec.forProvider.networkIdRef")

	tab.MustElement(":target > div > .facts a").MustClick()
	tab.until(fmt.Sprintf("location.href === %q", tab.base+networkPage))
	tab.MustElement(".diagram .from small a").MustClick()
	tab.landsOn(databasePage, "spec.forProvider.networkId")

	tab.search("brokerName")
	tab.MustElement("[role=option]").MustClick()
	tab.landsOn(queuePage, "spec.brokerName")
	tab.MustElementR(".versions a", "v1alpha1").MustClick()
	tab.landsOn("messaging.example.com/v1alpha1/queue.html", "spec.brokerName")

	copies := func(selector, want string) {
		t.Helper()
		tab.MustElement(selector).MustClick()
		tab.until(fmt.Sprintf(`document.querySelector(%q).dataset.copied === "Copied"`, selector))
		if got := tab.MustEval(`() => navigator.clipboard.readText()`).Str(); got != want {
			t.Errorf("copied %q, want %q", got, want)
		}
	}
	copies(":target .spellings dd:last-child code", "spec.broker_name")
	copies(".copy", s.files["messaging.example.com/v1alpha1/queue.example.yaml"])
	tab.MustElementR("[role=tab]", "Go").MustClick()
	tab.until(`!document.querySelector(".copy").dataset.copied && !document.querySelector(".language-yaml").checkVisibility()`)
	copies(".copy", s.page(t, "messaging.example.com/v1alpha1/queue").sources("go")[0])
}

// wideKind writes a CRD with enough fields for its page to keep branches in <noscript>.
func wideKind(tb testing.TB, branches, leaves int) string {
	object := func(prefix string, count int, each any) map[string]any {
		properties := map[string]any{}
		for i := range count {
			properties[fmt.Sprint(prefix, i)] = each
		}
		return map[string]any{"type": "object", "properties": properties}
	}
	spec := object("branch", branches, object("leaf", leaves, map[string]any{"type": "string", "description": "</noscript> & <b>"}))
	return oneKind(tb, "wide.example.com", "Wide", map[string]any{
		"name": "v1", "served": true, "storage": true,
		"schema": map[string]any{"openAPIV3Schema": map[string]any{"type": "object", "properties": map[string]any{"spec": spec}}},
	})
}

func TestScreenshot(t *testing.T) {
	if !*screenshot {
		t.Skip("pass -screenshot to rewrite the README's picture")
	}
	tab := newTab(t, startChromium(t), fileURL(ownCRDs().generate(t).write(t)))
	tab.MustSetViewport(1280, 1600, 1, false)
	tab.prefer("light")
	tab.open(databasePage)
	tab.MustEval(`() => { document.documentElement.style.overflow = "hidden"; document.getElementById("spec.forProvider.region").open = true }`)
	tab.MustScreenshot(testenv.Repo("docs", "images", "reference-page.png"))
}
