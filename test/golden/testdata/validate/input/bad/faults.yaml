apiVersion: example.com/v1
kind: Widget
metadata:
  name: root
  lables: {}
  labels:
    team: a
    version: 1
    bad key: x
spec:
  color: red
  replicas: 6
  weights:
    eu.example.com/west: 101
    eu: 13
  ports:
    - name: web
    - name: Web
    - name: web
    - {}
  source:
    url: a
    path: b
---
apiVersion: example.com/v1
kind: Widget
metadata:
  namespace: shop
spec:
  colour: blue
  replicas: 3000000000
  limit: many
