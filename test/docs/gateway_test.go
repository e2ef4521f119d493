package docs_test

import (
	"fmt"
	"testing"
)

const (
	gatewayPage    = "edge.example.com/v2/regionalapplicationgatewaynodepool.html"
	oldGatewayPage = "edge.example.com/v1/regionalapplicationgatewaynodepool.html"
	deepField      = "spec.affinity.podAffinity.preferredDuringSchedulingIgnoredDuringExecution.podAffinityTerm.namespaceSelector.matchExpressions.operator"
)

// gatewayKind writes a CRD with what makes real pages hard to read: long names, a
// deep path, Markdown, and a version that turns many lists into objects.
func gatewayKind(tb testing.TB) string {
	type schema = map[string]any
	object := func(properties schema) schema { return schema{"type": "object", "properties": properties} }
	list := func(items schema) schema { return schema{"type": "array", "maxItems": 8, "items": items} }
	text := func() schema { return schema{"type": "string"} }
	version := func(name string) schema {
		backend := object(schema{"weight": schema{"type": "integer"}, "port": schema{"type": "integer"}})
		backend["x-kubernetes-validations"] = []schema{{"rule": "has(self.port) || !has(self.weight)", "message": "Must have a port ('http' or 'grpc') for a weighted backend"}}
		spec := schema{
			"vmSize": text(),
			"policy": schema{"type": "string", "enum": []string{"OrderedReady", "Parallel"}},
			"notes":  schema{"type": "string", "description": "Unlike a policy, these are not OrderedReady, and have no vmSize."},
			"limits": schema{"type": "object", "additionalProperties": text()},
			"rules":  list(object(schema{"backendRefs": list(backend), "matches": list(object(schema{"path": object(schema{"value": text()})}))})),
			"affinity": object(schema{"podAffinity": object(schema{"preferredDuringSchedulingIgnoredDuringExecution": list(object(schema{
				"podAffinityTerm": object(schema{"namespaceSelector": object(schema{"matchExpressions": list(object(schema{"operator": text()}))})}),
			}))})}),
			"controllerName": schema{
				"type": "string", "description": `A domain and a path. Example: "example.net/gateway-controller".`,
				"pattern": `^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/[A-Za-z0-9/._-]+$`,
			},
		}
		for i := range 40 {
			block := object(schema{"size": text()})
			if name == "v1" {
				block = schema{"type": "array", "items": block}
			}
			spec[fmt.Sprint("block", i)] = block
		}
		if name == "v1" {
			spec["zone"] = object(schema{"index": text(), "name": text()})
		} else {
			spec["zone"] = object(schema{"name": text()})
		}
		root := object(schema{"spec": schema{"type": "object", "required": []string{"controllerName"}, "properties": spec}})
		root["description"] = "The `NodePool` resource says how to run **gateways** such as the [blackbox gateway](https://example.com/a/very/long/address/" +
			"that/would/not/fit/in/a/summary/of/one/line/at/all/blackbox_gateway).\n\nIt has more to say."
		return schema{"name": name, "served": true, "storage": name == "v2", "schema": schema{"openAPIV3Schema": root}}
	}
	return oneKind(tb, "edge.example.com", "RegionalApplicationGatewayNodePool", version("v1"), version("v2"))
}
