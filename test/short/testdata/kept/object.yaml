apiVersion: example.com/v1
kind: Widget
metadata: {name: grown}
spec:
  configRef: {title: settings, port: https}
  since: yesterday
  selector:
    namespace: shop
    matchExpressions: [{key: app, operator: Exists, weight: 2}]
  tolerations: [{key: gpu, vendor: any}]
