package view_test

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/internal/config"
)

// inTwoParents puts a schema under the key of each of two structs, Front and Back.
func inTwoParents(key, front, back string) string {
	return "front: " + object("a: "+text+", "+key+": "+front) + ", back: " + object("b: "+text+", "+key+": "+back)
}

// isShared reports whether Front and Back have one type for a field.
func isShared(t *testing.T, described, field string) bool {
	t.Helper()
	typeIn := func(parent string) string {
		_, rest, found := strings.Cut(described, "\n"+parent+"."+field+" ")
		if !found {
			t.Fatalf("there is no %s.%s in:\n%s", parent, field, described)
		}
		name, _, _ := strings.Cut(rest, "\n")
		return name
	}
	return typeIn("Front") == typeIn("Back")
}

func TestWhatKeepsPlacesApart(t *testing.T) {
	host := func(keywords string) string { return object("host: {type: string, " + keywords + "}") }
	enum := func(description, values string) string {
		return "{type: string, description: '" + description + "', enum: [" + values + "]}"
	}
	named := func(name string) string {
		return "{description: " + name + " is one., type: object, properties: {host: " + described("Where.") + ", port: " + described("Which.") + "}}"
	}
	rule := host("x-kubernetes-validations: [{rule: self != 'a'}]")
	for name, c := range map[string]struct {
		front, back string
		options     config.Types
		isShared    bool
	}{
		"a rule":                      {front: hostOnly, back: rule, isShared: true},
		"a limit further down":        {front: object("via: " + hostOnly), back: object("via: " + host("maxLength: 9")), isShared: true},
		"a default":                   {front: hostOnly, back: host("default: a"), isShared: true},
		"a narrowed enum":             {front: object("op: " + enum("How.", "In, Gt")), back: object("op: " + enum("How.", "In")), isShared: true},
		"the names of two fields":     {front: named("InboundPeer"), back: named("OutboundPeer"), isShared: true},
		"a rule, with getters":        {front: hostOnly, back: rule, options: config.Types{Getters: true}, isShared: true},
		"a default, with getters":     {front: hostOnly, back: host("default: a"), options: config.Types{Getters: true}},
		"a rule, with CRDs to make":   {front: hostOnly, back: rule, options: config.Types{MakeCRDs: true}},
		"another Go type":             {front: hostOnly, back: required},
		"enums with other values":     {front: enum("How.", "In, Gt"), back: enum("How.", "Lt")},
		"enums described otherwise":   {front: enum("How.", "In, Gt"), back: enum("Which.", "In")},
		"the names of two item types": {front: "{type: array, items: " + named("HTTPPeer") + "}", back: "{type: array, items: " + named("GRPCPeer") + "}"},
	} {
		if got := chosen(t, c.options, inTwoParents("peer", c.front, c.back)); isShared(t, got, "Peer") != c.isShared {
			t.Errorf("for %s, sharing should be %t:\n%s", name, c.isShared, got)
		}
	}
}

func TestAShapeAloneDoesNotOutweighConstraints(t *testing.T) {
	got := chosen(t, config.Types{}, "mirror: "+hostOnly+", relay: "+object("host: {type: string, maxLength: 9}"))
	expect(t, got, "WidgetSpec.Mirror *Mirror", "WidgetSpec.Relay *Relay")
	if got := chosen(t, config.Types{}, inTwoParents("options", hostOnly, object("host: {type: string, maxLength: 9}"))); isShared(t, got, "Options") {
		t.Errorf("a vague key should not be enough either:\n%s", got)
	}
}

func TestEnumsOfOneStructShareTheirValues(t *testing.T) {
	access := func(description string) string {
		return "{type: string, description: " + description + ", enum: [none, read, write, all]}"
	}
	toggle := func(description string) string {
		return "{type: string, description: " + description + ", enum: [Enabled, Disabled]}"
	}
	got := chosen(t, config.Types{}, "rights: "+object("disks: "+access("Disks.")+", zones: "+access("Zones."))+
		", fastBoot: "+toggle("Boot.")+", hostPorts: "+toggle("Ports."))
	expect(t, got, "Rights.Disks *Right\n", "Rights.Zones *Right\n", "WidgetSpec.FastBoot *FastBoot", "WidgetSpec.HostPorts *HostPorts")
}

// A Toleration drops an empty operator, which the default would then replace.
func TestAPlaceThatKubernetesTypeWouldChangeKeepsItsOwn(t *testing.T) {
	toleration := func(operator string) string {
		return object("key: " + text + ", operator: " + operator + ", value: " + text + ", effect: " + text + ", tolerationSeconds: {type: integer}")
	}
	got := chosen(t, config.Types{ReuseK8s: true}, inTwoParents("toleration", toleration(text), toleration("{type: string, default: Exists}")))
	if !strings.Contains(got, "Toleration.Operator *string") || isShared(t, got, "Toleration") {
		t.Errorf("the place with a default should have a type of its own:\n%s", got)
	}
}
