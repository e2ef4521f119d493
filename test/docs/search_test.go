package docs_test

import (
	"fmt"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

func searchFindsWhatIsPasted(_ *testing.T, tab *tab) {
	const message = "Must have a port ('http' or 'grpc') for a weighted backend"
	const dataSource = "k8s_edge_example_com_regional_application_gateway_node_pool_v1_manifest"
	tab.open("index.html")
	for want, queries := range map[string][]string{
		queuePage:    {"mq", "kind: Queue", `"kind": "Queue",`},
		databasePage: {"Database"},
		"messaging.example.com/v1alpha1/queue.html":                 {"apiVersion: messaging.example.com/v1alpha1\nkind: Queue\nmetadata:\n  name: orders"},
		databasePage + "#spec.forProvider.backup.schedule":          {"cron expression"},
		"~" + databasePage + "#spec.initProvider.backup.retainDays": {"spec.initProvider.backup[].ret"},
		databasePage + "#spec.forProvider.region":                   {`The Database "a" is invalid: spec: Invalid value: "object": spec.forProvider.region is a required parameter`},
		queuePage + "#spec.brokerName":                              {"queue brokername", `The Queue "a" is invalid: spec.brokerName: Required value`},
		oldGatewayPage:                                              {dataSource, `data "` + dataSource + `" "example" {`},
		gatewayPage + "#spec.vmSize":                                {"vm_size", "vmSize:", `"vmSize"`, "VMSize", `  - vmSize: Standard_D2 # big`, `"vmSize": "large",`, `vm_size = "large"`},
		gatewayPage + "#spec.policy":                                {"OrderedReady", `"OrderedReady"`, "policy: OrderedReady", `spec.policy: Unsupported value: "x": supported values: "Parallel"`},
		gatewayPage + "#spec.limits":                                {"spec.limits.cpu", `spec.limits["cpu"]`},
		gatewayPage + "#spec.zone":                                  {"RegionalApplicationGatewayNodePoolZone"},
		gatewayPage + "#spec.rules.backendRefs.weight": {
			"spec.rules[0].backend_refs[0].weight", "pool.Spec.Rules[i].BackendRefs[0].Weight", "{.spec.rules[*].backendRefs[*].weight}",
		},
		gatewayPage + "#spec.rules.backendRefs": {
			message, `Invalid value: "object": ` + message, "* spec.rules[0].backendRefs[1]: Invalid value: " + message,
			`The RegionalApplicationGatewayNodePool "a" is invalid: spec.rules[0].backendRefs[1]: Invalid value: "object": ` + message,
		},
	} {
		tab.finds(want, queries...)
	}
	tab.search("<script>alert")
	tab.holds("markup is found as text", `document.querySelector("[role=option]").href.includes("note.html#spec.")`)
	tab.press(input.Escape)
	tab.finds("", "spec.zzzzz")

	tab.search("region")
	second := tab.MustElements("[role=option]")[1].MustProperty("href").Str()
	tab.press(input.ArrowDown, input.ArrowDown, input.ArrowUp, input.Enter)
	tab.until(fmt.Sprintf("location.href === %q", second))
}

// searchReadsPastes uses testdata/pools.yaml, which has two kinds of one name.
func searchReadsPastes(t *testing.T, tab *tab) {
	const dataSource = "k8s_south_example_com_pool_v1_manifest"
	tab.open("index.html")
	for want, texts := range map[string][]string{
		southPool: {
			"pools.south.example.com", "pool.south.example.com/a created",
			"apiVersion: south.example.com/v1\nkind: Pool\nmetadata:\n  name: a\nspec:\n  size: 1", "data." + dataSource + ".example.yaml",
			`{"apiVersion": "south.example.com/v1", "kind": "Pool", "metadata": {"name": "a"}}`, `pools.south.example.com "a" not found`,
		},
		southPool + "#spec.machine.diskSize": {
			"data." + dataSource + ".example.spec.machine[0].disk_size", `size = data.` + dataSource + `.all["a.b"].spec.machine[0].disk_size`,
			`data "` + dataSource + "\" \"a\" {\n  spec = {\n    machine = [{ disk_size = 1 }]", "south pool.spec.machine.diskSize",
			`manifest = { apiVersion = "south.example.com/v1", kind = "Pool", spec = { machine = [{ diskSize = 1 }] } }`,
			"apiVersion: south.example.com/v1\nkind: Pool\nspec:\n  machine:\n  - diskSize: 1",
			`{"error":"Pool.south.example.com \"a\" is invalid: spec.machine[0].diskSize: Required value"}`,
			// The first of two objects decides.
			`Pool.south.example.com "a" is invalid: spec.machine[0].diskSize: Required value` + "\n" + `Pool.north.example.com "b" is invalid: spec.zones: Required value`,
		},
		"~" + southPool + "#spec.machine.diskSize": {
			`Pool in version "south.example.com/v7": spec.machine.diskSize`, `(/a; south.example.com/v1, Kind=Pool): .spec.diskSize: field not declared in schema`,
			"│ Error: Unknown attribute spec.machine[0].disk_siez\n│   with data." + dataSource + ".a,\n│    3:   spec = {\n",
		},
		queuePage + "#spec.consumerSelector.matchLabels": {
			"matchLabels: {app: web}", "matchLabels:\n    size: big\n    app.kubernetes.io/name: web", `"matchLabels": {"zones": "a"},`,
			"# matchLabels:\n#   port: web", `match_labels = { size = "big" }`, `MatchLabels: map[string]string{"size": "big"},`,
			"spec.consumerSelector.matchLabels.app.kubernetes.io/name",
		},
		northPool + "#spec.zones": {
			"# zones: [a]", "  #  zones:", "# machine:\n# - a\n# zones: []", "// zones = []", "+  zones: [size]", "-  zones: [a]\n+  zones: [b]", "> zones: size", `  ~ zones = "a" -> "b"`,
			"--- a/pool.yaml\n+++ b/pool.yaml\n@@ -4,3 +4,3 @@\n   size: 1\n-  zones: [a]\n+  zones: [b]", "# Where they run.\nzones: [spec.size]", `duplicate field "spec.zones"`,
			"  selector:\n    matchLabels:\n      app: web\n  zones: []", "pool.yaml:7:  zones: [a]", "zones: spec.size", "zones: Forbidden",
			"pathPrefix: /\nzones: []", "  owner:\n    name: a/\n  zones: []", "pathPrefix: \"\"\nzones: []", "zones: [] # size: 1", "    name: a\n  zones: []", `"name": "a" }, "zones": [`,
			`Invalid value: "string": spec.zones in body must be of type array: "string"`, "PoolSpec.Zones", "pool.GetSpec().GetZones()", "zones: |\n  size: 1",
		},
		northPool + "#spec.owner.name":          {"- kind: Queue\n  port: 1\n  name: orders"},
		northPool + "#spec.volumes.claim":       {"volumes:\n  claim:\n    claim: a", `spec.volumes["a.b"].claim`},
		northPool + "#spec.tls~2Everify":        {"tls.verify: true", `spec["tls.verify"]`},
		"~" + northPool + "#spec.zones":         {"spec.zoens", "pool.Spec.Zones[0].Nothing"},
		"~" + northPool + "#spec.volumes.claim": {`unknown field "spec.volumes.data.clam"`},
		"":                                      {"app: size", `supported zones: "a"`, "a.yaml:3:1: Deployment web: spec.size: unknown field", `Pool.west.example.com "a" is invalid: spec.size: Required value`, "apiVersion: apps/v1\nkind: Deployment\nspec:\n  size: 1"},
	} {
		tab.finds(want, texts...)
	}
	// Several kinds have a spec with a size, or a zone.
	tab.finds(gatewayPage+"#spec.zone.name", "Zone: &edgev2.RegionalApplicationGatewayNodePoolZone{Name: new(\"a\")},", "RegionalApplicationGatewayNodePoolZone.Name")
	tab.finds(queuePage+"#spec", "Spec: messagingv1.QueueSpec{", "&messagingv1.Queue{Spec: messagingv1.QueueSpec{}}", "*messagingv1.QueueSpec")
	tab.finds(northPool+"#spec.owner.kind", "    port: 1\n    kind: Queue")
	tab.finds("~"+northPool+"#spec.pathPrefix", `unknown field "spec.pathPrefix"`)
	tab.finds(queuePage, "return &messagingv1.Queue{")
	tab.finds("~"+queuePage+"#spec.delivery", "messagingv1.QueueDeliveryExactlyOnce")
	if got, want := tab.paste(`The Deployment "a" is invalid: spec.size: Required value`).Status, "This reference has no Deployment."; got != want {
		t.Errorf("search says %q, want %q", got, want)
	}

	// The page that is open wins, though its field lies deeper, or has the text only as a value.
	for page, ids := range map[string][2]string{northPool: {"spec.pathPrefix", "spec.owner.port"}, southPool: {"spec.machine.ingress.match", "spec.machine.ingress.port"}} {
		tab.open(page)
		tab.finds(page+"#"+ids[0], "PathPrefix")
		tab.finds(page+"#"+ids[1], "- name: a\n  port: 8080")
	}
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
