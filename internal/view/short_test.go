package view_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
	"github.com/crdloom/crdloom/internal/diag"
	"github.com/crdloom/crdloom/internal/view"
	"github.com/crdloom/crdloom/internal/view/goapi"
	"github.com/crdloom/crdloom/internal/view/namesfile"
	"github.com/crdloom/crdloom/internal/view/viewtest"
)

// chosen runs on each list of spec's properties in turn, with one names file. It
// describes the last run's fields and constants, and what that run said.
func chosen(t *testing.T, options config.Types, steps ...string) string {
	t.Helper()
	text := []byte("version: 1")
	var described strings.Builder
	for _, properties := range steps {
		diags := new(diag.List)
		file := namesfile.Parse("names.yaml", text, diags)
		groups := view.NewPlan(viewtest.Widget(t, properties), new(config.Config), config.WithDefaults(options, diags), diags).Groups(file, diags, diags)
		if diags.HasErrors() {
			t.Fatal(diags.Sorted())
		}
		text = file.Encode()
		view.WarnOfUnheld(groups, file, func() *namesfile.File { return file }, diags)
		described.Reset()
		for decl := range groups[0].Packages[0].Decls() {
			if decl.Form == goapi.Alias {
				fmt.Fprintf(&described, "type %s = %s\n", decl.Name, decl.Target)
			}
			for _, field := range decl.Fields {
				fmt.Fprintf(&described, "%s.%s %s\n", decl.Name, field.Name, field.Type)
				if field.Flag != goapi.NoFlag {
					fmt.Fprintf(&described, "%s.%s bool\n", decl.Name, field.FlagName())
				}
			}
			for _, constant := range decl.Constants {
				fmt.Fprintf(&described, "%s = %s\n", constant.Name, constant.Value)
			}
		}
		for _, d := range diags.Sorted() {
			fmt.Fprintln(&described, d.Message)
		}
	}
	return described.String()
}

const (
	text     = "{type: string}"
	hostOnly = "{type: object, properties: {host: " + text + "}}"
	required = "{type: object, required: [host], properties: {host: " + text + "}}"
	labels   = "matchLabels: {type: object, additionalProperties: " + text + "}"
	selector = labels + ", matchExpressions: {type: array, items: {type: object, required: [key, operator], properties: {key: " + text +
		", operator: " + text + ", values: {type: array, items: " + text + "}}}}"
)

func object(properties string) string { return "{type: object, properties: {" + properties + "}}" }

func twoProxies(read, write string) string { return "readProxy: " + read + ", writeProxy: " + write }

func listOf(description string) string {
	return "{type: array, items: {description: " + description + ", type: object, properties: {host: " + text + "}}}"
}

func expect(t *testing.T, got string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains("\n"+got, "\n"+line) {
			t.Errorf("no line starts with %q in:\n%s", line, got)
		}
	}
}

func TestFirstChoices(t *testing.T) {
	steps := object("start: " + text + ", end: " + text + ", step: " + text)
	for properties, want := range map[string][]string{
		"retryPolicies: " + listOf("''"):            {"WidgetSpec.RetryPolicies []RetryPolicy"},
		"statuses: " + listOf("''"):                 {"WidgetSpec.Statuses []WidgetSpecStatus"},
		"peers: " + listOf("BGPPeer is a peer."):    {"WidgetSpec.Peers []BGPPeer"},
		"peers: " + listOf("Refer to the manual."):  {"WidgetSpec.Peers []Peer"},
		"config: " + hostOnly:                       {"WidgetSpec.Config *WidgetConfig"},
		"oauth2: " + hostOnly + ", caFile: " + text: {"WidgetSpec.OAuth2 *OAuth2", "WidgetSpec.CAFile *string"},

		"etcdurl: {type: string, description: EtcdURL is where.}":                   {"WidgetSpec.EtcdURL *string"},
		"provider: " + object("vault: "+hostOnly+", gcp: "+object("id: "+text)):     {"WidgetProvider.Vault *VaultProvider"},
		"readProxy: " + hostOnly + ", writeProxy: " + hostOnly:                      {"WidgetSpec.ReadProxy *Proxy", "WidgetSpec.WriteProxy *Proxy"},
		"a: " + listOf("HTTPMatch is one.") + ", b: " + listOf("GRPCMatch is one."): {"WidgetSpec.A []HTTPMatch", "WidgetSpec.B []GRPCMatch"},

		"ipAllowPolicy: " + hostOnly + ", ipDenyPolicy: " + hostOnly:                                           {"WidgetSpec.IPDenyPolicy *IPPolicy"},
		"probes: " + object("readiness: "+hostOnly+", startup: "+hostOnly):                                     {"Probes.Startup *Probe"},
		"region: " + object("name: "+text+", key: "+text) + ", token: " + object("name: "+text+", key: "+text): {"WidgetSpec.Region *KeySelector"},

		"schedule: " + object("day: "+steps+", hour: "+steps+", month: "+steps): {"Schedule.Hour *ScheduleValue"},

		"pathMatch: " + object("type: {type: string, enum: [Exact, exact, DEBUG]}"): {
			"PathMatchTypeExact = Exact", "PathMatchTypeExactLower = exact", "PathMatchTypeDebug = DEBUG",
		},
		"podIP: " + text + ", podIp: " + text + ", deepCopy: " + text: {"WidgetSpec.PodIP ", "WidgetSpec.PodIp ", "WidgetSpec.DeepCopyField "},
		"anything: {x-kubernetes-preserve-unknown-fields: true}":      {"WidgetSpec.Anything *runtime.RawExtension"},
	} {
		expect(t, chosen(t, config.Types{}, properties), want...)
	}
}

func TestAFieldsGoNameDoesNotNameTheTypeOfOtherFields(t *testing.T) {
	const repository = "repository: {description: GitRepositoryRef specifies one., type: object, properties: {name: " + text + "}}"
	expect(t, chosen(t, config.Types{}, repository), "WidgetSpec.Repository *GitRepositoryRef")
	expect(t, chosen(t, config.Types{}, repository+", secretRef: "+object("name: "+text)), "WidgetSpec.SecretRef *LocalObjectReference")
}

func TestLaterRuns(t *testing.T) {
	for _, c := range []struct{ steps, want []string }{
		{[]string{"scope: " + object(labels), "scope: " + object(selector)}, []string{"WidgetSpec.Scope *Scope"}},
		{[]string{"scheme: {type: string, enum: [http]}", "scheme: {type: string, enum: [HTTP, http]}"}, []string{"WidgetSchemeHTTP = http"}},
		{[]string{"mode: " + text, "mode: {type: string, enum: [a]}"}, []string{"WidgetSpec.Mode *string"}},
		{[]string{"proxy: " + hostOnly, "proxy: " + hostOnly + ", backup: " + hostOnly}, []string{"WidgetSpec.Backup *Proxy"}},
		{[]string{"proxy: " + hostOnly, "gateway: " + hostOnly}, []string{"WidgetSpec.Gateway *Proxy"}},
		{[]string{"proxy: " + hostOnly, "proxies: {type: array, items: " + object("id: "+text) + "}"}, []string{"WidgetSpec.Proxies []WidgetProxy"}},
		{[]string{"size: " + text, "size: " + text + ", getSize: " + text}, []string{"WidgetSpec.GetSizeField "}},
		{[]string{"size: {type: integer, format: int32}", "size: {type: integer}"}, []string{"WidgetSpec.Size changes from *int32 to *int64"}},

		{[]string{twoProxies(hostOnly, hostOnly), twoProxies(hostOnly, "{type: object, required: [port], properties: {host: "+text+", port: "+text+"}}")},
			[]string{"WidgetSpec.WriteProxy *Proxy", "Proxy.Port *string"}},
		{[]string{twoProxies(required, required), twoProxies(required, hostOnly)}, []string{"WidgetSpec.WriteProxy *Proxy", "Proxy.Host string"}},
		{[]string{twoProxies(required, required), twoProxies(hostOnly, hostOnly)}, []string{"Proxy.Host changes from string to *string"}},
	} {
		expect(t, chosen(t, config.Types{}, c.steps...), c.want...)
	}
}

func TestABlocksVariantsHaveOneName(t *testing.T) {
	block := object(`nodeConfig: ` + hostOnly + `, "": ` + object("id: "+text))
	expect(t, chosen(t, config.Types{}, "forProvider: "+block, "forProvider: "+block+", initProvider: "+block),
		"WidgetParameters.NodeConfig *NodeConfigParameters", "WidgetInitParameters.NodeConfig *NodeConfigInitParameters",
		"WidgetParameters.Empty *EmptyParameters")
}
