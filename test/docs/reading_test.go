package docs_test

import (
	"fmt"
	"testing"
)

func labelsStartTheirPaths(_ *testing.T, tab *tab) {
	tab.eachWidth(func(width int) {
		tab.open("index.html")
		tab.open(gatewayPage + "#" + deepField)
		tab.landsOn(gatewayPage, deepField)
		tab.holds(fmt.Sprint("each label is beside or above its path's first line, at ", width), `[...document.querySelectorAll(":target .spellings dt")].filter((label) => {
			const own = label.getBoundingClientRect(), path = label.nextSibling.firstChild.getBoundingClientRect();
			return path.height > 30 && own.top <= path.top + 3 && own.top > path.top - 30 && path.width > 250;
		}).length === 3`)
	})
}

// brokenWords finds, in names and paths, the letters that start a line in the middle of a word.
const brokenWords = `() => {
	const broken = [];
	for (const name of document.querySelectorAll("h1, .kinds li > a, .side a, .spellings code, summary b, .changes code, .diagram strong")) {
		const texts = document.createTreeWalker(name, NodeFilter.SHOW_TEXT), range = document.createRange();
		let last = null;
		while (name.checkVisibility() && texts.nextNode()) {
			const text = texts.currentNode;
			for (let i = 0; i < text.length; i++) {
				range.setStart(text, i);
				range.setEnd(text, i + 1);
				const letter = { text: text.data[i], top: range.getBoundingClientRect().top };
				if (last && letter.top > last.top + 5 && /^[A-Za-z][a-z]$/.test(last.text + letter.text)) broken.push(name.textContent);
				last = letter;
			}
		}
	}
	return broken.join(", ");
}`

func namesBreakBetweenWords(t *testing.T, tab *tab) {
	tab.eachWidth(func(width int) {
		for _, page := range []string{"index.html", databasePage, gatewayPage + "#" + deepField} {
			tab.open(page)
			if broken := tab.MustEval(brokenWords).Str(); broken != "" {
				t.Errorf("on %s at %d pixels, these break inside a word: %s", page, width, broken)
			}
		}
	})
}

func changesAreSummedUp(t *testing.T, tab *tab) {
	tab.open(oldGatewayPage)
	tab.MustElement("#_next .counts a").MustClick()
	tab.until(fmt.Sprintf("location.href === %q", tab.base+gatewayPage+"#_changes"))
	const want = "Changes from v1 1 removed 40 changed Change Field Details removed spec.zone.index string changed 40 fields Type: []object → object"
	if got := squeeze(tab.MustElement("#_changes").MustText()); got != want {
		t.Errorf("the changes read %q, want %q", got, want)
	}
	tab.MustElement("#_changes summary").MustClick()
	tab.holds("the list has no scroller of its own", `((sheet) => sheet.scrollHeight > innerHeight && sheet.scrollHeight <= sheet.clientHeight + 1)(document.querySelector("#_changes .sheet"))`)
	tab.MustElementR("#_changes li a", "block7").MustClick()
	tab.landsOn(gatewayPage, "spec.block7")
}

// followAndGoBack clicks a link in a folded list, and expects to find it where it was.
func followAndGoBack(tab *tab, fold, link string) {
	tab.MustElement(fold + " > summary").MustClick()
	tab.MustElement(link).MustScrollIntoView()
	where := fmt.Sprintf(`((link) => link.checkVisibility() && location.href + " " + Math.round(link.getBoundingClientRect().top))(document.querySelector(%q))`, link)
	before, address := tab.MustEval("() => "+where).Str(), tab.MustInfo().URL
	tab.MustElement(link).MustClick()
	tab.until(fmt.Sprintf("location.href !== %q", address))
	tab.MustEval(`() => { setTimeout(() => history.back()) }`)
	tab.until(fmt.Sprintf("%s === %q", where, before))
}

func goingBackFindsTheRow(_ *testing.T, tab *tab) {
	tab.open(gatewayPage + "#_changes")
	followAndGoBack(tab, "#_changes .fold", `#_changes a[href$="spec.block7"]`)
	tab.MustEval(`() => { setTimeout(() => history.forward()) }`)
	tab.landsOn(gatewayPage, "spec.block7")
}

func phoneReachesEachSection(_ *testing.T, tab *tab) {
	tab.MustSetViewport(390, 800, 1, true)
	for _, page := range []string{databasePage, gatewayPage} {
		tab.open(page)
		tab.holds("the first screen links to every section", `[...document.querySelectorAll("main > section")].every((section) =>
			[...document.querySelectorAll("nav a")].some((link) => link.hash === "#" + section.id && link.checkVisibility() && link.getBoundingClientRect().bottom < innerHeight))`)
	}
	tab.MustElementR(".jump a", "Changes from v1").MustClick()
	tab.until(`((top) => top >= 56 && top < innerHeight - 100)(document.getElementById("_changes").getBoundingClientRect().top)`)
}

func linkFindsNearestField(_ *testing.T, tab *tab) {
	tab.open(oldGatewayPage + "#spec.zone.index")
	tab.landsOn(oldGatewayPage, "spec.zone.index")
	tab.MustElementR(".versions a", "v2").MustClick()
	tab.until(`((note) => note?.closest(".field").id === "spec.zone" && note.textContent.startsWith("v2 has no field spec.zone.index.") &&
		note.checkVisibility() && note.getBoundingClientRect().bottom < innerHeight)(document.querySelector(".missing"))`)
	tab.MustElementR(".versions a", "v1").MustClick()
	tab.landsOn(oldGatewayPage, "spec.zone.index")

	for written, id := range map[string]string{
		"spec.rules[].backendRefs": "spec.rules.backendRefs", "spec.rules%5B0%5D.backend_refs.0.weight": "spec.rules.backendRefs.weight",
		"Spec.VMSize": "spec.vmSize", "spec.limits.cpu": "spec.limits",
	} {
		tab.open("index.html")
		tab.open(gatewayPage + "#" + written)
		tab.landsOn(gatewayPage, id)
		tab.holds("there is no note", `!document.querySelector(".missing")`)
	}
	tab.open("wide.example.com/v1/wide.html#spec.branch9.leaf%zz")
	tab.until(`document.querySelector(".missing")?.closest(".field").id === "spec.branch9"`)
	tab.open(gatewayPage + "#nonsense")
	tab.until(`document.querySelector(".tree > .missing")?.textContent === "v2 has no field nonsense."`)
}

func placeIsKept(_ *testing.T, tab *tab) {
	for address, ids := range map[string][]string{
		gatewayPage:                     {"spec.rules", "spec.rules.matches", "spec.rules.matches.path"},
		oldGatewayPage + "#spec.block3": {"spec.rules", "spec.rules.backendRefs"},
		"wide.example.com/v1/wide.html": {"spec.branch40", "spec.branch40.leaf7"},
	} {
		tab.open(address)
		tab.MustElementR("[role=tab]", "Go").MustClick()
		for _, id := range ids {
			tab.MustElement(fmt.Sprintf(`[id=%q] > summary b`, id)).MustClick()
		}
		const state = `JSON.stringify([Math.round(scrollY), document.querySelector(".language-go").checkVisibility(), [...document.querySelectorAll("details[open]")].map((d) => d.id)])`
		asLeft := fmt.Sprintf("scrollY > 500 && %s === %q", state, tab.MustEval("() => "+state).Str())
		// A timer lets the call return before the page goes away. The mark goes with the page.
		tab.MustEval(`() => { window.isOldPage = true; setTimeout(() => location.reload()) }`)
		tab.until("!window.isOldPage && " + asLeft)
		tab.open("index.html")
		tab.MustEval(`() => { setTimeout(() => history.back()) }`)
		tab.until(asLeft)
	}
	// A link to a field wins over the place that was kept.
	tab.open(gatewayPage + "#spec.block5")
	tab.landsOn(gatewayPage, "spec.block5")
	tab.holds("what was unfolded still is", `document.getElementById("spec.rules.matches.path").open`)
}

func summariesAndExamplesReadWell(t *testing.T, tab *tab) {
	tab.open("index.html")
	const want = "The NodePool resource says how to run gateways such as the blackbox gateway."
	if got := tab.MustElement(`[id="edge.example.com"] li > span`).MustProperty("textContent").Str(); got != want {
		t.Errorf("the summary is %q, want %q", got, want)
	}
	tab.open(gatewayPage)
	wantAll(t, "the example", tab.MustElement(".language-yaml").MustText(), "controllerName: example.net/gateway-controller")
}
