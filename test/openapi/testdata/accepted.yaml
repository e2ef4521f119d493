# A server accepts each of these, though the keywords of a CRD would refuse most.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "system:Orchard"}
rules: null
---
apiVersion: v1
kind: Secret
metadata: {name: wrapped}
data:
  empty: ""
  lines: |
    YWJj
    ZGVmZw==
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: microseconds}
spec: {renewTime: "2024-02-29T12:00:00.000001+02:00"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: spellings}
spec:
  selector: {matchLabels: {app: web}}
  strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 1}}
  template:
    metadata: {labels: {app: web}, creationTimestamp: null}
    spec:
      containers:
        - name: web
          image: web
          imagePullPolicy: ""
          env: [{name: TWICE}, {name: TWICE}]
          resources: {limits: {cpu: 0.5, memory: 1Gi}, requests: {cpu: "0.25", memory: 1000000}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: apples.orchard.example.com}
spec:
  group: orchard.example.com
  names: {kind: Apple, plural: apples}
  scope: Cluster
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {seeds: {type: array, items: {type: string}}}}}}
