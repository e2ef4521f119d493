package view_test

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
)

func withPort(port string) string { return object("host: " + text + ", port: " + port) }

func plainStructs(t *testing.T) (options config.Types) {
	t.Helper()
	if err := options.Set("keep-unknown", "false"); err != nil {
		t.Fatal(err)
	}
	return options
}

func TestGrowthKeepsTypesUnlessStructsArePlain(t *testing.T) {
	const (
		boolean, small = "{type: boolean}", "{type: integer, format: int32}"
		embedded       = "{type: object, x-kubernetes-embedded-resource: true, properties: {host: " + text + "}}"
		open           = "{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {host: " + text + "}}"
		nullable       = "{type: object, properties: {host: {type: string, nullable: true}}}"
		noPortField    = "v1 Widget spec.writeProxy.port has no Go field"
		split          = "WidgetSpec.WriteProxy changes from *Proxy to *WriteProxy"
	)
	start := twoProxies(hostOnly, hostOnly)
	for name, c := range map[string]struct {
		steps, kept []string
		plain       string
	}{
		"two types at once": {
			[]string{start, twoProxies(withPort(text), withPort(boolean))},
			[]string{"Proxy.Port *string", noPortField}, "port of v1 Widget spec.readProxy is held as raw JSON",
		},
		"two types in turn": {
			[]string{start, twoProxies(withPort(text), hostOnly), twoProxies(withPort(text), withPort(boolean))},
			[]string{"WidgetSpec.WriteProxy *Proxy", "Proxy.Port *string", noPortField}, split,
		},
		"wider in one place": {
			[]string{twoProxies(withPort(small), withPort(small)), twoProxies(withPort(small), withPort("{type: integer}"))},
			[]string{"Proxy.Port *int32", noPortField}, split,
		},
		"null in a new place": {
			[]string{start, twoProxies(withPort(required), hostOnly), twoProxies(withPort(required), withPort(nullable))},
			[]string{"ProxyPort.Host string"}, "ProxyPort.Host changes from string to *string",
		},
		"an object in a new place": {
			[]string{start, twoProxies(hostOnly, withPort(object("id: "+text))), twoProxies(withPort(embedded), withPort(object("id: "+text)))},
			[]string{"Proxy.Port *ProxyPort", "v1 Widget spec.readProxy.port has no Go field"}, "WidgetSpec.ReadProxy changes from",
		},
		"unknown keys in one place": {
			[]string{start, twoProxies(withPort(text), hostOnly), twoProxies(withPort(text), open)},
			[]string{"WidgetSpec.WriteProxy *Proxy", "Proxy.Port *string"}, split,
		},
		"a selector": {
			[]string{"scope: " + object(selector), "scope: " + object(selector+", more: "+text)},
			[]string{"WidgetSpec.Scope *metav1.LabelSelector", "v1 Widget spec.scope has outgrown metav1.LabelSelector, which has no Go field for more"},
			"WidgetSpec.Scope changes from *metav1.LabelSelector to *Scope",
		},
		"a time": {
			[]string{"since: {type: string, format: date-time}", "since: " + text},
			[]string{"WidgetSpec.Since *metav1.Time", "v1 Widget spec.since has outgrown metav1.Time"}, "WidgetSpec.Since changes from",
		},
		"an int or string": {
			[]string{"size: {x-kubernetes-int-or-string: true}", "size: {x-kubernetes-preserve-unknown-fields: true}"},
			[]string{"WidgetSpec.Size *intstr.IntOrString", "v1 Widget spec.size has outgrown intstr.IntOrString"}, "WidgetSpec.Size changes from",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := chosen(t, config.Types{}, c.steps...)
			expect(t, got, c.kept...)
			if strings.Contains(got, " changes from ") {
				t.Errorf("a type changed:\n%s", got)
			}
			expect(t, chosen(t, plainStructs(t), c.steps...), c.plain)
		})
	}
}

func TestAChangeThatIsNoGrowthChangesTheType(t *testing.T) {
	for _, c := range [][3]string{
		{twoProxies(withPort(text), withPort(text)), twoProxies(withPort("{type: integer}"), withPort("{type: integer}")), "Proxy.Port changes from *string to *int64"},
		{"scope: " + object(selector), "scope: " + hostOnly, "WidgetSpec.Scope changes from *metav1.LabelSelector"},
		{"scope: " + object(selector), "scope: " + object(strings.Replace(selector, text, "{type: integer}", 1)), "WidgetSpec.Scope changes from *metav1.LabelSelector"},
		{"since: {type: string, format: date-time}", "since: {type: integer}", "WidgetSpec.Since changes from *metav1.Time to *int64"},
	} {
		expect(t, chosen(t, config.Types{}, c[0], c[1]), c[2])
	}
}

func TestAFlagOutlastsThePlaceThatLackedItsField(t *testing.T) {
	lacking := twoProxies(withPort(required), withPort(object("id: "+text)))
	steps := []string{twoProxies(hostOnly, hostOnly), twoProxies(withPort(required), hostOnly), lacking, twoProxies(withPort(required), withPort(required))}
	expect(t, chosen(t, config.Types{}, steps[:3]...), "ProxyPort.HostIsAbsent bool")
	expect(t, chosen(t, config.Types{}, steps...), "ProxyPort.HostIsAbsent bool")
}

func TestGrowthMakesNoTypeRecursive(t *testing.T) {
	start := twoProxies(hostOnly, hostOnly)
	for _, options := range []config.Types{{}, plainStructs(t)} {
		expect(t, chosen(t, options, start, twoProxies(withPort(hostOnly), hostOnly)), "Proxy.Port *ProxyPort")
		// The new field is in ProxyPort, and has the shape of the Proxy that holds it.
		id := "id: " + text
		expect(t, chosen(t, options, start, twoProxies(withPort(object(id)), hostOnly), twoProxies(withPort(object(id+", via: "+hostOnly)), hostOnly)),
			"ProxyPort.Via *ProxyPortVia")
	}
}

func TestANewCommonObjectGetsATypeOnceTheCommonOneHasGrown(t *testing.T) {
	reference := func(more string) string {
		return "{type: object, required: [name], properties: {name: " + text + more + "}}"
	}
	block := func(fields string) string { return "forProvider: " + hostOnly + ", " + fields }
	got := chosen(t, config.Types{Naming: "path"}, block("a: "+reference("")), block("a: "+reference(", id: "+text)), block("a: "+reference(", id: "+text)+", b: "+reference("")))
	expect(t, got, "WidgetSpec.A *CrossplaneLocalReference", "WidgetSpec.B *WidgetB")
}

func TestAnEmptyVariantOfABlockIsNotShared(t *testing.T) {
	blocks := "forProvider: " + object("a: "+hostOnly+", b: "+withPort(text))
	if got := chosen(t, config.Types{Naming: "upjet", ShareTypes: true}, blocks); strings.Contains(got, "InitParameters = ") {
		t.Errorf("an alias would have to become a struct when initProvider appears:\n%s", got)
	}
}
