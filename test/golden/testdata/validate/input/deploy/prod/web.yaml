apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
spec:
  colour: green
  replicas: 9
