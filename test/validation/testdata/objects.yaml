apiVersion: messaging.example.com/v1
kind: Queue
metadata: {name: orders, namespace: shop, labels: {team: a}, finalizers: [example.com/drain]}
spec: {brokerName: main, delivery: ExactlyOnce, durable: true, partitions: 3, ttlSeconds: null, routingKeys: [a, b], arguments: {x-max-priority: 3, other: 1}}
---
# A status that the server drops, and so does not check.
apiVersion: messaging.example.com/v1
kind: Queue
metadata: {generateName: orders-}
spec: {brokerName: main, routingKeys: []}
status: {partitions: -1}
---
apiVersion: messaging.example.com/v1
kind: Queue
metadata: {name: broken-rule}
spec: {brokerName: main, delivery: ExactlyOnce, durable: false, partitions: 0}
---
apiVersion: messaging.example.com/v1alpha1
kind: Queue
metadata: {name: old, annotations: {example.com/note: kept}}
spec: {brokerName: main, deadLetter: [{queueName: lost}]}
---
apiVersion: messaging.example.com/v1
kind: Broker
metadata: {name: main, namespace: ignored}
spec:
  host: mq.example.com
  highWatermark: 0.5
  listeners: [{name: plain, port: 5672}, {name: web, port: https, protocol: stomp}]
  tls: {secretName: mq}
  extraObjects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: extra, labels: {a: b}}, data: {a: b}}]
---
apiVersion: messaging.example.com/v1
kind: Broker
metadata: {name: malformed}
spec: {host: mq.example.com, extraObjects: [{apiVersion: v1, kind: ConfigMap, metadata: {labels: 7}}]}
---
apiVersion: rules.example.com/v1
kind: Pool
metadata: {name: pool-a}
spec: {size: 3}
status: {size: 2, selector: a=b}
---
apiVersion: rules.example.com/v1
kind: Pool
metadata: {generateName: pool-}
---
apiVersion: rules.example.com/v1
kind: Pool
metadata: {generateName: pool-of-many-}
spec: {prefix: p, size: 3000000000}
---
apiVersion: rules.example.com/v1
kind: Volume
metadata: {name: full, labels: {team: a}, finalizers: [example.com/detach]}
spec: {class: fast, size: 5, limit: 10, zone: eu-1, note: a, mounts: [{name: a, readOnly: true}, {name: b, readOnly: false}]}
status: {phase: Bound, used: 3}
---
apiVersion: rules.example.com/v1
kind: Volume
metadata: {name: small, annotations: {example.com/note: kept}}
spec: {class: slow, size: 2, note: b}
status: {used: 1}
---
apiVersion: rules.example.com/v1
kind: Volume
metadata: {name: abroad}
spec: {zone: us-1, size: 20, limit: 10, note: c, mounts: [{name: A, readOnly: true}]}
status: {phase: Lost, used: 2}
