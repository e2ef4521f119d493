version: 1
overrides:
- kind: Queue
  path: spec.brokerName
  name: Host
  type: k8s.io/apimachinery/pkg/types.UID
  plainData: true
crossplane:
  references:
  - {kind: Database, field: networkId, targetKind: Broker, targetGroup: messaging.example.com}
