apiVersion: example.com/v1
kind: Widget
metadata: {name: lamp}
spec:
  colour: red
