package docs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

func searchFindsWhatIsPasted(t *testing.T, tab *tab) {
	const message = "Must have a port ('http' or 'grpc') for a weighted backend"
	const dataSource = "k8s_edge_example_com_regional_application_gateway_node_pool_v1_manifest"
	tab.open("index.html")
	for want, queries := range map[string][]string{
		queuePage:    {"mq", "kind: Queue", `"kind": "Queue",`},
		databasePage: {"Database"},
		"messaging.example.com/v1alpha1/queue.html":           {"apiVersion: messaging.example.com/v1alpha1\nkind: Queue\nmetadata:\n  name: orders"},
		databasePage + "#spec.forProvider.backup.schedule":    {"cron expression"},
		databasePage + "#spec.initProvider.backup.retainDays": {"spec.initProvider.backup[].ret"},
		databasePage + "#spec.forProvider.region":             {`The Database "a" is invalid: spec: Invalid value: "object": spec.forProvider.region is a required parameter`},
		queuePage + "#spec.brokerName":                        {"queue brokername", `The Queue "a" is invalid: spec.brokerName: Required value`},
		oldGatewayPage:                                        {dataSource, `data "` + dataSource + `" "example" {`},
		gatewayPage + "#spec.vmSize":                          {"vm_size", "vmSize:", `"vmSize"`, "VMSize", `  - vmSize: Standard_D2 # big`, `"vmSize": "large",`, `vm_size = "large"`},
		gatewayPage + "#spec.policy":                          {"OrderedReady", `"OrderedReady"`, "policy: OrderedReady", `spec.policy: Unsupported value: "x": supported values: "Parallel"`},
		gatewayPage + "#spec.limits":                          {"spec.limits.cpu", `spec.limits["cpu"]`},
		gatewayPage + "#spec.zone":                            {"RegionalApplicationGatewayNodePoolZone"},
		gatewayPage + "#spec.rules.backendRefs.weight": {
			"spec.rules[0].backend_refs[0].weight", "pool.Spec.Rules[i].BackendRefs[0].Weight", "{.spec.rules[*].backendRefs[*].weight}",
		},
		gatewayPage + "#spec.rules.backendRefs": {
			message, `Invalid value: "object": ` + message, "* spec.rules[0].backendRefs[1]: Invalid value: " + message,
			`The RegionalApplicationGatewayNodePool "a" is invalid: spec.rules[0].backendRefs[1]: Invalid value: "object": ` + message,
		},
	} {
		for _, query := range queries {
			tab.search(query)
			if got := tab.MustElement("[aria-selected=true]").MustProperty("href").Str(); got != tab.base+want {
				t.Errorf("the first result for %q is %s, want %s", query, strings.TrimPrefix(got, tab.base), want)
			}
			tab.press(input.Escape)
		}
	}
	tab.search("<script>alert")
	tab.holds("markup is found as text", `document.querySelector("[role=option]").href.includes("note.html#spec.")`)
	tab.press(input.Escape, input.Slash)
	tab.MustInsertText("spec.zzzzz")
	tab.until(`document.getElementById("_status").textContent === "Nothing found."`)
	tab.press(input.Escape)

	tab.search("region")
	second := tab.MustElements("[role=option]")[1].MustProperty("href").Str()
	tab.press(input.ArrowDown, input.ArrowDown, input.ArrowUp, input.Enter)
	tab.until(fmt.Sprintf("location.href === %q", second))
}

func searchLeavesThePage(_ *testing.T, tab *tab) {
	typeAndLeave := func() {
		tab.MustEval(`() => { window.before = { y: scrollY, focused: document.activeElement } }`)
		tab.press(input.Slash, input.KeyS, input.KeyI, input.KeyZ, input.KeyE)
		tab.until(`document.querySelector("[role=option]")`)
		tab.holds("typing leaves the page put", `scrollY === before.y && scrollY > 500`)
		tab.press(input.Escape)
		tab.holds("Esc leaves the page put", `scrollY === before.y`)
	}
	tab.open(gatewayPage + "#spec.block20")
	tab.landsOn(gatewayPage, "spec.block20")
	tab.until(`document.activeElement.matches(":target > summary")`)
	typeAndLeave()
	tab.holds("the focus is back", `document.activeElement === before.focused`)

	tab.MustEval(`() => { document.activeElement.blur(); scrollBy(0, 300) }`)
	typeAndLeave()
	tab.press(input.Tab)
	tab.holds("Tab goes on from what is in view", `Math.abs(scrollY - before.y) < 100 && document.activeElement.closest(".tree")`)
}
