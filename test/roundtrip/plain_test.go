package roundtrip

import (
	"strings"
	"testing"

	"github.com/crdloom/crdloom/test/testenv"
)

func TestPlainDifferences(t *testing.T) {
	queue := Load(t, testenv.Repo("crds", "queues.yaml")).Groups[0].VersionsOf("Queue")[1]
	for _, test := range []struct{ want, got, difference string }{
		{`{"spec":{"durable":false}}`, `{"spec":{}}`, "spec.durable was false, and is lost"},
		{`{"spec":{"routingKeys":[]}}`, `{"spec":{}}`, "spec.routingKeys was []interface {}{}, and is lost"},
		{`{"spec":{"ttlSeconds":null}}`, `{"spec":{}}`, "spec.ttlSeconds was <nil>, and is lost"},
		{`{"spec":{"arguments":{"other":null}}}`, `{"spec":{"arguments":{}}}`, "spec.arguments.other was <nil>, and is lost"},
		{`{"spec":{}}`, `{"spec":{"partitions":0}}`, "spec.partitions appeared as 0"},
		{`{"spec":{"maxSize":"1Gi"}}`, `{"spec":{"maxSize":"1G"}}`, `spec.maxSize was "1Gi", and became "1G"`},
		{`{"status":{"url":""}}`, `{}`, `status was map[string]interface {}{"url":""}, and is lost`},
		{`{}`, `{"spec":{"brokerName":"a"}}`, `spec appeared as map[string]interface {}{"brokerName":"a"}`},
		{`{"status":{}}`, `{"spec":{"brokerName":""}}`, ""},
		{`{"spec":{"maxSize":"0.5"}}`, `{"spec":{"maxSize":"500m"}}`, ""},
		{`{"spec":{"consumerSelector":{"matchLabels":{}}}}`, `{"spec":{"consumerSelector":{}}}`, ""},
	} {
		got := strings.Join(PlainDifferences(queue, decode(t, []byte(test.want)), decode(t, []byte(test.got)), nil), "; ")
		if got != test.difference {
			t.Errorf("from %s to %s: got %q, want %q", test.want, test.got, got, test.difference)
		}
	}
}
