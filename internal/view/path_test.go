package view_test

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
)

func TestGrowthKeepsPathNames(t *testing.T) {
	for _, c := range []struct{ steps, want []string }{
		// Each second step has two things that spell one name.
		{[]string{"podIp: " + text, "podIp: " + text + ", podIP: " + text}, []string{"WidgetSpec.PodIP *string"}},
		{[]string{"tlsConfig: " + hostOnly, "tlsConfig: " + hostOnly + ", tls: " + object("config: "+hostOnly)}, []string{"WidgetSpec.TLSConfig *WidgetTLSConfig\n"}},
		{[]string{"mode: {type: string, enum: [http]}", "mode: {type: string, enum: [HTTP, http]}"}, []string{"WidgetModeHTTP = http"}},
		{[]string{"scope: " + object(labels), "scope: " + object(selector)}, []string{"WidgetSpec.Scope *WidgetScope"}},
		// A field that went away still has its name when it comes back.
		{[]string{"podIp: " + text, "podIP: {type: boolean}", "podIp: " + text + ", podIP: {type: boolean}"}, []string{"WidgetSpec.PodIP *string"}},
	} {
		expect(t, chosen(t, config.Types{Naming: "path"}, c.steps...), c.want...)
	}
}

func TestOnlyEqualShapesShare(t *testing.T) {
	got := chosen(t, config.Types{Naming: "path", ShareTypes: true},
		"a: "+hostOnly+", b: {type: object, description: Other words., properties: {host: "+text+"}}, c: {type: object, required: [host], properties: {host: "+text+"}}")
	expect(t, got, "type WidgetB = WidgetA", "WidgetC.Host string")
	if count := strings.Count(got, "type "); count != 1 {
		t.Errorf("%d declarations are aliases in:\n%s", count, got)
	}
}

func TestAliasesStayWhenAPlaceGrows(t *testing.T) {
	options, first := config.Types{Naming: "path", ShareTypes: true}, "b: "+hostOnly+", c: "+hostOnly
	expect(t, chosen(t, options, first, "a: "+hostOnly+", "+first), "type WidgetA = WidgetB", "type WidgetC = WidgetB")
	expect(t, chosen(t, options, first, "b: "+hostOnly+", c: "+object("host: "+text+", port: "+text)), "type WidgetC = WidgetB", "WidgetB.Port *string")
}
