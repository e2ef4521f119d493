apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  replicas: 0
  selector:
    matchLabels: {app: web}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 1}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: example.com/web:1
        args:
        - |
          set -e
          exec web --port "${PORT}"
        resources:
          # Half a core.
          requests: {cpu: 0.5, memory: 64Mi}
          limits: {cpu: "1"}
        readinessProbe:
          httpGet: {port: http}
      volumes:
      - name: scratch
        emptyDir: {}
      - name: keys
        secret: {secretName: keys, defaultMode: 0400}
---
apiVersion: v1
kind: Secret
metadata:
  name: keys
  namespace: shop
type: Opaque
data:
  lines: b25lCnR3bwo=
  binary: wwqp
stringData:
  token: made-up
