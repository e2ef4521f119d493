package docs_test

import (
	"slices"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/crdloom/crdloom/test/testenv"
)

// BenchmarkLargestPage opens the largest page of the corpus at its deepest field.
// usable-ms runs from the start of the navigation to the frame that shows it.
// cpu-ms is the page's main thread alone, which a busy machine changes less.
func BenchmarkLargestPage(b *testing.B) {
	var largest *site
	var stem string
	for _, corpus := range []string{"catalog", "gcp", "operators/prometheus", "operators/strimzi", "operators/gateway-api"} {
		s := request{inputs: []string{testenv.Shared(b, "corpus", corpus, "crds")}}.generate(b)
		for _, page := range s.kindPages() {
			if largest == nil || len(s.files[page+".html"]) > len(largest.files[stem+".html"]) {
				largest, stem = s, page
			}
		}
	}
	deepest := ""
	ids := largest.page(b, stem).ids()
	for id := range ids {
		if len(id) > len(deepest) || len(id) == len(deepest) && id < deepest {
			deepest = id
		}
	}
	b.Logf("%s: %d bytes, %d anchors", stem, len(largest.files[stem+".html"]), len(ids))
	tab := newTab(b, startChromium(b), fileURL(largest.write(b)))
	tab.MustEvalOnNewDocument(`addEventListener("DOMContentLoaded", () => requestAnimationFrame(() => setTimeout(() => { window.usableAt = performance.now() })))`)
	var times, work []float64
	for b.Loop() {
		for range 5 {
			tab.open("assets/icon.svg")
			before := tab.threadTime()
			tab.open(stem + ".html#" + deepest)
			tab.landsOn(stem+".html", deepest)
			tab.until("window.usableAt")
			times = append(times, tab.MustEval("() => window.usableAt").Num())
			work = append(work, tab.threadTime()-before)
		}
	}
	report(b, "usable", times)
	report(b, "cpu", work)
}

// BenchmarkSearch times each keystroke of some queries over all of corpus/gcp,
// from the input event to the layout of its results. load-ms is the wait for the
// index, once a page.
func BenchmarkSearch(b *testing.B) {
	s := request{inputs: []string{testenv.Shared(b, "corpus", "gcp", "crds")}}.generate(b)
	tab := newTab(b, startChromium(b), fileURL(s.write(b)))
	tab.open(s.kindPages()[0] + ".html")
	load := tab.MustEval(`async () => {
		const input = document.querySelector("input"), start = performance.now();
		input.value = "e";
		input.focus();
		while (!document.querySelector("[role=option]")) await new Promise((resume) => setTimeout(resume, 1));
		return performance.now() - start;
	}`).Num()
	var times, work []float64
	for b.Loop() {
		for _, query := range []string{"encryption key", "spec.forProvider.nodeConfig.diskSizeGb", "the name of the bucket"} {
			for end := range len(query) {
				before := tab.threadTime()
				times = append(times, tab.MustEval(`(query) => {
					const input = document.querySelector("input"), start = performance.now();
					input.value = query;
					input.dispatchEvent(new Event("input"));
					if (!document.querySelector("[role=option]").offsetHeight) throw new Error("nothing found");
					return performance.now() - start;
				}`, query[:end+1]).Num())
				work = append(work, tab.threadTime()-before)
			}
		}
	}
	report(b, "answer", times)
	report(b, "cpu", work)
	b.ReportMetric(load, "load-ms")
}

// threadTime returns the milliseconds of CPU that the page's main thread has used.
func (t *tab) threadTime() float64 {
	if err := (proto.PerformanceEnable{}).Call(t); err != nil {
		t.tb.Fatal(err)
	}
	result, err := proto.PerformanceGetMetrics{}.Call(t)
	if err != nil {
		t.tb.Fatal(err)
	}
	i := slices.IndexFunc(result.Metrics, func(metric *proto.PerformanceMetric) bool { return metric.Name == "ThreadTime" })
	return result.Metrics[i].Value * 1000
}

func report(b *testing.B, name string, times []float64) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "median-"+name+"-ms")
	b.ReportMetric(times[len(times)-1], "worst-"+name+"-ms")
}
