apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
spec:
  replicas: 2
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: web-cache
spec:
  colour: red
  replicas: 0
