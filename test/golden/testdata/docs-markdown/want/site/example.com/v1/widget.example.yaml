apiVersion: example.com/v1
kind: Widget
metadata:
  name: small
spec:
  colour: red
  size: 2
