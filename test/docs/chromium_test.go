package docs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/crdloom/crdloom/test/testenv"
)

// startChromium runs the installed browser, kept off the network, until the test ends.
func startChromium(tb testing.TB) *rod.Browser {
	tb.Helper()
	launch := launcher.New().Bin(testenv.Tool(tb, "chromium")).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	address, err := launch.Launch()
	if err != nil {
		tb.Fatal(err)
	}
	browser := rod.New().ControlURL(address).NoDefaultDevice().WithPanic(func(failure any) { tb.Fatal(failure) })
	tb.Cleanup(func() {
		if browser.Close() != nil {
			launch.Kill()
		}
		launch.Cleanup()
	})
	return browser.MustConnect()
}

// tab is a browser tab that fails its test on any console error, dialog, or
// request that leaves the site.
type tab struct {
	*rod.Page
	tb   testing.TB
	base string
}

func fileURL(dir string) string { return "file://" + filepath.ToSlash(dir) + "/" }

func newTab(tb testing.TB, browser *rod.Browser, base string) *tab {
	tb.Helper()
	page := browser.MustPage().Timeout(3 * time.Minute).WithPanic(func(failure any) { tb.Fatal(failure) })
	var mu sync.Mutex
	var faults []string
	fault := func(parts ...any) {
		mu.Lock()
		defer mu.Unlock()
		faults = append(faults, fmt.Sprintln(parts...))
	}
	go page.EachEvent(
		func(e *proto.RuntimeExceptionThrown) { fault("exception:", e.ExceptionDetails.Exception.Description) },
		func(e *proto.RuntimeConsoleAPICalled) { fault("console:", e.Type) },
		func(e *proto.LogEntryAdded) { fault("log:", e.Entry.Text, e.Entry.URL) },
		func(e *proto.PageJavascriptDialogOpening) { fault("dialog:", e.Message) },
		func(e *proto.NetworkRequestWillBeSent) {
			if !strings.HasPrefix(e.Request.URL, base) {
				fault("request:", e.Request.URL)
			}
		},
	)()
	tb.Cleanup(func() {
		_ = page.Close()
		mu.Lock()
		defer mu.Unlock()
		if len(faults) > 0 {
			tb.Error(strings.Join(faults, ""))
		}
	})
	page.MustSetViewport(1280, 900, 1, false)
	return &tab{Page: page, tb: tb, base: base}
}

func (t *tab) open(address string) { t.MustNavigate(t.base + address).MustWaitLoad() }

// until waits for a JavaScript expression to hold, through any navigation.
func (t *tab) until(condition string) {
	t.tb.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		result, err := t.Eval(`() => document.readyState === "complete" && !!(` + condition + `)`)
		if err == nil && result.Value.Bool() {
			return
		}
		if time.Now().After(deadline) {
			t.tb.Fatalf("at %s, this never held: %s (%v)", t.MustInfo().URL, condition, err)
		}
	}
}

// landsOn waits until a page shows a field opened, marked and on the screen.
func (t *tab) landsOn(page, id string) {
	t.tb.Helper()
	t.until(fmt.Sprintf(`location.href === %q && ((f) => f?.open && f.matches(":target") && f.lastElementChild.checkVisibility() &&
		f.getBoundingClientRect().top >= 56 && f.getBoundingClientRect().top < innerHeight)(document.getElementById(%q))`, t.base+page+"#"+id, id))
}

// search types a query, by keyboard alone, and waits for results.
func (t *tab) search(query string) {
	t.tb.Helper()
	t.press(input.Slash)
	t.MustInsertText(query)
	t.until(`!document.querySelector(".found").hidden && document.querySelector("[role=option]")`)
}

// answer is what search shows for a query. Results are addresses within the site.
type answer struct {
	Results []string
	Status  string
}

// paste puts a text in the search box, as the clipboard would, and leaves the box again.
func (t *tab) paste(text string) answer {
	t.tb.Helper()
	t.press(input.Slash)
	t.MustInsertText(text)
	t.until(`!document.querySelector(".found").hidden && !["", "Loading…"].includes(document.getElementById("_status").textContent)`)
	var shown answer
	err := t.MustEval(`(base) => ({
		results: [...document.querySelectorAll("[role=option]")].map((link) => link.href.replace(base, "")),
		status: document.getElementById("_status").textContent,
	})`, t.base).Unmarshal(&shown)
	if err != nil {
		t.tb.Fatal(err)
	}
	t.press(input.Escape)
	return shown
}

// finds checks the first result for each text. want is its address, after a ~ if it must be
// marked as no exact match. It is empty if nothing may be found.
func (t *tab) finds(want string, texts ...string) {
	t.tb.Helper()
	for _, text := range texts {
		got := ""
		if shown := t.paste(text); len(shown.Results) > 0 {
			if got = shown.Results[0]; strings.HasPrefix(shown.Status, "No exact match") {
				got = "~" + got
			}
		}
		if got != want {
			t.tb.Errorf("the first result is %q, want %q, for\n%s", got, want, text)
		}
	}
}

// holds fails the test unless a JavaScript expression is true now.
func (t *tab) holds(what, condition string) {
	t.tb.Helper()
	if !t.MustEval(`() => !!(` + condition + `)`).Bool() {
		t.tb.Errorf("at %s, it is not so that %s", t.MustInfo().URL, what)
	}
}

// eachWidth runs a check on a desktop's screen, and on a phone's.
func (t *tab) eachWidth(check func(width int)) {
	for _, width := range []int{1280, 390} {
		t.MustSetViewport(width, 800, 1, false)
		check(width)
	}
}

func (t *tab) press(keys ...input.Key) {
	t.tb.Helper()
	if err := t.Keyboard.Type(keys...); err != nil {
		t.tb.Fatal(err)
	}
}

func (t *tab) prefer(scheme string) {
	t.tb.Helper()
	if err := (proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}).Call(t); err != nil {
		t.tb.Fatal(err)
	}
}
