apiVersion: example.com/v1
kind: Widget
metadata:
  name: example
  namespace: default
spec:
  size: 1
