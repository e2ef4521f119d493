apiVersion: example.com/v1
kind: Widget
metadata: {name: fine, namespace: shop}
spec: {colour: red}
---
apiVersion: v1
kind: Secret
metadata: {name: token}
