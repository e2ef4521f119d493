package user

import (
	"fmt"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/crossplane/function-sdk-go/resource/composed"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"example.com/user/apis"
	"example.com/user/function"
)

// This file needs no other, since it runs with every release of the SDK.
func TestTheManualsFunctionInAPipeline(t *testing.T) {
	const (
		app     = `composite: {resource: {apiVersion: platform.example.com/v1, kind: App, metadata: {name: shop}, spec: {zone: a, cpus: 2}}}`
		pending = app + `, resources: {server: {resource: {apiVersion: compute.sky.example.com/v1, kind: Server, status: {atProvider: {}}}}}`
		running = app + `, resources: {server: {resource: {apiVersion: compute.sky.example.com/v1, kind: Server, status: {atProvider: {id: i-1}}}}}`
		server  = `server: {resource: {apiVersion: compute.sky.example.com/v1, kind: Server, spec: {forProvider: {zone: a, cpuCount: 2}}}}`

		// The spec and the database lack required keys, and the types lack the key newer.
		earlier = `context: {region: north}, desired: {
			composite: {ready: READY_FALSE, connectionDetails: {password: c2VjcmV0}, resource: {
				apiVersion: platform.example.com/v1, kind: App, metadata: {labels: {team: a}}, spec: {zone: b},
				status: {database: {host: db, ready: false, newer: []}, newer: {a: null}, %s}}},
			resources: {login: {ready: READY_TRUE, resource: {apiVersion: v1, kind: Secret}}, %s}}`
	)
	composed.Scheme = runtime.NewScheme()
	if err := apis.AddToScheme(composed.Scheme); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, observed, before, after string }{
		{"first, with no server", app, ``, `desired: {resources: {` + server + `}}`},
		{"first", running, ``, `desired: {composite: {resource: {status: {serverId: i-1}}}, resources: {` + server + `}}`},
		{"second, with no server", app, fmt.Sprintf(earlier, "", ""), fmt.Sprintf(earlier, "", server)},
		{"second, with no ID", pending, fmt.Sprintf(earlier, "serverId: old", ""), fmt.Sprintf(earlier, "serverId: old", server)},
		{"second", running, fmt.Sprintf(earlier, "", ""), fmt.Sprintf(earlier, "serverId: i-1", server)},
		{
			"after a step that only names the composite", running, `desired: {composite: {resource: {metadata: {name: shop}}}}`,
			`desired: {composite: {resource: {metadata: {name: shop}, status: {serverId: i-1}}}, resources: {` + server + `}}`,
		},
		{
			"after a step that only sets readiness", running, `desired: {composite: {ready: READY_TRUE}}`,
			`desired: {composite: {ready: READY_TRUE, resource: {status: {serverId: i-1}}}, resources: {` + server + `}}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := function.Run(message(t, &fnv1.RunFunctionRequest{}, "observed: {"+c.observed+"}, "+c.before))
			if err != nil {
				t.Fatal(err)
			}
			want := message(t, &fnv1.RunFunctionResponse{}, "meta: {ttl: 60s}, "+c.after)
			if difference := cmp.Diff(want, got, protocmp.Transform()); difference != "" {
				t.Errorf("the response (-want +got):\n%s", difference)
			}
		})
	}
}

// message fills a message from the members of a YAML object.
func message[Message proto.Message](t *testing.T, into Message, members string) Message {
	t.Helper()
	content, err := yaml.YAMLToJSON([]byte("{" + members + "}"))
	if err == nil {
		err = protojson.Unmarshal(content, into)
	}
	if err != nil {
		t.Fatal(err)
	}
	return into
}
