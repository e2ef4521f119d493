# Text that means something in Go or in HCL.
# +build ignore
apiVersion: messaging.example.com/v1
kind: Queue # beside the kind
metadata:
  name: orders
  namespace: shop
  labels:
    # above a key
    app.kubernetes.io/name: orders
    for: "true"
  annotations:
    templates: "${var.x} %{ if y } $${z} $$${ %%{"
    quotes: "a `b` \"c\" \\ */ //"
    lines: |
      one "1"
        two ${x}
      EOT
    unseen: "\r\t\0\u2028\uFEFF😀"
spec:
  brokerName: main # */ beside a value
  delivery: AtMostOnce
  durable: false
  maxSize: 512Mi
  routingKeys:
  - a
  # above an item
  - b
  arguments:
    x-max-priority: 5
    # inside what the schema does not know
    x-other: {list: [1, 2.5, "3", null], "${k}": {}}
---
apiVersion: messaging.example.com/v1
kind: Queue
metadata: {name: orders, namespace: archive}
spec: {brokerName: main, routingKeys: [], partitions: 2.0}
---
apiVersion: messaging.example.com/v1
kind: Queue
metadata: {name: orders, namespace: archive, finalizers: [example.com/keep]}
spec: {brokerName: again}
---
apiVersion: messaging.example.com/v1alpha1
kind: Queue
metadata:
  name: 1st.queue
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: "1", controller: true}]
spec: {brokerName: main}
