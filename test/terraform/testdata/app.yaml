# What the recipe of docs/terraform.md reads.
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  creationTimestamp: null
--- # A date stays a date.
apiVersion: v1
kind: ConfigMap
metadata: {name: app, namespace: default}
data:
  reviewed: 2024-01-15
---
apiVersion: v1
kind: Secret
metadata: {name: app, namespace: default}
data:
  greeting: aGk=
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: default}
spec:
  selector:
    matchLabels: {app: shop}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 25%}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
      - name: app
        image: shop
        resources:
          requests: {cpu: 500m}
          limits: {cpu: 1}
      volumes:
      - name: app
        secret: {secretName: app, defaultMode: 0400}
status: {}
