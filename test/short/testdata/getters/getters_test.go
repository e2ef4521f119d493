package getters

import (
	"encoding/json"
	"fmt"
	"testing"

	v1 "example.com/user/api/example.com/v1"
)

func TestGetters(t *testing.T) {
	for object, want := range map[string]string{
		`null`:                    "30s true Hard http [a`b] 60",
		`{"spec":{"rules":[{}]}}`: "30s true Hard http [a`b] 60",
		`{"spec":{"hosts":[],"ttl":null,"rules":[{"timeouts":{"request":"","retry":false,"mode":"Soft","port":1}}]}}`: " false Soft 1 [] 0",
	} {
		var route *v1.Route
		if err := json.Unmarshal([]byte(object), &route); err != nil {
			t.Fatal(err)
		}
		rules := append(route.GetSpec().GetRules(), make([]ruleType, 1)...)
		timeouts := rules[0].GetTimeouts()
		port := timeouts.GetPort()
		got := fmt.Sprintln(timeouts.GetRequest(), timeouts.GetRetry(), timeouts.GetMode(), port.String(), route.GetSpec().GetHosts(), route.GetSpec().GetTTL())
		if got != want+"\n" {
			t.Errorf("%s gives %q, want %q", object, got, want)
		}
	}
}

func TestADefaultIsAFreshCopy(t *testing.T) {
	var spec *v1.RouteSpec
	if spec.GetHosts()[0] = "changed"; spec.GetHosts()[0] == "changed" {
		t.Error("a caller changed the default")
	}
}

func TestAGetterGivesWayToAField(t *testing.T) {
	if spec := (v1.RouteSpec{GetSize: new("field")}); spec.GetGetSize() != "field" {
		t.Error(spec.GetGetSize())
	}
}
