apiVersion: messaging.example.com/v1
kind: Queue
metadata: {name: normalised, labels: {}, creationTimestamp: null}
spec:
  brokerName: main
  durable: false
  routingKeys: []
  ttlSeconds: null
  maxSize: "0.5"
  consumerSelector: {matchLabels: {}}
  arguments: {other: null}
status: {}
---
apiVersion: messaging.example.com/v1
kind: Queue
metadata: {name: misspelt}
spec:
  brokerName: main
  deadLetter:
    maxAtempts: 3
---
apiVersion: messaging.example.com/v1
kind: Queue
metadata: {name: mistyped}
spec: {brokerName: main, partitions: many}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: other}
