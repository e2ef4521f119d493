package docs

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/crdloom/crdloom/internal/seeded"
)

func TestSummaryIsOnePlainSentence(t *testing.T) {
	for description, want := range map[string]string{
		"The `Probe` scrapes an [exporter](https://example.com/a_(b)) daily. More.": "The Probe scrapes an exporter daily.",
		"**Deprecated:** use *size*, or see <https://example.com>":                  "Deprecated: use size, or see https://example.com",
		"## Title": "Title",
		"Matches *.example.com, a * b * c and items[0](x)":                         "Matches *.example.com, a * b * c and items[0](x)",
		"The size of each of the disks, e.g. 1Gi. Optional":                        "The size of each of the disks, e.g. 1Gi.",
		"A sentence that goes on and on, well past the limit that was given to it": "A sentence that goes on and on, well past the limit that…",
	} {
		if got := summary(description, 60); got != want {
			t.Errorf("summary(%q) = %q, want %q", description, got, want)
		}
	}
}

func TestChangesAreSortedAndFolded(t *testing.T) {
	var changes []change
	add := func(sort, path, details string) {
		changes = append(changes, change{Sort: sort, Fields: []link{{Text: path}}, Details: []span{plain(details)}})
	}
	add(added, "a", "string")
	for i := range manyAlike {
		add(changed, fmt.Sprint("b", i), "now an object")
		add(removed, fmt.Sprint("z", i), "string")
	}
	add(changed, "c", "now required")
	list := listChanges("_changes", changes)
	var got []string
	for _, row := range list.Rows[manyAlike-1:] {
		got = append(got, fmt.Sprint(row.Sort, " ", row.Fields[0].Text, " ", len(row.Fields)))
	}
	if want := []string{"removed z9 1", "changed c 1", "changed b0 10", "added a 1"}; !slices.Equal(got, want) {
		t.Errorf("the rows end in %q, want %q", got, want)
	}
	if got, want := markdownTags(list.Counts()), " · **10 removed** · **11 changed** · **1 added**"; got != want {
		t.Errorf("the counts are %q, want %q", got, want)
	}
}

func TestAPageIsAmongItsNeighbours(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		pages := make([]*page, rapid.IntRange(1, 30).Draw(t, "pages"))
		at := rapid.IntRange(0, len(pages)-1).Draw(t, "at")
		pages[at] = new(page)
		if near := around(pages, at, 10); len(near) != min(10, len(pages)) || !slices.Contains(near, pages[at]) {
			t.Errorf("got %d pages: %v", len(near), near)
		}
	})
}

func TestDifferentTextsGetDifferentAddresses(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("aA1._-~/ é")), 0, 4, -1)
	seeded.Check(t, 500, func(t *rapid.T) {
		if a, b := text.Draw(t, "a"), text.Draw(t, "b"); a != b && (anchorPart(a) == anchorPart(b) || releaseStem(a) == releaseStem(b)) {
			t.Errorf("%q and %q share an anchor or a page", a, b)
		}
	})
	for label, want := range map[string]string{"v1.2.1": `v1.2.1`, "aux": "aux_", "../X y": "x-y_"} {
		if got := releaseStem(label); got[:len(want)] != want {
			t.Errorf("the page of %q is %s, want %s first", label, got, want)
		}
	}
}

func TestSearchIgnoresCaseAndUnderscores(t *testing.T) {
	for name, want := range map[string]string{"vm_size": "vmsize", "VMSize": "vmsize", "x-max-age": "xmaxage", "__name__": "__name"} {
		if got := folded(name); got != want {
			t.Errorf("folded(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	for want, spans := range map[string][]span{
		`\- &lt;b&gt; \*x\*`: {plain("- <b> *x*")},
		"`` a`b ``":          {code("a`b")},
		"[`a`](#a)<br>b":     {{text: "a", isCode: true, href: "#a"}, {isBreak: true}, plain("b")},
	} {
		if got := markdownSpans(spans); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
